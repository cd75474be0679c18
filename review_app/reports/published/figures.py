"""One model's figures, added up from the evidence alone, with no query of the board's."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from math import fsum, isclose
from typing import NamedTuple

from review_app.board.consensus import CORRECT, UNDECIDED, WRONG
from review_app.ranking.results import ModelRank
from review_app.ranking.scores import Part, figures_from
from review_app.reports.published.evidence import Call, Graded
from scoring import Grid
from scoring.grader import grader_of

ITEM_COLUMNS = ["model", "item", "task", "measure", "score", "flags", "fields", "straight_through"]
_RECALL = "recall"
_CREDIT = {CORRECT: 1, UNDECIDED: 0.5, WRONG: 0}
_BEST_FIRST = (CORRECT, UNDECIDED, WRONG)


def unjudged(outcome: Graded) -> str:
    return UNDECIDED if outcome.machine == "needs-review" else outcome.machine


class _Entry(NamedTuple):
    """A graded field, or a figure to recall. Like ones are counted, so that no sum depends on their order."""

    task: str | None
    field: str
    recalled: bool
    share: float
    """Of its item."""
    final: str
    machine: str
    flagged: bool = False
    hallucination: bool = False
    harness: float | None = None


class ModelFigures:
    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        self._entries: Counter[_Entry] = Counter()
        self._items: Counter[tuple[bool, str | None]] = Counter()
        """How many count in the score, and in the recall, for each part that is averaged apart."""
        self._stakes: defaultdict[tuple[bool, str | None], set[tuple[float, float]]] = defaultdict(set)
        self._stopped: Counter[tuple[bool, int]] = Counter()
        self._repeats_differ: list[bool] = []
        self._readings: dict[str, str] = {}
        self._style_faults: list[bool] = []
        self._costs: list[float | None] = []
        self._latencies: list[float] = []
        self._versions: set[str] = set()
        self._on_items: dict[bool, list[tuple[object, ...]]] = {True: [], False: []}
        """The rows of `ITEM_COLUMNS`, with the verdicts and without."""
        self._calls = self._failed_calls = self._answered_items = 0

    def add(
        self, item: str, task: str | None, calls: Sequence[Call], is_flagged: Callable[[Graded], bool]
    ) -> None:
        """Add all the model's calls on one item."""
        entries: Counter[_Entry] = Counter()
        stopped: Counter[bool] = Counter()
        self._add_calls(calls)
        part = task if self._grid.average == "tasks" else None
        graded = [(c, fields) for c in calls if (fields := [o for o in c.outcomes if o.asks != "reading"])]
        self._items[False, part] += bool(graded)
        for call, fields in graded:
            specs = [self._grid.spec_of(field.heading or field.field) for field in fields]
            owns = zip(fields, specs, strict=True)
            wholes = [self._grid.spec_of(f.list_name) if f.list_name else own for f, own in owns]
            cells = Counter(field.list_name for field in fields if field.list_name)
            weights = [
                w.weight / cells.get(f.list_name or "", 1) for f, w in zip(fields, wholes, strict=True)
            ]
            possible = round(sum(weights)) * len(graded)
            for field, weight in zip(fields, weights, strict=True):
                name = "presence" if field.asks == "figure" else field.heading or field.field
                outcome = field.final, unjudged(field), is_flagged(field), field.hallucination
                entries[_Entry(task, name, False, weight / possible, *outcome, call.harness_score)] += 1
                self._stakes[False, part].add((field.stake, weight / possible))
            critical = [
                f for f, *both in zip(fields, specs, wholes, strict=True) if any(s.critical for s in both)
            ] or fields
            stopped[True] += any(field.final != CORRECT for field in critical)
            stopped[False] += any(field.machine != CORRECT for field in critical)
        if len(graded) > 1:
            finals = defaultdict(list)
            for field in (field for _, fields in graded for field in fields):
                finals[field.field].append(field.final)
            self._repeats_differ += [
                CORRECT in said and WRONG in said for said in finals.values() if said[1:]
            ]
        self._add_replies(task, part, calls, entries)
        self._entries.update(entries)
        for judged, rows in self._on_items.items():
            self._stopped[judged, len(graded) or 1] += stopped[judged]
            through = 1 - stopped[judged] / (len(graded) or 1)
            rows += ((item, task or "", *row, through) for row in _on_item(entries, judged))

    def on_items(self, name: str, *, judged: bool) -> list[tuple[object, ...]]:
        """Return the rows of `ITEM_COLUMNS`, by which models are compared on the items that both answered."""
        return [(name, *row) for row in self._on_items[judged]]

    def _add_calls(self, calls: Sequence[Call]) -> None:
        successful = [call for call in calls if not call.failed]
        self._calls += len(calls)
        self._failed_calls += len(calls) - len(successful)
        self._answered_items += bool(successful)
        self._costs += [call.cost_usd for call in calls if call.cost_usd is not None or not call.failed]
        self._latencies += [call.latency_s for call in successful if call.latency_s is not None]
        self._versions.update(call.model_version for call in calls if call.model_version is not None)

    def _add_replies(
        self, task: str | None, part: str | None, calls: Sequence[Call], entries: Counter[_Entry]
    ) -> None:
        replies = [(call, reply) for call in calls for reply in call.outcomes if reply.asks == "reading"]
        recalling = sum(reply.figures_to_recall > 0 for _, reply in replies)
        self._items[True, part] += bool(recalling)
        for call, reply in replies:
            self._style_faults.append(bool(reply.style_faults))
            if reply.reason == "reading":
                self._readings[reply.case] = reply.final
            if not reply.figures_to_recall:
                continue
            self._stakes[True, part].add((reply.stake, 1 / recalling))
            carriers = defaultdict(list)
            for figure in call.outcomes:
                for target in figure.carries:
                    if target in range(reply.figures_to_recall):
                        carriers[target].append(figure)
            lost = _Entry(task, _RECALL, True, 1 / recalling / reply.figures_to_recall, WRONG, WRONG)
            entries[lost] += reply.figures_to_recall - len(carriers)
            for figures in carriers.values():
                final, machine = _best(figure.final for figure in figures), _best(map(unjudged, figures))
                entries[lost._replace(final=final, machine=machine)] += 1

    def stakes_hold(self) -> bool:
        """Whether each stake is what the grid's weights and averaging give."""
        divisors = self._divisors()
        return all(
            isclose(stake, share / divisors[part], rel_tol=1e-9)
            for part, stakes in self._stakes.items()
            for stake, share in stakes
        )

    def result(self, name: str, items: int, *, judged: bool = True) -> ModelRank:
        """Not yet placed. Without `judged`, as if nobody had given a verdict."""
        by_field = grader_of(self._grid).compares_with_references
        readings = list(self._readings.values())
        costs = [cost for cost in self._costs if cost is not None]
        model = ModelRank(
            model=name,
            calls=self._calls,
            failed_calls=self._failed_calls,
            failed_items=items - self._answered_items,
            cost_usd=round(fsum(costs), 12) if costs and None not in self._costs else None,
            median_latency_s=statistics.median(self._latencies) if self._latencies else None,
            versions=sorted(self._versions),
            repeat_disagreement=_share(self._repeats_differ) if by_field else None,
            style_fault_rate=_share(self._style_faults),
            reading_sample=len(readings),
            reading_passed=readings.count(CORRECT) * judged,
            reading_failed=readings.count(WRONG) * judged,
        )
        if graded := sum(number for (recalled, _), number in self._items.items() if not recalled):
            stopped = fsum(calls / repeats for (by, repeats), calls in self._stopped.items() if by == judged)
            model.straight_through = round(max(0, 1 - stopped / graded), 12)
        [model] = figures_from({name: model.model_dump()}, list(self._parts(name, judged)), by_field=by_field)
        return model

    def _divisors(self) -> dict[tuple[bool, str | None], int]:
        parts = Counter(recalled for recalled, _ in +self._items)
        return {part: items * parts[part[0]] for part, items in self._items.items()}

    def _parts(self, model: str, judged: bool) -> Iterator[Part]:
        divisors, by_tasks = self._divisors(), self._grid.average == "tasks"
        for entry, number in (+self._entries).items():
            whole = entry.share * number / divisors[entry.recalled, entry.task if by_tasks else None]
            final, flagged = (entry.final, entry.flagged) if judged else (entry.machine, entry.hallucination)
            yield {
                "model": model,
                "task": entry.task,
                "field": entry.field,
                "size": 0 if entry.recalled else number,
                "flags": number * flagged,
                "whole": whole,
                "sure": whole * (final == CORRECT),
                "possible": whole * (final != WRONG),
                "by_machine": whole * (entry.machine == CORRECT),
                "by_harness": whole * (entry.harness or 0),
                "harnessed": whole * (entry.harness is not None),
            }


def _on_item(entries: Counter[_Entry], judged: bool) -> Iterator[tuple[str, float, int, int]]:
    for recalled, measure in ((False, "score"), (True, _RECALL)):
        if own := [(entry, n) for entry, n in entries.items() if entry.recalled == recalled]:
            earned = sum(e.share * n * _CREDIT[e.final if judged else e.machine] for e, n in own)
            flags = sum(n * (e.flagged if judged else e.hallucination) for e, n in own)
            yield measure, earned, flags, sum(n for _, n in own)


def _best(outcomes: Iterable[str]) -> str:
    return min(outcomes, key=_BEST_FIRST.index)


def _share(flags: list[bool]) -> float | None:
    return statistics.fmean(flags) if flags else None
