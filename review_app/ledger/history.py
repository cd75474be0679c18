"""What a chain of events adds up to, kept current by reading only the new ones."""

import copy
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from review_app.errors import Refused, Remedy
from review_app.ledger import payloads
from review_app.ledger.chain import EMPTY, Chain, Head
from review_app.ledger.events import JUDGEMENTS, Event, parse_object
from review_app.migrations.figure_verdicts import judged_basis
from review_app.rows import without

VIA_QUEUE = "queue"
"""The verdict was given in serving order, so it is part of the random sample."""
VIA_PICK = "pick"
"""The reviewer chose the case."""
VIA_IMPORT = "import"
"""The verdict came from a file."""
_NO_EFFECT_ON_RANKING = {
    payloads.Published.kind,
    payloads.Invited.kind,
    payloads.RoleChanged.kind,
    payloads.AccessRevoked.kind,
}


class Judgement(NamedTuple):
    """A verdict or a ruling."""

    seq: int
    id: str
    author: str
    case: str
    basis: str
    verdict: str
    is_ruling: bool
    via: str


@dataclass(frozen=True)
class Decisions:
    """The owners' decisions that change what is sorted and queued."""

    withdrawn: dict[str, str] = field(default_factory=dict)
    """The name of each withdrawn run, with the reason that the owner gave."""
    dropped: dict[str, str] = field(default_factory=dict)
    """The id of each dropped item, with the reason that the owner gave."""
    amendments: dict[str, dict[str, payloads.ReferenceAmended]] = field(default_factory=dict)
    """The latest correction of each reference, by item and field."""
    rewordings: dict[str, payloads.QuestionReworded] = field(default_factory=dict)
    """The latest correction of each question, by item."""
    queued_rules: frozenset[str] = frozenset()
    """The scorer's rules whose every case is to be reviewed."""

    def after(self, payload: payloads.Payload | None) -> "Decisions":
        """Return the decisions as they stand after this event."""
        match payload:
            case payloads.RunWithdrawn(run=run, note=reason):
                return replace(self, withdrawn=self.withdrawn | {run: reason})
            case payloads.RunReinstated(run=run):
                return replace(self, withdrawn=without(self.withdrawn, {run}))
            case payloads.ItemDropped(item=item, note=reason):
                return replace(self, dropped=self.dropped | {item: reason})
            case payloads.ItemReinstated(item=item):
                return replace(self, dropped=without(self.dropped, {item}))
            case payloads.ReferenceAmended():
                of_item = self.amendments.get(payload.item, {}) | {payload.field: payload}
                return replace(self, amendments=self.amendments | {payload.item: of_item})
            case payloads.QuestionReworded():
                return replace(self, rewordings=self.rewordings | {payload.item: payload})
            case payloads.RuleQueued(rule=rule):
                return replace(self, queued_rules=self.queued_rules | {rule})
        return self


