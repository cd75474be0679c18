"""Storing an adviser's opinions, and reading them from a file."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from review_app.errors import BadInput
from review_app.intake import read_verdicts
from review_app.intake.records import VerdictRow
from review_app.intake.store.advice import Opinion, write_advice
from review_app.intake.store.runs import stored_runs
from review_app.ledger.events import MAX_NAME_LENGTH, Verdict
from review_app.ledger.identity import fingerprint
from review_app.review.advice import HARNESS
from review_app.review.consensus import SIDE
from review_app.review.live import Live
from review_app.review.verdict_rows import case_numbers, given_rows
from review_app.wording import count


@dataclass
class Advised:
    """What `advise` stored."""

    adviser: str
    run: str | None = None
    """Its name among the runs. None where there was nothing to store."""
    already_stored: bool = False
    opinions: int = 0
    warnings: list[str] = field(default_factory=list)


def adviser_name(name: str) -> str:
    name = " ".join(name.split())
    if not name or len(name) > MAX_NAME_LENGTH or not name.isprintable():
        raise BadInput(
            f"{name[:40]!r} cannot name an adviser: use 1 to {MAX_NAME_LENGTH} printable characters."
        )
    if name == HARNESS:
        raise BadInput(f"{HARNESS!r} names the scores that came with the answers. Choose another --name.")
    return name


def advise_from(live: Live, given: Path | Iterable[Mapping[str, Any]], name: str, author: str) -> Advised:
    """All the rows or none."""
    result = Advised(adviser_name(name))
    files = [given] if isinstance(given, Path) else []
    source = files[0] if files else "advice"
    rows = read_verdicts(given, result.warnings) if isinstance(given, Path) else given_rows(given, "advice")
    opinions = _opinions(live, rows, source, result.warnings)
    if opinions:
        store_advice(
            live, result, opinions, files, fingerprint(result.adviser, sorted(map(tuple, opinions))), author
        )
    return result


def store_advice(
    live: Live,
    result: Advised,
    opinions: Sequence[Opinion],
    files: Sequence[Path],
    identity: str,
    author: str,
) -> None:
    withdrawn = live.read_ledger().decisions.withdrawn
    with live.paths.lock("add"):
        own = [run for run in stored_runs(live.paths, advice=True) if run.adviser == result.adviser]
        result.already_stored = bool(own) and own[-1].identity == identity and own[-1].name not in withdrawn
        run = (
            own[-1]
            if result.already_stored
            else write_advice(live.paths, result.adviser, opinions, files, identity)
        )
    live.record_setup(author)
    result.run, result.opinions = run.name, run.calls - run.failed_calls


def _opinions(live: Live, rows: Sequence[VerdictRow], source: object, warnings: list[str]) -> list[Opinion]:
    snapshot = live.snapshot()
    on_case: defaultdict[int, list[VerdictRow]] = defaultdict(list)
    for row, number in zip(rows, case_numbers(snapshot, rows, source), strict=True):
        if row.verdict not in SIDE:
            raise BadInput.at(source, row.row, f"{row.verdict!r} is not a verdict: use {', '.join(Verdict)}")
        on_case[number].append(row)
    opinions, torn, stale = [], [], 0
    for number, said in on_case.items():
        last, basis = said[-1], snapshot.board.basis_of(number)
        other = next((row for row in said if SIDE[row.verdict] != SIDE[last.verdict]), None)
        torn += [f"{other.row} and {last.row}"] if other else []
        stale += last.basis not in (None, "", basis)
        verdict = Verdict.UNSURE.value if other else last.verdict
        opinions.append(Opinion(snapshot.board.id_of(number), last.basis or basis, verdict, last.note))
    if torn:
        warnings.append(
            f"{source}: the same answer is judged both ways in {count(len(torn), 'case')}, as in rows "
            f"{torn[0]}. The adviser is taken to be unsure of those."
        )
    if stale:
        warnings.append(
            f"{count(stale, 'opinion is', 'opinions are')} stale and not counted: the question, source or "
            "key has changed since the case was exported."
        )
    return opinions
