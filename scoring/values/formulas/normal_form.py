"""This module gives one form to a result that is stated with its name, its working, a ± or an “or”."""

from scoring.values.formulas.comparison import Undecidable
from scoring.values.formulas.regions import is_region
from scoring.values.formulas.scalars import rounds_to, same_scalar
from scoring.values.formulas.tree import Node, make

SEVERAL = ("set", "list", "or", "and")


def normalised(node: Node) -> Node:
    """Return the answer with its working dropped, its ± spelled out, and `x = 1 or x = 2` as one set."""
    if node.kind in SEVERAL:
        parts = [normalised(part) for part in node.args]
        node = node._replace(args=tuple(parts))
        if is_region(node):
            return node
        names = {name_of(part) for part in parts}
        if len(names - {None}) == 1 and name_of(parts[0]):
            return Node("relation", (parts[0].args[0], _gathered([unnamed(part) for part in parts])), "=")
        spelled_out = node.kind != "set" and any(part.kind == "or" for part in parts)
        if node.kind == "set" or spelled_out or (node.kind == "or" and names == {None}):
            return _gathered(parts)._replace(kind="set" if node.kind == "set" else "or")
        if node.kind == "or":
            raise Undecidable("alternatives with different names")
        return make("list", *parts)
    if node.kind == "relation" and set(node.text) <= set("=≈"):
        node = _without_working(node)
    if name_of(node):
        return node._replace(args=(node.args[0], normalised(node.args[1])))
    if node.kind == "relation" and node.text == "∈" and node.args[0].kind == "letter":
        return normalised(node.args[1]) if node.args[1].kind == "set" else node
    if signs := sum(part.kind in ("±", "∓") for part in node.walk()):
        if (signs > 1 and not node.has("∓")) or node.kind == "relation":
            raise Undecidable("the ± signs may or may not go together")
        return make("or", _with_sign(node, "±"), _with_sign(node, "∓"))
    if node.kind == "*" and len(node.args) == 2 and node.args[1].kind == "matrix":
        factor, matrix = node.args
        rows = (row._replace(args=tuple(make("*", factor, c) for c in row.args)) for row in matrix.args)
        return make("matrix", *rows)
    return node


def _gathered(parts: list[Node]) -> Node:
    return make("or", *(one for part in parts for one in (part.args if part.kind == "or" else [part])))


def _with_sign(node: Node, plus: str) -> Node:
    args = tuple(_with_sign(arg, plus) for arg in node.args)
    if node.kind in ("±", "∓"):
        return args[0] if node.kind == plus else make("neg", *args)
    return node._replace(args=args)


def _without_working(chain: Node) -> Node:
    """Return `x = 6/4` for `x = 6/4 = 3/2 ≈ 1.5`, provided that each step holds."""
    sides, signs = chain.args, chain.text
    if signs == "=" and sides[1].kind == "letter" and not sides[0].letters:
        sides = sides[::-1]
    named = sides[0].kind == "letter" and signs[0] == "="
    if signs == "=" and chain.letters:
        return chain._replace(args=sides)
    first, *rest = sides[named:]
    for sign, step in zip(signs[named:], rest, strict=True):
        if not (rounds_to(first, step) if sign == "≈" else same_scalar(first, step)):
            raise Undecidable("a step of the working does not hold")
    return Node("relation", (sides[0], first), "=") if named else first


def name_of(node: Node) -> Node | None:
    """Return the x of `x = 3` or the (x, y) of `(x, y) = (1, 2)`, or None if the node names nothing."""
    if node.kind != "relation" or node.text != "=":
        return None
    left, right = node.args
    is_name = all(part.kind == "letter" for part in (left.args if left.kind == "brackets" else [left]))
    return left if is_name and not left.letters & right.letters else None


def unnamed(node: Node) -> Node:
    """Return the 3 of `x = 3`, or the node itself if it has no name."""
    return node.args[1] if name_of(node) else node