class History:
    """The state that a chain's events add up to. It is not thread-safe, so its owner holds a lock.

    Args:
        chain: Where `catch_up` reads new events. With None, pass each event to `follow` instead.
    """

    def __init__(self, chain: Chain | None) -> None:
        self._chain = chain
        self.head = EMPTY
        self.last_change = 0
        """The sequence number of the latest event that could have changed the ranking."""
        self.decisions = Decisions()
        self.seeds: list[int] = []
        self.runs_added: dict[str, payloads.RunAdded] = {}
        self.settings: dict[str, str] | None = None
        """The settings as last recorded. The first release recorded none."""
        self.item_edits: dict[str, list[payloads.ItemEdited]] = {}
        self.by_case: defaultdict[str, list[Judgement]] = defaultdict(list)
        self.by_author: defaultdict[str, list[Judgement]] = defaultdict(list)
        self.undone: set[str] = set()
        """The ids of the judgements that no longer count."""
        self.kept_against: set[str] = set()
        """Those of `undone` that said `bad-key` of a reference that an owner then kept."""
        self.set_aside: dict[str, str] = {}
        """Each reviewer whose verdicts do not count, with the reason that the owner gave."""
        self.kept_references: set[tuple[str, str]] = set()
        """The item and basis of each reference that an owner has checked and kept."""
        self.touched: list[str] = []
        """Each case whose standing an event may have changed, in order."""

    @property
    def chain(self) -> Chain:
        """The chain that the events are read from."""
        assert self._chain
        return self._chain

    def follow(self, event: Event) -> None:
        """Take in the next event of an exported log."""
        seq, author, kind = event["seq"], event["author"], event["kind"]
        if kind in JUDGEMENTS:
            said = event["case"], judged_basis(event), event["verdict"]
            self._add(Judgement(seq, event["id"], author, *said, kind == "ruling", event["via"]))
        else:
            self._apply(author, event)
        self.head = Head(seq, event["hash"])

    def catch_up(self) -> bool:
        """Take in the chain's new events. Return False, with nothing read, if the chain has been replaced."""
        rows = self.chain.summaries(after=self.head.seq - 1)
        if self.head.seq and tuple(next(rows, ())[:2]) != self.head:
            return False
        for seq, digest, event_id, kind, author, case, basis, verdict, via, detail in rows:
            if verdict is None:
                try:
                    self._apply(author, parse_object(detail) | {"kind": kind, "case": case})
                except TypeError:
                    raise Refused(
                        f"Event {seq} of the ledger is damaged.", Remedy("To find the damage", "verify")
                    ) from None
            else:
                if detail:
                    basis = judged_basis(parse_object(detail) | {"basis": basis})
                self._add(Judgement(seq, event_id, author, case, basis, verdict, kind == "ruling", via))
            self.head = Head(seq, digest)
            self.last_change = self.last_change if kind in _NO_EFFECT_ON_RANKING else seq
        return True

    def reopening(self, cases: Iterable[str]) -> "History":
        """Return a view in which an owner has kept the reference of these cases. It needs the same lock."""
        view = copy.copy(self)
        view.undone = self.undone | self._bad_key_verdicts(cases)
        return view

    def _bad_key_verdicts(self, cases: Iterable[str]) -> set[str]:
        return {j.id for case in cases for j in self.by_case.get(case, ()) if j.verdict == "bad-key"}

    def _add(self, judgement: Judgement) -> None:
        self.by_case[judgement.case].append(judgement)
        self.by_author[judgement.author].append(judgement)
        self.touched.append(judgement.case)

    def _apply(self, author: str, event: Event) -> None:
        """Take in an event that is not a verdict or a ruling."""
        match payload := payloads.payload_of(event):
            case payloads.VerdictUndone(case=case, undoes=undoes):
                own = (j for j in self.by_case.get(case, ()) if j.author == author)
                if any(j.id == undoes and j.is_ruling == payload.ruling for j in own):
                    self.undone.add(undoes)
                    self.touched.append(case)
            case payloads.SeedSet():
                self.seeds.append(payload.seed)
                self.settings = self.settings if payload.values is None else payload.values
            case payloads.RunAdded():
                self.runs_added[payload.run] = payload
            case payloads.SettingsChanged():
                self.settings = payload.values
            case payloads.ItemEdited():
                self.item_edits.setdefault(payload.item, []).append(payload)
            case payloads.ReferenceKept():
                self.kept_references.add((payload.item, payload.key_basis))
                self.touched.extend(payload.reopens)
                doubts = self._bad_key_verdicts(payload.reopens) - self.undone
                self.kept_against |= doubts
                self.undone |= doubts
            case payloads.ReviewerDecision(subject=name):
                self.set_aside = without(self.set_aside, {name})
                if isinstance(payload, payloads.ReviewerSetAside):
                    self.set_aside[name] = payload.note
                self.touched.extend(judgement.case for judgement in self.by_author.get(name, ()))
            case _:
                self.decisions = self.decisions.after(payload)
