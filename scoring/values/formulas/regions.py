"""This module compares sets of real numbers, written as intervals, inequalities or their unions.

The ends cut the line into points and gaps. Two regions are equal if they hold the same of those.
"""

import operator
from itertools import pairwise

from scoring.values.formulas.comparison import Undecidable
from scoring.values.formulas.numeric import combine, sign_of, value_of
from scoring.values.formulas.scalars import same_scalar
from scoring.values.formulas.tree import INFINITY, Node, make

_MOST_ENDS = 16
_MINUS_INFINITY = make("neg", INFINITY)
_LINE = Node("brackets", (_MINUS_INFINITY, INFINITY), "()")
_TURNED = str.maketrans("<≤>≥", ">≥<≤")
_COUNTING_LETTERS = frozenset("kmnN")


def is_region(node: Node) -> bool:
    """Return whether the node can only be a region. (1, 2) may be a pair, and a finite set is a set."""
    if node.kind == "brackets":
        return len(node.args) == 2 and (node.text in ("(]", "[)") or node.has("infinity"))
    if node.kind in ("or", "and"):
        return any(map(is_region, node.args))
    if node.kind == "relation":
        return not set(node.text) & set("=≈")
    return node.kind in ("∪", "∩", "∖", "reals", "such-that")


def same_region(reference: Node, answer: Node) -> bool:
    """Return whether two regions hold the same numbers, as `0 < x ≤ 1` and `(0, 1]` do."""
    letters = reference.letters | answer.letters
    if len(letters) > 1:
        raise Undecidable("ranges in more than one letter are not compared")
    first, second = _as_sets(reference), _as_sets(answer)
    ends = _ends(first) + _ends(second)
    if len(ends) > 2 * _MOST_ENDS:
        raise Undecidable("too many intervals")
    if any(end.letters or end.has("log") for end in ends):
        raise Undecidable("an end of a range is not a known number")
    places = _ordered(ends)
    ours, theirs = _covered_places(first, places), _covered_places(second, places)
    if ours == theirs:
        return True
    if make("", reference, answer).has("and") and not (ours and theirs):
        raise Undecidable("an “and” that may mean “or”")
    if letters & _COUNTING_LETTERS and all(place % 2 for place in ours ^ theirs):
        raise Undecidable("the ranges may hold the same whole numbers")
    # A rounded end is not a different one: comparing neighbours raises the doubt.
    cuts = {places[end]: end for end in dict.fromkeys(ends)}
    for lower, upper in pairwise(sorted(cuts)):
        same_scalar(cuts[lower], cuts[upper])
    return False


def _as_sets(node: Node) -> Node:
    """Return the same region, written with only intervals, finite sets and the operations on sets."""
    match node:
        case Node("reals"):
            return _LINE
        case Node("set") | Node("brackets", (_, _), "()" | "[]" | "(]" | "[)"):
            return node
        case Node("∪" | "∩" | "∖" | "or" | "and"):
            return make({"or": "∪", "and": "∩"}.get(node.kind, node.kind), *map(_as_sets, node.args))
        case Node("such-that", (Node("letter"), condition)):
            return _as_sets(condition)
        case Node("such-that", (domain, condition)):
            return make("∩", _as_sets(domain), _as_sets(condition))
        case Node("relation", (Node("letter"), region), "∈"):
            return _as_sets(region)
        case Node("relation"):
            links = zip(pairwise(node.args), node.text, strict=True)
            if len(node.text) > 1 and not (set(node.text) <= set("<≤") or set(node.text) <= set(">≥")):
                raise Undecidable("a chain of inequalities turns round")
            return make("∩", *(_solutions(left, sign, right) for (left, right), sign in links))
    raise Undecidable("a range against something else")


def _solutions(left: Node, sign: str, right: Node) -> Node:
    if left.kind != "letter":
        left, sign, right = right, sign.translate(_TURNED), left
    if left.kind != "letter" or sign in "≈∈":
        raise Undecidable("an inequality is not solved for its variable")
    if sign in "=≠":
        return make("set", right) if sign == "=" else make("∖", _LINE, make("set", right))
    if sign in "<≤":
        return Node("brackets", (_MINUS_INFINITY, right), "()" if sign == "<" else "(]")
    return Node("brackets", (right, INFINITY), "()" if sign == ">" else "[)")


def _ends(region: Node) -> list[Node]:
    if region.kind in ("set", "brackets"):
        return [end for end in region.args if end not in _LINE.args]
    return [end for part in region.args for end in _ends(part)]


def _ordered(ends: list[Node]) -> dict[Node, int]:
    """Return each end's place in ascending order. Places are even, which leaves the odd ones to the gaps."""
    below = {
        end: sum(sign_of(combine(operator.sub, value_of(end), value_of(other))) > 0 for other in ends)
        for end in ends
    }
    ranks = sorted(set(below.values()))
    places = {end: 2 * ranks.index(count) + 2 for end, count in below.items()}
    return places | {_MINUS_INFINITY: 0, INFINITY: 2 * len(ranks) + 2}


def _covered_places(region: Node, places: dict[Node, int]) -> set[int]:
    if region.kind == "set":
        return {places[member] for member in region.args}
    if region.kind == "brackets":
        low, high = (places[end] for end in region.args)
        if low > high:
            raise Undecidable("an interval's ends are in the wrong order")
        span = range(low + (region.text[0] == "("), high + (region.text[1] == "]"))
        return set(span) - {0, places[INFINITY]}
    first, *rest = (_covered_places(part, places) for part in region.args)
    if region.kind == "∖":
        return first.difference(*rest)
    return first.union(*rest) if region.kind == "∪" else first.intersection(*rest)
