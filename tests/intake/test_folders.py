import pytest

from review_app.errors import BadInput
from tests.intake.saving import ANSWERS, ITEMS, as_jsonl


def test_a_folder_is_read_whole_with_its_items(files):
    files.write("items.jsonl", as_jsonl(ITEMS))
    files.write("week 1/ash.jsonl", as_jsonl(ANSWERS[:4]))
    files.write("week 1/backup.jsonl", as_jsonl(ANSWERS[:4]))
    files.write("week 2/elm.jsonl", as_jsonl(ANSWERS[4:]))
    files.write("summary.csv", "model,score\nash,1\n")
    files.write(".hidden/oak.jsonl", "{broken")
    read = files.read_all()
    assert read.column("model") == ["ash"] * 4 + ["elm"] * 4
    assert [item.as_row() for item in read.items.values()] == ITEMS
    assert "'summary.csv'" in read.notes and "backup.jsonl is a copy" in read.notes


def test_a_broken_file_in_a_folder_stops_the_whole(files):
    files.write("ash.jsonl", as_jsonl(ANSWERS[:4]))
    files.write("elm.jsonl", as_jsonl(ANSWERS[4:])[:-9])
    with pytest.raises(BadInput, match=r"elm\.jsonl, row 4"):
        files.read_all()


def test_files_can_be_named_for_their_models(files):
    for model in ("ash", "elm"):
        files.write(f"{model}.csv", "item,reply\nq1,4\n")
    assert files.read_all(model="{file}").column("model", "repeat") == [("ash", 1), ("elm", 1)]


def test_adding_the_workspace_folder_takes_in_neither_its_runs_nor_the_items_file(bench):
    bench.root.mkdir(exist_ok=True)
    (bench.root / "references.csv").write_text("id,question,answer\nq1,Sum?,4\n")
    (bench.root / "ash.csv").write_text("id,reply\nq1,5\n")
    first, again = (
        bench.desk.add(bench.root, items=bench.root / "references.csv", model="ash") for _ in range(2)
    )
    assert first.calls == 1
    assert again.already_stored
