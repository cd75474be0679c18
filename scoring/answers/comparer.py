"""What a type of field must provide: it finds its values in a text, and compares one with the references."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

from scoring.answers.question import Question
from scoring.answers.rules import Rule
from scoring.grid import FieldSpec, FieldType
from scoring.outcome import SEVERITY, Outcome, Span
from scoring.values.passage import Passage


class FieldSetting(NamedTuple):
    """What bears on one field of one item, besides its reference."""

    name: str
    spec: FieldSpec
    locale: str | None
    question: Question

    @property
    def typed(self) -> bool:
        """Whether the field has a type, so that none need be guessed from this one reference."""
        return self.spec.type is not FieldType.AUTO


class Answer(NamedTuple):
    """The part of a reply that is to be compared."""

    text: str
    marked: bool
    """The reply points at it as the answer. Otherwise it is the whole reply, reasoning and all."""
    machine_form: bool = False
    """It is a JSON number, which no locale affects."""
    is_boxed: bool = False
    """It is set as mathematics, where `!` is a factorial."""


class Value(NamedTuple):
    """A value of some type, and where it stands in a passage's plain text."""

    start: int
    end: int
    content: Any = None
    """What was read there, in the form that its comparer needs."""


class Finding(NamedTuple):
    """The rule that an answer falls under."""

    rule: Rule
    detail: str = ""
    """The explanation, where there is more to say than the rule's meaning."""
    value: str | None = None
    likeness: float = 0.0
    span: Span | None = None
    """The part of the answer that was judged, where it is not the whole."""


class Comparer(ABC):
    """Compares answers with the accepted references of one type."""

    type: FieldType
    checks_source = False
    """Whether a value of this type that the source lacks is flagged as a hallucination."""
    finds_every_value = True
    """False where `values` can find only the references, since any other words might be a value too."""
    has_listed_values = False
    """Whether a question may list the values to choose from, so that repeating one is an answer."""
    own_words: frozenset[str] = frozenset()
    """Further words that may stand beside a value, such as the days of the week beside a date."""

    def __init__(self, references: Sequence[str], setting: FieldSetting) -> None:
        self.references = references
        self.setting = setting

    @classmethod
    def recognises(cls, reference: str, setting: FieldSetting) -> bool:
        """Return whether `auto` should take this type for the reference."""
        return False

    def read_references(self) -> list[str]:
        """Return the references that could be read, in plain form."""
        return list(self.references)

    def warnings(self) -> list[str]:
        """Return what an owner should know about how the references are read."""
        return []

    def compare_bare(self, answer: Answer) -> Finding | None:
        """Return the finding if the whole answer is plainly one value, which needs no reading of words."""
        return None

    @abstractmethod
    def values(self, passage: Passage) -> list[Value]:
        """Return the passage's values of this type, in order."""

    @abstractmethod
    def compare(self, value: Value) -> Finding:
        """Compare one of the `values` with the references."""

    def without_value(self, passage: Passage, answer: Answer) -> Finding:
        """Return the finding for an answer in which `values` found nothing."""
        return Finding(Rule.NO_ANSWER_FOUND)

    def mentions(self, passage: Passage) -> list[Span]:
        """Return where the passage states a reference, as positions in its plain text."""
        right = (each for each in self.values(passage) if self.compare(each).rule.outcome is Outcome.CORRECT)
        return [Span(each.start, each.end) for each in right]

    def is_in_source(self, answer: Passage, source: Passage) -> bool:
        """Return whether any value in the answer could have been taken from the source."""
        return True


def best(findings: Sequence[Finding]) -> Finding:
    """Return the most favourable finding, since any accepted reference will do."""
    if len(findings) == 1:
        return findings[0]
    return max(findings, key=lambda finding: (SEVERITY[finding.rule.outcome], finding.likeness))
