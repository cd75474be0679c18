"""LaTeX as a tree of MathML. Only listed elements and attributes pass, so a reply cannot bring markup."""

import html
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from xml.etree.ElementTree import Element

from scoring import Span

Node = tuple[str, dict[str, str], "list[Node] | str"]
"""An element's name, its attributes, and its children or its text."""

_LONGEST = 1_500
_MOST = 200
_DEEPEST = 60
_BAR = "\u2015"
_GROUP = r"\{[^{}]{0,300}\}"
for _ in range(3):
    _GROUP = rf"\{{(?:[^{{}}]|{_GROUP}){{0,300}}+\}}"
_FORMULA = re.compile(
    rf"""\\[\\$]
    | \$\$(?P<block>[^$]{{1,{_LONGEST}}})\$\$
    | \\\[(?P<bracketed>(?:(?!\\[][]).){{1,{_LONGEST}}}+)\\\]
    | \\\((?P<inline>(?:(?!\\[()]).){{1,{_LONGEST}}}+)\\\)
    | (?P<environment>\\begin\{{(?P<name>[a-z]+\*?)\}}.{{1,{_LONGEST}}}?\\end\{{(?P=name)\}})
    | (?P<command>\\(?:boxed|[dt]?frac|sqrt)(?:{_GROUP}){{1,2}})
    | (?:(?<![A-Za-z0-9])|(?=\$[\^_]))\$(?=(?P<dollars>(?:\\.|[^$\\\n]){{1,{_LONGEST}}}+)\$(?!\d))""",
    re.VERBOSE | re.DOTALL,
)
_COMMAND = re.compile(r"\\[A-Za-z]+")
_BARE = re.compile(r"\\[A-Za-z]|[\^_]\{")
_WORDS = re.compile(
    rf"\\(?:text|math|mbox|operatorname)[a-z]*\s*{_GROUP}|\\(?:begin|end)\{{\w+\}}|\\[A-Za-z]+"
)
# What stands between two prices, and in no formula.
_PROSE = re.compile(r'[a-z]{4}|\b(?:and|or|to|is|of|in|the|per)\b|"|\A\s+\d|[\s/-]\Z|\([^)\]]*\Z')
_DEFINITION = re.compile(r"\\(?:(?:re)?new[a-z]+|[gex]?def|let|DeclareMathOperator)\b")
_COMMENT_SIGN = re.compile(r"(?<!\\)%")

_TOKENS = {"mi", "mn", "mo", "mtext"}
_LAYOUT = {"math", "mrow", "mstyle", "mspace", "mfrac", "msqrt", "mroot", "menclose", "mtable", "mtr", "mtd"}
_SCRIPTS = {"msub", "msup", "msubsup", "munder", "mover", "munderover"}
_ATTRIBUTES = {
    name: re.compile(values)
    for name, values in {
        **dict.fromkeys(("stretchy", "fence", "accent", "displaystyle", "movablelimits"), "true|false"),
        "display": "block",
        "form": "prefix|postfix",
        "mathvariant": "normal",
        "columnalign": "left|right",
        "linethickness": "0",
        "width": r"[0-2](\.\d+)?em",
        "notation": "box|updiagonalstrike|downdiagonalstrike",
    }.items()
}


def typeset(prose: Iterable[str], values: Iterable[str]) -> dict[str, Node]:
    """Return the MathML of each formula in these texts, by its raw text.

    Args:
        prose: Texts in which a formula has delimiters, such as a question or a reply.
        values: Texts that may also be one formula without delimiters, such as an answer.
    """
    found: dict[str, Node | None] = {}
    values = list(values)
    for value in values:
        if _BARE.search(value) and not re.search(r"(?<!\\)\$|\\[(\[]", value) and not _is_prose(value):
            found[value.strip()] = _tree(value, False)
    for text in (*values, *prose):
        # A reply's last formulas matter most.
        for span, latex, block in islice(reversed(list(_formulas(text))), _MOST):
            found[text[span.start : span.end]] = _tree(latex, block)
    return {raw: tree for raw, tree in found.items() if tree}


def widened(text: str, span: Span) -> Span:
    """Return the span, widened to take in the whole of any formula that it cuts."""
    cut = [found for found, _, _ in _formulas(text) if found.start < span.end and span.start < found.end]
    return Span(min(each.start for each in (span, *cut)), max(each.end for each in (span, *cut)))


def _formulas(text: str) -> Iterator[tuple[Span, str, bool]]:
    """Yield each formula's place, its LaTeX, and whether it is set as a block."""
    at = 0
    while match := _FORMULA.search(text, at):
        at = match.end()
        if latex := match["dollars"]:
            if not (_is_prose(latex) if _COMMAND.search(latex) else _PROSE.search(latex)):
                at += len(latex) + 1
                yield Span(match.start(), at), latex, False
        elif latex := match["inline"] or match["command"]:
            yield Span(*match.span()), latex, False
        elif latex := match["block"] or match["bracketed"] or match["environment"]:
            yield Span(*match.span()), latex, True


def _is_prose(latex: str) -> bool:
    """Return whether the text has plain words, whose spaces typesetting would drop."""
    return bool(re.search(r"[A-Za-z]{3}[,.:]? +[A-Za-z]{2}|[a-z]{2} +[a-z]{3}", _WORDS.sub("0", latex)))


@lru_cache(maxsize=4096)
def _tree(latex: str, block: bool) -> Node | None:
    """Return a formula as MathML, or None if that would hide anything that the LaTeX says."""
    from latex2mathml.converter import convert_to_element

    if len(latex) > _LONGEST or _DEFINITION.search(latex):
        return None
    try:
        math = convert_to_element(_COMMENT_SIGN.sub(r"\\%", latex), display="block" if block else "inline")
        tree = _rebuilt(math, 0)
    except Exception:  # The library's errors have no common base.
        return None
    shown = html.unescape("".join(math.itertext()))
    lost = Counter(re.findall("[0-9]", latex)) - Counter(shown)
    return None if lost or _COMMAND.search(shown) else tree


def _rebuilt(element: Element, depth: int) -> Node:
    """Return an element with only the allowed attributes. Raises ValueError for an unlisted element."""
    if element.tag not in _TOKENS | _LAYOUT | _SCRIPTS or depth > _DEEPEST:
        raise ValueError(element.tag)
    attributes = {
        name: value
        for name, value in element.attrib.items()
        if name in _ATTRIBUTES and _ATTRIBUTES[name].fullmatch(value)
    }
    if element.tag in _TOKENS:
        return element.tag, attributes, html.unescape("".join(element.itertext()))
    children = [_rebuilt(child, depth + 1) for child in element]
    if element.tag == "mover" and children[-1][2] == _BAR:
        # Few fonts stretch the bar, and its reach says which digits recur.
        return "menclose", {"notation": "top"}, children[:1]
    return element.tag, attributes, children
