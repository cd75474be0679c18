"""The CPU time of two commands in this checkout and at an earlier commit, side by side.

    python measure/against_release.py [COMMIT] [--only rank|add] [--repeats 7] [--answers 100000]
        [--models 10]

`rank` runs on a workspace of two answers, and `add` stores short marked numbers such as `ANSWER: 72` in a new
workspace. Both versions are copied to a temporary folder and compiled to bytecode, as an installation would
be, and both use this environment's libraries. They take turns, so that a busy machine slows both alike. A
time is the median, and includes the command's worker processes. Needs Git and a Unix.
"""

import argparse
import compileall
import json
import os
import random
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from itertools import product
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
PACKAGES = ("review_app", "scoring")
FORMS = (
    "ANSWER: {}",
    "Adding both bins gives {0}.\n**ANSWER: {0:,}**",
    "I make it \\boxed{{{}}}.",
    "ANSWER: {} crates",
)
TARGETS = {"rank": 0.65, "add": 0.6}
_ADD_REPEATS = 3


def install(commit: str, folder: Path) -> tuple[Path, Path]:
    """Copy the code at `commit` and the code of this checkout into `folder`, and return their folders."""
    earlier, current = folder / "earlier", folder / "current"
    earlier.mkdir()
    archive = subprocess.check_output(["git", "archive", commit, *PACKAGES], cwd=CHECKOUT)
    subprocess.run(["tar", "-x", "-C", earlier], input=archive, check=True)
    for package in PACKAGES:
        shutil.copytree(CHECKOUT / package, current / package, ignore=shutil.ignore_patterns("__pycache__"))
    compileall.compile_dir(folder, quiet=1)
    return earlier, current


def write_files(folder: Path, items: int, models: int) -> list[object]:
    """Write the items, and each model's answers, one in five of them wrong. Return `add`'s arguments."""
    folder.mkdir()
    draw = random.Random(1)
    references = [draw.randrange(10, 10**6) for _ in range(items)]
    with (folder / "items.jsonl").open("w") as questions, (folder / "answers.jsonl").open("w") as answers:
        for item, reference in enumerate(references):
            row = {
                "id": f"q{item}",
                "question": f"How many crates in lot {item}?",
                "reference": str(reference),
            }
            print(json.dumps(row), file=questions)
        for model, (item, reference) in product(range(models), enumerate(references)):
            reply = draw.choice(FORMS).format(reference if draw.random() < 0.8 else draw.randrange(10**6))
            print(json.dumps({"item": f"q{item}", "model": f"m{model}", "reply": reply}), file=answers)
    return [answers.name, "--items", questions.name]


def cpu_seconds(code: Path, *arguments: object) -> float:
    """Run `arbiter` from the folder `code`, on the workspace in that folder, and return its CPU time."""
    program = [sys.executable, "-P", "-c", "from review_app.commands import main; main()"]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    ended = subprocess.run(
        [*program, *map(str, arguments), "-w", code / "workspace"],
        env=os.environ | {"PYTHONPATH": str(code), "ARBITER_LEDGER_URL": ""},
        capture_output=True,
        text=True,
    )
    if ended.returncode:
        sys.exit(f"arbiter {arguments[0]} failed in the {code.name} code:\n{ended.stderr}")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def add_anew(code: Path, files: list[object]) -> float:
    """Add the `files` to a new workspace, and return the CPU time."""
    if (workspace := code / "workspace").exists():
        workspace.rename(tempfile.mkdtemp(dir=code))  # Its runs are read-only, so it is only moved aside.
    return cpu_seconds(code, "add", *files)


def compare(command: str, versions: tuple[Path, Path], repeats: int, timed: Callable[[Path], float]) -> None:
    """Time the two versions in turn, and print their medians and the ratio."""
    rounds = [[timed(code) for code in versions] for _ in range(repeats)]
    earlier, current = map(statistics.median, zip(*rounds, strict=True))
    print(
        f"{command}: {earlier:.2f} CPU s earlier, {current:.2f} now, "
        f"ratio {current / earlier:.2f} (target {TARGETS[command]})"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("commit", nargs="?", default="4744153")
    parser.add_argument("--only", choices=TARGETS)
    parser.add_argument("--repeats", type=int, default=7, help=f"`add` runs at most {_ADD_REPEATS} times")
    parser.add_argument("--answers", type=int, default=100_000, help="how many `add` stores")
    parser.add_argument("--models", type=int, default=10, help="how many models share those answers")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        versions = install(given.commit, Path(scratch))
        if given.only != "add":
            two = write_files(Path(scratch, "two"), 1, 2)
            for code in versions:
                add_anew(code, two)
                cpu_seconds(code, "rank")  # This fills the workspace's cache.
            compare("rank", versions, given.repeats, lambda code: cpu_seconds(code, "rank"))
        if given.only != "rank":
            many = write_files(Path(scratch, "many"), given.answers // given.models, given.models)
            compare("add", versions, min(given.repeats, _ADD_REPEATS), lambda code: add_anew(code, many))


if __name__ == "__main__":
    main()
