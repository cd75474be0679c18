"""This module reads Korean, Japanese and Chinese numbers, which count in ten thousands.

For example, `285만 3천` is 2,853,000.
"""

import re
from decimal import Decimal

from scoring.values.number import BOUNDED, EXACT, ONE, ZERO, Form, Number, step_of

_SMALL = dict(zip("十百千십백천", (1, 2, 3) * 2, strict=True))
_LARGE = dict(zip("万萬만億亿억兆조", (4, 4, 4, 8, 8, 8, 12, 12), strict=True))
POWERS = _SMALL | _LARGE
_DIGITS = {
    **dict(zip("〇一二三四五六七八九", range(10), strict=True)),
    **dict(zip("영일이삼사오육칠팔구", range(10), strict=True)),
    "零": 0,
    "两": 2,
    "兩": 2,
}
_UNITS = "".join(POWERS)
_HAN = "〇零一二三四五六七八九两兩十百千万萬億亿兆"
_HANGUL = "일이삼사오육칠팔구십백천만억조"
_COUNTERS = (
    "원|달러|엔|유로|위안|명|개|건|주|대|톤|여|회|곳|가구|배럴|입니다|이다|[을이은의에으과](?![가-힣])|으로"
)

# Spelled-out numerals are also parts of ordinary words, so they count only with a unit or alone.
SPELLED = (
    rf"[一二三四五六七八九两兩][十百千万萬億亿][{_HAN}]{{0,30}}|十[{_HAN}]{{1,30}}|\A[{_HAN}]{{1,30}}(?=.?\Z)"
    rf"|\A[{_HANGUL}](?: ?[{_HANGUL}]){{1,30}}(?= ?(?:원|달러|명|개)?\Z)"
)

_DIGIT_GROUP = r"\d{1,15}(?:,\d{3}){0,5}(?:\.\d{1,15})?"
# 千克 and 千米 are units of measure; a Hangul syllable after a space may begin another word.
_UNIT_RUN = rf"(?:[{_UNITS}]{{1,3}}+(?![克米瓦卡])| [{_UNITS}]{{1,3}}+(?=[^가-힣]|\Z|{_COUNTERS}))"
_NOT_A_REMAINDER = r"(?![\d%]|[.,]\d| ?[년월일분年月日])"
_TAIL = re.compile(
    rf"{_UNIT_RUN}(?: ?{_DIGIT_GROUP}{_UNIT_RUN}){{0,12}}(?P<rest> ?{_DIGIT_GROUP}{_NOT_A_REMAINDER})?"
)
_TOKEN = re.compile(rf"{_DIGIT_GROUP}|\S")


def with_myriads(number: Number, text: str) -> Number | None:
    """Return the whole number if units such as `만` follow these digits, or else None."""
    tail = _TAIL.match(text, number.end)
    return _add_up(number, text, tail.end()) if tail else None


def read_spelled(text: str, start: int, end: int) -> Number:
    """Return the number that is spelled out in this span, such as `四万七千` or `삼천오백`."""
    if all(character in _DIGITS for character in text[start:end]):
        return Number(start, end, Decimal("".join(str(_DIGITS[c]) for c in text[start:end])), form=Form.WORDS)
    return _add_up(Number(start, start, ZERO), text, end)._replace(form=Form.WORDS)


def _add_up(first: Number, text: str, end: int) -> Number:
    total, section, digits = ZERO, ZERO, first.value
    step = digit_step = first.step
    large = small = scale = 0  # The last unit of each sort, and the first in all.
    read, previous = first, ""
    for token in _TOKEN.finditer(text, first.end, end):
        power = POWERS.get(token[0])
        if power is None:
            digits = Decimal(_DIGITS.get(token[0], token[0].replace(",", "")))
            step = digit_step = step_of(digits)
            if token.end() == end and digits >= 10 ** (small or large):
                break
        elif token[0] in _SMALL:
            if small and power >= small:
                break
            section = BOUNDED.add(section, EXACT.scaleb(digits or ONE, power))
            digits, small, step = ZERO, power, EXACT.scaleb(digit_step, power)
        elif previous in _LARGE:  # 万亿
            total, step, large = EXACT.scaleb(total, power), EXACT.scaleb(step, power), large + power
        elif large and power >= large:
            break
        else:
            total = BOUNDED.add(total, EXACT.scaleb(BOUNDED.add(section, digits) or ONE, power))
            section, digits, large, small, step = ZERO, ZERO, power, 0, EXACT.scaleb(step, power)
        previous, scale = token[0], max(scale, large or small)
        if power or token.end() == end:
            value = BOUNDED.add(BOUNDED.add(total, section), digits)
            read = Number(first.start, token.end(), value, step, scale=scale)
    return read
