"""Owners' decisions on runs, rules and reviewers, checked before they become events."""

from dataclasses import dataclass

from review_app.board.live import LiveBenchmark
from review_app.board.snapshot import Snapshot
from review_app.errors import BadInput, Refused, Remedy
from review_app.ledger import payloads
from review_app.ledger.history import History
from review_app.store.runs import Run, stored_runs
from review_app.store.stored_calls import rival_of
from review_app.wording import did_you_mean, first_few


@dataclass(frozen=True)
class RunSummary:
    """A stored run, as `Desk.runs` lists it."""

    run: str
    time: str
    models: list[str]
    calls: int
    failed_calls: int
    sources: list[str]
    checkers: bool
    hash: str
    withdrawn: str | None
    """The reason for withdrawing it, or None while it counts."""
    adviser: str | None
    taken_as: str
    """This says what its calls are to the same models' earlier ones, such as "retry" or "version"."""

    @property
    def added(self) -> str:
        """The day and the minute at which it was stored, in UTC."""
        return f"{self.time[:10]} {self.time[11:16]}"

    @property
    def short_name(self) -> str:
        """The hash that ends its name, which is enough to tell it by."""
        return self.run.rpartition("-")[2]

    @property
    def label(self) -> str:
        """A line by which people can choose it from a list."""
        return (
            f"{self.added}, {first_few(self.sources, most=2)}: {first_few(self.models)} ({self.short_name})"
        )

    @property
    def state(self) -> str:
        """What the run is used for, in a few words."""
        use = f"advice of {self.adviser}" if self.adviser else "checkers" if self.checkers else "ranked"
        return f"withdrawn: {self.withdrawn}" if self.withdrawn else use


def required_reason(reason: str) -> str:
    """Return an owner's reason, and refuse an empty one."""
    if not reason.strip():
        raise BadInput("Give a reason: it goes in the audit log.")
    return reason.strip()


def list_runs(live: LiveBenchmark) -> list[RunSummary]:
    """Return every run, advisers' too, oldest first."""
    withdrawn, runs = live.withdrawn_runs(), stored_runs(live.paths, advice=True)
    return [
        RunSummary(
            r.name,
            r.time,
            [*r.models],
            r.calls,
            r.failed_calls,
            [*r.sources],
            r.checkers,
            r.hash,
            withdrawn.get(r.name),
            r.adviser,
            _taken_as(r, runs),
        )
        for r in runs
    ]


def _taken_as(run: Run, runs: list[Run]) -> str:
    if run.replaces or run.adviser:
        return "replacement" * bool(run.replaces)
    if not run.taken:  # A run of format 1 recorded only what the owner said.
        first = next(other for other in runs if not other.adviser and {*other.models} & {*run.models})
        return run.treat_as or ("first answers" if first == run else "later answers")
    words = {"first": "first answers", "addition": "further items"}
    return ", ".join(dict.fromkeys(words.get(part.taken_as, part.taken_as) for part in run.taken))


def withdrawal(live: LiveBenchmark, name: str, reason: str, *, undo: bool) -> payloads.RunDecision:
    """Return the event that withdraws a run, or puts it back.

    `name` may be any part that no other run has.
    """
    history, stored = live.history(), {run.name: run for run in stored_runs(live.paths, advice=True)}
    # The ledger's runs are known too, so that one whose folder was lost can be withdrawn.
    known, withdrawn = history.runs_added | stored, history.decisions.withdrawn
    if len(matching := [run for run in known if name in run]) != 1:
        found = f"{len(matching)} runs have" if matching else "No run has"
        raise BadInput(f"{found} {name!r} in the name.", Remedy("To list them", "runs"))
    [run] = matching
    if (run in withdrawn) != undo:
        raise Refused(f"The run {run} is {'not' if undo else 'already'} withdrawn.")
    if undo and run in stored and (rival := rival_of(live.paths, stored[run], withdrawn)):
        raise Refused(
            f"The run {rival} has other replies of the same model to the same items, and only one of the two "
            "can count.",
            Remedy("To withdraw that run first", "withdraw", f"{rival} --reason TEXT"),
            Remedy("To add this one's file again as a repeat or a version", "add", "FILE --treat-as repeat"),
        )
    decision = payloads.RunReinstated if undo else payloads.RunWithdrawn
    return decision(run=run, models=known[run].models, note=required_reason(reason))


def rule_queueing(snapshot: Snapshot, rule: str, reason: str) -> payloads.RuleQueued:
    """Return the event that sends all that one rule decided to review."""
    if rule not in (known := snapshot.names("rule")):
        raise BadInput(f"No answer here was sorted by a rule named {rule!r}.{did_you_mean(rule, known)}")
    if rule in snapshot.decisions.queued_rules:
        raise Refused(f"All that the rule {rule} decided is already queued.")
    return payloads.RuleQueued(rule=rule, note=reason.strip() or None)


def setting_aside(history: History, reviewer: str, reason: str, *, undo: bool) -> payloads.ReviewerDecision:
    """Return the event that stops counting a reviewer's verdicts, or counts them again."""
    if reviewer not in history.by_author:
        raise BadInput(
            f"{reviewer!r} has given no verdict here.{did_you_mean(reviewer, list(history.by_author))}"
        )
    if (reviewer in history.set_aside) != undo:
        raise Refused(f"The verdicts of {reviewer} are {'not' if undo else 'already'} set aside.")
    decision = payloads.ReviewerReinstated if undo else payloads.ReviewerSetAside
    return decision(subject=reviewer, note=required_reason(reason))
