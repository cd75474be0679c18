"""How often the estimate's 95% interval holds the score that people would give, as review goes on.

    python measure/estimate_coverage.py [--trials N] [--only NAME]

Each trial invents a benchmark with known verdicts, and replays them through `Desk` in queue order.
It exits 1 where coverage is under 90%.
"""

import argparse
import json
import math
import random
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from review_app import Desk

STAGES = (0.02, 0.1, 0.3, 1.0)
LEAST_COVERAGE = 0.9
MODELS = 5

Row = dict[str, Any]


@dataclass(frozen=True)
class Scenario:
    items: int = 400
    weights: dict[str, int] = field(default_factory=lambda: {"name": 1})
    """By field. `total` holds a number, and any other holds words."""
    verbatim_errors: float = 0.003
    doubtful: float = 0.6
    """The share of the answers in words, other than the key, that the scorer cannot decide."""
    task_sizes: tuple[int, ...] = (1,)
    repeats: int = 1
    wordings: int = 50
    """Of each kind of answer to one question. The fewer, the more cases are shared."""


SCENARIOS = {
    "free answers": Scenario(),
    "weighted fields": Scenario(items=200, weights={"total": 3, "name": 2, "place": 1}),
    "5% of verbatim wrong": Scenario(verbatim_errors=0.05),
    "5% wrong, numbers only": Scenario(items=600, weights={"total": 1}, verbatim_errors=0.05),
    "tasks, repeats, shared": Scenario(items=250, task_sizes=(1, 3, 6), repeats=2, wordings=2),
}


class World(NamedTuple):
    items: list[Row]
    answers: list[Row]
    grid: str
    accepted: dict[tuple[str, str, int, str], bool]
    """People's verdicts, by item, model, repeat and field."""
    scores: dict[str, float]


class Reading(NamedTuple):
    verdicts: int
    error: float
    half_width: float
    covered: bool


