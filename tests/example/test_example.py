"""The stories that benchmarks/README.md tells, on a copy of the example."""

import re
import shlex
import shutil

import pypdfium2
import pytest

from review_app import Desk, KeyChange
from review_app.example import copy_example
from tests.support import arbiter


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    """One copy for the tests that change nothing."""
    folder = tmp_path_factory.mktemp("example")
    copy_example(folder)
    with Desk(folder, author="visitor") as desk:
        desk.status()  # This sorts every answer once, and fills the cache that `own_example` copies.
        yield desk


@pytest.fixture
def own_example(example, tmp_path):
    with Desk(shutil.copytree(example.workspace, tmp_path / "demo"), author="visitor") as desk:
        yield desk


def order(ranking):
    return [model.model for model in ranking.models]


def best(ranking, figure):
    return max(ranking.models, key=lambda model: getattr(model, figure)).model


def test_it_verifies_and_every_verdict_still_counts(example):
    assert [result.faults for result in example.verify()] == [[]] * 4
    for name in example.benchmarks():
        desk = example.using(name)
        ranking, events = desk.rank(), [event for event in desk.export("audit") if "kind" in event]
        assert (ranking.status, ranking.blocked, ranking.warnings) == ("provisional", [], [])
        assert ranking.question and desk.grid.guidelines
        assert {event["author"] for event in events} == {"example", "model-labelled"}
        counted = {row["case"] for row in desk.export("outcomes") if row["verdict"]}
        assert counted == {event["case"] for event in events if event["kind"] == "verdict"}


def test_verdicts_have_changed_the_grounding_leader_and_many_cases_remain(example):
    ranking = example.using("grounding").rank()
    assert (best(ranking, "machine_score"), order(ranking)[0]) == ("brindle-mini", "aldermoor-pro")
    assert ranking.open_cases > 50
    assert {task.task for task in ranking.tasks} == {
        "lookup",
        "abstain",
        "distractor",
        "multistep",
        "units",
        "hard",
    }
    assert [model.failed_gates for model in ranking.models] == [[], [], [], ["abstain"]]


def test_correcting_the_one_bad_key_swaps_second_and_third(own_example):
    desk = own_example.using("grounding")
    [suspect] = desk.suspect_keys()
    assert (suspect.item, suspect.models_against) == ("hard-03", 3)
    first, second, third, last = order(desk.rank())
    desk.change_keys([KeyChange("correct", "hard-03", answers=["58793"])], "Missed an erratum")
    assert order(desk.rank()) == [first, third, second, last]
    assert desk.suspect_keys() == []


def test_the_second_version_of_a_model_regressed_on_units(own_example):
    desk = own_example.using("grounding")
    newer = desk.rank().models[-1]
    desk.withdraw(next(run.run for run in desk.runs() if run.models == ["dunlet-8b"]), "To see the older")
    older = desk.rank().models[-1]
    assert (older.versions, newer.versions) == (["dunlet-8b-instruct-q4"], ["dunlet-8b-instruct-q2"])
    assert older.tasks["units"].score - newer.tasks["units"].score == 4 / 8
    assert newer.score < older.score and newer.cost_usd < older.cost_usd


def test_the_adviser_alone_would_have_chosen_another_leader(example):
    [adviser] = example.using("grounding").health().advisers
    assert (adviser.adviser, adviser.stale, adviser.models[0].model) == ("ferrule-judge", 0, "brindle-mini")
    assert [model.model for model in adviser.models if model.false_credits] == ["dunlet-8b"]
    assert [model.model for model in adviser.models if model.false_blames] == ["aldermoor-pro"]


def test_invoices_rank_by_straight_through_and_one_model_invents(example):
    ranking = example.using("invoices").rank()
    assert (best(ranking, "score"), order(ranking)[0]) == ("corvane-think", "aldermoor-pro")
    assert [model.model for model in ranking.models if model.hallucination_rate] == ["dunlet-8b"]


def test_every_invoice_opens_and_a_pdf_has_its_number_as_text(example):
    desk, page_counts = example.using("invoices"), []
    for item_id, case in {row["item"]: row["case"] for row in desk.export("outcomes")}.items():
        assert desk.document_page(case)[1].startswith("image/")
        item = desk.compare(item_id).item
        if item.document.endswith(".pdf"):
            with pypdfium2.PdfDocument(desk.workspace / "benchmarks/invoices" / item.document) as pdf:
                assert item.reference["invoice_number"] in pdf[0].get_textpage().get_text_range()
                page_counts.append(len(pdf))
    assert sorted(page_counts) == [1] * 7 + [2]


def test_the_earnings_leader_loses_on_reading(own_example):
    desk = own_example.using("earnings")
    before = desk.rank()
    assert (order(before)[0], before.models[0].style_fault_rate) == ("corvane-think", 1)
    assert not any(model.reading_passed or model.reading_failed for model in before.models)
    assert 0 < before.chance_floor < before.models[-1].score
    its_replies = {row["reply"] for row in desk.export("answers") if row["model"] == "corvane-think"}
    sample = [row for row in desk.queue() if row["field"] == "reading"]
    desk.judge(
        [
            {"case": row["case"], "verdict": "wrong" if row["reply"] in its_replies else "correct"}
            for row in sample
        ]
    )
    after = desk.rank()
    assert order(after) == [*order(before)[1:], "corvane-think"]
    assert after.models[-1].unusable


def test_the_commands_of_the_readme_run(own_example):
    readme = (own_example.workspace / "benchmarks/README.md").read_text(encoding="utf-8")
    commands = re.findall(r"^ {6}arbiter (.+)$", readme, re.MULTILINE)
    assert commands
    for command in commands:
        arguments = [
            *shlex.split(command),
            "-w",
            own_example.workspace,
            *["--yes"] * command.startswith("key "),
        ]
        arbiter(*arguments)


def test_the_support_judge_is_too_lenient_on_one_criterion(example):
    [judge] = example.using("support").health().advisers
    assert [each.criterion for each in judge.criteria if each.bias > 0.1] == ["grounded"]
    assert max(judge.models, key=lambda model: model.bias).model == "corvane-think"
