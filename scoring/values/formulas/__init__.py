"""This package compares mathematical answers by value.

    notation       rewrites LaTeX and Unicode in one spelling
    tokens         cuts that spelling into numbers, letters and signs
    parser         turns the tokens into a `tree`
    numeric        evaluates an expression, exactly or as an interval
    normal_form    brings names, working and ± to one shape
    scalars, equations, regions, structures    compare each kind of answer
    whole_answers  allows for units, degrees and other readings before it calls an answer different

Nothing is ever run as code, and every step is bounded by a size, not by a clock. The libraries are
imported at the first comparison that needs them.
"""

import re
import threading
from functools import lru_cache

from scoring.values.formulas.comparison import Comparison, Equality, Undecidable

__all__ = ["Comparison", "Equality", "compare_formulas", "is_formula", "looks_like_formula"]

_SIGN_OF_MATHS = re.compile(
    r"""
      \\[A-Za-z{(\[] | [√∛∜π∞±∓≤≥≠∪∩∅∈ℝ⟨⌊⌈^] | \$[^$]*[^$\s]\$(?!\d)
    | [\w)]\s*(?:[=<>]=?|\*\*?)\s*[-−\w(] | [\d)]! | \|[^|\s]+\|
    | [\d)][⁰¹²³⁴-⁹⁻] | (?<![^\W\d])[a-z][⁰¹²³⁴-⁹⁻]
    | (?<![A-Za-z])(?:sqrt|cbrt|exp|ln|log|(?:arc)?(?:sin|cos|tan)|abs)\s*[(\d_] | (?<![A-Za-z])pi\b
    | (?:\d|\b[a-z]|\))\s*[+×·]\s*(?:[\d(]|[a-z]\b)
    | (?<![A-Za-z])[a-z]\s*[-−/]\s*(?:[\d(]|[a-z]\b) | \d\s*[-−/]\s*\d*[a-z]\b | [\d)]\( | \d[xyzi]\b
    | \d[a-z]{1,2}\s*[-−+]\s*\d
    | [(\[{]\s*[-−]?(?:[\d./]+|inf|oo|[a-z])\s*[,;][^()\[\]{}]*[)\]}]
    """,
    re.VERBOSE,
)
LONGEST = 500
# mpmath keeps its constants in tables that it extends without a lock.
_ONE_AT_A_TIME = threading.Lock()


def looks_like_formula(text: str) -> bool:
    """Return whether the text has notation beyond a plain number. It may still be unreadable."""
    return _SIGN_OF_MATHS.search(text[:LONGEST]) is not None


@lru_cache(maxsize=4096)
def is_formula(text: str) -> bool:
    """Return whether all of the text can be parsed as a formula."""
    if len(text) > LONGEST:
        return False
    from scoring.values.formulas.parser import read_formula

    try:
        read_formula(text)
    except Undecidable:
        return False
    return True


def compare_formulas(
    reference: str, answer: str, *, any_order: bool = False, is_maths: bool = False
) -> Comparison:
    """Compare an answer, already taken out of its reply, with the reference.

    `any_order` says that a bare list such as `2, 3` is a set, as when the question asks for all
    solutions. Without it, the same entries in another order are left unknown. `is_maths` says
    that the answer was set as mathematics, so that a closing `!` is a factorial.
    """
    if max(len(reference), len(answer)) > LONGEST:
        return Comparison(Equality.UNKNOWN, f"longer than {LONGEST} characters")
    from scoring.values.formulas.parser import read_formula
    from scoring.values.formulas.whole_answers import compare

    side, canonical = "the answer", None
    try:
        given = read_formula(answer)
        side, canonical = "the reference", str(given)
        expected = read_formula(reference)
    except Undecidable as doubt:
        return Comparison(Equality.UNKNOWN, f"{side} has {doubt}", canonical)
    try:
        with _ONE_AT_A_TIME:
            same = compare(expected, given, any_order, is_maths)
    except Undecidable as doubt:
        return Comparison(Equality.UNKNOWN, str(doubt), canonical)
    if same:
        return Comparison(Equality.EQUAL, f"the same value as {expected}", canonical)
    return Comparison(Equality.DIFFERENT, f"{given} is not {expected}", canonical)
