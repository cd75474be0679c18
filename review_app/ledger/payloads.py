"""What each kind of event says.

An event's hash covers these members by name, so one is never renamed, and a new one has a default.
A member that is left at its default is not stored.
"""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any, ClassVar, dataclass_transform

from review_app.rows import Row


class Absent(Enum):
    """The default of a member for which null has a meaning of its own."""

    ABSENT = "absent"


ABSENT = Absent.ABSENT
_BY_KIND: dict[str, type["Payload"]] = {}
SENTENCES: dict[str, str] = {}
"""By kind, how the audit log words an event. Braces name its members, as in "Added the run {run}"."""


@dataclass_transform(frozen_default=True, kw_only_default=True)
class Payload:
    """The members of one kind of event. A subclass is a frozen dataclass, registered under its `kind`."""

    kind: ClassVar[str]
    _defaults: ClassVar[dict[str, object]]

    def __init_subclass__(cls, kind: str | None = None, sentence: str = "") -> None:
        fields = dataclasses.fields(dataclass(frozen=True, kw_only=True)(cls))  # type: ignore[arg-type]
        cls._defaults = {field.name: field.default for field in fields}
        if kind:
            cls.kind, _BY_KIND[kind], SENTENCES[kind] = kind, cls, sentence

    def members(self) -> dict[str, Any]:
        """Return the members to store, which are those that are not at their default."""
        return {name: value for name, value in vars(self).items() if value is not self._defaults[name]}


def payload_of(event: Mapping[str, Any]) -> Payload | None:
    """Return an event's payload, or None for a kind that a later release added.

    Raises TypeError if a member is missing.
    """
    kind = _BY_KIND.get(event["kind"])
    return kind(**{name: event[name] for name in kind._defaults if name in event}) if kind else None


class VerdictGiven(Payload, kind="verdict"):
    """A reviewer judged a case."""

    case: str
    basis: str
    stale: bool
    # These let the event be read without the workspace. They are absent if the case no longer existed.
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
    """An id shared by the verdicts that were given with one key combination."""
    source: str | None = None
    """Where an imported verdict came from."""
    rating: float | None = None
    """The rating from which a pass mark gave the verdict."""


class RulingGiven(VerdictGiven, kind="ruling"):
    """An owner ruled on a case, which overrides the reviewers' verdicts."""


class VerdictUndone(Payload, kind="undo", sentence="Took back the verdict {undoes}"):
    """Someone took back a verdict or ruling of their own."""

    case: str
    undoes: str
    ruling: bool = False
    """Whether it is a ruling that is taken back."""
    item: str | None = None
    field: str | None = None
    models: list[str] | None = None


class SeedSet(Payload, kind="seed-set", sentence="The control seed is {seed}"):
    """The seed of the random samples was first set, or changed."""

    seed: int
    values: dict[str, str] | None = None
    """In a ledger's first event, the settings that it begins with, as `SettingsChanged` has them."""


class RunAdded(Payload, kind="run-added", sentence="Added the run {run}"):
    """A run of answers or of advice was stored."""

    run: str
    run_hash: str
    models: Sequence[str]
    calls: int
    adviser: str | None = None


class RunDecision(Payload):
    """An owner's decision on whether a run counts."""

    run: str
    models: Sequence[str]
    note: str


class RunWithdrawn(RunDecision, kind="run-withdrawn", sentence="Withdrew the run {run}"):
    """An owner took a run out of the ranking."""


class RunReinstated(RunDecision, kind="run-reinstated", sentence="Reinstated the run {run}"):
    """An owner put a withdrawn run back."""


class ReferenceKept(Payload, kind="key-kept", sentence="Kept the reference"):
    """An owner checked a doubted reference and kept it."""

    item: str
    field: str
    question: str | None
    reference: list[str] | None
    key_basis: str
    reopens: list[str]
    """The cases whose `bad-key` verdicts no longer stand."""
    note: str


class ReferenceAmended(Payload, kind="key-amended", sentence="Amended the reference, which was {was}"):
    """An owner corrected a reference. `items.jsonl` is not changed."""

    item: str
    field: str
    question: str | None
    over: str
    """The fingerprint of the reference in `items.jsonl`. If that is edited later, the edit wins."""
    was: list[str] | None
    reference: list[str] | None
    note: str


class QuestionReworded(Payload, kind="question-reworded", sentence="Reworded the question, which was {over}"):
    """An owner mended a question's wording, and said that it asks the same. `items.jsonl` is not changed."""

    item: str
    over: str
    """The question in `items.jsonl`. If that is edited later, the edit wins."""
    question: str
    note: str


class ItemDropped(Payload, kind="item-dropped", sentence="Dropped the item"):
    """An owner took an item out of the benchmark."""

    item: str
    question: str | None
    note: str


class ItemReinstated(Payload, kind="item-reinstated", sentence="Reinstated the item"):
    """An owner put a dropped item back."""

    item: str
    note: str


class RuleQueued(Payload, kind="rule-queued", sentence="Queued all that the rule {rule} decided"):
    """An owner sent every case that one rule of the scorer sorted to the queue."""

    rule: str
    note: str | None = None


class SettingsChanged(Payload, kind="settings-changed", sentence="Changed the settings"):
    """`benchmark.toml` was changed."""

    settings: Sequence[str]
    grid_hash: str
    """The SHA-256 of the file as it was saved."""
    note: str | None = None
    """The reason, and each value before and after. They are in the note so that they can be withheld."""
    values: dict[str, str] | None = None
    """Each setting that is now not at its default. A private text is given by its digest."""


class ItemEdited(Payload, kind="item-edited"):
    """A change to `items.jsonl`, however it was made."""

    item: str
    was: Row | None
    now: Row | None
    """The item, with a digest for its source. None where the file does not list it."""


class AboutPerson(Payload):
    """An event about someone's access or standing."""

    subject: str
    """Salted as an author is, so that a publication can withhold it."""


class Invited(AboutPerson, kind="invited", sentence="Invited {subject} as {role}"):
    """An owner invited someone to the desk."""

    role: str


class RoleChanged(AboutPerson, kind="role-changed", sentence="Changed the role of {subject} to {role}"):
    """An owner gave someone another role."""

    role: str
    former_role: str


class AccessRevoked(AboutPerson, kind="access-revoked", sentence="Ended the access of {subject}"):
    """An owner ended someone's access."""


class ReviewerDecision(AboutPerson):
    """An owner's decision on whether a reviewer's verdicts count."""

    note: str


class ReviewerSetAside(
    ReviewerDecision, kind="reviewer-set-aside", sentence="Set aside the verdicts of {subject}"
):
    """An owner stopped a reviewer's verdicts from counting."""


class ReviewerReinstated(
    ReviewerDecision, kind="reviewer-reinstated", sentence="Reinstated the verdicts of {subject}"
):
    """An owner let a reviewer's verdicts count again."""


class Published(Payload, kind="published", sentence="Published the {status} ranking {publication}"):
    """A ranking was published."""

    publication: str
    publication_hash: str
    status: str