def invent(scenario: Scenario, seed: int) -> World:
    rng = random.Random(seed)
    skills = {f"model-{n}": rng.uniform(0.35, 0.8) for n in range(MODELS)}
    # People like some models' doubtful answers more, and some questions admit many wordings.
    charm = {model: rng.gauss(0, 0.6) for model in skills}
    tasks = [f"task-{n}" for n, size in enumerate(scenario.task_sizes) for _ in range(size)]
    world = World([], [], _grid(scenario), {}, {})
    earned: defaultdict[str, defaultdict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for number in range(scenario.items):
        item, task, leniency = f"q{number}", tasks[number % len(tasks)], rng.gauss(0, 1)
        keys = {
            name: str(rng.randrange(1_000, 9_000)) if name == "total" else f"{_word(rng)} {_word(rng)}"
            for name in scenario.weights
        }
        world.items.append({"id": item, "task": task, "reference": keys})
        verdicts: dict[tuple[str, str], bool] = {}
        for model, repeat in ((m, r) for m in skills for r in range(1, scenario.repeats + 1)):
            reply, points = {}, 0
            for name, key in keys.items():
                reply[name], chance = _answer(scenario, rng, key, skills[model], leniency + charm[model])
                accepted = verdicts.setdefault((name, reply[name]), rng.random() < chance)
                world.accepted[item, model, repeat, name] = accepted
                points += accepted * scenario.weights[name]
            world.answers.append({"item": item, "model": model, "repeat": repeat, "reply": json.dumps(reply)})
            earned[model][task].append(points / sum(scenario.weights.values()))
    world.scores.update({model: fmean(map(fmean, by_task.values())) for model, by_task in earned.items()})
    return world


def _grid(scenario: Scenario) -> str:
    fields = (f"[fields.{name}]\nweight = {weight}\n" for name, weight in scenario.weights.items())
    return 'average = "tasks"\n' + "".join(fields)


def _word(rng: random.Random) -> str:
    return "".join(rng.choice("bdfgklmnprtvz") + rng.choice("aeiou") for _ in range(3))


def _answer(
    scenario: Scenario, rng: random.Random, key: str, skill: float, favour: float
) -> tuple[str, float]:
    """An answer, and the chance that people accept it."""
    if rng.random() < skill:
        return key, 1 - scenario.verbatim_errors
    wording = rng.randrange(scenario.wordings)
    if key.isdigit():
        return str(int(key) * 2 + wording), 0.02
    if rng.random() > scenario.doubtful:
        return key.upper() + "." * (wording % 4), 0.97
    other = _word(random.Random(f"{key} {wording}"))
    text, log_odds = (f"{key.split()[0]} {other}", 0.5) if rng.random() < 0.4 else (other, -1.5)
    return text, 1 / (1 + math.exp(-log_odds - favour))


def replay(world: World, seed: int) -> Iterator[list[Reading]]:
    """A reading for each model, at each stage."""
    with tempfile.TemporaryDirectory() as name, Desk(Path(name) / "workspace", author="simulation") as desk:
        answers, items, grid = (Path(name) / file for file in ("answers.jsonl", "items.jsonl", "grid.toml"))
        for path, rows in ((answers, world.answers), (items, world.items)):
            path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        grid.write_text(f"{world.grid}\n[review]\nseed = {seed}\n")
        desk.add(answers, items=items, grid=grid)
        verdict_of = {row["case"]: verdict_on(world, row) for row in desk.export("outcomes")}
        queue, done = [row["case"] for row in desk.queue()], 0
        for stage in STAGES:
            upto = math.ceil(stage * len(queue))
            desk.judge({"case": case, "verdict": verdict_of[case]} for case in queue[done:upto])
            # A model has no estimate until a few of its answers are judged.
            done = upto + max(model.verdicts_needed for model in desk.rank().models)
            desk.judge({"case": case, "verdict": verdict_of[case]} for case in queue[upto:done])
            readings = []
            for model in desk.rank().models:
                truth, low, high = world.scores[model.model], model.estimate_low, model.estimate_high
                assert model.estimate is not None and low is not None and high is not None
                covered = low - 1e-9 <= truth <= high + 1e-9
                readings.append(Reading(done, model.estimate - truth, (high - low) / 2, covered))
            yield readings


def verdict_on(world: World, outcome: Row) -> str:
    accepted = world.accepted[outcome["item"], outcome["model"], outcome["repeat"], outcome["field"]]
    return "correct" if accepted else "wrong"


def report(name: str, make: Callable[[int], World], trials: int) -> bool:
    runs = [list(replay(make(seed), seed)) for seed in range(1, trials + 1)]
    holds = True
    for stage, by_trial in zip(STAGES, zip(*runs, strict=True), strict=True):
        readings = [reading for trial in by_trial for reading in trial]
        verdicts, bias, half_width, coverage = map(fmean, zip(*readings, strict=True))
        error = math.sqrt(fmean(reading.error**2 for reading in readings))
        holds &= coverage >= LEAST_COVERAGE
        print(
            f"{name:24}{stage:6.0%}{verdicts:10.0f}{coverage:10.1%}"
            f"{half_width * 100:12.2f}{error * 100:11.2f}{bias * 100:+8.2f}",
            flush=True,
        )
    return holds


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--trials", type=int, default=60)
    parser.add_argument("--only", choices=SCENARIOS, help="one of the invented benchmarks")
    options = parser.parse_args()
    makers = {
        name: partial(invent, scenario)
        for name, scenario in SCENARIOS.items()
        if options.only in (None, name)
    }
    print(f"{options.trials} trials each; widths and errors in points")
    print(f"{'':24} queue  verdicts  coverage  half-width  rms error    bias")
    held = [report(name, make, options.trials) for name, make in makers.items()]
    return 0 if all(held) else 1


if __name__ == "__main__":
    sys.exit(main())
