"""What every comparer is given, and what it gives back."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from scoring.answers.compare.question import Question
from scoring.answers.likeness import Likeness
from scoring.answers.rules import Rule
from scoring.grid import FieldSpec, FieldType
from scoring.outcome import SEVERITY, Outcome, Span
from scoring.values.passage import Passage


class FieldSetting(NamedTuple):
    """What bears on one field of one item, besides its key."""

    spec: FieldSpec
    locale: str | None
    question: Question

    @property
    def typed(self) -> bool:
        """The owner declared the type, rather than leaving it to be guessed from the reference."""
        return self.spec.type is not FieldType.AUTO


class Answer(NamedTuple):
    text: str
    marked: bool
    """The reply points at it as the answer. Otherwise it is the whole reply, reasoning and all."""
    machine_form: bool = False
    """A JSON number, which no locale affects."""
    is_boxed: bool = False
    """It is set as mathematics, where `!` is a factorial."""
    is_ending: bool = False
    """Only the last sentences of a long reply, whose working has not been read."""


class Sort(Enum):
    """How much of what stands around a value can change it."""

    QUANTITY = auto()
    DATE = auto()
    LABEL = auto()
    NAME = auto()


class Claim(NamedTuple):
    """A value that a decision rests on, where it is only a part of the answer."""

    passage: Passage
    start: int
    end: int
    sort: Sort
    noun: str = ""
    """The stretch's last word, if it was taken for the thing counted without being known."""
    has_unit: bool = False
    is_restated: bool = False
    """An "or" beside it only leads to the same value again."""
    roots: frozenset[str] = frozenset()
    """Of further words that may stand there, such as the key's own."""


class Finding(NamedTuple):
    rule: Rule
    detail: str = ""
    """The explanation, where there is more to say than the rule's meaning."""
    value: str | None = None
    likeness: float = 0.0
    span: Span | None = None
    """The part of the answer that was judged, where it is not the whole."""
    claims: tuple[Claim, ...] = ()
    """A decision that has none rests on the whole answer."""


class Comparer(ABC):
    """Holds answers against the accepted references of one type."""

    type: FieldType
    checks_source = False
    """Whether a value of this type that the source lacks is flagged as a hallucination."""

    def __init__(self, references: Sequence[str], setting: FieldSetting) -> None:
        self.references = references
        self.setting = setting

    @classmethod
    def recognises(cls, reference: str, locale: str | None) -> bool:
        """Whether `auto` should take this type for the reference."""
        return False

    @staticmethod
    def can_read(reference: str) -> bool:
        """False for a reference that is to be compared as `text`, such as an option given in words."""
        return True

    def read_keys(self) -> list[str]:
        """The references that could be read, in plain form."""
        return [reference.strip() for reference in self.references]

    def warnings(self) -> list[str]:
        return []

    @abstractmethod
    def compare(self, answer: Answer) -> Finding: ...

    @abstractmethod
    def mentions(self, passage: Passage) -> list[Span]:
        """Where the passage states or nearly states a reference, as positions in its plain text."""

    def is_in_source(self, answer: Answer, source: Passage) -> bool:
        """Whether any value in the answer could have been taken from the source."""
        return True


def best(findings: Sequence[Finding]) -> Finding:
    """The most favourable one: any accepted reference will do."""
    if len(findings) == 1:
        return findings[0]
    return max(findings, key=lambda finding: (SEVERITY[finding.rule.outcome], finding.likeness))


def undecided_among(findings: Sequence[Finding]) -> Finding:
    """For an answer with several values and no choice between them: it is wrong only if all are."""
    nearest = best(findings)
    if nearest.rule.outcome is Outcome.WRONG:
        return Finding(Rule.KEY_ABSENT, likeness=nearest.likeness * Likeness.IF_DIFFERENT)
    return Finding(Rule.COMPETING_VALUES, likeness=nearest.likeness * Likeness.IF_RIVALLED)
