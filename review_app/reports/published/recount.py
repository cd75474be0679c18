"""A publication's evidence is checked against its log, and its cases are counted."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from review_app.board.consensus import UNDECIDED, Consensus, consensus_on, overturns
from review_app.ledger.audit_log import MOST_FAULTS
from review_app.ledger.events import JUDGEMENTS, Event
from review_app.ledger.history import VIA_IMPORT, History
from review_app.names import name_key
from review_app.reports.published.evidence import Call, Graded, ItemEvidence
from scoring import Grid
from scoring.graded import CRITERION
from scoring.grader import grader_of


@dataclass
class CaseCounts:
    """The numbers of cases for the methodology page. Stale, undone and set-aside verdicts do not count."""

    total: int = 0
    judged: int = 0
    overturned: int = 0
    picked: int = 0
    """These were judged although they were not queued."""
    imported: int = 0
    rulings: int = 0
    controls: int = 0
    """Only controls that were judged blind count, since one that somebody picked out is no sample."""
    controls_overturned: int = 0
    surely_open: int = 0
    """At least this many are open. There may be more, if the settings ask for several reviewers."""


class Recount:
    """Checks the evidence against the log, item by item, and keeps the counts that the pages show.

    Args:
        grid: The published settings.
        log: The events up to the head at which the ranking was made.
    """

    def __init__(self, grid: Grid, log: Iterable[Event]) -> None:
        self.grid = grid
        self._by_field = grader_of(grid).compares_with_references
        self.history = History(None)
        self.runs = self.history.runs_added
        self._item_of_case: dict[str, str] = {}
        for event in log:
            self.history.follow(event)
            if event["kind"] in JUDGEMENTS and "item" in event:
                self._item_of_case[event["case"]] = event["item"]
        self.faults: list[str] = []
        self.cases = CaseCounts()
        self.queued: Counter[str] = Counter()
        self.judged: Counter[str] = Counter()
        """This and `queued` count cases by the reason for queueing."""
        self.sorted_as: Counter[str] = Counter()
        self.headings: set[str] = set()
        self.has_criteria = False
        self.list_of: dict[str, str] = {}
        self.reviewers: set[str] = set()
        self.calls_of_run: Counter[str] = Counter()
        self.task_of: dict[str, str | None] = {}
        self._unmet = set(self.history.by_case)

    @property
    def judged_and_gone(self) -> int:
        """The number of cases that have a verdict in the log and are not in the evidence."""
        return len(self._unmet)

    def add(self, evidence: ItemEvidence) -> ItemEvidence:
        """Check and count one item, and return it with `flagged` set on each of its outcomes."""
        item = evidence.item
        if item in self.task_of or item in self.history.decisions.dropped:
            self._fault(item, "is listed twice" if item in self.task_of else "was dropped, as the log shows")
        self.task_of[item] = evidence.task
        said: dict[str, Consensus | None] = {}
        for call in evidence.calls:
            self._check_call(item, call)
            for outcome in call.outcomes:
                if outcome.case not in said:
                    said[outcome.case] = self._count_case(item, outcome)
                self._check_outcome(item, call, outcome, said[outcome.case])
        headings = [
            {_weighted_as(outcome) for outcome in call.outcomes if outcome.asks != "figure"}
            for call in evidence.calls
            if not call.failed
        ]
        if any(some != headings[0] for some in headings):
            self._fault(item, "has a field in one call that another lacks")
        return evidence

    def _check_call(self, item: str, call: Call) -> None:
        self.calls_of_run[call.run] += 1
        run = self.runs.get(call.run)
        if (
            run is None
            or name_key(call.model) not in map(name_key, run.models)
            or call.run in self.history.decisions.withdrawn
        ):
            self._fault(item, f"has a call of {call.model} from {call.run}, which the log does not count")
        if call.failed == bool(call.outcomes):
            kind = "failed call with" if call.failed else "successful call with no"
            self._fault(item, f"has a {kind} outcomes, of {call.model}")

    def _check_outcome(self, item: str, call: Call, outcome: Graded, consensus: Consensus | None) -> None:
        if outcome.asks != "reading":
            self.sorted_as[outcome.machine] += 1
        if outcome.asks in ("answer", "figure"):
            self.headings.add(heading := outcome.heading or outcome.field)
            if outcome.list_name:
                self.list_of[heading] = outcome.list_name
        is_criterion = outcome.asks == CRITERION
        self.has_criteria |= is_criterion
        if (outcome.asks == "answer" or is_criterion) != self._by_field or is_criterion != bool(
            outcome.criterion_weight
        ):
            self._fault(item, f"has {outcome.field} of {call.model} as of another kind of benchmark")
        flagged = consensus.flagged if consensus else None
        outcome.flagged = outcome.hallucination if flagged is None else flagged
        verdict = consensus and consensus.final
        if outcome.final != (
            verdict or (UNDECIDED if outcome.machine == "needs-review" else outcome.machine)
        ):
            against = f"the log's verdict is {verdict}" if verdict else f"the scorer said {outcome.machine}"
            self._fault(item, f"has {outcome.field} of {call.model} as {outcome.final}, but {against}")

    def _count_case(self, item: str, outcome: Graded) -> Consensus | None:
        """Count a case at its first outcome, and return what people have said of it."""
        is_penalty = (outcome.criterion_weight or 0) < 0
        cases, consensus = self.cases, consensus_on(self.history, outcome.case, outcome.basis, is_penalty)
        self._unmet.discard(outcome.case)
        if self._item_of_case.get(outcome.case, item) != item:
            self._fault(item, f"has the case {outcome.case}, which the log gives to another item")
        cases.total += 1
        if outcome.reason:
            self.queued[outcome.reason] += 1
        if not (consensus and consensus.verdict):
            doubtful = outcome.asks != "reading" and (
                outcome.hallucination or outcome.machine == "needs-review"
            )
            cases.surely_open += bool(outcome.reason or consensus or doubtful)
            return consensus
        overturned = overturns(outcome.machine, consensus.final)
        self.judged[outcome.reason or ""] += 1
        self.reviewers.update(opinion.author for opinion in consensus.opinions)
        cases.judged += 1
        cases.overturned += overturned
        cases.picked += outcome.reason is None
        cases.imported += any(opinion.via == VIA_IMPORT for opinion in consensus.opinions)
        cases.rulings += consensus.ruling is not None
        cases.surely_open += consensus.final == UNDECIDED
        if outcome.reason == "control" and consensus.blind_opinions and consensus.final != UNDECIDED:
            cases.controls += 1
            cases.controls_overturned += overturned
        return consensus

    def _fault(self, item: str, what: str) -> None:
        if len(self.faults) < MOST_FAULTS:
            self.faults.append(f"the item {item!r} {what}")


def _weighted_as(outcome: Graded) -> object:
    """Return what must be the same of a field in every call on its item."""
    if outcome.asks == CRITERION:
        return outcome.field, outcome.criterion_weight, outcome.criterion_is_critical
    return outcome.list_name or outcome.heading or outcome.field
