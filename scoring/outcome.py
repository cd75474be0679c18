"""These records hold what the scorer says of an answer."""

from enum import Enum, StrEnum
from typing import NamedTuple


class Outcome(StrEnum):
    """An outcome is the scorer's result for one field. A reviewer's verdict overrides it."""

    CORRECT = "correct"
    WRONG = "wrong"
    NEEDS_REVIEW = "needs-review"


SEVERITY = {Outcome.WRONG: 0, Outcome.NEEDS_REVIEW: 1, Outcome.CORRECT: 2}
"""The worst first. Several fields taken together have the outcome that is least in this order."""


class SortingRule(Enum):
    """A rule has one outcome and a sentence that explains it. Each kind of benchmark lists its own."""

    def __init__(self, outcome: Outcome, meaning: str) -> None:
        self.outcome = outcome
        self.meaning = meaning
        self.label = self.name.lower().replace("_", "-")


class Defect(StrEnum):
    """A defect is something wrong with a reply as a whole, which may be the harness's fault."""

    EMPTY = "empty"
    CUT_OFF = "cut-off"
    UNREADABLE = "unreadable"
    ERROR_TEXT = "error-text"
    """Probably a failed call that the harness stored as a reply."""
    RUNS_ON = "runs-on"
    """After its answer the reply goes on to a question or a turn that it made up."""


class Sorted(NamedTuple):
    """This is the outcome of one field of one reply or, in a fidelity benchmark, of one figure."""

    field: str
    identity: str
    """The text that makes the case: equal for two replies exactly when they share it."""
    outcome: Outcome
    rule: str
    explanation: str
    answer: str
    """The answer as found in the reply, or an empty string if there is none."""
    start: int | None
    end: int | None
    hallucination: bool = False
    reworded: bool = False
    """Sorted correct, although the answer as written is not the reference's text."""
    value: str | None = None
    """The answer in a plain form, equal where two models say the same thing. Never part of a case."""
    likeness: float = 0.0
    """How near the answer comes to the reference, 0 to 1. It helps the estimate, and decides nothing."""
    defect: Defect | None = None
    carries: tuple[int, ...] = ()
    """Fidelity: which of the item's figures to recall this one states."""


class Span(NamedTuple):
    """A span is the part of a text from `start` up to, but not including, `end`."""

    start: int
    end: int


class StyleFault(NamedTuple):
    """This is one style fault, with its position in the reply."""

    name: str
    start: int
    end: int


class Steps(NamedTuple):
    """These steps explain how one field was sorted."""

    place: str
    """Where the answer was found."""
    types: list[str]
    keys: list[str]
    """The references as they were read."""
    locale: str | None
    result: Sorted
