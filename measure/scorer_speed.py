"""Answers sorted in a CPU-second, and the ratio to other graders on the same answers in the same run.

    python measure/scorer_speed.py DATA [--set gsm8k] [--rounds 5]

The peers, `inspect_ai` and `math-verify`, are measured where they are installed. Every grader
reads each key once an item, inside the timed part, and none is given a reply's cached outcome.
"""

import argparse
import json
import random
import time
import tomllib
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from scoring import FieldSpec, FieldType, Grid, Item, ItemScorer
from scoring.answers.types.number import read_reference

Work = list[tuple[Item, list[str]]]
Grader = Callable[[Work], object]

REPLIES_AN_ITEM = 10
_MATH_VERIFY_ITEMS = 100


def read_rows(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def read_set(folder: Path) -> tuple[Grid, Work]:
    grid_file = folder / "benchmark.toml"
    grid = Grid.model_validate(tomllib.loads(grid_file.read_text()) if grid_file.exists() else {})
    replies = defaultdict(list)
    for call in read_rows(folder / "answers.jsonl"):
        replies[call["item"]].append(call["reply"])
    return grid, [(Item.model_validate(row), replies[row["id"]]) for row in read_rows(folder / "items.jsonl")]


def invented(key: str, forms: list[str], items: int = 2000) -> Work:
    """Short answers, each in one of the forms, of which about seven in ten are right."""
    chance, work = random.Random(1), []
    for number in range(items):
        right = chance.randrange(1, 100_000)
        values = [right + (chance.random() < 0.3) * chance.randrange(1, 900) for _ in range(REPLIES_AN_ITEM)]
        replies = [chance.choice(forms).format(value) for value in values]
        work.append((Item(id=str(number), reference=key.format(right)), replies))
    return work


def arbiter(grid: Grid, work: Work) -> None:
    read_reference.cache_clear()
    for item, replies in work:
        scorer = ItemScorer(grid, item)
        for reply in replies:
            scorer.sort(reply)


def inspect_match(work: Work) -> None:
    """The function inside `match(numeric=True)`, without the cost of its task state and score objects."""
    match_str = import_module("inspect_ai.scorer._common").match_str
    for item, replies in work:
        for reply in replies:
            match_str(reply, item.reference, numeric=True)


def math_verify(work: Work) -> None:
    library = import_module("math_verify")
    for item, replies in work:
        key = library.parse(item.reference)
        for reply in replies:
            library.verify(key, library.parse(reply))


def answers_a_second(grader: Grader, work: Work) -> float:
    started = time.process_time()
    grader(work)
    return sum(len(replies) for _, replies in work) / (time.process_time() - started)


def print_short_answers(rounds: int) -> None:
    amounts = Grid(locale="en_US", fields={"total": FieldSpec(type=FieldType.AMOUNT)})
    kinds = {
        "numbers, marked or bare": (Grid(), invented("{}", ["ANSWER: {}", "{}", "It is so.\nANSWER: {:,}"])),
        "numbers, dressed": (Grid(), invented("{}", ["**ANSWER: {}**", "\\boxed{{{}}}", "ANSWER: {} vans"])),
        "amounts": (amounts, invented("{}.00", ["ANSWER: ${:,}.00", "ANSWER: {}"])),
        "amounts in JSON": (amounts, invented("{}.00", ['{{"total": {}.0}}', '{{"total": "${}"}}'])),
        "numbers in a sentence": (Grid(), invented("{}", ["There are {:,} vans in the yard."])),
    }
    for name, (grid, work) in kinds.items():
        speed = max(answers_a_second(partial(arbiter, grid), work) for _ in range(rounds))
        print(f"{name:24}{speed:10,.0f} answers a CPU-second")


def print_beside_peers(folder: Path, rounds: int) -> None:
    grid, work = read_set(folder)
    graders: dict[str, tuple[Grader, Work]] = {"arbiter": (partial(arbiter, grid), work)}
    if find_spec("inspect_ai"):
        graders["Inspect match"] = inspect_match, work
    speeds: dict[str, float] = defaultdict(float)
    # In turns, so that a busy spell of the machine slows each of them alike.
    for _ in range(rounds + 1):
        for name, (grader, share) in graders.items():
            speeds[name] = max(speeds[name], answers_a_second(grader, share))
    if find_spec("math_verify"):
        # It caches what it has parsed, so it is warmed on one part and timed on another.
        math_verify(work[-_MATH_VERIFY_ITEMS:])
        speeds["Math-Verify"] = answers_a_second(math_verify, work[:_MATH_VERIFY_ITEMS])
    for name, speed in speeds.items():
        ratio = "" if name == "arbiter" else f"; arbiter is {speeds['arbiter'] / speed:.2f} times as fast"
        print(f"{folder.name}, {name}: {speed:,.0f} answers a CPU-second{ratio}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--set", default="gsm8k", help="a set with one numeric reference an item")
    parser.add_argument("--rounds", type=int, default=5, help="the fastest round counts")
    options = parser.parse_args()
    print_short_answers(options.rounds)
    print_beside_peers(options.data / options.set, options.rounds)


if __name__ == "__main__":
    main()
