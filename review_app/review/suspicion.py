"""These are the signs that a reviewer, a harness or a setting is at fault, and not the scorer or a model."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

import pyarrow as pa

from review_app.board.consensus import overturns, side_of
from review_app.board.snapshot import Snapshot
from review_app.names import name_key
from review_app.review.causes import Cause, Sign
from review_app.rows import Row, grouped
from review_app.wording import count, nearest
from scoring import Grid
from scoring.nesting import grid_names

_ENOUGH_VERDICTS = 20
_ENOUGH_AGAINST = 8
"""Verdicts against the scorer. With fewer, one verdict throughout may simply be the truth."""
_ONE_VERDICT = 0.97
_LATEST = 300
"""Someone who has judged with care and then stops doing so is judged on their latest verdicts."""
# Nobody takes in a case faster: the time to react, and then some twenty words a second.
_LEAST_MS, _MS_A_WORD, _MOST_WORDS = 300, 50, 20
_RUNS_ON, _MOSTLY_UNUSABLE = 0.1, 0.5


def suspect_reviewers(snapshot: Snapshot) -> dict[str, list[str]]:
    """Return the reasons for doubting each reviewer, going by their blind verdicts."""
    blind = (
        (opinion, number) for number, said in snapshot.consensus.items() for opinion in said.blind_opinions
    )
    given = grouped(blind, lambda pair: pair[0].author)
    latest = {
        name: sorted(own)[-_LATEST:] for name, own in sorted(given.items()) if len(own) >= _ENOUGH_AGAINST
    }
    if not latest:
        return {}
    numbers = pa.table({"case_no": [number for own in latest.values() for _, number in own]})
    facts = {row["case_no"]: row for row in snapshot.rows("health.cases", named=numbers)}
    suspects = {}
    for name, own in latest.items():
        judged = [(opinion.verdict, facts[number]) for opinion, number in own if number in facts]
        events = snapshot.history.chain.events_at([opinion.seq for opinion, _ in own])
        if grounds := [*_overturns_everywhere(judged), *_one_verdict(judged), *_too_fast(events)]:
            suspects[name] = grounds
    return suspects


def _overturns_everywhere(judged: Sequence[tuple[str, Row]]) -> Iterator[str]:
    """Yield a reason if they overturn controls of every rule and model. A fault of the scorer would show in
    only some.
    """
    for side in ("wrong", "correct"):
        controls = [
            (v, case) for v, case in judged if case["reason"] == "control" and case["machine"] == side
        ]
        groups: defaultdict[tuple[str, str], list[bool]] = defaultdict(list)
        for verdict, case in controls:
            for group in (("rule", case["rule"]), *(("model", model) for model in case["models"])):
                groups[group].append(overturns(side, side_of(verdict, case["penalty"])))
        overturned = sum(overturns(side, side_of(verdict, case["penalty"])) for verdict, case in controls)
        telling = {group: said for group, said in groups.items() if len(said) >= 3}
        everywhere = all(2 * sum(said) >= len(said) for said in telling.values())
        if overturned >= _ENOUGH_AGAINST and everywhere and sum(by == "model" for by, _ in telling) > 1:
            yield (
                f"overturned {overturned:,} of {count(controls, 'control')} sorted {side}, "
                "across all models and rules"
            )


def _one_verdict(judged: Sequence[tuple[str, Row]]) -> Iterator[str]:
    if len(judged) >= _ENOUGH_VERDICTS:
        [(verdict, times)] = Counter(verdict for verdict, _ in judged).most_common(1)
        against = sum(case["machine"] != side_of(verdict, case["penalty"]) for _, case in judged)
        if times >= _ONE_VERDICT * len(judged) and against >= _ENOUGH_AGAINST:
            yield f"gave the one verdict {verdict} to {times:,} of {count(judged, 'case')}"


def _too_fast(events: Sequence[Row]) -> Iterator[str]:
    """Yield a reason if most verdicts came too fast. Those given together share one reading, and are left
    out.
    """
    timed = [event for event in events if event.get("ms") is not None and not event.get("together")]
    hasty = sum(
        event["ms"] < _LEAST_MS + _MS_A_WORD * min(len((event.get("answer") or "").split()), _MOST_WORDS)
        for event in timed
    )
    if len(timed) >= _ENOUGH_VERDICTS and 2 * hasty > len(timed):
        yield f"judged {hasty:,} of {count(timed, 'case')} faster than the answer can be read"


def harness_faults(snapshot: Snapshot, run: str | None = None) -> Iterator[Sign]:
    """Yield each sign of a faulty harness, in one `run` or in all."""
    for row in snapshot.fixed_rows("health.defects", run=run):
        model, replies = row["model"], row["replies"]
        for cause, number, usual in (
            (Cause.ERROR_TEXT, row["error_texts"], 0),
            (Cause.RUNS_ON, row["run_on"], _RUNS_ON),
            (Cause.UNREADABLE, row["unusable"], _MOSTLY_UNUSABLE),
        ):
            if number > usual * replies:
                yield Sign(cause, f"{model} ({number:,} of {replies:,})", {"model": model, "defective": True})


def unused_settings(grid: Grid, fields: Iterable[str], tasks: set[str]) -> Iterator[Sign]:
    """Yield each field or task that the settings misspell, which would lose its weight or gate."""
    present = {name for field in fields for name in grid_names(field)}
    unused = [("field", name, present) for name in grid.fields if name not in present]
    unused += [("task", name, tasks) for name in grid.tasks if name_key(name) not in map(name_key, tasks)]
    for what, name, known in unused:
        yield Sign(Cause.UNUSED_SETTING, f"the {what} {name!r}{nearest(name, known)}")
