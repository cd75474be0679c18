"""This module holds a formula as it was written, with nothing computed."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

TRIGONOMETRIC = ("sin", "cos", "tan", "cot", "sec", "csc")
_INFIX = {"or": " or ", "and": " and ", "list": ", ", "∪": " ∪ ", "∩": " ∩ ", "∖": " ∖ "}
_LOOSE = {"sum", "neg", "±", "∓"}
_NOT_SCALAR = {*_INFIX, "relation", "brackets", "set", "matrix", "reals", "such-that"}


class Node(NamedTuple):
    """A node's `kind` is an operator or a function's name. `text` holds digits, a name, brackets or signs."""

    kind: str
    args: tuple[Node, ...] = ()
    text: str = ""

    def walk(self) -> Iterator[Node]:
        """Yield this node and every node below it."""
        pending = [self]
        while pending:
            yield (node := pending.pop())
            pending += node.args

    def has(self, *kinds: str) -> bool:
        """Return whether this node, or any below it, is of one of these kinds."""
        return any(node.kind in kinds for node in self.walk())

    @property
    def letters(self) -> frozenset[str]:
        """Return the names of the variables in the formula."""
        return frozenset(node.text for node in self.walk() if node.kind == "letter")

    @property
    def is_scalar(self) -> bool:
        """Return whether this is a single value, and not a list, set, matrix or relation."""
        return self.kind not in _NOT_SCALAR

    def __str__(self) -> str:
        kind, args, text = self
        match kind:
            case "integer" | "decimal" | "letter" | "constant" | "infinity" | "reals":
                return text
            case "sum":
                signed = (str(term) if term.kind in _LOOSE - {"sum"} else f"+{term}" for term in args[1:])
                return str(args[0]) + "".join(f" {term[0]} {term[1:]}" for term in signed)
            case "neg" | "±" | "∓":
                return ("-" if kind == "neg" else kind) + args[0]._inside(_LOOSE)
            case "*":
                return "*".join(factor._inside({*_LOOSE, "/"}) for factor in args)
            case "/":
                return f"{args[0]._inside({*_LOOSE, '/'})}/{args[1]._inside({*_LOOSE, '*', '/'})}"
            case "^" | "!" | "°" | "%":
                first, *rest = (arg._inside({*_LOOSE, "*", "/", "^", "!"}) for arg in args)
                return first + kind + "".join(rest)
            case "relation":
                return "".join(f"{a} {sign} " for a, sign in zip(args, text, strict=False)) + str(args[-1])
            case "unit":
                return f"{args[0]} {text}"
            case "such-that":
                return f"{{{args[0]} | {args[1]}}}"
            case _ if kind in _INFIX:
                return _INFIX[kind].join(arg._inside({"∪", "∩", "∖"}) for arg in args)
        around = {"brackets": text, "set": "{}", "matrix": "[]"}.get(kind) or f"{kind}()"
        return around[:-1] + ", ".join(map(str, args)) + around[-1]

    def _inside(self, weaker: set[str]) -> str:
        return f"({self})" if self.kind in weaker else str(self)


def make(kind: str, *args: Node) -> Node:
    """Return a node that applies `kind` to these arguments. An empty kind only groups them."""
    return Node(kind, args)


def integer(value: int) -> Node:
    """Return the node for a whole number."""
    return Node("integer", (), str(value))


INFINITY = Node("infinity", (), "∞")
