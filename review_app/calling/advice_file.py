"""Storing an adviser's opinions, and reading them from a file."""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from review_app.board.consensus import SIDE
from review_app.board.live import LiveBenchmark
from review_app.calling.calls import CallResult
from review_app.errors import BadInput
from review_app.intake.records import VerdictRow
from review_app.ledger.events import Verdict, person_name
from review_app.ledger.identity import fingerprint
from review_app.review.advice import HARNESS
from review_app.review.storing_advice import store_advice
from review_app.review.verdict_rows import given_rows, on_their_cases, rows_in_file
from review_app.store.advice import Opinion
from review_app.wording import count

Advice = str | os.PathLike[str] | Iterable[Mapping[str, Any]]


@dataclass(kw_only=True)
class Advised(CallResult):
    """What `advise` planned and stored. Advice from a file has no `models`."""

    adviser: str
    opinions: int = 0
    already_stored: bool = False


def adviser_name(name: str) -> str:
    """Return an adviser's name with its spaces tidied, or refuse it."""
    name = person_name(name, "an adviser")
    if name == HARNESS:
        raise BadInput(f"{HARNESS!r} names the scores that came with the answers. Choose another name.")
    return name


def advise_from(
    live: LiveBenchmark, given: Advice, name: str, author: str, *, dry_run: bool, pass_mark: float | None
) -> Advised:
    """Store the opinions in a file or in rows. If any row is faulty, none is stored."""
    result = Advised(adviser=adviser_name(name))
    if isinstance(given, str | os.PathLike):
        only_model = models[0] if len(models := live.snapshot().names("model")) == 1 else None
        files, rows = (
            [Path(given)],
            rows_in_file(
                live, Path(given), result.warnings, pass_mark=pass_mark, model=only_model, is_judges=True
            ),
        )
    else:
        files, rows = [], given_rows(given, "advice")
    opinions = _opinions(live, rows, given if files else "advice", result.warnings)
    result.opinions = len(opinions)
    if opinions and not dry_run:
        identity = fingerprint(
            result.adviser, sorted(each[:4] if each.rating is None else tuple(each) for each in opinions)
        )
        run, result.already_stored = store_advice(live, result.adviser, opinions, files, identity, author)
        result.runs.append(run.name)
    return result


def _opinions(
    live: LiveBenchmark, rows: Sequence[VerdictRow], source: object, warnings: list[str]
) -> list[Opinion]:
    """Return one opinion for each case that the rows judge, and add to `warnings` what is amiss."""
    snapshot = live.snapshot()
    on_case = defaultdict(list)
    for row, number in on_their_cases(snapshot, rows, source):
        on_case[number].append(row)
    opinions, conflicts, stale = [], [], 0
    for number, said in on_case.items():
        last, basis = said[-1], snapshot.board.basis_of(number)
        other = next((row for row in said if SIDE[row.verdict] != SIDE[last.verdict]), None)
        if other:
            conflicts.append(f"{other.row} and {last.row}")
        stale += last.basis not in (None, "", basis)
        verdict = Verdict.UNSURE.value if other else last.verdict
        opinions.append(
            Opinion(snapshot.board.id_of(number), last.basis or basis, verdict, last.note, last.rating)
        )
    if conflicts:
        warnings.append(
            f"{source}: the same answer is judged both ways in {count(conflicts, 'case')}, as in rows "
            f"{conflicts[0]}. The adviser is taken to be unsure of those."
        )
    if stale:
        warnings.append(
            f"{count(stale, 'opinion is', 'opinions are')} stale and not counted: the question, source or "
            "reference has changed since the case was exported."
        )
    return opinions
