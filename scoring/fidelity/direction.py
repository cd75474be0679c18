"""This module reads the direction that a text gives a figure: a minus, a rise or fall, a profit or loss."""

import re
from typing import NamedTuple

from scoring.fidelity.figure import Figure


def _words(whole: str, within: str) -> re.Pattern[str]:
    """Match the first as whole words, and the second anywhere, for scripts that attach their endings."""
    return re.compile(rf"\b(?:{'|'.join(whole.split())})\b|{'|'.join(within.split())}", re.IGNORECASE)


_UP = _words(
    r"""up(?!\sto) rose rise[ns]? rising grew grow(?:s|n|ing|th)? increas\w+ higher gained jumped climbed
    surged stieg\w* gestiegen anstieg hausse augment\w+ aument\w+ subi[óu] creci\w+ cresc\w+
    вырос\w* рост\w*""",
    "증가 상승 성장 늘어 늘었 増加 上昇 増収 増益 增长 增加 上升 上涨",
)
_DOWN = _words(
    r"""down fell fall(?:s|en|ing)? declin\w+ decreas\w+ drop(?:s|ped)? lower shr[au]nk slid slipped plunged
    reduc\w+ negative sank\w* gesunken fiel\w* rückgang baiss\w+ recul\w* di[s]?minu\w+ cayó caída caiu queda
    снизил\w+ упал\w*""",
    "감소 하락 줄어 줄었 減少 低下 下落 減収 減益 减少 下降 下跌 下滑",
)
_PROFIT = _words(
    r"profits? income earnings surplus \w*gewinn bénéfice beneficio lucro прибыль",
    "이익 흑자 利益 黒字 利润 盈利",
)
_LOSS = _words(
    r"loss(?:es)? lost deficit \w*verlust perte pérdida prejuízo убыток", "손실 적자 損失 赤字 亏损"
)
_PERIOD = re.compile(r"\b(?:(?:19|20)\d\d|[QH]\d|FY ?\d+)\b")
_CLAUSE_END = re.compile(
    r"[\d,;\n，。、；]|[.!?]\s|\b(?:and|but|while|whereas|although|despite)\b", re.IGNORECASE
)
# A dash after a digit or a word joins a range or a name, and brackets around a percentage are no minus.
_SIGN = re.compile(
    r"(?:^|(?<=[\s(\[:=|\"'*$€£¥]))(?:(?P<minus>[-−–△▼])|(?P<plus>\+))[$€£¥]?(?=\d)|[$€£¥] ?\((?=\d)"
)
_REACH_BEFORE, _REACH_AFTER = 80, 16


class Direction(NamedTuple):
    """A direction has three parts. Each is 1, -1, or 0 where the text does not say."""

    sign: int
    change: int
    result: int

    def conflicts_with(self, other: "Direction") -> bool:
        """Return whether the two cannot be the same claim. A minus needs a fall or a loss in the other."""
        for one, another in ((self, other), (other, self)):
            if (one.sign < 0 and -1 not in another) or (one.sign > 0 and another.change < 0 <= one.change):
                return True
        if -1 in (self.sign, other.sign):
            return 1 in (self.sign, other.sign)  # The minus outweighs the words, as in "growth of -8%".
        return self.change * other.change < 0 or self.result * other.result < 0


def direction_of(figure: Figure, text: str) -> Direction:
    """Return the direction given by the sign on the figure and by the words of its clause."""
    before = _CLAUSE_END.split(_PERIOD.sub("", text[max(0, figure.start - _REACH_BEFORE) : figure.start]))[-1]
    after = _CLAUSE_END.split(text[figure.end : figure.end + _REACH_AFTER])[0]
    first_digit = next((at for at in range(figure.start, figure.end) if text[at].isdigit()), figure.start)
    signed = _SIGN.search(text, max(0, figure.start - 2), first_digit + 1)

    def said(positive: re.Pattern[str], negative: re.Pattern[str]) -> int:
        return next(
            filter(None, (bool(positive.search(s)) - bool(negative.search(s)) for s in (before, after))), 0
        )

    return Direction(0 if not signed else 1 if signed["plus"] else -1, said(_UP, _DOWN), said(_PROFIT, _LOSS))
