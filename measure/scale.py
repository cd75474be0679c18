"""Time and memory at 100,000 and 1,000,000 invented answers. For a quiet machine, under Linux or macOS.

    python measure/scale.py [--answers N] [--keep DIR]

With --keep, the big workspace is left in DIR with its verdicts, for `arbiter serve -w DIR`.
"""

import argparse
import random
import tempfile
import time
import uuid
from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path
from statistics import median

from command_cost import command, write_rows

from review_app import Desk
from review_app.review.dealing import DealRequest
from review_app.review.judging import Submission

MODELS = 10
FORMS = (
    "ANSWER: {}",
    "Adding both bins gives {0}.\n**ANSWER: {0:,}**",
    "I make it \\boxed{{{}}}.",
    "ANSWER: {} crates",
)


def show(what: str, figure: object) -> None:
    print(f"  {what:44}{figure}", flush=True)


def write_answers(path: Path, keys: list[int], models: Iterable[int]) -> Path:
    rng = random.Random(path.name)

    def reply(key: int) -> str:
        return rng.choice(FORMS).format(key if rng.random() < 0.8 else rng.randrange(10**6))

    return write_rows(
        path,
        (
            {"item": f"q{n}", "model": f"m{m}", "reply": reply(key)}
            for m in models
            for n, key in enumerate(keys)
        ),
    )


def add_and_rank(files: Path, workspace: Path, keys: list[int]) -> float:
    items = write_rows(
        files / "items.jsonl",
        (
            {"id": f"q{n}", "question": f"How many crates in lot {n}?", "reference": str(key)}
            for n, key in enumerate(keys)
        ),
    )
    answers = write_answers(files / "answers.jsonl", keys, range(MODELS))
    show("arbiter add", added := command("add", answers, "--items", items, "-w", workspace))
    show("arbiter rank", ranked := command("rank", "-w", workspace))
    show("arbiter rank, again", command("rank", "-w", workspace))
    return added.seconds + ranked.seconds


def add_one_more_run(files: Path, workspace: Path, keys: list[int]) -> None:
    """The scorer's work is read from the progress that `add` reports."""
    answers, sorted_so_far = write_answers(files / "more.jsonl", keys, [MODELS]), [0]

    def progress(stage: str, done: int, _total: int | None) -> None:
        if stage == "Sorting answers":
            sorted_so_far.append(done)

    before = _outcome_files(workspace)
    with Desk(workspace, progress=progress) as desk:
        seconds = timed(lambda: desk.add(answers))
    kept = before.items() <= _outcome_files(workspace).items() and bool(before)
    show(f"Desk.add of {len(keys):,} more", f"{seconds:6.2f} s, sorted {max(sorted_so_far):,} answers")
    show("the first run's outcomes", "untouched" if kept else "WRITTEN AGAIN")


def _outcome_files(workspace: Path) -> dict[Path, int]:
    return {path: path.stat().st_mtime_ns for path in workspace.glob(".cache/*/outcomes/*/*/*.parquet")}


def timed(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def judge_in_order(desk: Desk, keys: list[int], count: int) -> None:
    """People agree with the scorer but for one case in a hundred."""
    rng, rows = random.Random(1), []
    for row in islice(desk.queue(), count):
        right = str(keys[int(row["item"][1:])]) in row["reply"].replace(",", "")
        verdict = "correct" if right != (rng.random() < 0.01) else "wrong"
        rows.append({"case": row["case"], "verdict": verdict})
    show(f"Desk.judge of {len(rows):,} verdicts", f"{timed(lambda: desk.judge(rows)):6.2f} s")


def review_one(desk: Desk) -> None:
    hand = desk.deal(DealRequest(size=1))
    desk.cards(hand.cases)
    sent = {"case": hand.cases[0], "basis": hand.bases[0], "verdict": "correct", "via": "queue"}
    desk.submit([Submission.model_validate(sent | {"id": uuid.uuid4().hex})])


def review_and_rank(workspace: Path) -> None:
    with Desk(workspace, author="second-reviewer") as desk:
        show("first Desk.rank of a new process", f"{timed(desk.rank):6.2f} s")
        show("first deal, card and submit", f"{timed(lambda: review_one(desk)):6.2f} s")
        turns = [timed(lambda: review_one(desk)) * 1000 for _ in range(50)]
        show("deal, card and submit", f"{median(turns):6.1f} ms median, {max(turns):.1f} ms at worst")
        after_verdict = []
        for _ in range(5):
            review_one(desk)
            after_verdict.append(timed(desk.rank))
        show(
            "Desk.rank after a verdict",
            f"{median(after_verdict):6.2f} s median, {max(after_verdict):.2f} s at worst",
        )
        show("Desk.rank, warm", f"{median(timed(desk.rank) for _ in range(5)) * 1000:6.1f} ms")
        desk.deal(DealRequest(size=0))


def measure(files: Path, workspace: Path, answers: int) -> float:
    """Returns the seconds to add and rank."""
    print(f"{answers:,} answers", flush=True)
    rng = random.Random(answers)
    keys = [rng.randrange(10, 10**6) for _ in range(answers // MODELS)]
    seconds = add_and_rank(files, workspace, keys)
    with Desk(workspace, author="first-reviewer") as desk:
        judge_in_order(desk, keys, answers // 10)
    review_and_rank(workspace)
    add_one_more_run(files, workspace, keys)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--answers", type=int, default=1_000_000, help="the larger of the two sizes")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="a new folder for the big workspace")
    options = parser.parse_args()
    if options.keep and options.keep.exists():
        parser.error(f"{options.keep} exists already")
    print(f"arbiter --help: {median(command('--help').seconds for _ in range(9)):.2f} s")
    with tempfile.TemporaryDirectory() as name:
        files = Path(name)
        small = measure(files, files / "small", options.answers // 10)
        large = measure(files, options.keep or files / "large", options.answers)
    print(f"Added and ranked in {large:.1f} s: {large / small:.1f} times as long as a tenth of the answers")


if __name__ == "__main__":
    main()
