import errno
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from review_app import Desk
from tests.support import ARBITER, NO_CONTROLS
from tests.web.driving import Server

# Dies as it is about to make its Nth file or folder durable, with no chance to clean up.
KILLED_AT = """
import itertools, os, signal, sys
from review_app.commands import main
flushes, last = itertools.count(1), int(sys.argv.pop(1))
os.fsync = lambda _: next(flushes) == last and os.kill(os.getpid(), signal.SIGKILL)
main()
"""


def kill_midway(bench, moment, *arguments):
    command = [sys.executable, "-c", KILLED_AT, str(moment), *arguments, "-w", bench.root]
    assert subprocess.run(command, check=False).returncode == -signal.SIGKILL


@pytest.mark.parametrize("moment", [1, 4])
def test_a_killed_add_leaves_no_half_made_run_and_can_be_repeated(bench, moment):
    bench.add({"ash": ["1"]}, ["1"], NO_CONTROLS)
    answers = bench.file([{"item": "q1", "model": "elm", "reply": "2"}])
    kill_midway(bench, moment, "add", answers)
    assert (bench.order(), bench.desk.verify()[0].faults) == (["ash"], [])
    bench.desk.add(answers)
    assert (bench.order(), len(list((bench.root / "runs" / "main").iterdir()))) == (["ash", "elm"], 2)


@pytest.mark.parametrize("moment", [1, 8])
def test_a_killed_publish_leaves_no_half_made_publication(bench, moment):
    bench.add({"ash": ["1"]}, ["1"], NO_CONTROLS)
    kill_midway(bench, moment, "publish")
    assert (bench.desk.publications(), bench.desk.verify()[0].faults) == ([], [])
    assert [bench.desk.publish()] == list((bench.root / "published" / "main").iterdir())


@pytest.mark.parametrize(
    ("fault", "code", "said"),
    [
        (KeyboardInterrupt(), 130, "Interrupted."),
        (MemoryError(), 1, "out of memory"),
        (OSError(errno.ENOSPC, "No space left on device", "cases.parquet"), 1, "cases.parquet: No space"),
    ],
)
def test_a_command_that_is_cut_short_ends_with_a_message(bench, monkeypatch, fault, code, said):
    def fail(_desk, **_options):
        raise fault

    monkeypatch.setattr(Desk, "rank", fail)
    assert said in bench.command("rank", code=code).stderr


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a device that is always full")
def test_output_to_a_full_disk_is_one_line_of_error(bench):
    bench.add({"ash": ["1"]}, ["1"])
    with Path("/dev/full").open("w") as full:
        ended = subprocess.run(
            [ARBITER, "runs", "-w", bench.root], stdout=full, stderr=subprocess.PIPE, check=False
        )
    assert (ended.returncode, ended.stderr) == (1, b"Error: No space left on device\n")


def test_a_desk_that_is_closed_while_it_still_sorts_ends_cleanly(tmp_path):
    server = Server(None, tmp_path / "log")
    server.command = [ARBITER, "demo", tmp_path / "demo"]
    server.start().process.send_signal(signal.SIGINT)
    assert server.process.wait() == 0, server.log.read_text()
