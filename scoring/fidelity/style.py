"""This module finds style faults, which make a reply unfit to publish however right its figures are."""

import re

from scoring.fidelity.endings import looks_cut_off
from scoring.grid import Grid
from scoring.outcome import StyleFault
from scoring.text.locales import any_of
from scoring.text.reasoning import REASONING_TAG

SPLIT_UNIT = "split-unit"
LEAKED_REASONING = "reasoning-tag"
CUT_OFF = "cut-off"


def _one_of(words: str) -> str:
    return "(?:" + any_of(words.split()) + ")"


_MAGNITUDE = "(?:[십백천][만억조]?|[만억조])"
_COUNTER = _one_of(
    "년 년도 연도 분기 반기 개월 월 주 주일 일 시 시간 분 초 명 개 개국 건 곳 대 배 회 차 위 세 살 번 채 "
    "원 달러 센트 유로 엔 위안 파운드 퍼센트 포인트 퍼센트포인트 톤"
)
_SUFFIX = _one_of("여 간 째 말 초 대 당 씩 짜리 가량")
_PARTICLE = _one_of("은 는 이 가 을 를 의 에 에서 로 으로 와 과 도 만 부터 까지 보다 인 나 이나")
_COPULA = _one_of("이다 다 입니다 였 이었 이며 이고 이라 임") + "[가-힣]*"
# Ordinary words that are spelled like a unit and a particle: 주가 is a share price, 원가 a cost.
_LOOKALIKE = _one_of(
    "주가 주로 주의 주도 주인 주당 주간 주말 주임 원가 원인 회의 시가 시도 시대 시간대 개인 초과 초대 배당 "
    "대가 대로 대만 대여 세대 세로 차로 위로 분과 일과 일대 일간 월간 월말 만일 만에 만의 조인 조회 조세 "
    "대당 대다 차이 차이가 차이는 차이를"
)
_WORD_END = "(?![가-힣])"
_UNIT = f"(?:{_MAGNITUDE}여?{_COUNTER}?|{_COUNTER})"
_TAIL = f"{_SUFFIX}?(?:{_COPULA}|{_PARTICLE}{{0,2}}){_WORD_END}"
_DIGITS = r"(?<![A-Za-z\d.,])\d[\d,.]{0,30}(?<=\d)"
_SPLIT_UNIT = re.compile(
    rf"{_DIGITS}[^\S\r\n]{{1,3}}(?!{_LOOKALIKE}{_TAIL}){_UNIT}(?={_TAIL})",
)
_ENDING_SHOWN = 30


def style_faults(grid: Grid, reply: str, cut_off: bool = False) -> list[StyleFault]:
    """Return every fault in order of position. `cut_off` says that the call hit its token limit."""
    faults = _matches(SPLIT_UNIT, _SPLIT_UNIT, reply) + _matches(LEAKED_REASONING, REASONING_TAG, reply)
    for name, pattern in grid.style.items():
        found = _matches(name, pattern, reply)
        # `!*` matches the empty string everywhere, but the one empty match of `\A(?!Summary)` is meant.
        faults += found if len(found) == 1 else [fault for fault in found if fault.start < fault.end]
    if cut_off or looks_cut_off(reply):
        end = len(reply.rstrip())
        faults.append(StyleFault(CUT_OFF, max(end - _ENDING_SHOWN, reply.rfind("\n", 0, end) + 1), end))
    return sorted(faults, key=lambda fault: (fault.start, fault.end, fault.name))


def _matches(name: str, pattern: str | re.Pattern[str], reply: str) -> list[StyleFault]:
    return [StyleFault(name, *match.span()) for match in re.finditer(pattern, reply)]
