"""A field's type is inferred from all its references, and `add` says when that changes."""

from tests.support import NO_CONTROLS


def test_a_closed_set_of_references_makes_another_label_wrong(bench):
    added = bench.add({"ash": ["billing"] * 12}, ["billing", "shipping"] * 6, NO_CONTROLS)
    assert added.outcomes == {"correct": 6, "wrong": 6}
    assert "a closed set of 2 labels" in added.taken_as[-1]
    [field] = bench.desk.fields()
    assert (field.reads_as, field.labels) == ("label", ("billing", "shipping"))


def test_an_item_that_ends_the_inference_is_not_added_unnoticed(bench):
    bench.add({"ash": ["47"] * 10}, ["047", *map(str, range(100, 109))], NO_CONTROLS)
    assert bench.outcome("q1", "ash")["machine"] == "correct"
    (more := bench.scratch / "more.jsonl").write_text('{"id": "q11", "reference": "Halden"}\n')
    [note] = bench.desk.add(items=more).taken_as
    assert "no longer whole numbers" in note
    assert bench.outcome("q1", "ash")["machine"] == "needs-review"
    bench.desk.change_settings({"fields": {"answer": {"type": "integer"}}})
    assert bench.outcome("q1", "ash")["machine"] == "correct"


def test_the_ranking_names_a_type_that_an_edit_by_hand_brought_about(bench):
    bench.add({"ash": ["47"] * 10}, ["047", *map(str, range(100, 108)), "Halden"], NO_CONTROLS)
    assert "inferred" not in bench.command("rank").output
    bench.edit_item("q10", reference="108")
    assert bench.outcome("q1", "ash")["machine"] == "correct"
    assert "new items can change: answer (whole numbers)." in bench.command("rank").output


def test_null_among_the_accepted_answers_lets_a_value_be_left_out(bench):
    bench.add({"ash": ['{"size": 2}'], "elm": ['{"unit": "kg"}']}, [{"unit": ["kg", None]}], NO_CONTROLS)
    assert [model.score for model in bench.desk.rank().models] == [1, 1]
