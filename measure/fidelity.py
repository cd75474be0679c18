"""How well the figures flagged as hallucinations agree with the spans that a data set's annotators marked.

Comparing digit strings with the source is measured beside it.

    python measure/fidelity.py DATA [SET...] [--rules] [--show RULE]

A set is a folder of DATA with a benchmark.toml of kind "fidelity", items.jsonl, answers.jsonl and
human.jsonl (item, model, start and end of each unsupported span that holds a number).
"""

import argparse
import json
import re
import tomllib
from collections import defaultdict
from itertools import chain
from pathlib import Path
from random import Random
from statistics import fmean, quantiles
from typing import Any, NamedTuple

from scoring import Grid, Item, Outcome, Sorted, Span
from scoring.fidelity.scorer import FigureScorer
from scoring.fidelity.style import style_faults

DIGITS = re.compile(r"\d+(?:[.,]\d+)*")
RESAMPLES = 2000


class Reply(NamedTuple):
    item: str
    source: str
    text: str
    figures: list[Sorted]
    marked: list[Span]
    faults: set[str]

    def is_marked(self, figure: Sorted) -> bool:
        return overlaps(span_of(figure), self.marked)


def span_of(figure: Sorted) -> Span:
    return Span(figure.start or 0, figure.end or 0)


def overlaps(span: Span, others: list[Span]) -> bool:
    return any(span.start < other.end and other.start < span.end for other in others)


def read_rows(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def sort_set(folder: Path) -> list[Reply]:
    """Empty for a set of another kind."""
    grid = Grid.model_validate(tomllib.loads((folder / "benchmark.toml").read_text(encoding="utf-8")))
    if grid.kind != "fidelity":
        return []
    items = {row["id"]: Item(**row) for row in read_rows(folder / "items.jsonl")}
    scorers = {name: FigureScorer(grid, item) for name, item in items.items()}
    marked = defaultdict(list)
    for row in read_rows(folder / "human.jsonl"):
        marked[row["item"], row["model"]].append(Span(row["start"], row["end"]))
    return [
        Reply(
            call["item"],
            items[call["item"]].context or "",
            call["reply"],
            scorers[call["item"]].sort(call["reply"]),
            marked[call["item"], call["model"]],
            {fault.name for fault in style_faults(grid, call["reply"])},
        )
        for call in read_rows(folder / "answers.jsonl")
    ]


def absent_digit_strings(reply: Reply) -> list[Span]:
    """The usual check: a run of digits, less its commas, that the source does not have."""
    known = {digits.replace(",", "") for digits in DIGITS.findall(reply.source)}
    return [Span(*run.span()) for run in DIGITS.finditer(reply.text) if run[0].replace(",", "") not in known]


def flagged(reply: Reply) -> list[Span]:
    return [span_of(figure) for figure in reply.figures if figure.hallucination]


def doubted(reply: Reply) -> list[Span]:
    return [span_of(figure) for figure in reply.figures if figure.outcome is not Outcome.CORRECT]


def share(hits: list[bool]) -> str:
    return f"{fmean(hits):.0%} ({sum(hits)} of {len(hits)})" if hits else "none"


def with_interval(hits_by_item: dict[str, list[bool]]) -> str:
    """The 95% interval resamples sources, since the replies to one source err together."""
    groups, draw = list(hits_by_item.values()), Random(1)
    samples = (list(chain(*draw.choices(groups, k=len(groups)))) for _ in range(RESAMPLES))
    means = [fmean(sample) for sample in samples if sample]
    if len(means) < 2:
        return "none"
    low, *_, high = quantiles(means, n=40)
    return f"{share(list(chain(*groups)))}, {low:.0%} to {high:.0%}"


def print_summary(name: str, replies: list[Reply]) -> None:
    print(f"{name:28}{'precision':32}recall")
    checks = {"digit strings": absent_digit_strings, "flagged": flagged, "flagged or sent to review": doubted}
    for label, check in checks.items():
        precision: dict[str, list[bool]] = defaultdict(list)
        recall: dict[str, list[bool]] = defaultdict(list)
        for reply in replies:
            flags = check(reply)
            precision[reply.item] += [overlaps(flag, reply.marked) for flag in flags]
            recall[reply.item] += [overlaps(span, flags) for span in reply.marked]
        print(f"  {label:26}{with_interval(precision):32}{with_interval(recall)}")
    outcomes = [figure.outcome for reply in replies for figure in reply.figures]
    print(f"  {'figures sent to review':26}{share([each is Outcome.NEEDS_REVIEW for each in outcomes])}")
    print(f"  {'replies with style faults':26}{share([bool(reply.faults) for reply in replies])}")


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
                start, end = span_of(figure)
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
