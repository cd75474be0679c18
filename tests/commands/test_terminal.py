import os
import pty
import subprocess
import sys
from contextlib import suppress

import pytest

from tests.support import ARBITER, NO_CONTROLS

STEERING = "ash\x1b]0;title\x07\x9b2J\u202e"
SLOW_JOB = """
from review_app.commands import output
output._QUIET_SECONDS = 0
progress = output.ProgressDisplay()
progress("Sorting [bold]", 1, 4)
output.say("Done")
"""


def on_a_terminal(*command):
    ours, theirs = pty.openpty()
    shown = b""
    with subprocess.Popen(command, stdout=theirs, stderr=theirs, env=os.environ | {"TERM": "xterm"}):
        os.close(theirs)
        with suppress(OSError):
            while chunk := os.read(ours, 4096):
                shown += chunk
    os.close(ours)
    return shown.decode()


def steers(text):
    return bool(set(text) & set("\x1b\x07\x9b\u202e"))


def test_a_models_name_cannot_steer_the_terminal_through_an_error_or_a_table(bench):
    bench.add({STEERING: ["1", {"reply": "", "error": "timeout"}]}, ["1", "2"], NO_CONTROLS)
    said = [bench.command("publish", code=1).stderr, bench.command("rank", "--format", "markdown").output]
    said += [bench.command(name).output for name in ("rank", "runs")]
    assert all("ash" in text and not steers(text) for text in said)


@pytest.mark.parametrize("format", ["csv", "jsonl"])
def test_data_is_exact_in_a_pipe_and_harmless_on_a_terminal(bench, format):
    bench.add({"ash": [STEERING]}, ["1"])
    assert "\x9b2J" in bench.command("export", "answers", "--format", format).stdout
    shown = on_a_terminal(ARBITER, "export", "answers", "--format", format, "-w", bench.root)
    assert "2J" in shown and not steers(shown)


def test_a_piped_table_is_literal_and_has_a_line_a_row(bench, monkeypatch):
    monkeypatch.setenv("COLUMNS", "20")
    bench.add({"[bold]ash[/] :smile:": ["1"], "한글": ["2"]}, ["1"], NO_CONTROLS)
    header, first, second = bench.command("rank").stdout.split("\n\n")[1].splitlines()
    assert "[bold]ash[/] :smile:" in first
    assert header.index("Score") == first.index(" 100.0% ") + 1 == second.index(" 0.0% ") + 1 + len("한글")


def test_progress_is_a_bar_on_a_terminal_and_a_line_in_a_log():
    shown = on_a_terminal(sys.executable, "-c", SLOW_JOB)
    assert "Sorting [bold]: 25%" in shown and "━" in shown and shown.endswith("Done\r\n")
    logged = subprocess.run([sys.executable, "-c", SLOW_JOB], capture_output=True, check=True)
    assert logged.stderr == b"Sorting [bold]: 25%\nDone\n"
