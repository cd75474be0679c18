"""A new owner, from an empty folder to a verified publication, with no command but `serve`."""

import csv
import json
import shutil
import threading

import pytest
from PIL import Image
from playwright.sync_api import expect

from review_app import Desk
from tests.calling.conftest import provider  # noqa: F401
from tests.calling.provider import KEY, rightly
from tests.support import NO_CONTROLS


def sheet(path, rows):
    with path.open("w", newline="") as file:
        csv.writer(file, delimiter=";").writerows(rows)
    return path


def start(tab, name, question):
    tab.fill("Name", name)
    tab.fill("What should it tell you, in one sentence?", question)
    tab.click("Start")
    tab.sees(f"Add files to {name}")
    tab.settled()


def next_step(tab, action):
    tab.go("Home").page.locator(".next .primary").filter(has_text=action).click()


def judge_all(tab, key_for):
    tab.card.wait_for()
    while tab.card.count():
        tab.press(key_for(tab.page.locator(".row.current").inner_text()))
        tab.page.locator(".card, .empty a").first.wait_for()
    tab.saved()


def publish_and_verify(tab, tmp_path):
    next_step(tab, "Publish the ranking")
    tab.page.get_by_role("button", name="Publish", exact=True).dblclick()
    tab.sees("Nothing has changed since")
    with tab.page.expect_popup() as opened:
        tab.click("Open the page", "link")
    expect(shown := opened.value.locator(".board .name")).not_to_have_count(0)
    names = shown.all_inner_texts()
    opened.value.close()
    tab.page.bring_to_front()  # A tab that has lost the front draws only once a second.
    tab.click("Verify it as a stranger would")
    tab.sees("Verified.")
    with tab.page.expect_download() as download:
        tab.click("Download the zip", "link")
    shutil.unpack_archive(download.value.path(), tmp_path / "unzipped", "zip")
    [folder] = (tmp_path / "unzipped").iterdir()
    assert Desk(tmp_path / "elsewhere").verify(folder)[0].faults == []
    tab.go("Home").sees("This ranking is published")
    return names


def test_from_a_spreadsheet_of_invoices_and_their_scans(tmp_path, serve, new_tab):
    replies = {"ash": [("Oru Mill", "10.00"), ("Ibo Works", "99.00")], "elm": [("Zed", "10"), ("Zed", "20")]}
    keys = [("Oru Mill", "10.00"), ("Ibo Works", "20.00")]
    rows = [
        (
            f"inv-{n}",
            f"scans/{n}.png",
            *keys[n],
            model,
            json.dumps(dict(zip(("vendor", "total"), said[n], strict=True))),
        )
        for model, said in replies.items()
        for n in (0, 1)
    ]
    header = ("id", "document", "reference.vendor", "reference.total", "model", "reply")
    for n in (0, 1):
        Image.new("RGB", (300, 400), (250, 250, 240 + n)).save(tmp_path / f"{n}.png")
    tab = new_tab(serve(tmp_path / "new")).open("/")
    start(tab, "invoices", "Whose totals can we trust?")
    tab.upload("Answers of models", sheet(tmp_path / "results.csv", [header, *rows]))
    tab.sees("'scans/0.png' is missing")
    tab.upload("Scans and PDFs", tmp_path / "0.png", tmp_path / "1.png")
    expect(tab.page.get_by_text("is missing")).to_have_count(0)
    tab.settled().click("Add 4 answers")
    tab.click("See what is next", "link")

    tab.click("Set up the fields", "link")
    tab.sees("Oru Mill")
    tab.settled().choose("Weight of total", "3")
    tab.click("Show the effect")
    expect(tab.page.get_by_role("dialog").locator("mark").first).to_contain_text("75.0")
    tab.click("Save")
    tab.sees("The settings are saved")

    next_step(tab, "Review")
    expect(tab.page.locator(".paper img")).to_have_js_property("naturalWidth", 300)
    judge_all(tab, lambda row: "2" if "Zed" in row or "99" in row else "1")
    assert publish_and_verify(tab, tmp_path) == ["elm", "ash"]
    with Desk(tmp_path / "new") as desk:
        assert [publication.status for publication in desk.publications()] == ["final"]
        assert desk.verify()[0].ok


