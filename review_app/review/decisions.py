"""Owners' decisions on runs, rules and reviewers, checked before they become events."""

from dataclasses import dataclass

from review_app.board.stored_calls import calls_of
from review_app.errors import BadInput, Refused
from review_app.intake.store.runs import stored_runs
from review_app.ledger import payloads
from review_app.ledger.events import Draft
from review_app.review.live import Live
from review_app.review.snapshot import Snapshot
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
    adviser: str | None = None

    @property
    def state(self) -> str:
        use = f"advice of {self.adviser}" if self.adviser else "checkers" if self.checkers else "ranked"
        return f"withdrawn: {self.withdrawn}" if self.withdrawn else use


def required_reason(reason: str) -> str:
    if not reason.strip():
        raise BadInput("Give a reason: it goes in the audit log.")
    return reason.strip()


def list_runs(live: Live) -> list[RunSummary]:
    withdrawn = live.read_ledger().decisions.withdrawn
    return [
        RunSummary(
            run=run.name,
            time=run.time,
            models=list(run.models),
            calls=run.calls,
            failed_calls=run.failed_calls,
            sources=list(run.sources),
            checkers=run.checkers,
            hash=run.hash,
            withdrawn=withdrawn.get(run.name),
            adviser=run.adviser,
        )
        for run in stored_runs(live.paths, advice=True)
    ]


def withdrawal(live: Live, name: str, author: str, reason: str, *, undo: bool) -> Draft[payloads.RunDecision]:
    """`name` is a run's name, or a part of it that no other has."""
    history = live.read_ledger()
    # The ledger's runs too, so that one whose folder was lost can be withdrawn.
    known: dict[str, list[str]] = {run: [] for run in history.runs_added}
    known |= {run.run: run.models for run in list_runs(live)}
    matching = [run for run in known if name in run]
    if len(matching) != 1:
        found = f"{len(matching)} runs have" if matching else "No run has"
        raise BadInput(f"{found} {name!r} in the name. `arbiter runs` lists them.")
    [run] = matching
    if (run in history.decisions.withdrawn) != undo:
        raise Refused(f"The run {run} is {'not' if undo else 'already'} withdrawn.")
    if undo and (rival := _answered_since(live, run)):
        raise Refused(
            f"The run {rival} has other replies of the same model to the same items, and only one of the two "
            "can count. Withdraw that run first, or add this one's file again with --treat-as."
        )
    decision = payloads.RunReinstated if undo else payloads.RunWithdrawn
    return Draft(author, decision(run=run, models=known[run], note=required_reason(reason)))


def _answered_since(live: Live, name: str) -> str | None:
    """Return a run that has taken the slots of this withdrawn one, if there is any."""
    withdrawn = live.read_ledger().decisions.withdrawn.keys() - {name}
    runs = [run for run in stored_runs(live.paths) if run.name not in withdrawn]
    replies: dict[tuple[object, ...], int] = {}
    for own in (run for run in runs if run.name == name):
        for run, calls in calls_of(live.paths, runs, withdrawn, own.models, own.checkers):
            for call in (
                calls.filter(calls["error"].is_null()).to_pylist()
                if run.treat_as != "retry" or run is own
                else ()
            ):
                slot = tuple(
                    call[part] for part in ("model", "version", "item", "slot", "question", "context")
                )
                if run is own:
                    replies[slot] = hash(call["reply"])
                elif replies.get(slot, hash(call["reply"])) != hash(call["reply"]):
                    return run.name
    return None


def rule_queueing(snapshot: Snapshot, rule: str, author: str, reason: str) -> Draft[payloads.RuleQueued]:
    known = snapshot.names("rule")
    if rule not in known:
        raise BadInput(f"No answer here was sorted by a rule named {rule!r}.{did_you_mean(rule, known)}")
    if rule in snapshot.decisions.queued_rules:
        raise Refused(f"All that the rule {rule} decided is already queued.")
    return Draft(author, payloads.RuleQueued(rule=rule, note=reason.strip() or None))


def setting_aside(
    live: Live, reviewer: str, author: str, reason: str, *, undo: bool
) -> Draft[payloads.ReviewerDecision]:
    history = live.read_ledger()
    if reviewer not in history.by_author:
        raise BadInput(
            f"{reviewer!r} has given no verdict here.{did_you_mean(reviewer, list(history.by_author))}"
        )
    if (reviewer in history.set_aside) != undo:
        raise Refused(f"The verdicts of {reviewer} are {'not' if undo else 'already'} set aside.")
    decision = payloads.ReviewerReinstated if undo else payloads.ReviewerSetAside
    return Draft(author, decision(subject=reviewer, note=required_reason(reason)))
