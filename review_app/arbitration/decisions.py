"""Owners' decisions on runs, rules and reviewers, checked before they become events."""

from dataclasses import dataclass

from review_app.arbitration.live import Live
from review_app.arbitration.snapshot import Snapshot
from review_app.errors import BadInput, Refused
from review_app.ledger.events import Draft, Kind
from review_app.store.runs import stored_runs
from review_app.wording import did_you_mean


@dataclass(frozen=True)
class RunSummary:
    run: str
    time: str
    models: list[str]
    calls: int
    failed_calls: int
    sources: list[str]
    checkers: bool
    hash: str
    withdrawn: str | None
    """The reason, if it was."""

    @property
    def state(self) -> str:
        return f"withdrawn: {self.withdrawn}" if self.withdrawn else "checkers" if self.checkers else "ranked"


def required_reason(reason: str) -> str:
    if not reason.strip():
        raise BadInput("Give a reason: it goes in the audit log.")
    return reason.strip()


def list_runs(live: Live) -> list[RunSummary]:
    withdrawn = live.read_ledger().decisions.withdrawn
    return [
        RunSummary(
            *(run.name, run.time, list(run.models), run.calls, run.failed_calls, list(run.sources)),
            *(run.checkers, run.hash, withdrawn.get(run.name)),
        )
        for run in stored_runs(live.paths)
    ]


def withdrawal(live: Live, name: str, author: str, reason: str, *, undo: bool) -> Draft:
    """`name` is a run's name, or a part of it that no other has."""
    matching = [run for run in list_runs(live) if name in run.run]
    if len(matching) != 1:
        raise BadInput(f"{len(matching) or 'No'} runs match {name!r}. `arbiter runs` lists them.")
    [run] = matching
    if (run.withdrawn is not None) != undo:
        raise Refused(f"The run {run.run} is {'not' if undo else 'already'} withdrawn.")
    fields = {"run": run.run, "models": run.models, "note": required_reason(reason)}
    return Draft(Kind.RUN_REINSTATED if undo else Kind.RUN_WITHDRAWN, author, fields)


def rule_queueing(snapshot: Snapshot, rule: str, author: str, reason: str) -> Draft:
    known = [row["rule"] for row in snapshot.rows("SELECT DISTINCT rule FROM cases")]
    if rule not in known:
        raise BadInput(f"No answer here was sorted by a rule named {rule!r}.{did_you_mean(rule, known)}")
    if rule in snapshot.decisions.queued_rules:
        raise Refused(f"All that the rule {rule} decided is already queued.")
    return Draft(Kind.RULE_QUEUED, author, {"rule": rule, "note": reason.strip() or None})


def setting_aside(live: Live, reviewer: str, author: str, reason: str, *, undo: bool) -> Draft:
    history = live.read_ledger()
    if reviewer not in history.by_author:
        raise BadInput(
            f"{reviewer!r} has given no verdict here.{did_you_mean(reviewer, list(history.by_author))}"
        )
    if (reviewer in history.set_aside) != undo:
        raise Refused(f"The verdicts of {reviewer} are {'not' if undo else 'already'} set aside.")
    kind = Kind.REVIEWER_REINSTATED if undo else Kind.REVIEWER_SET_ASIDE
    return Draft(kind, author, {"note": required_reason(reason)}, subject=reviewer)
