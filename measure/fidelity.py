"""How well the figures flagged as hallucinations agree with the spans that a data set's annotators marked.

    python measure/fidelity.py DATA [SET...] [--rules] [--show RULE]

A set is a folder of DATA with a benchmark.toml of kind "fidelity", items.jsonl, answers.jsonl and
human.jsonl (item, model, start and end of each unsupported span that holds a number).
"""

import argparse
import json
import tomllib
from collections import defaultdict
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from scoring import Grid, Item, Outcome, Sorted, Span
from scoring.fidelity import FigureScorer, style_faults


class Reply(NamedTuple):
    item: str
    text: str
    figures: list[Sorted]
    marked: list[Span]
    faults: set[str]

    def is_marked(self, figure: Sorted) -> bool:
        return any(overlap(figure, span) for span in self.marked)


def overlap(figure: Sorted, span: Span) -> bool:
    return (figure.start or 0) < span.end and span.start < (figure.end or 0)


def read_rows(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def sort_set(folder: Path) -> list[Reply]:
    """Empty for a set of another kind."""
    grid = Grid.model_validate(tomllib.loads((folder / "benchmark.toml").read_text(encoding="utf-8")))
    if grid.kind != "fidelity":
        return []
    scorers = {row["id"]: FigureScorer(grid, Item(**row)) for row in read_rows(folder / "items.jsonl")}
    marked = defaultdict(list)
    for row in read_rows(folder / "human.jsonl"):
        marked[row["item"], row["model"]].append(Span(row["start"], row["end"]))
    return [
        Reply(
            call["item"],
            call["reply"],
            scorers[call["item"]].sort(call["reply"]),
            marked[call["item"], call["model"]],
            {fault.name for fault in style_faults(grid, call["reply"])},
        )
        for call in read_rows(folder / "answers.jsonl")
    ]


def share(hits: list[bool]) -> str:
    return f"{fmean(hits):.0%} ({sum(hits)} of {len(hits)})" if hits else "none"


def print_summary(name: str, replies: list[Reply]) -> None:
    figures = [(reply, figure) for reply in replies for figure in reply.figures]
    spans = [
        [each for each in reply.figures if overlap(each, span)] for reply in replies for span in reply.marked
    ]
    measures = {
        "flags in a marked span": [reply.is_marked(each) for reply, each in figures if each.hallucination],
        "marked spans flagged": [any(each.hallucination for each in inside) for inside in spans],
        "marked spans not sorted correct": [
            any(each.outcome is not Outcome.CORRECT for each in inside) for inside in spans
        ],
        "figures sent to review": [each.outcome is Outcome.NEEDS_REVIEW for _, each in figures],
        "replies with a style fault": [bool(reply.faults) for reply in replies],
    }
    print(name)
    for measure, hits in measures.items():
        print(f"  {measure:33}{share(hits)}")


def print_rules(replies: list[Reply]) -> None:
    by_rule = defaultdict(list)
    for reply in replies:
        for figure in reply.figures:
            by_rule[figure.outcome, figure.rule].append(reply.is_marked(figure))
    for (outcome, rule), hits in sorted(by_rule.items()):
        print(f"  {outcome:13}{rule:22}marked {share(hits)}")


def print_examples(replies: list[Reply], rule: str) -> None:
    for reply in replies:
        if rule in reply.faults:
            print(f"  {reply.item} {reply.text[-100:]!r}")
        for figure in reply.figures:
            if figure.rule == rule:
                start, end = figure.start or 0, figure.end or 0
                shown = (
                    f"{reply.text[max(0, start - 45) : start]}«{figure.answer}»{reply.text[end : end + 30]}"
                )
                label = "marked  " if reply.is_marked(figure) else "unmarked"
                print(f"  {label} {reply.item} {shown!r} {figure.explanation}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("sets", nargs="*")
    parser.add_argument("--rules", action="store_true", help="the share marked under each rule")
    parser.add_argument("--show", metavar="RULE", help="list the cases of a rule or a style fault")
    options = parser.parse_args()
    for name in options.sets or sorted(path.parent.name for path in options.data.glob("*/benchmark.toml")):
        if replies := sort_set(options.data / name):
            print_summary(name, replies)
            if options.rules:
                print_rules(replies)
            if options.show:
                print_examples(replies, options.show)


if __name__ == "__main__":
    main()
