"""What a further run costs beside the first, on invented replies shaped like real ones.

    python measure/growth.py [SHAPE...]

Times are CPU seconds of `arbiter add`, less those of adding the first item's ten answers to an empty
workspace, which stand for start-up.
Exits 1 where a tenth more costs over a quarter of the first, or memory passes its limit.
"""

import json
import random
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from command_cost import Cost, command, write_rows

MOST_FOR_A_TENTH = 0.25
FIELDS = 40
Row = dict[str, object]


class Shape(NamedTuple):
    items: int
    item: Callable[[int], Row]
    reply: Callable[[int, random.Random], str]
    runs: int
    """That the first ten models come in. The eleventh comes in one."""
    most_gib: float


def working(rng: random.Random, lines: int) -> str:
    steps = (
        "carry {} over to the next column",
        "take {} from what is left",
        "the shelf then holds {} crates",
    )
    return "\n".join(
        f"Step {n}: {rng.choice(steps).format(rng.randrange(9_999))}, so check again." for n in range(lines)
    )


def question(number: int) -> Row:
    return {"question": f"How many crates in lot {number}?", "reference": str(10_000 + number)}


def long_reply(number: int, rng: random.Random, lines: int = 160) -> str:
    value = 10_000 + number if rng.random() < 0.8 else rng.randrange(10**5)
    closing = f"So the lot holds {value} crates." if rng.random() < 1 / 6 else f"ANSWER: {value}"
    return f"{working(rng, lines)}\n{closing}"


def values(number: int) -> dict[str, str]:
    rng = random.Random(number)
    kinds = (
        lambda: f"{rng.randrange(10**6) / 100:.2f}",
        lambda: f"2021-{rng.randrange(1, 13):02}-{rng.randrange(13, 29)}",
        lambda: f"INV-{rng.randrange(10**6)}",
        lambda: " ".join(rng.sample(["North", "Harbour", "Mill", "Supply", "Trading", "Works", "Elm"], 3)),
    )
    return {f"field_{n}": kinds[n % 4]() for n in range(FIELDS)}


def document(number: int) -> Row:
    reference = values(number)
    source = "\n".join(f"{name}: {value}" for name, value in reference.items())
    return {"context": f"{source}\n{working(random.Random(number), 40)}", "reference": reference}


def extraction(number: int, rng: random.Random) -> str:
    others = values(rng.randrange(10**6))
    return json.dumps(
        {name: v if rng.random() < 0.85 else others[name] for name, v in values(number).items()}
    )


SHAPES = {
    "long": Shape(2_000, question, long_reply, 1, 1.0),
    "fields": Shape(50, document, extraction, 1, 0.6),
    "runs": Shape(2_000, question, lambda number, rng: long_reply(number, rng, 20), 200, 1.0),
}


def answers(shape: Shape, models: range) -> Iterator[Row]:
    rng = random.Random(models.start)
    for model in models:
        for number in range(shape.items):
            yield {"item": f"q{number}", "model": f"m{model}", "reply": shape.reply(number, rng)}


def split_into_runs(shape: Shape, folder: Path, items: Path, rows: list[Row]) -> None:
    """Stored without sorting, so that the one command that follows pays for all of them."""

    from review_app.progress import silent
    from review_app.review.adding import AddRequest, _Incoming
    from review_app.workspace import Workspace

    workspace = Workspace(folder / "parts", None, silent)
    live = workspace.live(workspace.choose(None, may_be_new=True))
    size = len(rows) // shape.runs
    for start in range(0, len(rows), size):
        files = [write_rows(folder / "part.jsonl", rows[start : start + size])]
        _Incoming(live, AddRequest(files=files, items=None if start else items), {}).store()


def start_up_of(shape: Shape, folder: Path) -> Cost:
    item = write_rows(folder / "item.jsonl", [{"id": "q0"} | shape.item(0)])
    few = write_rows(folder / "few.jsonl", answers(shape._replace(items=1), range(10)))
    costs = (command("add", few, "--items", item, "-w", folder / f"few-{n}") for n in range(3))
    return min(costs, key=lambda cost: cost.cpu_seconds)


def measure(name: str, shape: Shape, folder: Path) -> bool:
    start_up = start_up_of(shape, folder)
    items = write_rows(folder / "items.jsonl", ({"id": f"q{n}"} | shape.item(n) for n in range(shape.items)))
    first_file, workspace = write_rows(folder / "first.jsonl", answers(shape, range(10))), folder / "whole"
    first = command("add", first_file, "--items", items, "-w", workspace)
    if shape.runs > 1:
        split_into_runs(shape, folder, items, list(answers(shape, range(10))))
        command("status", "-w", workspace := folder / "parts")
    more = command("add", write_rows(folder / "more.jsonl", answers(shape, range(10, 11))), "-w", workspace)
    ratio = (more.cpu_seconds - start_up.cpu_seconds) / (first.cpu_seconds - start_up.cpu_seconds)
    print(f"{name:7} start-up: {start_up}")
    print(f"{name:7} first: {first}; a tenth more: {more}; {ratio:.2f} of the first", flush=True)
    return ratio <= MOST_FOR_A_TENTH and max(first.peak_gib, more.peak_gib) <= shape.most_gib


def main() -> int:
    held = []
    with tempfile.TemporaryDirectory() as root:
        for name in sys.argv[1:] or SHAPES:
            (folder := Path(root, name)).mkdir()
            held.append(measure(name, SHAPES[name], folder))
    return 0 if all(held) else 1


if __name__ == "__main__":
    sys.exit(main())
