"""This module removes LaTeX, Markdown and typographic variants from text, and maps positions back."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from scoring.outcome import Span

GROUP_SPACE = "\xa0"
"""This character is left between digits where a typographic space groups thousands."""

_RECURRENCES = 8
_VARIANTS = {
    **dict.fromkeys("−‐‑‒–﹣", "-"),
    **dict.fromkeys("\xa0\u2007\u2009\u200a\u202f", GROUP_SPACE),
    **dict.fromkeys("’‘ʼ", "'"),
    "،": ",",
    **dict.fromkeys("“”„", '"'),
    **dict(zip("\u3000⁄∕٫٬٪￥￦￡\xb5\u2126\u212a", " //.,%¥₩£μΩK", strict=True)),
}
_COMMANDS = {
    **dict.fromkeys(["!", "(", ")", "[", "]", "left", "right", "displaystyle", "rm", "bf"], ""),
    **dict.fromkeys([";", ":", " ", "\\", "quad", "qquad"], " "),
    **dict(zip(["times", "cdot", "div", "pm", "mp", "sqrt", "infty"], "×·÷±±√∞", strict=True)),
    **dict(zip(["approx", "sim", "le", "leq", "ge", "geq", "ne", "neq"], "≈~≤≤≥≥≠≠", strict=True)),
    **dict(zip(["circ", "degree", "euro", "pounds", "lambda", "AA"], "°°€£λÅ", strict=True)),
    ",": GROUP_SPACE,
}

_WRAPPER = r"\\(?:text(?:bf|it|rm|tt)?|math(?:rm|bf|it|sf|tt)|boxed|[fm]box|operatorname|boldsymbol) ?\{"
_OPERAND = r"-?\d{1,40}(?:\.\d{1,40})?"
_MARKUP = re.compile(
    rf"""(?P<wrapper>{_WRAPPER})
    | \\[dtc]?frac\ ?(?: \{{(?P<top>{_OPERAND})\}}\{{(?P<bottom>{_OPERAND})\}} | (?P<digits>\d\d) )
    | (?<=[\d.])\\overline\{{(?P<recurring>\d{{1,6}})\}}
    | (?P<fraction>\\[dtc]?frac\ ?\{{)
    | (?P<degree>\^\{{?\\circ\}}?)
    | (?P<script>[_^])\{{\ ?(?P<index>[-+]?\w{{1,20}})\ ?\}}
    | \{{(?P<separator>[,.])\}}
    | \\(?P<command>[A-Za-z]{{1,20}}|[^A-Za-z])
    | (?P<emphasis>(?<![\w)])\*\*|\*\*(?![-(]?\d)|__|`|[\u200b\u200e\u200f\u2060\ufeff\xad])
    | (?P<html></?(?:b|i|u|em|strong|code|span|mark|p|final|output)>|</sup>|~~[^~\n]{{1,200}}~~)
    | (?P<raised><sup>)
    | (?P<other>\}}\{{?|[{{$~])""",
    re.VERBOSE,
)
_HAS_MARKUP = re.compile(r"[\\{`\u200b\u200e\u200f\u2060\ufeff\xad]|\*\*|__|~~|</\w|\$[^$]*\$")
# Dollars that delimit mathematics, told from prices: "$5 and $6" has no closing sign.
_MATH = re.compile(r"\$\$|(?<!\\)\$(?:(?! )(?:\\.|[^$\n\\]){1,400}+(?<![ (-])| ?\\[^$\n]{1,400}+)\$(?!\d)")
_LOOSE_GROUP_SPACE = re.compile(rf"(?<!\d){GROUP_SPACE}|{GROUP_SPACE}(?!\d{{3}}(?!\d))")


class _Characters(dict[int, str]):
    def __missing__(self, code: int) -> str:
        character = chr(code)
        if character in _VARIANTS:
            character = _VARIANTS[character]
        elif character.isdecimal():
            character = str(unicodedata.decimal(character))
        elif 0xFF01 <= code <= 0xFF5E:
            character = chr(code - 0xFEE0)
        self[code] = character
        return character


_CHARACTERS = _Characters()


class _Edit(NamedTuple):
    start: int
    end: int
    original_start: int
    original_end: int


class PlainText(NamedTuple):
    """This is a text without its markup, with the edits that removed it."""

    text: str
    edits: tuple[_Edit, ...] = ()

    def original(self, start: int, end: int) -> Span:
        """Return where a span of the plain text stood in the original."""
        if not self.edits:
            return Span(start, end)
        return Span(self._source_of(start).start, self._source_of(max(start, end - 1)).end)

    def _source_of(self, at: int) -> Span:
        index = bisect_right(self.edits, at, key=lambda edit: edit.start) - 1
        if index >= 0:
            edit = self.edits[index]
            if at < edit.end:
                return Span(edit.original_start, edit.original_end)
            at += edit.original_end - edit.end
        return Span(at, at + 1)


def plain_text(text: str) -> PlainText:
    """Return the plain form: `4,180 km` for `$4,\\!180\\,\\text{km}$`, `68,400` for `６８，４００`."""
    text = text.translate(_CHARACTERS)
    edits: list[_Edit] = []
    if _HAS_MARKUP.search(text):
        pieces, copied, length = [], 0, 0
        for match, replacement in _replacements(text):
            length += match.start() - copied
            edits.append(_Edit(length, length + len(replacement), *match.span()))
            pieces += [text[copied : match.start()], replacement]
            copied, length = match.end(), length + len(replacement)
        text = "".join(pieces) + text[copied:]
    return PlainText(_LOOSE_GROUP_SPACE.sub(" ", text), tuple(edits))


def _replacements(text: str) -> Iterator[tuple[re.Match[str], str]]:
    delimiters = {at for math in _MATH.finditer(text) for at in (math.start(), math.end() - 1)}
    closers: list[str] = []  # What each open brace's partner turns into.
    for match in _MARKUP.finditer(text):
        token = match[0]
        if match["wrapper"]:
            closers.append("")
            yield match, ""
        elif match["fraction"]:
            closers.append(")/(")
            yield match, "("
        elif token == "{":
            closers.append("}")
        elif token[0] == "}":
            yield match, _close_brace(closers, reopens=token == "}{")
        elif token == "$":
            yield match, "" if match.start() in delimiters else "$"
        elif token == "~":
            yield match, " " if closers or text[match.start() - 1 : match.start()].isdigit() else "~"
        else:
            yield match, _spelled(match)


def _close_brace(closers: list[str], reopens: bool) -> str:
    closer = closers.pop() if closers else "}"
    if not reopens:
        return closer
    closers.append(")" if closer == ")/(" else "}")
    return closer if closer == ")/(" else closer + "{"


def _spelled(match: re.Match[str]) -> str:
    if match["top"] or match["digits"]:
        top, bottom = list(match["digits"] or match.group("top", "bottom"))
        mixed = match.string[match.start() - 1 : match.start()].isdigit()
        return f"{' ' * mixed}{top}/{bottom}"
    if match["script"]:
        return match["script"] + match["index"]
    if command := match["command"]:
        return _command(command)
    if match["recurring"]:
        return match["recurring"] * _RECURRENCES
    if match["raised"]:
        return "^"
    return "°" if match["degree"] else match["separator"] or ""


def _command(name: str) -> str:
    if name in _COMMANDS:
        return _COMMANDS[name]
    if not name.isalpha():
        return name
    try:
        return unicodedata.lookup(f"GREEK {'CAPITAL' if name.istitle() else 'SMALL'} LETTER {name}")
    except KeyError:
        return "\\" + name
