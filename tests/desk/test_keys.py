import pytest

from review_app import BadInput, KeyChange
from tests.support import NO_CONTROLS, files_in


@pytest.fixture
def bench(bench):
    """The key of q1 should be 12."""
    replies = {"ash": ["21", "5"], "elm": ["12", "5"], "oak": ["ANSWER: 12.0", "6"]}
    bench.add(replies, ["21", "5"], NO_CONTROLS)
    return bench


def test_a_key_that_most_models_contradict_by_value_is_suspect(bench):
    [suspect] = bench.desk.suspect_keys()
    assert (suspect.item, suspect.models_against, suspect.models) == ("q1", 2, 3)


def test_a_correction_is_previewed_then_rescores_every_model_and_edits_no_file(bench):
    change, files = [KeyChange("correct", "q1", answers=["12"])], files_in(bench.folder)
    preview = {model.model: model.score for model in bench.desk.preview_keys(change).models}
    assert (bench.model("ash").score, bench.events("key-amended")) == (1, [])
    bench.desk.change_keys(change, "digits swapped")
    assert (
        {m.model: m.score for m in bench.desk.rank().models} == preview == {"ash": 0.5, "elm": 1, "oak": 0.5}
    )
    assert bench.events("key-amended")[0]["note"] == "digits swapped"
    assert (bench.desk.suspect_keys(), files_in(bench.folder)) == ([], files)


def test_an_amendment_lasts_only_while_the_file_has_the_key_that_it_amended(bench):
    bench.desk.change_keys([KeyChange("correct", "q1", answers=["12"])], "digits swapped")
    bench.edit_item("q1", reference="99")
    assert bench.outcome("q1", "elm")["final"] == "wrong"


def test_a_further_accepted_answer(bench):
    bench.desk.change_keys([KeyChange("accept", "q1", answers=["12"])], "both readings hold")
    assert [bench.outcome("q1", model)["final"] for model in ("ash", "elm")] == ["correct", "correct"]


def test_a_dropped_item_leaves_every_score_until_it_is_reinstated(bench):
    bench.desk.change_keys([KeyChange("drop", "q1")], "ambiguous")
    assert (bench.desk.rank().items, bench.model("elm").score) == (1, 1)
    assert bench.desk.dropped_items() == {"q1": "ambiguous"}
    bench.desk.change_keys([KeyChange("reinstate", "q1")], "clear after all")
    assert bench.model("elm").score == 0.5


def test_keeping_a_flagged_key_sends_the_case_back_without_the_owners_reason(bench):
    bench.judge("q2", "oak", "bad-key", note="I count six")
    suspect = bench.desk.suspect_keys()[0]
    assert (suspect.item, suspect.flagged_by, suspect.notes) == ("q2", ["reviewer-a"], ["I count six"])
    bench.desk.change_keys([KeyChange("keep", "q2")], "one is a duplicate")
    assert [suspect.item for suspect in bench.desk.suspect_keys()] == ["q1"]
    assert bench.desk.disputes() == []
    [card] = bench.desk.cards([bench.outcome("q2", "oak")["case"]])
    assert card.notice == "An owner has checked this reference and kept it."


def test_checkers_vote_on_the_keys_and_are_not_ranked(bench):
    bench.add({"check-a": ["21", "5"], "check-b": ["21", "7"], "check-c": ["3", "8"]}, checkers=True)
    assert [(s.item, s.checkers_matching) for s in bench.desk.suspect_keys() if s.checkers] == [("q2", 1)]
    assert sorted(bench.order()) == ["ash", "elm", "oak"]
    bench.command("key", "drop", "--unconfirmed", "--reason", "no quorum", "--yes")
    assert list(bench.desk.dropped_items()) == ["q2"]


@pytest.mark.parametrize(
    ("change", "reason", "message"),
    [
        (KeyChange("drop", "q1"), " ", "Give a reason"),
        (KeyChange("drop", "q11"), "typo", "no item 'q11'"),
        (KeyChange("correct", "q1", answers=["21"]), "same", "already says"),
        (KeyChange("accept", "q1", answers=[" "]), "blank", "Give the answer"),
    ],
)
def test_a_bad_decision_records_none_of_its_batch(bench, change, reason, message):
    with pytest.raises(BadInput, match=message):
        bench.desk.change_keys([KeyChange("drop", "q2"), change], reason)
    assert bench.desk.dropped_items() == {}


def test_a_typo_in_a_question_is_mended_and_its_replies_go_on_counting(bench):
    def sheet(model, question):
        return bench.file(
            [{"item": "q1", "question": question, "reference": "4", "model": model, "reply": "4"}]
        )

    bench.desk = bench.desk.using("legs")
    bench.folder = bench.folder.with_name("legs")
    bench.desk.add(sheet("ash", "How mny legs?"))
    bench.judge("q1", "ash", "correct")
    for question in ("How many leggs?", "How many legs?"):
        bench.command(
            "key", "reword", "q1", "--question", question, "--reason", "A typo", "--yes", "-b", "legs"
        )
    assert (bench.model("ash").score, bench.desk.review_counts().stale_verdicts) == (1, 1)
    assert [row["question"] for row in bench.desk.queue()] == ["How many legs?"]
    for model, question in (("elm", "How many legs?"), ("oak", "How mny legs?")):
        bench.desk.add(sheet(model, question))
    assert [model.score for model in bench.desk.rank().models] == [1, 1, 1]
    assert "which was How mny legs?" in str(bench.desk.audit()) and bench.events("item-edited") == []
    folder = bench.desk.publish(provisional=True)
    assert bench.desk.verify(folder)[0].ok and b"How m" not in b"".join(files_in(folder).values())
    bench.edit_item("q1", question="How many arms?")
    assert (bench.desk.items(), bench.order()) == ([("q1", "How many arms?")], [])
