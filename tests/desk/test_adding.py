import stat

import pytest

from review_app import BadInput, Desk, Refused
from tests.support import NO_CONTROLS, files_in, overwrite, write_jsonl


def test_a_run_keeps_the_imported_bytes_and_each_reply_exactly(bench):
    reply = "  007\r\n\u2028NA 1.10 한글 \t"
    call = {"reply": reply, "model_version": "ash-2", "cost_usd": 0.25, "latency_s": 1.5}
    added = bench.add({"ash": [call]}, ["7"])
    stored = files_in(bench.root / "runs" / "main" / added.run)
    assert added.files[0].path.read_bytes() in stored.values()
    [row] = bench.desk.export("answers")
    assert {name: row[name] for name in call} == call


def test_a_runs_files_are_read_only(bench):
    bench.add({"ash": ["1"]}, ["1"])
    modes = [path.stat().st_mode for path in (bench.root / "runs").rglob("*") if path.is_file()]
    assert modes and not any(mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH) for mode in modes)


def test_a_flat_csv_needs_no_items_file_and_every_cell_is_text(bench):
    table = bench.scratch / "flat.csv"
    table.write_text("item,model,question,reference,reply\n007,ash,Code?,NA,NA\n1.10,ash,Price?,1.10,1.10\n")
    bench.desk.add(table)
    assert [(r["item"], r["reply"]) for r in bench.desk.export("answers")] == [
        ("007", "NA"),
        ("1.10", "1.10"),
    ]


def test_the_same_file_again_changes_nothing(bench):
    first = bench.add({"ash": ["1"]}, ["1"])
    before = files_in(bench.root)
    again = bench.desk.add(first.files[0].path)
    assert (again.already_stored, again.run) == (True, first.run)
    assert files_in(bench.root) == before


@pytest.mark.parametrize(
    ("second_line", "cause"),
    [
        ('{"item": "q9", "model": "elm", "reply": "1"}', "q9"),
        ('{"item": "q2", "model": "elm", "reply": "2", "reference": "3"}', "reference"),
        ('{"item": "q2", "model": "elm", "reply": "2', "JSON"),
        ('{"item": "q2", "model": "elm", "reply": "2", "cost_usd": "cheap"}', "cheap"),
    ],
)
def test_bad_answers_name_file_row_and_cause_and_store_nothing(bench, second_line, cause):
    bench.add({"ash": ["1", "2"]}, ["1", "2"])
    before = files_in(bench.root)
    bad = bench.scratch / "bad.jsonl"
    bad.write_text('{"item": "q1", "model": "elm", "reply": "1"}\n' + second_line + "\n")
    with pytest.raises(BadInput, match=rf"bad\.jsonl, row 2.*{cause}"):
        bench.desk.add(bad)
    assert files_in(bench.root) == before


def test_duplicate_item_ids_are_refused_before_a_workspace_exists(bench):
    items = write_jsonl(bench.scratch / "items.jsonl", [{"id": "a", "reference": r} for r in "12"])
    with pytest.raises(BadInput, match=r"items\.jsonl, row 2"):
        bench.desk.add(items=items)
    assert not bench.root.exists()


def test_a_later_items_file_adds_new_ids(bench):
    bench.add({"ash": ["1"]}, ["1"])
    assert bench.add({"elm": ["1", "2"]}, ["1", "2"]).new_items == 1
    assert bench.model("ash").failed_items == 1


def test_a_dry_run_shows_the_reading_and_stores_nothing(bench):
    added = bench.add({"ash": ["1"]}, ["1"], dry_run=True)
    assert (added.run, added.sample[0]["reference"]) == (None, "1")
    assert not bench.root.exists()


def test_a_key_that_the_locale_reads_otherwise_is_warned_of(bench):
    added = bench.add({"ash": ["1,25"]}, ["1.250"], 'locale = "de_DE"')
    assert any("1.250" in warning for warning in added.warnings)


def test_a_misspelt_field_in_the_grid_is_warned_of(bench):
    added = bench.add({"ash": ['{"total": 1}']}, [{"total": "1"}], "[fields.totl]\nweight = 3")
    assert any("'totl'" in warning and "total" in warning for warning in added.warnings)


def test_a_file_with_its_failures_retried_is_added_whole(bench):
    bench.add({"ash": ["1", {"reply": "", "error": "timeout"}]}, ["1", "2"], NO_CONTROLS)
    retried = bench.add({"ash": ["1", "2"]})
    assert (retried.calls, retried.counted_calls) == (2, 1)
    ash = bench.model("ash")
    assert (ash.score, ash.failed_items, ash.failed_calls) == (1, 0, 1)


def test_a_withdrawn_run_leaves_the_ranking_and_stays_on_disk(bench):
    bench.add({"ash": ["1"]}, ["1"])
    mistake = bench.add({"elm": ["2"]}).run
    runs = files_in(bench.root / "runs")
    bench.desk.withdraw(mistake[-8:], "wrong prompt")
    assert bench.order() == ["ash"]
    assert {run.run: run.withdrawn for run in bench.desk.runs()}[mistake] == "wrong prompt"
    assert files_in(bench.root / "runs") == runs
    with pytest.raises(Refused, match="already"):
        bench.desk.withdraw(mistake, "twice")
    bench.desk.withdraw(mistake, "the prompt was right", undo=True)
    assert bench.order() == ["ash", "elm"]


def test_a_run_of_a_newer_format_is_refused_by_name(bench):
    manifest = bench.root / "runs" / "main" / bench.add({"ash": ["1"]}, ["1"]).run / "manifest.json"
    overwrite(manifest, manifest.read_bytes().replace(b'"format": 2', b'"format": 99'))
    with Desk(bench.root) as desk, pytest.raises((BadInput, Refused), match="99"):
        desk.rank()


def test_the_stages_of_a_benchmark(bench):
    def stage():
        return bench.desk.status()[0].stage

    bench.desk.init("Which model knows its hills?")
    stages = [stage()]
    bench.desk.add(items=bench.file([{"id": f"q{n}", "reference": "Mount Ibo"} for n in (1, 2)]))
    stages.append(stage())
    bench.add({"ash": ["The tall one", "The far one"]})
    stages.append(stage())
    for item in ("q1", "q2"):
        bench.judge(item, "ash", "wrong")
        stages.append(stage())
    bench.desk.publish()
    stages.append(stage())
    assert stages == [
        *("question asked", "test set ready", "answers in"),
        *("under review", "arbitrated", "published"),
    ]
    bench.judge("q1", "ash", "correct")
    assert stage() == "arbitrated"
    assert bench.desk.status()[0].question == "Which model knows its hills?"


def test_the_list_of_runs_says_when_each_came_and_what_it_was_taken_as(bench):
    bench.add({"ash": ["1", {"reply": "", "error": "timeout"}]}, ["1", "2"])
    for treat_as, replies in (("retry", [None, "2"]), ("repeat", ["1", "3"]), ("version", ["4", "2"])):
        last = bench.add({"ash": replies}, treat_as=treat_as).run
    bench.add({"ash": ["5", "2"]}, replaces=[bench.desk.runs()[-1].short_name])
    runs = bench.desk.runs()
    assert [run.taken_as for run in runs] == ["first answers", "retry", "repeat", "version", "replacement"]
    assert runs[3].run == last and runs[3].withdrawn
    assert bench.command("runs").stdout.split("\n")[1].startswith(runs[0].added)
