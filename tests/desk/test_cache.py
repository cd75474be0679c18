import os
import re
import shutil
import subprocess
import sys

import duckdb
import pytest

from review_app import Desk, Refused
from review_app.board import build
from review_app.progress import collector_paused
from tests.support import ARBITER


@pytest.mark.parametrize("kind", ["boards", "items", "outcomes"])
def test_a_cache_file_of_the_right_size_and_wrong_content_is_rebuilt(bench, kind):
    bench.add({"ash": ["1", "3"]}, ["1", "2"])
    files = list((bench.root / ".cache" / "main" / kind).rglob("*.parquet"))
    assert files
    for path in files:
        path.write_bytes(bytes(path.stat().st_size))
    assert bench.model("ash").score == 0.5
    bench.set_grid("[review]\nseed = 2")
    with Desk(bench.root) as desk:
        assert desk.rank().models[0].score == 0.5


def test_what_a_killed_process_spilled_is_removed_and_a_living_ones_is_kept(bench):
    bench.add({"ash": ["1"]}, ["1"])
    cache = bench.root / ".cache" / "main"
    spilling = (
        "import sys, pathlib; from review_app.board.engine import connect;"
        "db = connect(pathlib.Path(sys.argv[1])); db.execute(\"SET memory_limit = '20MB'\");"
        "db.execute('CREATE TABLE t AS SELECT md5(range::VARCHAR) FROM range(1500000)');"
        "print(flush=True); sys.stdin.read()"
    )
    command = [sys.executable, "-c", spilling, cache]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        bench.add({"elm": ["1"]})
        assert list((cache / "spill").glob("*/*"))
        process.kill()
    for folder in (cache / "spill").iterdir():
        os.utime(folder, (0, 0))
    bench.add({"oak": ["1"]})
    assert not list((cache / "spill").glob("*/*"))


def test_a_desk_keeps_no_threads_of_boards_that_it_has_replaced(bench, monkeypatch):
    monkeypatch.undo()  # The databases get their usual threads back.
    bench.add({"ash": ["1"]}, ["1"])

    def threads_after(seeds):
        for seed in seeds:
            bench.desk.change_settings({"review": {"seed": seed}})
            bench.desk.rank(), bench.desk.cards([row["case"] for row in bench.desk.queue()])
        return len(os.listdir("/proc/self/task"))  # noqa: PTH208

    # With the collector off, a board that some cycle holds would stay for good.
    with collector_paused():
        assert threads_after(range(2, 4)) + 2 >= threads_after(range(4, 12))


def test_a_read_only_clone_is_ranked_and_exported_and_takes_no_verdict(bench, tmp_path):
    bench.add_doubtful(2)
    bench.judge("q1", "ash", "correct")
    bench.command("export", "audit", "-o", bench.root / "verdicts" / "main.audit.jsonl")
    verdicts = bench.file([{"item": "q2", "model": "ash", "verdict": "correct"}])
    for name, left_out in (("whole", ".cache"), ("clone", "ledger.sqlite")):
        copy = shutil.copytree(bench.root, tmp_path / name, ignore=shutil.ignore_patterns(left_out))
        subprocess.run(["chmod", "-R", "a-w", copy], check=True)
        # Root may write anywhere, until it gives that up.
        as_user = ["setpriv", "--bounding-set=-dac_override"] * (os.geteuid() == 0)
        ranked, exported, judged = (
            subprocess.run([*as_user, ARBITER, *command, "-w", copy], capture_output=True, text=True)
            for command in (["rank"], ["export", "outcomes"], ["judge", verdicts])
        )
        subprocess.run(["chmod", "-R", "u+w", copy], check=True)
        assert "50.0–100.0%" in ranked.stdout and exported.stdout.count("\n") == 2, ranked.stderr
        assert judged.returncode == 1 and re.search("read-?only", judged.stderr)


def test_a_new_workspace_keeps_its_cache_and_locks_out_of_git(bench):
    bench.add({"ash": ["1"]}, ["1"])
    subprocess.run(["git", "init", "-q", bench.root], check=True)
    listed = subprocess.run(["git", "-C", bench.root, "status", "-s"], capture_output=True, text=True).stdout
    assert "runs/" in listed and ".cache" not in listed and ".locks" not in listed


def test_a_full_disk_while_the_cache_is_written_is_a_message_and_harms_nothing(bench, monkeypatch):
    def full(*_):
        raise duckdb.IOException("IO Error: Could not write file: No space left on device")

    with monkeypatch.context() as patch, pytest.raises(Refused, match="No space left"):
        patch.setattr(build, "save", full)
        bench.add({"ash": ["1"]}, ["1"])
    assert bench.model("ash").score == 1
