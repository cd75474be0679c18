"""What each kind of event says.

An event's hash covers these members by name, so one is never renamed, and a new one has a default.
A member that is left at its default is not stored.
"""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any, ClassVar, dataclass_transform


class Absent(Enum):
    """The default of a member for which null has a meaning of its own."""

    ABSENT = "absent"


ABSENT = Absent.ABSENT
_BY_KIND: dict[str, type["Payload"]] = {}


@dataclass_transform(frozen_default=True, kw_only_default=True)
class Payload:
    kind: ClassVar[str]
    _defaults: ClassVar[dict[str, object]]

    def __init_subclass__(cls, kind: str | None = None) -> None:
        fields = dataclasses.fields(dataclass(frozen=True, kw_only=True)(cls))  # type: ignore[arg-type]
        cls._defaults = {field.name: field.default for field in fields}
        if kind:
            cls.kind, _BY_KIND[kind] = kind, cls

    def members(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value is not self._defaults[name]}


def payload_of(event: Mapping[str, Any]) -> Payload | None:
    """None for a kind that a later release added. Raises TypeError where a member is missing."""
    kind = _BY_KIND.get(event["kind"])
    return kind(**{name: event[name] for name in kind._defaults if name in event}) if kind else None


class VerdictGiven(Payload, kind="verdict"):
    case: str
    basis: str
    stale: bool
    # Enough to read the event without the workspace. Absent where the case had left the board.
    item: str | None = None
    field: str | None = None
    question: str | Absent | None = ABSENT
    reference: Sequence[str] | Absent | None = ABSENT
    answer: str | Absent | None = ABSENT
    reply: str | Absent | None = ABSENT
    models: list[str] | None = None
    machine: str | None = None
    rule: str | None = None
    flagged: bool | None = None
    reason: str | Absent | None = ABSENT
    verdict: str
    note: str | None = None
    via: str
    ms: int | Absent | None = ABSENT
    """How long the case was on screen."""
    together: str | None = None
    """An id shared by the verdicts that were given with one chord."""
    source: str | None = None
    """Where an imported verdict came from."""


class RulingGiven(VerdictGiven, kind="ruling"):
    pass


class VerdictUndone(Payload, kind="undo"):
    case: str
    undoes: str
    ruling: bool = False
    """Whether it is a ruling that is taken back."""
    item: str | None = None
    field: str | None = None
    models: list[str] | None = None


class SeedSet(Payload, kind="seed-set"):
    seed: int
    values: dict[str, str] | None = None
    """In a ledger's first event, the settings that it begins with, as `SettingsChanged` has them."""


class RunAdded(Payload, kind="run-added"):
    run: str
    run_hash: str
    models: Sequence[str]
    calls: int
    adviser: str | None = None


class RunDecision(Payload):
    run: str
    models: Sequence[str]
    note: str


class RunWithdrawn(RunDecision, kind="run-withdrawn"):
    pass


class RunReinstated(RunDecision, kind="run-reinstated"):
    pass


class ReferenceKept(Payload, kind="key-kept"):
    item: str
    field: str
    question: str | None
    reference: list[str] | None
    key_basis: str
    reopens: list[str]
    """The cases whose `bad-key` verdicts no longer stand."""
    note: str


class ReferenceAmended(Payload, kind="key-amended"):
    item: str
    field: str
    question: str | None
    over: str
    """The fingerprint of the key in `items.jsonl` that this lies over."""
    was: list[str] | None
    reference: list[str] | None
    note: str


class ItemDropped(Payload, kind="item-dropped"):
    item: str
    question: str | None
    note: str


class ItemReinstated(Payload, kind="item-reinstated"):
    item: str
    note: str


class RuleQueued(Payload, kind="rule-queued"):
    rule: str
    note: str | None = None


class SettingsChanged(Payload, kind="settings-changed"):
    settings: Sequence[str]
    grid_hash: str
    """The SHA-256 of the file as it was saved."""
    note: str | None = None
    """The reason, and each value before and after: here, where a publication can withhold them."""
    values: dict[str, str] | None = None
    """Each setting that is now not at its default. A private text is given by its digest."""


class ItemEdited(Payload, kind="item-edited"):
    """A change to `items.jsonl`, however it was made."""

    item: str
    was: dict[str, Any] | None
    now: dict[str, Any] | None
    """The item, with a digest for its source. None where the file does not list it."""


class AboutPerson(Payload):
    subject: str
    """Salted as an author is, so that a publication can withhold it."""


class Invited(AboutPerson, kind="invited"):
    role: str


class RoleChanged(AboutPerson, kind="role-changed"):
    role: str
    former_role: str


class AccessRevoked(AboutPerson, kind="access-revoked"):
    pass


class ReviewerDecision(AboutPerson):
    note: str


class ReviewerSetAside(ReviewerDecision, kind="reviewer-set-aside"):
    pass


class ReviewerReinstated(ReviewerDecision, kind="reviewer-reinstated"):
    pass


class Published(Payload, kind="published"):
    publication: str
    publication_hash: str
    status: str
