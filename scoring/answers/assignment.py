"""This module pairs a reply's rows with the reference's rows."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from rapidfuzz import fuzz, process, utils

FEW_PAIRS = 100
"""With more pairs than this to try, a row first takes the one nearest in text, if all of it is right."""
MOST_PAIRS = 2500
"""Up to so many of the pairs that remain, every pair is judged."""
NEAREST = 10
"""Beyond that, each of the reference's rows is judged against so many of the reply's: the nearest in text."""

Texts = tuple[str | None, ...]
_RESEMBLANCE = 1000
_WORDS_OVER_FIGURES = 4


def best_pairs(
    ours: Sequence[Texts], theirs: Sequence[Texts], worth: Callable[[int, int], int], full: Sequence[int]
) -> dict[int, int]:
    """Return the index of the reply's row for each reference row, so that the total worth is greatest.

    `ours` are the reference's rows and `theirs` the reply's. `worth` scores a pair of indexes, and `full` is
    what each reference row is worth when all of it is right. Among equals, the rows that read most alike are
    paired. The order of the reply's rows plays no part.
    """
    unpaired = defaultdict(list)
    for number in reversed(range(len(theirs))):
        unpaired[theirs[number]].append(number)
    pairs = {number: unpaired[row].pop() for number, row in enumerate(ours) if unpaired.get(row)}
    left = [number for number in range(len(ours)) if number not in pairs]
    right = sorted((n for numbers in unpaired.values() for n in numbers), key=lambda n: (repr(theirs[n]), n))
    texts = [_joined(theirs[number]) for number in right]
    for number in left if len(left) * len(right) > FEW_PAIRS else ():
        closest = process.extractOne(_joined(ours[number]), texts, scorer=fuzz.ratio)
        if closest and worth(number, right[closest[2]]) == full[number]:
            pairs[number] = right.pop(closest[2])
            del texts[closest[2]]
    if not (left := [number for number in left if number not in pairs]) or not right:
        return pairs
    # No sum of resemblances makes up for any worth.
    unit = _RESEMBLANCE * (len(left) + 1)
    gains = []
    for number in left:
        tried: Sequence[int] = range(len(right))
        if len(left) * len(right) > MOST_PAIRS:
            nearest = process.extract(_joined(ours[number]), texts, scorer=fuzz.ratio, limit=NEAREST)
            tried = [place for _, _, place in nearest]
        gain = [0] * len(right)
        for place in tried:
            gain[place] = unit * worth(number, right[place]) + _resemblance(
                ours[number], theirs[right[place]]
            )
        gains.append(gain)
    return pairs | {left[row]: right[column] for row, column in _assignment(gains)}


def _assignment(gains: list[list[int]]) -> list[tuple[int, int]]:
    favourites = [gain.index(max(gain)) for gain in gains]
    if len(set(favourites)) == len(gains):
        return list(enumerate(favourites))
    # These are slow to import.
    import lap
    import numpy as np

    # The solver takes a million for infinity, so the costs are scaled to lie between 0 and 1.
    costs = 1 - np.array(gains) / max(1, *map(max, gains))
    _, columns, _ = lap.lapjv(costs, extend_cost=True)
    return [(row, column) for row, column in enumerate(columns.tolist()) if column >= 0]


def _joined(row: Texts) -> str:
    return utils.default_process(" ".join(cell[:100] for cell in row if cell))


def _resemblance(ours: Texts, theirs: Texts) -> int:
    """Return how alike two rows read. Cells with words count for more than cells with figures."""
    alike = whole = 0.0
    for our, their in zip(ours, theirs, strict=True):
        weight = _WORDS_OVER_FIGURES if our and any(map(str.isalpha, our)) else 1
        alike += weight * fuzz.ratio((our or "")[:100].lower(), (their or "")[:100].lower()) / 100
        whole += weight
    return round(_RESEMBLANCE * alike / whole)
