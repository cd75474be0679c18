import subprocess
import sys

import duckdb
import pytest

from review_app import Desk, Refused
from review_app.board import build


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
    bench.add({"oak": ["1"]})
    assert not list((cache / "spill").glob("*/*"))


def test_a_full_disk_while_the_cache_is_written_is_a_message_and_harms_nothing(bench, monkeypatch):
    def full(*_):
        raise duckdb.IOException("IO Error: Could not write file: No space left on device")

    with monkeypatch.context() as patch, pytest.raises(Refused, match="No space left"):
        patch.setattr(build, "save", full)
        bench.add({"ash": ["1"]}, ["1"])
    assert bench.model("ash").score == 1
