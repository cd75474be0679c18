"""What a chain of events adds up to, kept current by reading only the new ones."""

import copy
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from review_app.errors import Refused
from review_app.ledger import payloads
from review_app.ledger.chain import EMPTY, Chain, Head, parse_detail
from review_app.ledger.events import JUDGEMENTS, Event
from review_app.migrations.figure_verdicts import judged_basis

VIA_QUEUE = "queue"
"""The verdict was given in serving order, so it is part of the random sample."""
VIA_PICK = "pick"
VIA_IMPORT = "import"
_CHANGE_NOTHING = {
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

    @property
    def in_order(self) -> bool:
        return self.via == VIA_QUEUE


@dataclass(frozen=True)
class Decisions:
    """The owners' decisions that change what is sorted and queued."""

    withdrawn: dict[str, str] = field(default_factory=dict)
    """The reason, by run."""
    dropped: dict[str, str] = field(default_factory=dict)
    """The reason, by item."""
    amendments: dict[str, dict[str, payloads.ReferenceAmended]] = field(default_factory=dict)
    """The latest correction of each reference, by item and field."""
    queued_rules: frozenset[str] = frozenset()

    def after(self, payload: payloads.Payload | None) -> "Decisions":
        match payload:
            case payloads.RunWithdrawn(run=run, note=reason):
                return replace(self, withdrawn=self.withdrawn | {run: reason})
            case payloads.RunReinstated(run=run):
                return replace(self, withdrawn=_without(self.withdrawn, run))
            case payloads.ItemDropped(item=item, note=reason):
                return replace(self, dropped=self.dropped | {item: reason})
            case payloads.ItemReinstated(item=item):
                return replace(self, dropped=_without(self.dropped, item))
            case payloads.ReferenceAmended():
                of_item = self.amendments.get(payload.item, {}) | {payload.field: payload}
                return replace(self, amendments=self.amendments | {payload.item: of_item})
            case payloads.RuleQueued(rule=rule):
                return replace(self, queued_rules=self.queued_rules | {rule})
        return self


def _without(reasons: dict[str, str], key: str) -> dict[str, str]:
    return {other: reason for other, reason in reasons.items() if other != key}


class History:
    """Not thread-safe: its owner holds a lock."""

    def __init__(self, chain: Chain | None) -> None:
        """With no chain, it is given its events one by one, through `follow`."""
        self._chain = chain
        self.head = EMPTY
        self.last_change = 0
        """The latest event that could have changed the ranking."""
        self.decisions = Decisions()
        self.seeds: list[int] = []
        self.runs_added: dict[str, payloads.RunAdded] = {}
        self.settings: dict[str, str] | None = None
        """As last recorded. None in a ledger that an earlier release began, until it is written to."""
        self.item_edits: dict[str, list[payloads.ItemEdited]] = {}
        self.by_case: defaultdict[str, list[Judgement]] = defaultdict(list)
        self.by_author: defaultdict[str, list[Judgement]] = defaultdict(list)
        self.undone: set[str] = set()
        self.kept_against: set[str] = set()
        """Those of the undone that said `bad-key` of a key that an owner then kept."""
        self.set_aside: dict[str, str] = {}
        self.kept_references: set[tuple[str, str]] = set()
        """The item and basis of each reference that an owner has checked and kept."""
        self.touched: list[str] = []
        """Each case whose standing an event may have changed, in order."""

    @property
    def chain(self) -> Chain:
        assert self._chain
        return self._chain

    def follow(self, event: Event) -> None:
        seq, author, kind = event["seq"], event["author"], event["kind"]
        if kind in JUDGEMENTS:
            said = event["case"], judged_basis(event), event["verdict"]
            self._add(Judgement(seq, event["id"], author, *said, kind == "ruling", event["via"]))
        else:
            self._apply(seq, author, payloads.payload_of(event))
        self.head = Head(seq, event["hash"])

    def catch_up(self) -> bool:
        """False, with nothing read, if the chain is no longer the one that was read so far."""
        briefs = self.chain.briefs(after=self.head.seq - 1)
        if self.head.seq and tuple(next(briefs, ())[:2]) != self.head:
            return False
        for seq, digest, event_id, kind, author, case, basis, verdict, via, detail in briefs:
            if verdict is None:
                try:
                    self._apply(
                        seq, author, payloads.payload_of(parse_detail(detail) | {"kind": kind, "case": case})
                    )
                except TypeError:
                    raise Refused(f"Event {seq} of the ledger is damaged. Run `arbiter verify`.") from None
            else:
                if detail:
                    basis = judged_basis(parse_detail(detail) | {"basis": basis})
                self._add(Judgement(seq, event_id, author, case, basis, verdict, kind == "ruling", via))
            self.head = Head(seq, digest)
            self.last_change = self.last_change if kind in _CHANGE_NOTHING else seq
        return True

    def reopening(self, cases: Iterable[str]) -> "History":
        """A view in which the key of these cases has been kept. Read it under the same lock."""
        view = copy.copy(self)
        view.undone = self.undone | self._bad_key_verdicts(cases)
        return view

    def _bad_key_verdicts(self, cases: Iterable[str]) -> set[str]:
        return {j.id for case in cases for j in self.by_case.get(case, ()) if j.verdict == "bad-key"}

    def _add(self, judgement: Judgement) -> None:
        self.by_case[judgement.case].append(judgement)
        self.by_author[judgement.author].append(judgement)
        self.touched.append(judgement.case)

    def _apply(self, seq: int, author: str, payload: payloads.Payload | None) -> None:
        match payload:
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
                self.set_aside = _without(self.set_aside, name)
                if isinstance(payload, payloads.ReviewerSetAside):
                    self.set_aside[name] = payload.note
                self.touched.extend(judgement.case for judgement in self.by_author.get(name, ()))
            case _:
                self.decisions = self.decisions.after(payload)
