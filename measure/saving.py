"""Measures how many verdicts the estimate saves, against a plain random sample and against PPI++.

    python measure/saving.py [--share 0.1] [--trials 20] [--advice FILE] SET...

A SET is a folder with items.jsonl, answers.jsonl and human.jsonl, which has a verdict on every answer.
Each trial takes a new review seed, and judges the head of the queue: `share` times as many cases as there are
graded fields. The other two methods judge that share of each model's replies, drawn at random. A saving is
the plain sample's mean squared error over a method's own.

PPI++ is prediction-powered inference (Angelopoulos, Duchi and Zrnic, 2023). It corrects the mean of a
prediction on all replies by the sample's errors, and tunes from the sample how far to trust the prediction.
It gets what the estimate gets: the advice if there is any, and else the scorer's outcome or, where that is
needs-review, how like the reference the answer is.
"""

import argparse
import json
import shutil
import tempfile
import tomllib
from collections import defaultdict
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
from numpy.typing import NDArray

from review_app import Desk
from scoring import PLAIN_FIELD, Grid, Item
from scoring.grader import grader_of

Field = tuple[str, str, str]
"""A graded field is named by its model, its item and its own name."""
SAMPLES = 4_000


def read_rows(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def read_verdicts(path: Path) -> dict[Field, str]:
    return {(r["model"], r["item"], r.get("field", PLAIN_FIELD)): r["verdict"] for r in read_rows(path)}


def passes(verdicts: dict[Field, str]) -> dict[Field, float]:
    return {field: float(verdict in ("correct", "met")) for field, verdict in verdicts.items()}


def scorers_predictions(folder: Path, settings: str) -> dict[Field, float]:
    grid = Grid.model_validate(tomllib.loads(settings))
    graders = {row["id"]: grader_of(grid).for_item(Item(**row)) for row in read_rows(folder / "items.jsonl")}
    return {
        (call["model"], call["item"], row.field): {"correct": 1, "wrong": 0}.get(row.outcome, row.likeness)
        for call in read_rows(folder / "answers.jsonl")
        for row in graders[call["item"]](call["reply"], False).fields
    }


def by_reply(values: dict[Field, float]) -> dict[str, NDArray[np.float64]]:
    """Return for each model the mean value of each of its replies, in the order of the items' ids."""
    replies: defaultdict[str, defaultdict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for (model, item, _), value in sorted(values.items()):
        replies[model][item].append(value)
    return {model: np.array([*map(fmean, own.values())]) for model, own in replies.items()}


def sampling_errors(truth: NDArray[np.float64], predicted: NDArray[np.float64], share: float) -> list[float]:
    """Return the mean squared errors of a plain sample and of PPI++, for one model's score."""
    rng, size = np.random.default_rng(0), round(share * len(truth))
    drawn = np.array([rng.choice(len(truth), size, replace=False) for _ in range(SAMPLES)])
    judged, guessed = truth[drawn], predicted[drawn]
    covariance = ((judged - judged.mean(axis=1, keepdims=True)) * guessed).sum(axis=1) / (size - 1)
    trust = (covariance / max(predicted.var(), 1e-12)).clip(min=0)
    powered = judged.mean(axis=1) + trust * (predicted.mean() - guessed.mean(axis=1))
    return [float(((each - truth.mean()) ** 2).mean()) for each in (judged.mean(axis=1), powered)]


def measure(folder: Path, share: float, trials: int, advice: Path | None, scratch: Path) -> str:
    settings = (folder / "benchmark.toml").read_text() if (folder / "benchmark.toml").exists() else ""
    verdicts = read_verdicts(folder / "human.jsonl")
    truth = by_reply(passes(verdicts))
    guesses = scorers_predictions(folder, settings) | (passes(read_verdicts(advice)) if advice else {})
    predicted = by_reply(guesses)
    plain, powered = np.mean([sampling_errors(truth[m], predicted[m], share) for m in truth], axis=0)
    (scratch / "settings.toml").write_text(settings)
    with Desk(scratch / "added") as desk:
        desk.add(folder / "answers.jsonl", items=folder / "items.jsonl", grid=scratch / "settings.toml")
        if advice:
            desk.advise(advice, name="judge")
        verdict_on = {r["case"]: verdicts[r["model"], r["item"], r["field"]] for r in desk.export("outcomes")}
    errors, covered = [], defaultdict(list)
    for seed in range(1, trials + 1):
        with Desk(shutil.copytree(scratch / "added", scratch / str(seed))) as desk:
            desk.change_settings({"review": {"seed": seed}})
            head = desk.queue(int(share * len(verdicts)))
            desk.judge([{"case": row["case"], "verdict": verdict_on[row["case"]]} for row in head])
            for model in desk.rank().models:
                score, low, high = truth[model.model].mean(), model.estimate_low, model.estimate_high
                assert model.estimate is not None and low is not None and high is not None
                errors.append((model.estimate - score) ** 2)
                covered[model.model].append(low - 1e-9 <= score <= high + 1e-9)
    coverage = [*map(fmean, covered.values())]
    return f"{plain / fmean(errors):10.1f}{plain / powered:8.1f}{fmean(coverage):10.0%}{min(coverage):13.0%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--share", type=float, default=0.1)
    parser.add_argument("--trials", type=int, default=20)
    parser.add_argument("--advice", type=Path, help="a judge's verdicts on every answer")
    options = parser.parse_args()
    print(f"{'':20}  estimate   PPI++  coverage  worst model")
    for folder in options.sets:
        with tempfile.TemporaryDirectory() as scratch:
            figures = measure(folder, options.share, options.trials, options.advice, Path(scratch))
        print(f"{folder.name:20}{figures}", flush=True)


if __name__ == "__main__":
    main()
