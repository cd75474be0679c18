"""Items and names across adds, and the owner's own items.jsonl."""

import codecs
import shutil
import subprocess

import pytest

from review_app import BadInput, Desk, KeyChange
from tests.support import Item, missing_program


@pytest.mark.parametrize("with_ids", [True, False])
def test_a_file_may_carry_the_corrected_reference_or_the_old_one(bench, with_ids):
    def add(model, reference):
        row = {"question": "How many?", "model": model, "reply": "2", "reference": reference}
        return bench.desk.add(bench.file([row | ({"item": "q1"} if with_ids else {})]))

    add("ash", "1")
    [(item, _)] = bench.desk.items()
    bench.desk.change_keys([KeyChange("correct", item, answers=["2"])], "miscounted")
    assert [add("elm", "2").new_items, add("oak", "1").new_items] == [0, 0]
    assert [model.score for model in bench.desk.rank().models] == [1, 1, 1]
    if with_ids:
        with pytest.raises(BadInput, match="has the reference '3'"):
            add("yew", "3")


def test_an_item_with_no_reference_can_be_given_one_under_a_one_field_grid(bench):
    bench.add({"ash": ['{"total": 12}']}, [Item()], "[fields.total]\nweight = 2")
    bench.desk.change_keys([KeyChange("correct", "q1", answers=["12"])], "it had none")
    with Desk(bench.root) as desk:
        assert [(row["field"], row["machine"]) for row in desk.export("outcomes")] == [("total", "correct")]


def test_a_task_is_one_however_it_is_typed(bench):
    keys = [Item(reference="1", task=task) for task in ("Lookup", "lookup", "lookup", "lookup")]
    added = bench.add({"ash": ["2", "1", "1", "1"]}, keys, 'average = "tasks"\n[tasks.LOOKUP]\ngate = 1.0')
    assert added.warnings == ["The task 'Lookup' was taken to be 'lookup'."]
    bench.edit_item("q2", task="LookUp ")
    assert (bench.model("ash").score, bench.model("ash").failed_gates) == (0.75, ["lookup"])


def test_a_later_file_may_spell_models_and_items_another_way(bench):
    first = [{"item": item, "model": "ash", "reply": "1", "reference": "1"} for item in ("café", "q2")]
    bench.desk.add(bench.file(first))
    later = [{"item": item, "model": "Ash", "reply": "2"} for item in ("cafe\u0301", "Q2")]
    added = bench.desk.add(bench.file(later), treat_as="repeat")
    assert {"The model 'Ash' was taken to be 'ash'.", "The item 'Q2' was taken to be 'q2'."} <= {
        *added.warnings
    }
    assert (bench.order(), bench.desk.rank().items, bench.model("ash").score) == (["ash"], 2, 0.5)


def test_items_that_differ_are_not_merged_by_their_ids(bench):
    for item, reference in (("Co", "cobalt"), ("CO", "carbon monoxide")):
        bench.desk.add(bench.file([{"item": item, "model": "ash", "reply": reference, "gold": reference}]))
    assert (bench.desk.rank().items, bench.model("ash").score) == (2, 1)


def test_a_benchmark_is_opened_under_its_own_spelling(bench):
    bench.add_doubtful(1)
    bench.judge("q1", "ash", "correct")
    other = bench.desk.using("Main")
    assert (other.benchmark, other.rank().models[0].score) == ("main", 1)


def test_two_versions_in_one_file_each_have_their_first_repeat(files):
    read = files.read("a.csv", "item,model,model_version,repeat,reply\nq1,ash,v1,1,4\nq1,ash,v2,1,5\n")
    assert read.column("model_version", "repeat") == [("v1", 1), ("v2", 1)]


def add_to_edited(bench, content):
    """The edited file has the item 1.10 with no task; the add gives it one, and brings q2."""
    bench.desk.init()
    (bench.folder / "items.jsonl").write_bytes(content)
    rows = [{"item": item, "model": "ash", "reply": "2.50", "reference": "2.50"} for item in ("1.10", "q2")]
    bench.desk.add(bench.file([rows[0] | {"task": "sums"}, rows[1]]))
    assert (bench.desk.rank().items, bench.model("ash").tasks["sums"].score) == (3, 1)
    return (bench.folder / "items.jsonl").read_bytes()


def test_add_changes_only_what_it_fills_in(bench):
    untouched = codecs.BOM_UTF8 + b'{ "id":"q0",  "reference":"1", "by":"me" }\r\n\r\n'
    typed = b'{"id": 1.10, "reference": 2.50, "seen": [1.0]'
    assert add_to_edited(bench, untouched + typed + b"}") == (
        untouched + typed + b', "task": "sums"}\r\n{"id":"q2","reference":"2.50"}\r\n'
    )


@pytest.mark.parametrize(
    "content",
    [
        b'{"qid": "q0", "answer": "1", "by": "me"}\n{"qid": 1.10, "answer": 2.50}\n',
        b'[\n {"id": "q0", "reference": "1",\n  "by": "me"},\n {"id": 1.10}\n]',
        '{"id": "q0", "reference": "1", "by": "me"}\n{"id": 1.10}\n'.encode("utf-16"),
    ],
)
def test_an_items_file_of_another_shape_keeps_its_keys(bench, content):
    assert b'{"id": "q0", "reference": "1", "by": "me"}\n' in add_to_edited(bench, content)


def test_a_spoilt_cache_of_the_items_is_not_believed(bench):
    bench.add({"ash": ["Tarn"]}, ["Tarn"])
    [cached] = (bench.root / ".cache" / "main").glob("items-*.parquet")
    cached.write_bytes(cached.read_bytes().replace(b"Tarn", b"Barn"))
    assert bench.add({"elm": ["Tarn"]}, ["Tarn"]).outcomes == {"correct": 1}


def test_a_workspace_verifies_after_a_clone_that_changes_line_ends(bench, tmp_path):
    if not shutil.which("git"):
        missing_program("git")
    bench.root.mkdir()
    (bench.root / ".gitattributes").write_text("* text=auto")
    bench.add({"ash": ["1"]}, ["1"])
    published = bench.desk.publish(provisional=True).relative_to(bench.root)
    bench.desk.close()
    git = ["git", "-c", "core.autocrlf=true", "-c", "user.name=owner", "-c", "user.email=owner@example.org"]
    for command in ("init", "add .", "commit --no-gpg-sign -m runs", "clone . ../clone"):
        subprocess.run([*git, *command.split()], cwd=bench.root, check=True, capture_output=True)
    with Desk(tmp_path / "clone") as clone:
        assert [found.faults for found in clone.verify() + clone.verify(clone.workspace / published)] == [
            [],
            [],
        ]
