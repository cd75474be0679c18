"""Whether a reply stops in mid-air. A missing full stop alone is no proof: lists and notes have none."""

import re

from scoring.fidelity.asides import REASONING_TAG

_CLOSERS = "\"'”’»」』)）]】*_`~ \u00a0\u202f"
_STOPS = ".!?…。！？．"
_LIST_ITEM = re.compile(r"\s*(?:[-*+•·▪●○–]\s|[・①-⑳]|\(?\d{1,2}[.)]\s)")
_HEADING = re.compile(r"\s*(?:#{1,6}\s.*|\*\*[^*]+\*\*|[-=*_]{3,})$")
_LABELLED_VALUE = re.compile(r"[^.:：]{1,40}[:：][^.]{1,60}(?:\.\d[^.]{0,30})?$")
_LINK_OR_TAG = re.compile(r"(?:https?://\S{1,300}|#\w{1,50}|</?\w{1,30}>)$")
_INNER_STOP = re.compile(r"\w{3}[.!?] +[A-ZÀ-Ý]|[다요]\. |。")

_ENGLISH_OPENERS = "the a an of and or but to with from than that which whose its their is are was were by at"
_FRENCH_OPENERS = "le la les un une des du de et ou à au aux avec pour par en qui que dont"
_OPENING_WORD = rf"(?<![\w'’-])(?:{'|'.join(f'{_ENGLISH_OPENERS} {_FRENCH_OPENERS}'.split())})"
_KOREAN_LINK = "(?:[가-힣%](?:는|을|를|에서|으로)|으며|[하이되]며|[했었였]고|하여|지만| 및| 약)"
_JAPANESE_LINK = "(?:[一-龥ァ-ヶー%％][はがをにのでと]|および|ており)"
_OPENING_MARK = r"(?:[,，、(（\[「“$€£¥₩]|\b[ld]['’])"
_DANGLING = re.compile(f"(?:{_OPENING_WORD}|{_KOREAN_LINK}|{_JAPANESE_LINK}|{_OPENING_MARK})$")

_KOREAN_CLOSE = (
    "[다요죠까음함임됨]|증가|감소|기록|상승|하락|전망|예상|예정|달성|유지|발표|개선|확대|축소|전환"
)
_JAPANESE_CLOSE = "です|ます|[たるだ]|ない|ません|増加?|減少?|見込み|予定|予想|達成|更新"
_CLOSING_WORD = re.compile(f"(?:{_KOREAN_CLOSE}|{_JAPANESE_CLOSE})$")

_TAIL_LENGTH = 320
_PROSE_LENGTH = 40
_LONG_PROSE_LENGTH = 120


def looks_cut_off(reply: str) -> bool:
    lines = [line.rstrip() for line in REASONING_TAG.sub("", reply).splitlines() if line.strip()]
    if not lines:
        return False
    *earlier, last = lines
    if sum(line.lstrip().startswith("```") for line in lines) % 2:
        return True
    if last.lstrip().startswith("|"):
        return _is_short_row(last, earlier)
    if _is_finished(last):
        return False
    return _breaks_off(last) or _lacks_its_stop(last, earlier)


def _is_short_row(row: str, earlier: list[str]) -> bool:
    above = earlier[-1] if earlier else ""
    return above.endswith("|") and not row.endswith("|") and row.count("|") < above.count("|")


def _has_stop(line: str) -> bool:
    return line.rstrip(_CLOSERS).endswith(tuple(_STOPS))


def _is_finished(line: str) -> bool:
    tail = line[-_TAIL_LENGTH:]
    if _DANGLING.search(tail):
        return False
    is_symbol = not line[-1].isalnum() and line[-1] not in "%％:：;-–—*"  # a bracket, a quote, an emoji
    return bool(
        _has_stop(line)
        or is_symbol
        or _HEADING.match(line)
        or _LINK_OR_TAG.search(tail)
        or _CLOSING_WORD.search(tail.rstrip(_CLOSERS))
    )


def _breaks_off(line: str) -> bool:
    """The line itself promises more: it ends on a linking word, or leaves something open."""
    return bool(
        _DANGLING.search(line[-_TAIL_LENGTH:])
        or line.endswith((":", "："))
        or line.count("(") > line.count(")")
        or line.count("**") % 2
        or _LIST_ITEM.fullmatch(line + " ")
    )


def _lacks_its_stop(last: str, earlier: list[str]) -> bool:
    """The writer ends such lines with a stop, and this one has none."""
    if _LIST_ITEM.match(last):
        siblings = [line for line in earlier if _LIST_ITEM.match(line)]
        return len(siblings) >= 2 and all(map(_has_stop, siblings))
    if _LABELLED_VALUE.match(last):
        return False
    if _INNER_STOP.search(last) or len(last) >= _LONG_PROSE_LENGTH:
        return True
    return len(last) >= _PROSE_LENGTH and any(map(_has_stop, earlier))
