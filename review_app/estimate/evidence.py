"""What the estimate is made from."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

Codes = NDArray[np.int64]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]


class Side(IntEnum):
    """What is known of a case before a verdict decides it."""

    VERBATIM = 0
    REWORDED = 1
    UNDECIDED = 2
    WRONG = 3
    INVENTED = 4
    DISPUTED = 5


@dataclass(frozen=True)
class Patterns:
    """The kinds of case that the machine can tell apart. Each array has an entry a pattern."""

    side: Codes
    rule: Codes
    field: Codes
    task: Codes
    authors: Floats
    """A column a model, each row adding up to 1; or to 0, where many models gave the answer."""
    measures: Floats
    """A column for each numeric hint, such as likeness to the key."""


@dataclass(frozen=True)
class Cases:
    """Each array has an entry a case."""

    pattern: Codes
    question: Codes
    """Equal for the cases on one field of one item."""
    truth: Floats
    """1 or 0 where people have decided, else NaN."""
    sampled: Mask
    """Whether the case was reached in serving order, and not picked."""
    disputed: Mask


@dataclass(frozen=True)
class Terms:
    """A series, such as one model's score, is the sum of `share` over its terms whose case is correct."""

    series: Codes
    case: Codes
    """-1 for a share that nothing can earn."""
    item: Codes
    share: Floats
    count: int
    """How many series there are."""
