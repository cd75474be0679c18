"""A reply's Markdown as a tree of plain elements. HTML, images and links stay as they are typed."""

import re
from collections.abc import Iterator
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from review_app.review.cards.marked_text import GAP, Piece

Element = tuple[str, dict[str, str], list["Element | Piece"]]
"""An element's name, its attributes, and its content."""

_BLOCK_MARKUP = re.compile(r"^ {0,3}(?:#{1,6} |[-*+] |\d{1,3}[.)] |```|\|.*\|)|\*\*\S", re.MULTILINE)
_LINE_OPENING = re.compile(r"[\W_]*(?:\d{1,3}[.)] [\W_]*)?")
# Marks pass through the parser as characters for private use: one opens each kind, and the first closes it.
_MARKS = {chr(0xE000 + number): name for number, name in enumerate(("", "answer", "key", "near"))}
_SIGN_OF = {name: sign for sign, name in _MARKS.items()}
_SIGN = re.compile(f"([{''.join(_MARKS)}])")
_LETTER = re.compile(r"[^\W\d_]")
_DIGIT = re.compile(r"\d")


def formatted(reply: list[Piece]) -> list[Element | Piece]:
    """Return a marked reply as a tree. It is empty if there is no Markdown, or if text would be lost."""
    text = "".join(piece for piece, _ in reply)
    if not _BLOCK_MARKUP.search(text) or _SIGN.search(text) or any(mark == GAP for _, mark in reply):
        return []
    walk = _Walk()
    tree = walk.children(SyntaxTreeNode(_parser().parse("".join(map(_with_signs, reply)))))
    # A table's row with too many cells, for one, loses the last of them.
    kept = "".join(walk.texts)
    return (
        tree if all(len(kind.findall(kept)) == len(kind.findall(text)) for kind in (_LETTER, _DIGIT)) else []
    )


def _with_signs(piece: Piece) -> str:
    """Return a piece with the signs of its mark inside any markup, which they would otherwise break."""
    text, mark = piece
    end = len(text) - next((at for at, char in enumerate(reversed(text)) if char.isalnum()), len(text))
    start = opening.end() if (opening := _LINE_OPENING.match(text, 0, end)) else 0
    return (
        f"{text[:start]}{_SIGN_OF[mark]}{text[start:end]}{_SIGN_OF['']}{text[end:]}"
        if mark and start < end
        else text
    )


class _Walk:
    """Turns the parser's tree into nodes, and keeps the `texts` that those show."""

    def __init__(self) -> None:
        self.texts: list[str] = []
        self._mark = ""

    def children(self, parent: SyntaxTreeNode) -> list[Element | Piece]:
        """Return the content of a node."""
        return [node for child in parent.children for node in self._nodes(child)]

    def _nodes(self, node: SyntaxTreeNode) -> list[Element | Piece]:
        if node.type == "text":
            return [*self._pieces(node.content)]
        if node.type in ("softbreak", "hardbreak"):
            return [("br", {}, [])]
        if node.type in ("fence", "code_inline"):
            language: list[Element] = [("small", {}, [*self._pieces(node.info + "\n")])] if node.info else []
            return [("pre" if node.block else "code", {}, [*language, *self._pieces(node.content)])]
        if node.hidden or not node.tag:
            return self.children(node)
        # A list keeps the numbers that the model wrote.
        self.texts.append(node.info)
        name = "h4" if node.type == "heading" else node.tag
        return [(name, {"value": node.info} if node.info else {}, self.children(node))]

    def _pieces(self, text: str) -> Iterator[Piece]:
        self.texts.append(text)
        for part in filter(None, _SIGN.split(text)):
            if part in _MARKS:
                self._mark = _MARKS[part]
            else:
                yield part, self._mark


@cache
def _parser() -> MarkdownIt:
    kept = ["table", "list", "fence", "heading", "blockquote", "hr", "emphasis", "backticks", "newline"]
    return MarkdownIt("zero").enable(kept)
