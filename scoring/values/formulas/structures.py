"""This module matches the names and shapes of two normalised answers, and compares their parts."""

from functools import partial

from scoring.values.formulas.comparison import Undecidable, any_gives
from scoring.values.formulas.equations import same_relation
from scoring.values.formulas.normal_form import SEVERAL, name_of, unnamed
from scoring.values.formulas.regions import is_region, same_region
from scoring.values.formulas.scalars import COORDINATES, same_scalar
from scoring.values.formulas.tree import Node, make

_MOST_PAIRS = 150
_MOST_EQUATIONS = 8


def same_value(reference: Node, answer: Node) -> bool:
    """Return whether two normalised answers of any kind are equal, or raise `Undecidable`."""
    if reference == answer:
        return True
    kinds = {reference.kind, answer.kind}
    if kinds == {"relation"} and not (is_region(reference) and len(reference.letters) == 1):
        return _same_equation(reference, answer)
    if name_of(reference) or name_of(answer):
        return same_value(unnamed(reference), unnamed(answer))
    if is_region(reference) or is_region(answer):
        return _same_range(reference, answer)
    if reference.is_scalar and answer.is_scalar:
        return same_scalar(reference, answer)
    if kinds <= {"brackets", "matrix", "list"}:
        return _same_sequence(reference, answer)
    # One value where several are due is wrong; several where one is due may be a hedge or a margin.
    if reference.kind in SEVERAL and (answer.kind in SEVERAL or answer.is_scalar):
        return _same_members(reference.args, (answer,) if answer.is_scalar else answer.args)
    if reference.is_scalar and answer.kind == "set" and len(answer.args) == 1:
        return same_value(reference, answer.args[0])
    raise Undecidable("the answer and the reference are of different kinds")


def _same_equation(reference: Node, answer: Node) -> bool:
    ours, theirs = name_of(reference), name_of(answer)
    if ours and ours == theirs:
        return same_value(reference.args[1], answer.args[1])
    unshared = reference.letters ^ answer.letters
    # x = 7 and y = 7 are different lines, but y = 2x and f(x) = 2x may be one function.
    if ours and theirs and ours.letters | theirs.letters <= unshared and not unshared <= COORDINATES:
        if same_value(reference.args[1], answer.args[1]):
            raise Undecidable("the same value under another name")
        return False
    return same_relation(reference, answer)


def _same_range(reference: Node, answer: Node) -> bool:
    if reference.kind == answer.kind == "brackets" and make("", reference, answer).letters:
        if reference.text == answer.text and _same_in_order(reference.args, answer.args):
            return True
        raise Undecidable("an end of a range is not a known number")
    same = same_region(reference, answer)
    if not same and any(side.kind == "set" and side.args for side in (reference, answer)):
        raise Undecidable("the set may list the whole numbers in the range")
    return same


def _same_in_order(first: tuple[Node, ...], second: tuple[Node, ...]) -> bool:
    checks = (partial(same_value, a, b) for a, b in zip(first, second, strict=True))
    return len(first) == len(second) and not any_gives(False, checks)


def _same_members(first: tuple[Node, ...], second: tuple[Node, ...]) -> bool:
    if _size(first) * _size(second) > _MOST_PAIRS:
        raise Undecidable("too many entries to match")
    if any(map(is_region, first + second)):
        raise Undecidable("a comma between ranges may mean “and” or “or”")

    def found(member: Node, among: tuple[Node, ...]) -> bool:
        return member in among or any_gives(True, (partial(same_value, member, other) for other in among))

    checks = [partial(found, member, second) for member in first]
    if any_gives(False, checks + [partial(found, member, first) for member in second]):
        return False
    if len(first) != len(second):
        raise Undecidable("an entry is repeated")
    return True


def _size(members: tuple[Node, ...]) -> int:
    """Return the cost of matching these members. Inner sets and equations cost more."""
    nodes = list(make("", *members).walk())
    inner = sum(len(node.args) for node in nodes if node.kind in SEVERAL)
    return len(members) + inner**2 + 5 * sum(node.kind == "relation" for node in nodes)


def _same_sequence(reference: Node, answer: Node) -> bool:
    kinds = {reference.kind, answer.kind}
    first, second = _entries(reference), _entries(answer)
    if sum(node.kind == "relation" for node in make("", reference, answer).walk()) > _MOST_EQUATIONS:
        raise Undecidable("too many equations")
    if kinds == {"list"} and all(map(name_of, first + second)):
        if {name_of(entry) for entry in first} != {name_of(entry) for entry in second}:
            raise Undecidable("the values have other names")
        first, second = _by_name(first), _by_name(second)
    elif any(map(is_region, first + second)) and "list" in kinds:
        raise Undecidable("a comma between ranges may mean “and” or “or”")
    nested = any(entry.kind == "brackets" for entry in first + second)
    oblong = any(
        s.kind == "matrix" and min(len(s.args), len(s.args[0].args)) > 1 for s in (reference, answer)
    )
    if (oblong and kinds != {"matrix"}) or (len(first) != len(second) and nested and kinds != {"list"}):
        raise Undecidable("the answer and the reference are of different kinds")
    if not _same_in_order(first, second):
        # Square brackets are also how a program prints its list of solutions.
        unordered = "list" in kinds or "[]" in (reference.text, answer.text)
        if unordered and _same_members(tuple(map(unnamed, first)), tuple(map(unnamed, second))):
            raise Undecidable("the same entries in another order")
        return False
    if len(first) == 2 and {reference.text, answer.text} == {"()", "[]"}:
        raise Undecidable("equal as pairs, different as intervals")
    if kinds == {"matrix"} and len(reference.args) != len(answer.args):
        raise Undecidable("the same entries in another shape")
    return True


def _entries(node: Node) -> tuple[Node, ...]:
    if node.kind == "matrix":
        return tuple(cell for row in node.args for cell in row.args)
    if node.kind == "list" and all(map(name_of, node.args)) and node.letters <= COORDINATES:
        return _by_name(node.args)
    return node.args


def _by_name(entries: tuple[Node, ...]) -> tuple[Node, ...]:
    return tuple(sorted(entries, key=lambda entry: str(name_of(entry))))
