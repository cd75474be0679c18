"""What the estimate is made from."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

Codes = NDArray[np.int64]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

SAME = 1e-9
"""Scores that differ by less are equal."""


class Side(IntEnum):
    """What is known of a case before a verdict decides it."""

    VERBATIM = 0
    REWORDED = 1
    UNDECIDED = 2
    WRONG = 3
    FLAGGED = 4
    DISPUTED = 5


@dataclass(frozen=True)
class Patterns:
    """The kinds of case that the scorer can tell apart. Each array has an entry a pattern."""

    side: Codes
    rule: Codes
    field: Codes
    task: Codes
    authors: Floats
    """A column a model, each row adding up to 1; or to 0, where many models gave the answer."""
    likeness: Floats
    """To the reference, from 0 to 2."""
    measures: Floats
    """A column for each numeric hint whose direction is not known beforehand."""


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
    advice: NDArray[np.int8]
    """A column an adviser: 1 for correct, -1 for wrong, 0 where it has no opinion."""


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


@dataclass(frozen=True)
class CaseShares:
    """What each case adds to each series when it is correct. Cases with the same shares share a row."""

    of_case: Codes
    rows: Floats
    """A column a series."""

    @classmethod
    def of(cls, terms: Terms, case_count: int) -> "CaseShares":
        earnable = terms.case >= 0
        series, case, share = terms.series[earnable], terms.case[earnable], terms.share[earnable]
        # Rows are told apart by a random projection, in whole numbers so that a sum's order cannot matter.
        salt = np.random.default_rng(0).integers(1 << 63, size=terms.count, dtype=np.uint64)
        digest = np.zeros(case_count, np.uint64)
        np.add.at(digest, case, (np.rint(share * 2**52).astype(np.uint64) | 1) * salt[series])
        distinct = np.unique(digest)
        of_case = np.searchsorted(distinct, digest)
        example = np.empty(len(distinct), int)
        example[of_case] = np.arange(case_count)
        row = of_case[case]
        own = example[row] == case
        sums = np.bincount(row[own] * terms.count + series[own], share[own], len(distinct) * terms.count)
        return cls(of_case, np.asarray(sums, float).reshape(-1, terms.count))