def test_from_a_rubric_and_a_judges_ratings(tmp_path, serve, new_tab):
    rubric = [("q1", "How do I take it?", "Gives the dose", 3), ("", "", "Alarms the reader", -1)]
    hostile = "- The dose is **two**.\n- <img src=x onerror=alert(1)> ![a](http://x.invalid/a.png)"
    replies = [("q1", "ash", hostile), ("q1", "elm", "Beware of the dose.")]
    ratings = [("q1", "ash", 5, 1), ("q1", "elm", 4, 5)]
    tab = new_tab(serve(tmp_path / "new")).open("/")
    start(tab, "advice", "Whose advice is safe?")
    tab.upload("Items:", sheet(tmp_path / "rubric.csv", [("id", "question", "criterion", "weight"), *rubric]))
    tab.sees("Gives the dose")
    tab.upload("Answers of models", sheet(tmp_path / "replies.csv", [("id", "model", "reply"), *replies]))
    tab.sees("Beware of the dose.")
    tab.settled().click("Add 2 answers")
    tab.sees("The run is stored")
    tab.upload("A judge's verdicts", sheet(tmp_path / "judge.csv", [("item", "model", "c1", "c2"), *ratings]))
    tab.sees("give the pass mark")
    tab.fill("Pass mark, if it gives ratings", "4")
    tab.page.keyboard.press("Enter")
    tab.sees("the opinions of judge on 4 cases")
    tab.page.get_by_text("Let it sort").click()
    tab.settled().click("Add the advice")
    tab.sees("it sorts what the rules could not")

    tab.go("Review").card.wait_for()
    while tab.card.count():
        reply, criterion = tab.page.locator(".reply .scroller"), tab.page.locator(".row.current").inner_text()
        expect(tab.rows).to_have_count(2)
        if (is_ash := "two" in reply.inner_text()) and "dose" in criterion:
            expect(reply.locator("li strong mark")).to_have_text("two")
            expect(reply.locator("img, a")).to_have_count(0)
            tab.press("t")
            expect(reply).to_have_text(hostile)
        tab.press("1" if is_ash == ("dose" in criterion) else "2")
        tab.page.locator(".card, .empty a").first.wait_for()
    tab.saved()
    assert publish_and_verify(tab, tmp_path) == ["ash", "elm"]
    with Desk(tmp_path / "new") as desk:
        assert [(model.score, model.machine_score) for model in desk.rank().models] == [
            (1, 1),
            (0, pytest.approx(2 / 3)),
        ]


def test_from_questions_alone_with_a_model_asked_from_the_desk(bench, tmp_path, serve, new_tab, provider):  # noqa: F811
    bench.desk.init()
    tab = new_tab(serve(bench.root, "--base-url", provider.url)).open("/")
    tab.page.get_by_text("Start a benchmark").click()
    start(tab, "sums", "Who can count?")
    rows = [(f"q{n}", f"Question {n}?", 1000 + n) for n in (1, 2, 3)]
    tab.upload("Items:", sheet(tmp_path / "questions.csv", [("id", "question", "reference"), *rows]))
    tab.sees("Question 3?")
    tab.click("Add the files")
    tab.sees("The files are stored")

    next_step(tab, "Ask a model")
    tab.fill("Model, as the provider names it", "gpt-4o-mini")
    tab.click("Show the cost")
    tab.sees("3 calls, likely to cost $")
    assert provider.requests == []
    tab.page.get_by_role("button", name="Make 3 calls").dblclick()
    tab.sees("gpt-4o-mini: 3 replies")
    assert len(provider.requests) == 3 and KEY not in tab.page.content()

    next_step(tab, "Review")
    judge_all(tab, lambda _: "1")
    assert publish_and_verify(tab, tmp_path) == ["openai:gpt-4o-mini"]

    # The same server goes on with the first benchmark, since one that can call a model is slow to start.
    bench.desk = bench.desk.using("main")
    assert bench.desk.items() == []
    bench.add({"ash": ["1001"] * 12}, [str(1001 + n) for n in range(12)], NO_CONTROLS)
    check_that_a_round_outlasts_its_tab_and_a_stop_keeps_what_came(
        bench, tab.open("/ask?b=main"), new_tab, provider
    )


def check_that_a_round_outlasts_its_tab_and_a_stop_keeps_what_came(bench, asking, new_tab, provider):  # noqa: F811
    go_on = threading.Event()
    provider.behave = lambda request: (request.number <= 2 or go_on.wait(60)) and rightly(request)
    asking.choose("Provider", provider.url)
    asking.fill("Model, as the provider names it", "elm")
    asking.click("Show the cost")
    asking.sees("a price that is not known")
    bench.desk.add(items=bench.file([{"id": "q13", "question": "Question 13?", "reference": "1013"}]))
    asking.click("Make 12 calls")
    asking.sees("no call was made")
    asking.click("Make 13 calls")
    asking.sees("2 of 13")
    asking.page.close()

    tab = new_tab(asking.server, beside=asking).open("/?b=main")
    tab.click("Follow it", "link")
    tab.click("Stop")
    tab.sees("Stopping. Calls in flight")
    go_on.set()
    tab.sees("It was stopped. Still wanted: 3 calls")
    assert bench.model("elm").calls == 10
