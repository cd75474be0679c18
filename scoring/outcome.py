"""What the scorer says of an answer."""

from enum import Enum, StrEnum
from typing import NamedTuple


class Outcome(StrEnum):
    CORRECT = "correct"
    WRONG = "wrong"
    NEEDS_REVIEW = "needs-review"


SEVERITY = {Outcome.WRONG: 0, Outcome.NEEDS_REVIEW: 1, Outcome.CORRECT: 2}
"""The worst first. Several fields taken together have the outcome that is least in this order."""


class SortingRule(Enum):
    """Each kind of benchmark lists its own. A rule has one outcome, and a sentence that explains it."""

    def __init__(self, outcome: Outcome, meaning: str) -> None:
        self.outcome = outcome
        self.meaning = meaning
        self.label = self.name.lower().replace("_", "-")


class Defect(StrEnum):
    """Something amiss with a reply as a whole, which may be the harness's fault."""

    EMPTY = "empty"
    CUT_OFF = "cut-off"
    UNREADABLE = "unreadable"
    ERROR_TEXT = "error-text"
    """Probably a failed call that the harness stored as a reply."""
    RUNS_ON = "runs-on"
    """After its answer the reply goes on to a question or a turn that it made up."""


class Sorted(NamedTuple):
    """One graded field of one reply; for fidelity, one figure."""

    field: str
    identity: str
    """The text that makes the case: equal for two replies exactly when they share it."""
    outcome: Outcome
    rule: str
    explanation: str
    answer: str
    """As found in the reply, and empty where there is none."""
    start: int | None
    end: int | None
    hallucination: bool = False
    reworded: bool = False
    """Sorted correct, although the answer as written is not the reference's text."""
    value: str | None = None
    """The answer in a plain form, equal where two models say the same thing. Never part of a case."""
    likeness: float = 0.0
    """How near the answer comes to the key, 0 to 1. It helps the estimate, and decides nothing."""
    defect: Defect | None = None
    carries: tuple[int, ...] = ()
    """Fidelity: which of the item's figures to recall this one states."""


class Span(NamedTuple):
    start: int
    end: int


class StyleFault(NamedTuple):
    name: str
    start: int
    end: int
