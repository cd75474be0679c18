from playwright.sync_api import expect

from tests.support import NO_CONTROLS


def test_two_invited_reviewers_disagree_and_an_owner_rules(bench, serve, new_tab):
    bench.add_doubtful(1, NO_CONTROLS + "reviewers_per_case = 2")
    server = serve(bench.root)

    def invited(name, role):
        link = bench.command("invite", name, "--role", role, "--url", server.url).stdout.strip()
        return new_tab(server).open(link.removeprefix(server.url))

    first, second = invited("reviewer-a", "reviewer"), invited("reviewer-b", "reviewer")
    [cookie] = (c for c in first.page.context.cookies() if c["name"].startswith("arbiter_login"))
    assert (cookie["httpOnly"], cookie["sameSite"]) == (True, "Lax")
    expect(first.page.get_by_role("link", name="Ranking")).to_have_count(0)

    first.page.locator(".note").fill("an old name for it")
    first.page.keyboard.press("Enter")
    first.press("1")
    first.sees("1 waiting for a second opinion")
    second.open("/review").card.wait_for()
    expect(second.page.get_by_text("an old name for it")).to_have_count(0)
    second.press("2")
    second.sees("1 waiting for a ruling")
    assert (bench.model("ash").score, bench.model("ash").score_max) == (0, 1)

    owner = invited("the-owner", "owner").open("/disputes")
    expect(owner.page.locator(".opinions .tile")).to_contain_text(["an old name for it", "reviewer-b"])
    owner.click("Correct")
    owner.sees("No case waits for a ruling")
    assert [event["author"] for event in bench.events("verdict")] == ["reviewer-a", "reviewer-b"]
    assert [(e["author"], e["verdict"]) for e in bench.events("ruling")] == [("the-owner", "correct")]
    assert (bench.model("ash").score, bench.desk.rank().status) == (1, "final")

    bench.command("revoke", "reviewer-a")
    first.sees("You are not logged in")
