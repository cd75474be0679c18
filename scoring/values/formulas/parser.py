"""This module parses tokens in one pass, without backtracking. It uses every token or refuses."""

from collections.abc import Callable
from functools import lru_cache

from scoring.values.formulas.comparison import Undecidable
from scoring.values.formulas.notation import DEEPEST, FUNCTIONS, plain_spelling
from scoring.values.formulas.tokens import Token, split_unit, tokenise
from scoring.values.formulas.tree import INFINITY, TRIGONOMETRIC, Node, integer, make

MOST_ENTRIES = 25
MOST_WORK = 150
_NUMBERS = ("integer", "decimal", "scientific", "repeating")
_RADICALS = {"√": 2, "∛": 3, "∜": 4, "sqrt": 2, "cbrt": 3}
_SIGNS = {"+": "", "-": "neg", "±": "±", "∓": "∓"}
_ENCLOSING = {"|": ("|", "abs"), "⌊": ("⌋", "floor"), "⌈": ("⌉", "ceil")}
_OPENS_FACTOR = ("letter", "function", *"π([{⁄⑂⎷√∛∜⌊⌈⟦")
_MIXED_OR_PRODUCT = "a fraction that may be a factor or part of a mixed number"
_END = Token("end", "")


@lru_cache(maxsize=4096)
def read_formula(text: str) -> Node:
    """Return the tree of a formula. Raise `Undecidable` if it is unreadable, ambiguous or too large."""
    spelled, unit = split_unit(plain_spelling(text))
    parser = _Parser(tokenise(spelled))
    formula = parser.entries()
    parser.expect("end")
    if sum(map(_work, formula.walk())) > MOST_WORK:
        raise Undecidable("too many operations")
    return Node("unit", (formula,), unit) if unit else formula


