"""Faults of style in a reply."""

import re

from scoring.grid import Grid
from scoring.outcome import StyleFault

_BUILT_IN = {"split-unit": r"\d +(?:[천만억조년월]|분기)(?![가-힣])", "reasoning-tag": r"</?think>"}


def style_faults(grid: Grid, reply: str, cut_off: bool = False) -> list[StyleFault]:
    faults = [
        StyleFault(name, *match.span())
        for name, pattern in (_BUILT_IN | grid.style).items()
        for match in re.finditer(pattern, reply)
    ]
    if cut_off:
        faults.append(StyleFault("cut-off", max(len(reply) - 20, 0), len(reply)))
    return faults
