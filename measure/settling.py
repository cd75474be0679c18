"""Measures how often a settled place or a range of ranks is wrong, and how far controls widen the queue.

    python measure/settling.py [--worlds N]

In three invented worlds of four the scorer is blind to one model: it blames some of its right answers, or
credits some of its wrong ones. The ranking is looked at after every batch of verdicts, to the queue's end. A
place counts as wrong if it was called settled at any look and is not the true one on these items. The ranges
count as wrong if at any look one misses the rank of a model's true skill. It exits 1 if either passes 5%.
"""

import argparse
import random
import sys
import tempfile
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from command_cost import write_rows
from estimate_coverage import World, verdict_on

from review_app import Desk

MOST_WRONG = 0.05
LOOKS = 8
"""Batches to the first queue. Widening adds more."""


class Trial(NamedTuple):
    settled: int
    wrong: int
    places: int
    first_queue: int
    judged: int
    cases: int
    ranges_missed: bool
    covered: float
    """The share of the models whose true score is in their interval at the end."""


def invent(seed: int) -> World:
    rng = random.Random(seed)
    size, noise = rng.choice((150, 300, 600)), rng.choice((0, 0.01, 0.03))
    items = [{"id": f"q{n}", "reference": str(1_000 + n)} for n in range(size)]
    world = World(items, [], "", {}, {})
    blind_to, blames, blindness = rng.choice((None, 0, 1, 2)), rng.random() < 0.7, rng.uniform(0.05, 0.5)
    for number, skill in enumerate(sorted(rng.sample(range(55, 96), 3), reverse=True)):
        model, verdicts = f"model-{number}", []
        for n, item in enumerate(items):
            right = rng.random() < skill / 100
            misread = rng.random() < (blindness if number == blind_to and right == blames else noise)
            value = item["reference"] if right != misread else str(7_000 + n)
            world.answers.append(
                {"item": item["id"], "model": model, "reply": f"{'Well. ' * number}\nANSWER: {value}"}
            )
            world.accepted[item["id"], model, 1, "answer"] = right
            verdicts.append(right)
        world.scores[model] = fmean(verdicts)
    return world


def replay(world: World, seed: int, looks: int) -> Trial:
    with tempfile.TemporaryDirectory() as name, Desk(Path(name, "workspace"), author="simulation") as desk:
        (grid := Path(name, "grid.toml")).write_text(f"{world.grid}\n[review]\nseed = {seed}\n")
        items = write_rows(Path(name, "items.jsonl"), world.items)
        desk.add(write_rows(Path(name, "answers.jsonl"), world.answers), items=items, grid=grid)
        verdict_of = {row["case"]: verdict_on(world, row) for row in desk.export("outcomes")}
        first_queue, judged, claims = len(list(desk.queue())), 0, set[tuple[str, bool]]()
        missed = False
        while batch := [row["case"] for row in desk.queue(-(-first_queue // looks))]:
            judged += desk.judge({"case": case, "verdict": verdict_of[case]} for case in batch).recorded
            models = desk.rank().models
            scores = [world.scores[model.model] for model in models]
            for place, model in enumerate(models):
                # The models are numbered in the order of their skill.
                missed |= not (model.best_rank or 0) <= int(model.model[-1]) + 1 <= (model.worst_rank or 0)
                if model.settled:
                    claims.add(
                        (model.model, min(scores[: place + 1]) == scores[place] == max(scores[place:]))
                    )
        covered = fmean(
            (m.estimate_low or 0) - 1e-9 <= world.scores[m.model] <= (m.estimate_high or 0) + 1e-9
            for m in models
        )
    settled, wrong = {model for model, _ in claims}, {model for model, holds in claims if not holds}
    return Trial(len(settled), len(wrong), len(models), first_queue, judged, len(verdict_of), missed, covered)


def report(worlds: int, looks: int) -> bool:
    trials = [replay(invent(seed), seed, looks) for seed in range(1, worlds + 1)]
    settled, wrong, places, first_queue, judged, cases, missed, covered = map(sum, zip(*trials, strict=True))
    widened = sum(trial.judged > trial.first_queue for trial in trials)
    print(
        f"{settled} of {places} places called settled, {wrong} of them wrongly. "
        f"A range of ranks missed in {missed} of {worlds} worlds. "
        f"Widened in {widened} of {worlds}, from {first_queue / cases:.1%} of the cases to "
        f"{judged / cases:.1%} on average. "
        f"At the end the interval covers {covered / worlds:.0%}.",
        flush=True,
    )
    return bool(wrong <= MOST_WRONG * settled and missed <= MOST_WRONG * worlds)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--worlds", type=int, default=100)
    parser.add_argument("--looks", type=int, default=LOOKS)
    options = parser.parse_args()
    return 0 if report(options.worlds, options.looks) else 1


if __name__ == "__main__":
    sys.exit(main())
