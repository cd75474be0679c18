"""The estimate works on these arrays, and knows nothing else of a benchmark."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike, NDArray

Codes = NDArray[np.int64]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

TOLERANCE = 1e-9
"""Scores that differ by less than this count as equal."""


class Stratum(IntEnum):
    """What is known of a case before a verdict decides it. The numbers are the board's `side` column."""

    VERBATIM = 0
    REWORDED = 1
    """This includes the undecided replies that have the reference among other words."""
    UNDECIDED = 2
    WRONG = 3
    FLAGGED = 4
    DISPUTED = 5


@dataclass(frozen=True)
class Patterns:
    """The covariate patterns, which are the kinds of case that the scorer can tell apart, one to a row."""

    stratum: Codes
    rule: Codes
    field: Codes
    task: Codes
    authors: Floats
    """It has a column for each model. A row adds up to 1, or to 0 where many models gave the answer."""
    likeness: Floats
    """Its one column says how like the reference the answer is, from 0 to 2."""
    measures: Floats
    """It has a column for each numeric covariate whose direction is not known beforehand."""


@dataclass(frozen=True)
class Cases:
    """What is known of the cases. Each array goes by case number."""

    pattern: Codes
    question: Codes
    """The cases on one field of one item have the same code."""
    reply: Codes
    """The criteria of one reply have the same code. Any other case has a code of its own."""
    truth: Floats
    """It is 1 or 0 where people have decided, and NaN elsewhere."""
    sampled: Mask
    """It is true where the case was reached in queue order, and false where someone picked it."""
    disputed: Mask
    advice: NDArray[np.int8]
    """It has a column for each adviser, with 1 for correct, -1 for wrong and 0 for no opinion."""


@dataclass(frozen=True)
class Terms:
    """A series, such as one model's score, is the sum of its correct terms' shares, less its offset."""

    series: Codes
    case: Codes
    """It is -1 for a share that no case can earn."""
    item: Codes
    share: Floats
    count: int
    """This is the number of series."""
    forfeit: Floats | float = 0.0
    """A term takes this off its series whatever its verdict. For a penalty, it equals the share."""

    @property
    def offsets(self) -> Floats:
        """The sum of each series' forfeits."""
        return np.asarray(
            np.bincount(self.series, np.broadcast_to(self.forfeit, self.series.shape), self.count)
        )

    @classmethod
    def of(cls, rows: pa.Table, share: ArrayLike, count: int) -> "Terms":
        """Return the terms of a query's rows, which have the columns `series`, `case_no` and `item_no`."""
        series, case, item = (np.asarray(rows[name], int) for name in ("series", "case_no", "item_no"))
        return cls(series, case, item, np.asarray(share, float), count)


@dataclass(frozen=True)
class CaseShares:
    """What each case adds to each series when it is correct. Cases with the same shares share a row."""

    of_case: Codes
    rows: Floats
    """It has a column for each series."""

    @classmethod
    def of(cls, terms: Terms, case_count: int) -> "CaseShares":
        """Return the shares that these terms give to each of `case_count` cases."""
        earnable = terms.case >= 0
        series, case, share = terms.series[earnable], terms.case[earnable], terms.share[earnable]
        # Rows are told apart by a random projection, in whole numbers so that a sum's order cannot matter.
        salt = np.random.default_rng(0).integers(1 << 63, size=terms.count, dtype=np.uint64)
        digest = np.zeros(case_count, np.uint64)
        np.add.at(digest, case, (np.rint(share * 2**52).astype(np.uint64) | 1) * salt[series])
        distinct, example, of_case = np.unique(digest, return_index=True, return_inverse=True)
        row = of_case[case]
        own = example[row] == case
        sums = np.bincount(row[own] * terms.count + series[own], share[own], len(distinct) * terms.count)
        return cls(of_case, np.asarray(sums, float).reshape(-1, terms.count))
