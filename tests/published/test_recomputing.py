"""The figures that `verify` works out from the evidence must be those of the board."""

import random

import pytest
from pytest import approx

from review_app import KeyChange, Submission
from tests.published.forging import Forgery, verified
from tests.support import NO_CONTROLS, Item, parse_jsonl

FIELDS = """
[fields.total]
weight = 3
critical = true
[fields.vendor]
[tasks.easy]
gate = 0.5
"""
SOURCE = "Results (dollars in thousands)\nSales $48,120\nProfit $3,907\nGrowth 6.1%\nEmployees 512"
SENTENCES = ["Sales were $48.1 million.", "It grew 6.1%.", "Profit was $91 million.", "It has 512 staff.", ""]


def add_world(bench, chance, kind, average):
    tasks = [chance.choice(["easy", "easy", "hard"]) for _ in range(12)]
    if kind == "fidelity":
        items = [Item(context=chance.choice([SOURCE, SOURCE, "No figures."]), task=task) for task in tasks]
    else:
        items = [
            Item(reference={"total": "12", "vendor": chance.choice(["Oru Tools", None])}, task=t)
            for t in tasks
        ]

    def reply():
        if kind == "fidelity":
            return " ".join(chance.sample(SENTENCES, 2))
        vendor = chance.choice(['"Oru Tools"', '"Oru Traders"', "null"])
        return f'{{"total": {chance.choice([12, 12, 13])}, "vendor": {vendor}}}'

    def call():
        measured = {"cost_usd": chance.random(), "latency_s": chance.random()}
        return {"reply": reply(), "harness_score": chance.choice([0, 1, None])} | measured

    first = {model: [call() for _ in items] for model in ("ash", "elm", "oak")}
    first["elm"][0] = {"reply": "", "error": "timeout"}
    grid = f'kind = "{kind}"\naverage = "{average}"\n' + (FIELDS if kind == "answers" else "")
    bench.add(first, items, grid + "[review]\ncontrol_min = 3\nreading_sample = 3")
    bench.add({"ash": [call() for _ in range(5)]}, treat_as="repeat")
    bench.add({"oak": [call() | {"model_version": "2"} for _ in items]}, treat_as="version")
    bench.desk.withdraw(bench.add({"fir": [call()]}).run, "a trial")
    bench.desk.change_keys([KeyChange("drop", "q12")], "a duplicate")


@pytest.mark.parametrize("kind", ["answers", "fidelity"])
@pytest.mark.parametrize("average", ["items", "tasks"])
def test_every_figure_follows_from_the_evidence_at_every_stage(bench, kind, average):
    chance, desk = random.Random(kind + average), bench.desk
    add_world(bench, chance, kind, average)
    for reviewer in ("reviewer-a", "reviewer-b", "hasty"):
        cases = sorted(
            {row["case"] for row in desk.export("outcomes")} | {row["case"] for row in desk.queue()}
        )
        verdicts = ["correct", "correct", "wrong", "hallucination", "unsure"]
        desk.judge(
            {"case": c, "verdict": chance.choice(verdicts), "reviewer": reviewer}
            for c in chance.sample(cases, 9)
        )
    desk.set_aside("hasty", "too fast")
    [card] = desk.cards(cases[:1])
    given = Submission(id="a" * 16, case=card.case, basis=card.basis, verdict="wrong")
    desk.submit([given, Submission(id="b" * 16, case=card.case, undoes=given.id)])
    bench.edit_item("q2", reference={"total": "13"} if kind == "answers" else ["5%"])
    provisional = verified(desk.publish(provisional=True, withhold=True, pseudonyms=True))
    assert provisional.ok and "the ranking is provisional" in str(provisional.unproved)

    while waiting := [row["case"] for row in desk.queue()] + [dispute.case for dispute in desk.disputes()]:
        desk.judge(
            ({"case": c, "verdict": chance.choice(["correct", "wrong"])} for c in waiting), ruling=True
        )
    folder = desk.publish()
    assert verified(folder).faults == [] and desk.verify()[0].faults == []

    # As the manual has it: a score is the sum of the stakes that are correct.
    items = parse_jsonl((folder / "evidence.jsonl").read_text(encoding="utf-8"))
    for model in desk.rank().models:
        calls = [call for item in items for call in item["calls"] if call["model"] == model.model]
        fields = [
            each for call in calls for each in call.get("outcomes", ()) if each.get("asks") != "reading"
        ]
        earned = sum(field["stake"] for field in fields if field["final"] == "correct")
        assert earned == approx(model.presence if kind == "fidelity" else model.score)


def test_odd_names_are_not_taken_for_ranks_figures_or_markup(bench):
    names = ["2", "1", "v3.5%", '=a,"b"\nc', "</td> &amp;", "한글\x1b"]
    bench.add({name: ["1"] * n + ["9"] * (6 - n) for n, name in enumerate(names)}, ["1"] * 6, NO_CONTROLS)
    assert verified(bench.desk.publish()).faults == []


def test_a_changed_weight_or_a_field_left_out_shows(bench):
    bench.add(
        {m: ['{"total": 12, "vendor": "Oru"}'] for m in ("ash", "elm")},
        [{"total": "13", "vendor": "Oru"}],
        NO_CONTROLS + FIELDS,
    )
    original = bench.desk.publish(provisional=True)
    weighted, shortened = Forgery(original, bench.scratch), Forgery(original, bench.scratch)
    weighted.replace("benchmark.toml", "weight = 3", "weight = 1")
    assert "the stakes of ash" in weighted.reseal().faults()
    shortened.edit("evidence.jsonl", lambda items: items[0]["calls"][0]["outcomes"].pop(0))
    assert "a field in one call that another lacks" in shortened.reseal().faults()


def test_a_figure_said_to_carry_more_than_it_does_changes_the_recall(bench):
    bench.add({"ash": ["It grew 6.1%."]}, [Item(context=SOURCE)], 'kind = "fidelity"')
    forgery = Forgery(bench.desk.publish(provisional=True), bench.scratch)
    forgery.edit(
        "evidence.jsonl", lambda items: items[0]["calls"][0]["outcomes"][-1].update(carries=[0, 1, 2, 3])
    )
    assert "ash's recall is 0.25, and the evidence gives 1.0" in forgery.reseal().faults()


def test_a_verdict_given_during_publication_is_in_the_log_and_not_in_the_figures(bench, monkeypatch):
    from review_app.reports.published import pages

    bench.add_doubtful(2)
    draw = pages.draw_pages
    monkeypatch.setattr(pages, "draw_pages", lambda *given: (draw(*given), bench.judge("q1", "ash", "wrong")))
    folder = bench.desk.publish(provisional=True)
    assert verified(folder).ok and '"verdict":"wrong"' in (folder / "audit.jsonl").read_text()
    assert verified(folder).head == bench.desk.rank().ledger_head
