"""Formulas compared by value, beside Math-Verify: how often the two agree, and how fast each is.

    python measure/maths.py FOLDER [--show]

FOLDER holds items.jsonl and answers.jsonl, and may hold verdicts in human.jsonl. Both graders get the
same pairs: a reference, and the content of the last box in a reply. Replies with no box are left out.
Math-Verify is measured where it is installed. Both cache what they read, so each distinct pair is timed
once, after the imports.
"""

import argparse
import json
import logging
import time
from collections import Counter
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from itertools import accumulate
from pathlib import Path
from typing import Any

from scoring.values.formulas import compare_formulas, looks_like_formula

Pair = tuple[str, str]
Grader = Callable[[str, str], str]


def read_rows(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def last_box(reply: str) -> str | None:
    _, box, rest = reply.rpartition("\\boxed{")
    depths = accumulate((char == "{") - (char == "}") for char in rest)
    return next((rest[:at] for at, depth in enumerate(depths) if depth < 0), None) if box else None


def read_pairs(folder: Path) -> dict[Pair, str | None]:
    """Each distinct pair, with the verdict on the first reply that gave it."""
    references = {row["id"]: row["reference"] for row in read_rows(folder / "items.jsonl")}
    labelled = read_rows(folder / "human.jsonl") if (folder / "human.jsonl").exists() else []
    verdicts = {(row["item"], row["model"]): row["verdict"] for row in labelled}
    pairs: dict[Pair, str | None] = {}
    for call in read_rows(folder / "answers.jsonl"):
        if answer := last_box(call.get("reply") or ""):
            verdict = verdicts.get((call["item"], call["model"]))
            pairs.setdefault((str(references[call["item"]]), answer), verdict)
    return pairs


def arbiter(reference: str, answer: str) -> str:
    return compare_formulas(reference, answer).equality.value


def math_verify(reference: str, answer: str) -> str:
    library = import_module("math_verify")
    key = library.parse(reference if "$" in reference else f"${reference}$")
    return "equal" if library.verify(key, library.parse(f"\\boxed{{{answer}}}")) else "different"


def timed(grader: Grader, pairs: list[Pair]) -> dict[Pair, tuple[str, float]]:
    grader(r"y = \frac{\sqrt{2}}{\sqrt{2}} x", "2x + y = 1")
    grader("y = x", "x + y = 1")
    results = {}
    for pair in pairs:
        started = time.process_time()
        results[pair] = grader(*pair), time.process_time() - started
    return results


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--show", action="store_true", help="list the pairs left unknown or disagreed on")
    options = parser.parse_args()
    logging.disable(logging.WARNING)
    verdicts = read_pairs(options.folder)
    graders = {"arbiter": arbiter} | ({"Math-Verify": math_verify} if find_spec("math_verify") else {})
    results = {name: timed(grader, list(verdicts)) for name, grader in graders.items()}
    formulas = [pair for pair in verdicts if any(map(looks_like_formula, pair))]
    for title, pairs in {"distinct pairs": list(verdicts), "of them with a formula": formulas}.items():
        print(f"{options.folder.name}: {len(pairs)} {title}")
        for name, result in results.items() if pairs else ():
            said = Counter(result[pair][0] for pair in pairs)
            against = Counter((result[pair][0], verdicts[pair]) for pair in pairs)
            seconds = [result[pair][1] for pair in pairs]
            print(
                f"  {name}: {said['equal']} equal, {said['different']} different, {said['unknown']} unknown; "
                f"{against['equal', 'wrong']} equal but labelled wrong, "
                f"{against['different', 'correct']} different but labelled correct; "
                f"{len(pairs) / sum(seconds):,.0f} a CPU-second, the slowest {max(seconds) * 1000:.0f} ms"
            )
        ours, theirs = results["arbiter"], results.get("Math-Verify")
        if theirs and pairs:
            decided = [pair for pair in pairs if ours[pair][0] != "unknown"]
            agreed = sum(ours[pair][0] == theirs[pair][0] for pair in decided)
            ratio = sum(theirs[pair][1] for pair in pairs) / sum(ours[pair][1] for pair in pairs)
            print(f"  they agree on {agreed} of the {len(decided)} decided; {ratio:.1f} times as fast")
    for pair, verdict in verdicts.items() if options.show else ():
        found = [result[pair][0] for result in results.values()]
        if len({*found, {"correct": "equal", "wrong": "different"}.get(verdict or "", found[0])}) > 1:
            print(pair, *found, verdict, compare_formulas(*pair).reason, sep=" | ")


if __name__ == "__main__":
    main()