class _Parser:
    """This recursive-descent parser has one method for each level of precedence, the loosest first."""

    def __init__(self, tokens: list[Token]) -> None:
        self.tokens, self.at, self.depth, self.in_bars = tokens, 0, 0, False

    def peek(self, ahead: int = 0) -> Token:
        """Return a token that is still to come, without consuming it."""
        return self.tokens[self.at + ahead] if self.at + ahead < len(self.tokens) else _END

    @property
    def upcoming(self) -> str:
        """Return the kind of the next token."""
        return self.peek().kind

    def take(self, *kinds: str) -> Token | None:
        """Consume and return the next token if it is of one of these kinds, or else return None."""
        if (token := self.peek()).kind not in kinds:
            return None
        self.at += 1
        return token

    def expect(self, *kinds: str) -> Token:
        """Consume and return the next token, which must be of one of these kinds."""
        if token := self.take(*kinds):
            return token
        raise Undecidable(f"a “{self.peek().text}” out of place" if self.peek().text else "a part missing")

    def series(self, sign: str, read: Callable[[], Node]) -> tuple[Node, ...]:
        """Parse one or more parts with `read`, separated by `sign`."""
        parts = [read()]
        while self.take(sign):
            parts.append(read())
        return _limited(parts)

    def entries(self) -> Node:
        """Parse a list such as `1, 2 or 3`."""
        parts, joins = [self.conjunction()], set()
        while join := self.take(",", "or"):
            joins.add((self.take("or", "and") or join).kind)
            parts.append(self.conjunction())
        return _joined("or" if "or" in joins else "list", *_limited(parts))

    def conjunction(self) -> Node:
        """Parse relations joined by `and`."""
        return _joined("and", *self.series("and", self.relation))

    def relation(self) -> Node:
        """Parse an equation or inequality, or a chain of them such as `0 < x ≤ 1`."""
        sides, signs = [self.union()], ""
        while sign := self.take(*"=≈<>≤≥≠∈"):
            signs += sign.kind
            sides.append(self.union())
        return Node("relation", tuple(sides), signs) if signs else sides[0]

    def union(self) -> Node:
        """Parse a union, intersection or difference of sets."""
        first = self.sum()
        # Only one of these signs a level: no order of precedence between them is agreed on.
        sign = self.take(*"∪∩∖")
        return make(sign.kind, first, *self.series(sign.kind, self.sum)) if sign else first

    def sum(self) -> Node:
        """Parse terms joined by plus, minus or ±."""
        terms = [self.signed(self.product)]
        while self.upcoming in _SIGNS:
            terms.append(self.signed(lambda: self.signed(self.product)))
        return _joined("sum", *terms)

    def signed(self, read: Callable[[], Node]) -> Node:
        """Parse an optional sign, and then its operand with `read`."""
        sign = self.take(*_SIGNS)
        return make(_SIGNS[sign.kind], read()) if sign and sign.kind != "+" else read()

    def product(self) -> Node:
        """Parse factors joined by multiplication and division signs."""
        factors = [self.adjacent()]
        while sign := self.take("*", "/", "÷"):
            if sign.kind == "*":
                factors.append(self.signed(self.adjacent))
                continue
            factors[-1] = make("/", factors[-1], self.signed(self.power))
            marked = factors[-1].args[1].kind in ("°", "%")
            if marked or self.opens_factor() or self.upcoming in ("/", "÷"):
                raise Undecidable("a divisor whose end is unclear")
        return _joined("*", *factors)

    def opens_factor(self) -> bool:
        """Return whether the next token starts a factor that needs no sign, as in `2x`."""
        return self.upcoming in _OPENS_FACTOR or (self.upcoming == "|" and not self.in_bars)

    def adjacent(self, *, stop_at: str = "") -> Node:
        """Parse factors with no sign between them. A number must be first, except in 2^3 5^2 and 3! 5!."""
        factors = [self.power()]
        if factors[0].kind == "integer" and self.upcoming == "⁄":
            factors = _mixed_number(factors[0], self.power())
            if len(factors) == 1 and self.opens_factor():
                raise Undecidable(_MIXED_OR_PRODUCT)
        while self.upcoming != stop_at and (
            self.opens_factor()
            or (
                factors[-1].kind in ("^", "!")
                and (self.upcoming, self.peek(1).kind) == ("integer", factors[-1].kind)
            )
        ):
            if factors[-1].kind == "decimal" and self.upcoming == "(" and self.peek(2).kind == ")":
                raise Undecidable("brackets that may hold repeating digits")
            factors.append(self.power())
        return _joined("*", *factors)

    def power(self) -> Node:
        """Parse an atom with any factorial, exponent, degree sign or percent sign."""
        base = self.atom()
        if self.take("!"):
            base = make("!", base)
        if self.take("^"):
            opening = self.upcoming
            base = make("^", base, self.signed(self.atom))
            # x^1/2, e^2x and 2^3n may or may not have the rest in the exponent; x^2/2 and x^2y do not.
            runs_on = self.upcoming == "letter" and base.args[0].kind != "letter" and opening != "letter"
            halved = self.upcoming == "/" and str(base.args[1]) in ("1", "-1")
            if opening not in "{(" and (halved or (runs_on and base.args[0].kind in ("constant", "integer"))):
                raise Undecidable("an exponent whose end is unclear")
        mark = self.take("°", "%")
        return make(mark.kind, base) if mark else base

    def atom(self) -> Node:
        """Parse a number, a letter, a function or a bracketed group."""
        self.depth += 1
        if self.depth > DEEPEST:
            raise Undecidable("brackets nested too deeply")
        node = self.opened_by(self.expect(*_NUMBERS, *_OPENS_FACTOR, *"|∞∅ℝ⦃⟨"))
        self.depth -= 1
        return node

    def opened_by(self, token: Token) -> Node:
        """Parse the rest of the atom that starts with this token."""
        match token.kind:
            case kind if kind in _NUMBERS:
                return _number(token)
            case "letter":
                return self.letter(token.text)
            case "function":
                return self.function(token.text)
            case "⁄" | "⑂" | "⎷":
                first, second = self.atom(), self.atom()
                if token.kind == "⎷":
                    return _root(second, first)
                return make("/" if token.kind == "⁄" else "binomial", first, second)
            case "√" | "∛" | "∜":
                enclosed, radicand = self.upcoming in "({", self.atom()
                if not enclosed and self.upcoming in ("letter", "π", "^", "!"):
                    raise Undecidable("a root whose end is unclear")
                return _root(radicand, integer(_RADICALS[token.kind]))
            case "(" | "[" | "⟨":
                return self.brackets(token.kind)
            case "{" | "⦃":
                return self.braces(token.kind)
            case "|" | "⌊" | "⌈":
                closing, name = _ENCLOSING[token.kind]
                outer, self.in_bars = self.in_bars, token.kind == "|"
                inner, self.in_bars = self.sum(), outer
                self.expect(closing)
                return make(name, inner)
            case "⟦":
                rows = self.series("⏎", lambda: Node("brackets", self.series("&", self.sum), "[]"))
                self.expect("⟧")
                return _matrix(rows)
        return {"π": Node("constant", (), "pi"), "∞": INFINITY, "∅": make("set")}.get(
            token.kind, Node("reals", (), "ℝ")
        )

    def letter(self, name: str) -> Node:
        """Parse a variable or constant with its subscript, primes and arguments."""
        if self.take("_"):
            name += f"_{self.atom()}"
        while self.take("'"):
            name += "'"
        # f(x + 1) and y(0) are values of a function, each an unknown of its own; n(n + 1) is a product.
        if self.upcoming == "(" and (name[0] in "fghFGP" or self.peek(2).kind in "),"):
            name += f"({self.atom()})"
        return Node("constant" if name in ("e", "i") else "letter", (), name)

    def function(self, name: str) -> Node:
        """Parse what follows a function's name: its base, power and argument."""
        base = self.atom() if name == "log" and self.take("_") else None
        exponent = self.signed(self.atom) if self.take("^") else None
        if exponent and exponent.kind != "integer":
            if str(exponent) != "-1" or name not in ("sin", "cos", "tan"):
                raise Undecidable("a power of a function that may be its inverse")
            name, exponent = f"arc{name}", None
        enclosed = self.upcoming in "({"
        # sin(x)^2 is a square, but sin(x + 1)^2 may be the sine of one.
        closed = name in ("sqrt", "abs") or (self.upcoming, self.peek(2).kind) == ("(", ")")
        argument = self.atom() if enclosed else self.adjacent(stop_at="function")
        runs_on = self.upcoming in (("^", "!", "°") if enclosed else ("/",))
        if (runs_on and not closed) or not (enclosed or _is_monomial(argument)):
            raise Undecidable(f"an argument of {name} whose end is unclear")
        if name in _RADICALS and not enclosed and argument.kind not in ("integer", "letter"):
            raise Undecidable("a root whose end is unclear")
        if name in TRIGONOMETRIC and argument.kind in _NUMBERS and float(argument.text) >= 10:
            raise Undecidable("an angle that may be in degrees or radians")
        if name in _RADICALS:
            value = _root(argument, integer(_RADICALS[name]))
        else:
            value = make("!" if name == "factorial" else name, argument, *([base] if base else []))
        return make("^", value, exponent) if exponent else value

    def brackets(self, opening: str) -> Node:
        """Parse a group, tuple, interval or matrix after its opening bracket."""
        parts = self.series(",", self.union)
        pair = opening + self.expect(*("⟩" if opening == "⟨" else ")]")).kind
        if len(parts) == 1 and pair in ("()", "[]"):
            if pair == "[]" and parts[0].is_scalar and parts[0].kind not in ("sum", "integer"):
                raise Undecidable("square brackets that may mean the whole part")
            return parts[0]
        if len(parts) != 2 and pair in ("(]", "[)"):
            raise Undecidable("brackets that do not match")
        is_row = [(part.kind, part.text) == ("brackets", "[]") for part in parts]
        return _matrix(parts) if pair == "[]" and all(is_row) else Node("brackets", parts, pair)

    def braces(self, opening: str) -> Node:
        """Parse a set or a LaTeX group after its opening brace."""
        closing = "}" if opening == "{" else "⦄"
        if self.take(closing):
            return make("set")
        outer, self.in_bars = self.in_bars, self.upcoming == "letter" and self.peek(1).kind in "|∈"
        inner, self.in_bars = self.entries(), False
        if self.take("|", ":"):
            inner = make("such-that", inner, self.entries())
        elif inner.kind == "list":
            inner = make("set", *inner.args)
        elif opening == "⦃":
            inner = make("set", inner)
        self.in_bars = outer
        self.expect(closing)
        return inner


