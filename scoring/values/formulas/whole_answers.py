"""This module compares two whole answers. They differ only if no other reading makes them equal."""

import operator
import re
from contextlib import suppress
from fractions import Fraction
from functools import partial

from scoring.values.formulas.comparison import Undecidable, any_gives
from scoring.values.formulas.normal_form import normalised, unnamed
from scoring.values.formulas.numeric import coincide, combine, value_of
from scoring.values.formulas.structures import same_value
from scoring.values.formulas.tree import TRIGONOMETRIC, Node, make

_CONVERSIONS = [Fraction("2.54"), *map(Fraction, (12, 24, 36, 60, 144, 3600, *(10**k for k in range(1, 10))))]
_PI = Node("constant", (), "pi")


def compare(reference: Node, answer: Node, any_order: bool, is_maths: bool) -> bool:
    """Return whether the answer equals the reference. See `compare_formulas` for the options."""
    units = [side.text for side in (reference, answer) if side.kind == "unit"]
    if len(set(units)) > 1 or (units and units != ["rad"] and make("", reference, answer).has("°", "%")):
        raise Undecidable("the units differ")
    if reference.has("±") and reference.has("decimal") and not answer.has("±"):
        raise Undecidable("the reference's ± may give a margin")
    alternatives = reference.args if reference.kind == "or" else ()
    reference, answer = (normalised(s.args[0] if s.kind == "unit" else s) for s in (reference, answer))
    if any_order:
        reference, answer = (make("set", *s.args) if s.kind == "list" else s for s in (reference, answer))
    if _same_with_marks(reference, answer):
        return True
    reference, answer = unnamed(reference), unnamed(answer)
    if answer.is_scalar and any(one.is_scalar and same_value(one, answer) for one in alternatives):
        raise Undecidable("the reference's “or” may accept either value or ask for both")
    if answer.kind == "!" and not is_maths and same_value(reference, answer.args[0]):
        raise Undecidable("the “!” may be an exclamation mark")
    if reference.is_scalar and reference.letters and not answer.letters:
        raise Undecidable("a letter of the reference may be a unit or a sign, or have a known value")
    if _has_free_constant(make("", reference, answer)):
        raise Undecidable("a letter may be an arbitrary constant, so both may give the same family")
    for one, other in ((reference, answer), (answer, reference)):
        if one.kind in ("letter", "constant") and len(one.text) == 1 and one not in other.walk():
            raise Undecidable("a lone letter may name an option")
        if _PI in one.walk() and other.kind == "integer" and same_value(one, make("°", other)):
            raise Undecidable("the same angle, if the plain number is in degrees")
        if len(units) == 1 and _may_be_converted(one, other):
            raise Undecidable("the value may be in another unit")
    return False


def _has_free_constant(both: Node) -> bool:
    """Return whether a letter may be arbitrary, like the C of an antiderivative or the k of kπ."""
    letters = both.letters
    if letters & set("kmn") and (_PI in both.walk() or both.has("°")):
        return True
    if "c" in letters and not letters & set("ab"):
        return True
    return any(re.fullmatch(r"[ABCDK](_.*)?|[ck]_.*", letter) for letter in letters)


def _may_be_converted(first: Node, second: Node) -> bool:
    if first.letters or second.letters:
        return True
    scaled = (combine(operator.mul, value_of(first), factor) for factor in _CONVERSIONS)
    return any(coincide(value, value_of(second)) for value in scaled)


def _same_with_marks(reference: Node, answer: Node) -> bool:
    """Compare two answers, allowing that a degree or percent sign may be on one side only."""
    for mark in "°%":
        bare = [_without(mark, reference), _without(mark, answer)]
        marked = [bare[0] != reference, bare[1] != answer]
        if mark == "°" and all(marked) and not reference.letters | answer.letters:
            with suppress(Undecidable):
                if same_value(reference, answer):
                    return True
            return same_value(*bare)
        if sum(marked) == 1:
            if mark == "°":
                return any_gives(True, [partial(same_value, *bare), partial(same_value, reference, answer)])
            if not (same := same_value(reference, answer)) and same_value(*bare):
                raise Undecidable("the same number, but a percentage on one side only")
            return same
    return same_value(reference, answer)


def _without(mark: str, node: Node) -> Node:
    if node.kind in TRIGONOMETRIC:
        return node
    return (
        node.args[0] if node.kind == mark else node._replace(args=tuple(_without(mark, a) for a in node.args))
    )
