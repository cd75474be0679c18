"""How much the scorer decides, and how often a data set's own verdicts disagree with it there.

    python measure/sorting.py DATA [SET...] [--rules] [--show RULE]

A set is a folder of DATA with items.jsonl, answers.jsonl, human.jsonl (item, model, verdict)
and optionally benchmark.toml.
"""

import argparse
import json
import tomllib
from collections import defaultdict
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from scoring import Grid, Item, ItemScorer, Outcome, Sorted


class Judged(NamedTuple):
    item: Item
    row: Sorted
    accepted: bool

    @property
    def is_decided(self) -> bool:
        return self.row.outcome is not Outcome.NEEDS_REVIEW

    @property
    def is_error(self) -> bool:
        return self.is_decided and self.accepted != (self.row.outcome is Outcome.CORRECT)


def read_rows(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def sort_set(folder: Path) -> list[Judged]:
    """Empty for a set that has no verdict on each answer."""
    grid_file = folder / "benchmark.toml"
    grid = Grid.model_validate(tomllib.loads(grid_file.read_text()) if grid_file.exists() else {})
    if grid.kind != "answers":
        return []
    items = {row["id"]: Item.model_validate(row) for row in read_rows(folder / "items.jsonl")}
    scorers = {name: ItemScorer(grid, item) for name, item in items.items()}
    verdicts = {(row["item"], row["model"]): row["verdict"] for row in read_rows(folder / "human.jsonl")}
    return [
        Judged(items[call["item"]], row, verdicts[call["item"], call["model"]] == "correct")
        for call in read_rows(folder / "answers.jsonl")
        for row in scorers[call["item"]].sort(call["reply"])
    ]


def print_summary(name: str, judged: list[Judged]) -> None:
    decided = [each for each in judged if each.is_decided]
    credited = sum(each.is_error and not each.accepted for each in decided)
    blamed = sum(each.is_error and each.accepted for each in decided)
    print(
        f"{name}: {len(judged)} answers, needs-review {1 - len(decided) / len(judged):.1%}, "
        f"errors {(credited + blamed) / max(len(decided), 1):.2%} "
        f"({credited} false credit, {blamed} false blame)"
    )


def print_rules(judged: list[Judged]) -> None:
    by_rule = defaultdict(list)
    for each in judged:
        by_rule[each.row.outcome, each.row.rule].append(each)
    for (outcome, rule), group in sorted(by_rule.items()):
        accepted, likeness = fmean(e.accepted for e in group), fmean(e.row.likeness for e in group)
        print(f"  {outcome:13}{rule:24}{len(group):5}  accepted {accepted:6.1%}  likeness {likeness:.2f}")


def print_examples(judged: list[Judged], rule: str) -> None:
    for each in judged:
        if each.row.rule == rule or (rule == "errors" and each.is_error):
            verdict = "accepted" if each.accepted else "rejected"
            print(f"  {verdict} {each.row.rule} {str(each.item.reference)[:70]!r} {each.row.answer[:200]!r}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("sets", nargs="*")
    parser.add_argument("--rules", action="store_true", help="the share accepted under each rule")
    parser.add_argument("--show", metavar="RULE", help='list the answers under a rule, or "errors"')
    options = parser.parse_args()
    for name in options.sets or sorted(path.parent.name for path in options.data.glob("*/human.jsonl")):
        if judged := sort_set(options.data / name):
            print_summary(name, judged)
            if options.rules:
                print_rules(judged)
            if options.show:
                print_examples(judged, options.show)


if __name__ == "__main__":
    main()
