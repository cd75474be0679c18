"""Each `format-N` folder is invented data as a release stored it. Never make one again.

N is the format of that release's publications. The runs have format 2 in `format-3`, and 1 elsewhere.
"""

import shutil
from pathlib import Path

import pytest

from review_app import Desk
from tests.released.surface import promised, surface
from tests.support import parse_jsonl


def test_every_promised_name_is_still_there():
    assert promised()
    assert promised() - set(surface()) == set()


@pytest.fixture
def desk(tmp_path):
    with Desk(shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "workspace")) as desk:
        yield desk


def test_a_format_1_workspace_verifies_and_takes_new_events(desk):
    assert [(each.runs, each.publications, each.faults) for each in desk.verify()] == [(2, 1, []), (1, 0, [])]
    bills = desk.using("bills")
    assert bills.judge([{"item": "b1", "model": "ash", "field": "total", "verdict": "correct"}]).recorded == 1
    assert bills.verify()[0].ok


def test_its_publication_verifies_and_is_named_as_the_weaker_kind(desk):
    [result] = desk.verify(desk.using("bills").publications()[0].folder)
    assert (result.faults, result.publication_format) == ([], 1) and "the weaker kind" in str(result.unproved)


def test_a_publication_of_format_2_is_recomputed_whatever_the_templates_have_become():
    folder = Path(__file__).with_name("format-2") / "publication"
    [result] = Desk(folder).verify(folder)
    assert (result.faults, result.publication_format) == ([], 2) and "3 models follow" in str(result.proved)


def test_its_verdicts_and_decisions_still_count(desk):
    bills = desk.using("bills")
    outcomes = [*bills.export("outcomes"), *desk.using("notes").export("outcomes")]
    assert {(row["item"], row["field"], row["verdict"]) for row in outcomes if row["verdict"]} == {
        ("b1", "vendor", "correct"),
        ("b2", "vendor", "wrong"),
        ("b3", "answer", "hallucination"),
        ("n1", "figure@11", "wrong"),
    }
    assert [(model.model, model.score) for model in bills.rank().models] == [("ash", pytest.approx(7 / 12))]
    assert desk.using("notes").rank().models[0].reading_passed == 1
    assert bills.dropped_items() == {"b4": "a duplicate"}
    assert [(work.name, work.set_aside) for work in bills.reviewers().reviewers if work.set_aside] == [
        ("hasty", True)
    ]
    assert [(person.name, person.role) for person in desk.people()] == [("reviewer-a", "reviewer")]


def test_its_exported_log_restores(desk, tmp_path):
    log = desk.workspace / "exported.jsonl"
    with Desk(tmp_path / "empty") as empty:
        assert empty.restore(log) == len(parse_jsonl(log.read_text())) - 1


def test_a_workspace_with_calls_versions_advice_rows_and_a_settings_change_opens_whole(tmp_path):
    with Desk(shutil.copytree(Path(__file__).with_name("format-1-with-calls"), tmp_path / "w")) as desk:
        assert [(each.runs, each.publications, each.faults) for each in desk.verify()] == [(3, 1, [])]
        assert desk.verify(desk.publications()[0].folder)[0].faults == []
        assert [(m.model, m.versions, m.score) for m in desk.rank().models] == [("ash", ["ash-2"], 13 / 16)]
        assert {row["field"]: row["verdict"] for row in desk.export("outcomes")}["lines[1].name"] == "wrong"
        assert [change.field for change in desk.diff("ash@ash-1", "ash").fixed] == ["lines[1].qty"]
        assert [adviser.adviser for adviser in desk.health().advisers] == ["judge"]
        assert "Changed the settings" in [row["what"] for row in desk.audit()]


def test_runs_whose_relation_a_release_inferred_keep_their_scores(tmp_path):
    """ash has a repeat, a retry under a stray version string, and then a second version."""
    with Desk(shutil.copytree(Path(__file__).with_name("format-1-inferred"), tmp_path / "w")) as desk:
        assert [(version.name, version.score) for version in desk.versions()] == [
            ("ash@1", 0.6875),
            ("ash@2", 0.875),
        ]
        assert [(model.model, model.score, model.calls) for model in desk.rank().models] == [
            ("ash", 0.875, 8),
            ("Elm", 0.75, 16),
        ]
        assert desk.verify()[0].ok


def test_a_workspace_with_criteria_passages_a_sorter_and_an_estimated_publication_opens_whole(tmp_path):
    """ash has 7 of 8 answers right and elm 4. Both are always polite, and elm once blames the customer."""
    with Desk(shutil.copytree(Path(__file__).with_name("format-3"), tmp_path / "w")) as desk:
        assert [(each.runs, each.publications, each.faults) for each in desk.verify()] == [(2, 1, [])]
        [publication] = desk.publications()
        [result] = desk.verify(publication.folder)
        assert (publication.status, result.publication_format, result.faults) == ("estimated", 3, [])
        ranking = desk.rank()
        assert (ranking.sorter, [model.score for model in ranking.models]) == ("judge", [15 / 16, 11 / 16])
        assert [model.score for model in desk.rank(where={"shop": "north"}).models] == [7 / 8, 5 / 8]
        assert desk.items()[0] == ("q1", "How many days for order 1?")
        assert all("passage" in case["source"] for case in desk.queue())
