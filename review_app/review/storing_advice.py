"""Stores an adviser's opinions as a run, including those that came in a harness's log."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import orjson
import pyarrow as pa

from review_app.board.live import LiveBenchmark
from review_app.errors import Message, Remedy
from review_app.intake.records import LoggedOpinion
from review_app.ledger.events import Verdict
from review_app.ledger.identity import case_id, fingerprint
from review_app.store.advice import Opinion, write_advice
from review_app.store.own_evidence import OwnEvidence
from review_app.store.runs import Run, stored_runs
from review_app.wording import count


def store_advice(
    live: LiveBenchmark,
    adviser: str,
    opinions: Sequence[Opinion],
    files: Sequence[Path],
    identity: str,
    author: str,
) -> tuple[Run, bool]:
    """Store opinions as a run, and return it with whether it was the adviser's latest run already.

    Args:
        files: The files that the opinions came from, which are kept with the run.
        identity: A hash by which the same opinions are recognised when they are given again.
    """
    withdrawn = live.withdrawn_runs()
    with live.paths.lock("add"):
        own = [
            r
            for r in stored_runs(live.paths, advice=True)
            if r.adviser == adviser and r.name not in withdrawn
        ]
        known = bool(own) and own[-1].identity == identity
        run = own[-1] if known else write_advice(live.paths, adviser, opinions, files, identity)
    live.record_changes(author)
    return run, known


def store_logged_advice(
    live: LiveBenchmark, calls: pa.Table, pass_mark: float | None, author: str
) -> Iterator[str]:
    """Store what a harness's judge said of these calls, which are stored, and yield sentences on it."""
    board, logged = live.snapshot().board, dict[str, LoggedOpinion]()
    for call in calls.to_pylist():
        identity = OwnEvidence(call["passages"], call["transcript"]).identity(call["reply"].strip())
        for said in map(LoggedOpinion._make, orjson.loads(call["opinions"])):
            logged[case_id(live.paths.name, call["item"], said.field, identity)] = said
    by_adviser, unmarked = defaultdict[str, list[Opinion]](list), 0
    for case in board.cases([*board.numbered(logged).values()]):
        adviser, _, text, met, reason, rating = logged[case.id]
        if met is None and rating is not None:
            unmarked += pass_mark is None
            met = None if pass_mark is None else rating >= pass_mark
        if met is not None and text == case.criterion:
            verdict = Verdict.MET if met else Verdict.NOT_MET
            by_adviser[adviser].append(Opinion(case.id, case.basis, verdict.value, reason or None, rating))
    for adviser, opinions in by_adviser.items():
        identity = fingerprint(adviser, sorted(map(str, opinions)))
        if all(run.identity != identity for run in stored_runs(live.paths, advice=True)):
            store_advice(live, adviser, opinions, [], identity, author)
        yield f"The judge's verdicts on {count(opinions, 'case')} are kept as the advice of {adviser}."
    if unmarked:
        yield Message(
            f"Left out, for lack of a pass mark: {count(unmarked, 'rating')} of the judge.",
            Remedy("To keep them as advice", "add", "FILE --pass-mark N"),
        )
