"""Follows a guide as its reader would. `python -m tests.docs.guides` writes the commands' output into them.

A code block after "`NAME`:" is saved as that file, and each `$` line of a console block is run. In the
output that a guide shows, a line of three dots stands for any lines.
"""

import glob
import os
import re
import shlex
import subprocess
import tempfile
from contextlib import chdir
from pathlib import Path
from unittest.mock import patch

from click.testing import CliRunner

from review_app.commands import arbiter
from tests.support import REPOSITORY

GUIDES = sorted((REPOSITORY / "docs" / "guides").glob("*.md"))
_STEP = re.compile(
    r"`(?P<file>[\w./-]+)`:\n\n```\w+\n(?P<content>.*?)```"
    r"|^\$ (?P<command>[^\n]+)\n(?P<output>.*?)(?=^\$ |^```)",
    re.DOTALL | re.MULTILINE,
)
_VARYING = re.compile(r"\d{8}T[\d.]+Z(?:-\w+)?|\b[0-9a-f]{64}\b|(?<=/invite/)[\w-]+|(?<=token=)[\w-]+")


def _judge_queue(verdicts):
    """Return a reviewer who gives these verdicts to replies with these texts, and accepts the others."""

    def verdict_on(case):
        answer = case["answer"] or case["reply"]
        return next((verdict for text, verdict in verdicts.items() if text in answer), "correct")

    return lambda desk: desk.judge({"case": c["case"], "verdict": verdict_on(c)} for c in desk.queue())


def _judge_criteria(desk):
    met = {("ash", "window"), ("ash", "next-step"), ("elm", "next-step"), ("elm", "rude")}
    rows = [row for row in desk.export("outcomes") if row["reason"]]
    desk.judge(
        {"case": r["case"], "verdict": "met" if (r["model"], r["field"]) in met else "not-met"} for r in rows
    )


def _judge_differences(desk):
    cases = desk.queue(between=("shop-bot@v1", "shop-bot"))
    desk.judge(
        {"case": c["case"], "verdict": "wrong" if "Friday" in c["reply"] else "correct"} for c in cases
    )


def _judge_as_a_team(desk):
    if desk.people():
        wrong = {row["case"] for row in desk.export("outcomes") if row["machine"] == "wrong"}
        desk.judge(
            {
                "case": c["case"],
                "verdict": "wrong" if c["case"] in wrong else "correct",
                "reviewer": "reviewer-a",
            }
            for c in desk.queue(110)
        )


IN_THE_BROWSER = {
    "rank-models": _judge_queue(dict.fromkeys(["1,205", "Friday", "Elm Ford"], "wrong")),
    "open-ended-replies": _judge_criteria,
    "extraction": _judge_queue({"2026-03-02": "wrong", "1596": "wrong", "2026-02-28": "hallucination"}),
    "regression-in-ci": _judge_differences,
    "serve-and-publish": _judge_as_a_team,
}
"""What each guide has its reader do while the desk is open. The browser tests cover the pages themselves."""


def follow(guide, folder):
    """Yield the match of each command in the guide, with what it printed."""
    status, printed = 0, ""

    def serve(desk, *_, **__):
        IN_THE_BROWSER.get(guide.stem, id)(desk)

    with chdir(folder), patch("review_app.web.server.run", serve), patch.dict(os.environ, LOGNAME="owner"):
        for step in _STEP.finditer(guide.read_text(encoding="utf-8")):
            if step["file"]:
                (path := Path(step["file"])).parent.mkdir(parents=True, exist_ok=True)
                path.write_text(step["content"], encoding="utf-8")
            elif step["command"] == "echo $?":
                yield step, f"{status}\n"
                status = 0
            else:
                assert not status, printed
                status, printed = _run(step["command"])
                yield step, printed.replace(f"{Path.cwd()}/", "")
    assert not status, printed


def _run(command):
    program, *words = shlex.split(command)
    if program == "cd":
        os.chdir(*words)
        return 0, ""
    if program != "arbiter":
        return subprocess.run(["bash", "-c", command], check=False).returncode, ""
    expanded = [path for word in words for path in (glob.glob(word) if "*" in word else [word])]  # noqa: PTH207
    result = CliRunner().invoke(arbiter, expanded, catch_exceptions=False)
    # A slow machine also prints the progress of long jobs.
    return result.exit_code, re.sub(r"(?m)^.*(?: \.\.\.|: \d+%)\n", "", result.output)


def agrees(shown, printed):
    """Return whether a guide's output is the command's, but for times, hashes and what it leaves out."""
    shown, printed = (_VARYING.sub("X", text) for text in (shown, printed))
    pattern = "(?:.*\n)*".join(map(re.escape, re.split(r"(?m)^\.\.\.\n", shown)))
    return re.fullmatch(pattern, printed) is not None


def rewritten(guide):
    """Return the guide's text with each command's real output, where what it shows does not agree."""
    text, moved = guide.read_text(encoding="utf-8"), 0
    with tempfile.TemporaryDirectory() as folder:
        for step, printed in follow(guide, folder):
            if not agrees(step["output"], printed):
                start, end = (place + moved for place in step.span("output"))
                text, moved = text[:start] + printed + text[end:], moved + len(printed) - (end - start)
    return text


if __name__ == "__main__":
    for each in GUIDES:
        each.write_text(rewritten(each), encoding="utf-8")