def _limited(parts: list[Node]) -> tuple[Node, ...]:
    if len(parts) > MOST_ENTRIES:
        raise Undecidable(f"more than {MOST_ENTRIES} entries")
    return tuple(parts)


def _joined(kind: str, *parts: Node) -> Node:
    return parts[0] if len(parts) == 1 else make(kind, *parts)


def _matrix(rows: tuple[Node, ...]) -> Node:
    if len({len(row.args) for row in rows}) > 1:
        raise Undecidable("rows of different lengths")
    return make("matrix", *rows)


def _root(radicand: Node, index: Node) -> Node:
    return make("sqrt", radicand) if index == integer(2) else make("root", radicand, index)


def _mixed_number(whole: Node, part: Node) -> list[Node]:
    fraction = part if part.kind == "/" else part.args[0]
    if fraction.kind != "/" or any(side.kind != "integer" for side in fraction.args):
        return [whole, part]
    if int(fraction.args[0].text) >= int(fraction.args[1].text) or part.kind in ("^", "!"):
        raise Undecidable(_MIXED_OR_PRODUCT)
    number = make("sum", whole, fraction)
    return [number if part.kind == "/" else make(part.kind, number)]


def _work(node: Node) -> int:
    """Return roughly what a node costs to compute, counted in additions."""
    is_root = node.kind == "root" or (node.kind == "^" and node.args[1].kind != "integer")
    return 10 if is_root or (node.kind in FUNCTIONS and node.kind != "sqrt") else 1


def _is_monomial(argument: Node) -> bool:
    """Return whether an argument is like the 2πx of sin 2πx. In cos x e^x, a part may lie outside."""
    rest = argument.args[1:] if argument.kind == "*" else ()
    return all((part.kind == "letter" or part.text == "pi") and part != argument.args[0] for part in rest)


def _number(token: Token) -> Node:
    if token.kind == "scientific":
        digits, exponent = token.text.lower().split("e")
        mantissa = Node("decimal" if "." in digits else "integer", (), digits)
        return make("*", mantissa, make("^", integer(10), integer(int(exponent))))
    if token.kind == "repeating":
        fixed, period, _ = token.text.split("‾")
        whole, places = fixed.split(".")
        numerator = int(whole + places + period) - int(whole + places or 0)
        return make("/", integer(numerator), integer(int("9" * len(period) + "0" * len(places))))
    return Node(token.kind, (), token.text)
