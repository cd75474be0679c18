"""A withdrawn run leaves the ranking that there would be without it."""

import json

import pytest

from review_app import BadInput, Desk
from tests.support import Bench, Item, overwrite


def rows(model, ids, **columns):
    return [{"item": item, "model": model, "reply": "1"} | columns for item in ids]


def standing(bench):
    ranking = bench.desk.rank()
    outcomes = sorted((r["item"], r["model"], r["machine"]) for r in bench.desk.export("outcomes"))
    return ranking.items, ranking.tasks, ranking.blocked, outcomes


def add(bench, answers, items=None):
    files = [bench.file(answers)] if answers else []
    return bench.desk.add(*files, items=items and bench.file(items)).run


ASKED = {"question": "How many?"}
KEYED = [{"id": item, "reference": "1"} for item in "ab"]
HISTORIES = {
    "its own items": [(rows("ash", "ab"), KEYED), "mistake", (rows("elm", "xy", reference="1", task="t"),)],
    "an items file": [(rows("ash", "a"), KEYED[:1]), "mistake", (rows("elm", "a"), KEYED)],
    "references filled in": [
        (rows("ash", "ab", **ASKED),),
        "mistake",
        (rows("elm", "ab", reference="2", task="t"),),
        (rows("oak", "ab"),),
    ],
    "given by a later run": [
        "mistake",
        (rows("elm", "abc", reference="1", task="wrong", **ASKED),),
        (rows("ash", "ab", reference="1", task="right", **ASKED),),
    ],
    "given by the owner before": [(None, KEYED), "mistake", (rows("elm", "ab"), KEYED), (rows("ash", "a"),)],
    "given by the owner after": ["mistake", (rows("elm", "ab"), KEYED), (None, KEYED), (rows("ash", "a"),)],
}


@pytest.mark.parametrize("history", HISTORIES.values(), ids=HISTORIES)
def test_it_is_as_if_the_run_had_never_been_added_until_that_is_undone(bench, tmp_path, history):
    at = history.index("mistake")
    steps = history[:at] + history[at + 1 :]
    mistake = [add(bench, *step) for step in steps][at]
    before = standing(bench)
    bench.desk.withdraw(mistake, "the wrong file")
    with Desk(tmp_path / "other" / "workspace") as desk:
        without = Bench(desk, tmp_path / "other")
        for step in steps[:at] + steps[at + 1 :]:
            add(without, *step)
        assert standing(bench) == standing(without)
    bench.desk.withdraw(mistake, "it was right", undo=True)
    assert standing(bench) == before


def test_items_stay_for_a_run_that_gives_only_their_ids(bench):
    first = bench.add({"ash": ["1", "2"]}, ["1", Item(reference="2", task="sums")]).run
    bench.add({"elm": [None, "2"]})
    bench.desk.withdraw(first, "the wrong model")
    assert (bench.desk.rank().items, bench.model("elm").tasks["sums"].score) == (1, 1)


def test_an_item_that_the_owner_edited_stays(bench):
    bench.add({"ash": ["1"]}, ["1"])
    mistake = add(bench, rows("elm", "xy", reference="1"))
    bench.edit_item("x", reference="2")
    bench.desk.withdraw(mistake, "the wrong file")
    assert [item for item, _ in bench.desk.items()] == ["q1", "x"]


def as_first_released(bench, run):
    folder = bench.root / "runs" / "main" / run
    manifest = json.loads((folder / "manifest.json").read_bytes())
    del manifest["files"]["given.jsonl"]
    (folder / "given.jsonl").unlink()
    overwrite(folder / "manifest.json", json.dumps(manifest).encode())


@pytest.mark.parametrize("released", [False, True])
def test_the_wrong_reference_column_can_be_redone_once_withdrawn(bench, released):
    file = bench.file(rows("ash", "ab", gold="1", guess="7", **ASKED))
    mistake = bench.desk.add(file, columns={"reference": "guess"}).run
    if released:
        as_first_released(bench, mistake)
    add(bench, rows("elm", "ab"))
    with pytest.raises(BadInput, match="--replaces RUN"):
        bench.desk.add(file)
    bench.desk.withdraw(mistake, "the wrong column")
    redone = bench.desk.add(file).run
    assert (bench.model("ash").score, bench.model("elm").score) == (1, 1)
    bench.edit_item("a", reference="7")
    assert bench.model("ash").score == 0.5
    bench.desk.withdraw(redone, "the first was right")
    bench.desk.withdraw(mistake, "the first was right", undo=True)
    assert bench.model("ash").score == 0


def test_a_run_of_the_first_release_takes_only_what_its_files_describe(bench):
    add(bench, None, KEYED)
    runs = [add(bench, rows("ash", "a")), add(bench, rows("elm", "ab"))]
    runs.append(add(bench, rows("oak", "xy", reference="1")))
    for run in runs:
        as_first_released(bench, run)
    for run in runs[1:]:
        bench.desk.withdraw(run, "the wrong file")
    assert [item for item, _ in bench.desk.items()] == ["a", "b"]
