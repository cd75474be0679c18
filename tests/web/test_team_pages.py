import shutil

import pytest
from playwright.sync_api import expect

from review_app import DealRequest
from tests.support import NO_CONTROLS


@pytest.fixture
def invited(team, new_tab):
    server = team.server

    def logged_in(name, role="reviewer", beside=None):
        link = team.command("invite", name, "--role", role, "--url", server.url).stdout.strip()
        tab = new_tab(server, beside)
        tab.page.goto(link)
        tab.click(f"Log in as {name}")
        return tab.settled()

    return logged_in


def test_two_invited_reviewers_disagree_unawares_and_an_owner_rules(team, invited):
    team.add_doubtful(1, NO_CONTROLS + "reviewers_per_case = 2")
    first, second = invited("reviewer-a"), invited("reviewer-b")
    [cookie] = (c for c in first.page.context.cookies() if c["name"].startswith("arbiter_login"))
    assert (cookie["httpOnly"], cookie["sameSite"]) == (True, "Lax")
    expect(first.page.get_by_role("link", name="Results")).to_have_count(0)

    first.write_note("an old name for it\n")
    first.press("1")
    first.sees("1 waiting for a second opinion")
    second.open("/review").card.wait_for()
    expect(second.page.get_by_text("an old name for it")).to_have_count(0)
    case = second.press("2")
    second.sees("The queue is empty")
    expect(second.page.get_by_text("ruling").filter(visible=True)).to_have_count(0)
    api = second.page.request
    assert (
        api.post(f"{second.server.url}/api/review/{team.desk.benchmark}/deal", data={"size": 0}).json()[
            "counts"
        ]["awaiting_ruling"]
        == 0
    )
    assert api.get(f"{second.server.url}/api/cases/{team.desk.benchmark}/disputes").status == 403
    ruling = {
        "id": "r" * 32,
        "case": case,
        "basis": team.desk.disputes()[0].basis,
        "verdict": "wrong",
        "ruling": True,
    }
    assert not api.post(
        f"{second.server.url}/api/review/{team.desk.benchmark}/verdicts", data={"submissions": [ruling]}
    ).ok
    assert (team.model("ash").score, team.model("ash").score_max) == (0, 1)

    owner = invited("the-owner", "owner").open("/disputes")
    expect(owner.page.locator(".opinion")).to_contain_text(["an old name for it", "reviewer-b"])
    owner.press("1")
    owner.sees("No case waits for a ruling")
    assert [event["author"] for event in team.events("verdict")] == ["reviewer-a", "reviewer-b"]
    assert [(e["author"], e["verdict"]) for e in team.events("ruling")] == [("the-owner", "correct")]
    assert (team.model("ash").score, team.desk.rank().status) == (1, "final")


def test_a_revoked_reviewer_is_stopped_and_a_new_invitation_does_not_bring_in_their_verdicts(team, invited):
    team.add_doubtful(3)
    tab = invited("leaver")
    tab.cut_off("**/verdicts")
    tab.press("1")
    team.command("revoke", "leaver")
    tab.page.unroute("**/verdicts")
    tab.sees("You are not logged in")
    expect(tab.card).to_have_count(0)
    expect(tab.page.get_by_text("All saved")).to_have_count(0)
    assert len(team.desk.deal().cases) == 3
    team.desk.deal(DealRequest(size=0))
    tab.page.close()

    again = invited("leaver", beside=tab)
    again.sees("Your access was revoked")
    again.press("2")
    again.saved()
    assert [event["verdict"] for event in team.events("verdict")] == ["wrong"]


def test_another_persons_link_asks_first_and_a_lost_login_is_told_in_words(team, invited):
    team.add_doubtful(1)
    tab = invited("the-owner", "owner")
    invitation = team.desk.invite("newcomer")
    tab.page.goto(f"{tab.server.url}/invite/{invitation}")
    tab.sees("You are logged in as the-owner")
    tab.open("/people").sees("link not used yet")
    team.desk.revoke("the-owner")
    tab.sees("An owner gets their own with")


def test_setting_aside_names_its_benchmark_and_outlasts_a_change_in_the_list(served, new_tab):
    served.add_doubtful(2)
    served.judge("q1", "ash", "correct", "reviewer-b")
    tab = new_tab(served.server).open("/reviewers")
    tab.page.get_by_text("Set aside one reviewer").click()
    tab.choose("Reviewer", "reviewer-b")
    tab.sees("and no other benchmark")
    tab.page.get_by_label("Reason, for the audit log").fill("guessed")
    served.judge("q2", "ash", "correct", "reviewer-a")
    tab.click("Set them aside")
    tab.sees("The verdicts of reviewer-b are set aside")
    assert [work.set_aside for work in served.desk.reviewers().reviewers] == [False, True]


def test_an_owner_turns_on_logins_and_invites_from_the_desk_and_a_logout_ends_the_login(
    bench, serve, new_tab
):
    bench.add_doubtful(1)
    server = serve(bench.root)
    assert server.request("/login", method="POST", headers={"origin": "http://elsewhere.test"}).status == 403
    bench.desk.using("another").init()
    owner = new_tab(server).open("/people?b=main")
    owner.click("Turn on logins")
    owner.sees("Invite someone")
    expect(owner.page).to_have_title("People · main · Arbiter")
    shutil.rmtree(bench.root / "benchmarks" / "another")
    assert server.request("/").status == 401
    owner.settled().fill("Name", "solo")
    owner.choose("Role", "Reviewer: judges")
    owner.click("Make a link")
    owner.sees("You would no longer be an owner")
    owner.settled().fill("Name", "reviewer-a")
    owner.click("Make a link")
    owner.sees("Send this to reviewer-a")
    expect(owner.page.get_by_role("combobox", name="Role")).to_have_value("")

    tab = new_tab(server)
    tab.page.goto(owner.page.get_by_test_id("stCode").inner_text().strip())
    tab.click("Log in as reviewer-a")
    tab.card.wait_for()
    [cookie] = (c for c in tab.page.context.cookies() if c["name"].startswith("arbiter_login"))
    copied = {"cookie": f"{cookie['name']}={cookie['value']}"}
    assert server.request("/login", method="POST", headers=copied).status == 403
    tab.click("Log out", "link")
    assert server.request("/", headers=copied).status == 200
    tab.click("Log out")
    tab.sees("You are logged out")
    assert server.request("/", headers=copied).status == 401
    assert [(event["author"], event["subject"]) for event in bench.events("invited")] == [
        ("solo", "solo"),
        ("solo", "reviewer-a"),
    ]
    owner.click("Log out", "link")
    owner.sees("You are the only owner")
    assert bench.command("invite", "reviewer-b").stdout.startswith(server.url)


def test_an_owner_whose_verdict_waits_for_a_second_opinion_is_led_to_rule(served, new_tab):
    served.add_doubtful(1, "[review]\nreviewers_per_case = 2\n")
    served.judge("q1", "ash", "correct", "solo")
    tab = new_tab(served.server).open("/")
    tab.sees("1 case that you judged waits for a second opinion")
    expect(tab.page.get_by_role("link", name="Review 1 case")).to_have_count(0)
    tab.click("Rule without a second opinion", "link")
    tab.press("1")
    tab.sees("Ruled correct on q1")
    assert served.desk.rank().status == "final"
