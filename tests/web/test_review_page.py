import pytest
from playwright.sync_api import expect

from tests.support import NO_CONTROLS, Item, parse_jsonl
from tests.web.driving import GLANCE_MS, standing

VERDICTS = {"1": "correct", "2": "wrong", "3": "hallucination", "4": "bad-key", "5": "unsure"}


def test_exactly_the_verdicts_typed_reach_the_export_and_the_ranking(bench, serve, new_tab):
    bench.add_doubtful(40)
    server = serve(bench.root)
    tab = new_tab(server).open("/review")
    keyboard, typed = tab.page.keyboard, []

    def judge(key):
        typed.append((tab.press(key), VERDICTS[key]))

    for key in "123451212121":  # A burst, longer than the cases fetched ahead.
        judge(key)

    typed.append((tab.case(), "correct"))  # A held key.
    for _ in range(6):
        tab.page.wait_for_timeout(GLANCE_MS)
        keyboard.down("1")
    keyboard.up("1")

    typed.append((tab.case(), "wrong"))  # A double tap, timed as a finger does it.
    tab.strike({"key": "2"}, {"key": "2"})
    tab.sees("was not counted")

    judge("1")  # Undo, and another verdict.
    keyboard.press("u")
    expect(tab.card).to_have_attribute("data-case", typed[-1][0])
    judge("3")

    tab.cut_off("**/verdicts")  # A reload with a verdict unsent.
    judge("1")
    tab.sees("1 not saved yet, kept in this browser")
    tab.page.reload()
    tab.card.wait_for()
    tab.page.unroute("**/verdicts")
    tab.saved()

    with tab.page.expect_request("**/_stcore/health"):  # A restart, with verdicts and a note under way.
        server.kill()
    stopped = tab.page.evaluate("performance.now()")
    judge("1")
    judge("2")
    tab.sees("2 not saved yet")
    tab.write_note("see ")
    # Streamlit would open its dialog after a few failed checks, which take it more than five seconds.
    tab.page.wait_for_function("stopped => performance.now() > stopped + 7000", arg=stopped, polling=250)
    expect(tab.page.get_by_role("dialog")).to_have_count(0)
    keyboard.type("1 and 2, ")
    server.start()
    tab.page.locator("[data-test-connection-state=CONNECTED]").wait_for()
    tab.settled().page.keyboard.type("as 3 says\n")
    tab.saved()
    judge("1")
    tab.saved()

    events = parse_jsonl(bench.command("export", "audit").stdout)
    assert [(e["case"], e["verdict"]) for e in events if e["kind"] == "verdict"] == typed
    assert {e["author"] for e in events if e["kind"] in ("verdict", "undo")} == {"solo"}
    assert standing(bench) == dict(typed)
    assert bench.events("verdict")[-1]["note"] == "see 1 and 2, as 3 says"
    score = list(dict(typed).values()).count("correct") / 40
    assert bench.model("ash").score == pytest.approx(score)
    expect(tab.open("/ranking").page.locator(".board")).to_contain_text(f"{bench.model('ash').estimate:.1%}")


def test_a_note_a_skip_a_changed_mind_and_the_empty_queue(served, new_tab):
    served.add_doubtful(2)
    tab = new_tab(served.server).open("/review")
    skipped = tab.press("s")
    tab.press("n")
    tab.page.keyboard.type("see 1 and 2, su")
    tab.page.keyboard.press("Enter")
    noted = tab.press("2")
    tab.click("Go through the 1 skipped case")
    assert tab.press("1") == skipped
    tab.sees("The queue is empty")
    tab.saved()
    assert [event.get("note") for event in served.events("verdict")] == ["see 1 and 2, su", None]

    tab.page.keyboard.press("h")
    tab.page.locator(f".past[data-case={noted}]").click()
    tab.shows(noted)
    assert tab.press("1") == noted
    tab.saved()
    assert standing(served) == {skipped: "correct", noted: "correct"}

    served.add({"elm": ["A run added meanwhile"]})
    tab.sees("A run added meanwhile")
    tab.press("2")
    tab.click("See the ranking", "link")
    expect(tab.ranked()).to_have_text(["ash", "elm"])


def test_the_evidence_is_marked_in_view_and_fits_one_screen_in_light_and_dark(served, new_tab):
    filler = "Nothing of note happened on this line.\n" * 150
    item = Item(reference="1250", context=f"{filler}The depot shipped 1,250 crates.\n{filler}")
    served.add({"ash": [f"{filler}**ANSWER: 1,205**"]}, [item], 'guidelines = "Mind the digits."')
    tab, papers = new_tab(served.server), set()
    for scheme in ("light", "dark"):
        tab.page.emulate_media(color_scheme=scheme)
        page = tab.open("/review").page
        for part in (
            ".source .literal mark.key",
            ".reply mark.answer",
            ".given mark.differs",
            ".guidelines",
            ".keys",
        ):
            expect(page.locator(part).first).to_be_in_viewport(ratio=1)
        expect(page.locator(".source .literal mark.key")).to_have_text("1,250")
        papers.add(page.locator(".note").evaluate("note => getComputedStyle(note).backgroundColor"))
    assert len(papers) == 2


def test_model_text_and_notes_stay_text_on_every_page(served, new_tab):
    text = "<img src=/planted onerror=alert(1)> ![x](/planted) **bold** $x^2$ :red[x]"
    item = Item(reference=text + " key", question=text, context=text, task=text)
    served.add({text: [text], "elm": ["1"]}, [item], NO_CONTROLS)
    tab, fetched = new_tab(served.server), []
    tab.page.on("request", lambda request: fetched.append(request.url))
    tab.open("/review").sees(text)
    served.judge("q1", text, "bad-key", text, note=text)
    for page in (
        "Disputes",
        "References",
        "Reviewers",
        "Results",
        "Answers",
        "Compare",
        "Health",
        "Record",
        "Runs",
    ):
        tab.go(page)
        expect(tab.page.locator("[data-stale=true]")).to_have_count(0)
        if page != "Health":
            tab.sees(text)
    assert not [url for url in fetched if url.endswith("/planted")]
