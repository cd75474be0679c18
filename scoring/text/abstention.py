"""The ways of saying "not stated"."""

import re
from functools import cache

from scoring.text.words import fold

STANDARD_PHRASE = "CANNOT BE DETERMINED"

_PHRASES = """
    cannot be determined; can not be determined; cannot determine; unable to determine; not determinable
    undetermined; indeterminate; unanswerable; unknown; not known; i do not know; i don't know; no answer
    not stated; not specified; not provided; not given; not mentioned; not available; not applicable
    not found; not present; not listed; not shown; not reported; not disclosed; not visible
    unspecified; unavailable
    insufficient information; insufficient data; not enough information; no information; no data; no value
    n/a; n.a; na; none; null; nil; nan; missing; blank; empty; undefined; unclear; not sure; no idea
    illegible; unreadable; not legible; not recorded; not included; not identified; not indicated; undisclosed
    none found; none given; none stated; none listed; none provided; none specified; none mentioned; tbd
    not in the document; not in the text; not in the source; nicht vorhanden; nicht verfügbar; non renseigné
    inconnu; non précisé; non indiqué; non mentionné; non disponible; impossible à déterminer
    unbekannt; nicht angegeben; keine angabe; k.a; desconocido; no especificado; no disponible; no consta
    不明; 記載なし; 該当なし; 未知; 未提及; 无法确定; 알 수 없음; 알 수 없습니다; 정보 없음; 해당 없음; 없음
"""
_PLACEHOLDER = re.compile(
    r"[-–—?_. ]{0,5}|\[\]|\{\}|string|<[a-z_ ]{3,30}>|(?:(?:dd|mm|yy(?:yy)?)[-/. ]?){3}"
)

_NOT = r"(?:\bnot|n't|\bnever|\bcannot)"
_SOFTENER = r"(?: (?:be|been|\w{3,12}ly|able to|possible to|seem to|appear to)){0,3}"
_TELL = (
    r"determin|answer|calculat|comput|say\b|tell\b|find\b|found\b|know\b|infer|deriv|confirm|verif|ascertain"
)
_STATE = r"provid|stat(?:e|ed)\b|specif|mention|giv(?:e|en)\b|indicat|disclos|report(?:ed)?\b|list(?:ed)?\b"
_FACTS = r"(?:information|data|details?|context|mention|figures?|records?|indication)\b"
_REFUSAL = re.compile(
    "|".join(
        [
            rf"{_NOT}{_SOFTENER} (?:{_TELL}|{_STATE}|available|sure\b|aware\b|known\b|shown\b|printed\b"
            r"|name\b|(?:included|present|contained) in\b)",
            rf"\b(?:unable|impossible|no way) to(?: \w{{3,12}}ly)? (?:{_TELL}|{_STATE}|access|assist|help)",
            rf"(?:\bno|\binsufficient|{_NOT} (?:enough|have|contain|include))"
            rf"(?: [\w-]{{1,20}}){{0,3}} {_FACTS}",
            rf"{_NOT} have(?: [\w-]{{1,20}})? access\b|\bI (?:cannot|can't) (?:help|assist)",
            r"\b(?:text|document|passage|source|context|statements?)"
            rf"(?: provided)? do(?:es)? ?{_NOT} (?:contain|include|show)",
            rf"\bno(?: [\w-]{{1,20}}){{1,4}} (?:is|are|was|were) (?:{_STATE}|shown|printed|available)",
            r"\b(?:please|could you) (?:provide|clarify|specify)|\b(?:need|require)s? (?:more"
            rf"|additional) {_FACTS}",
        ]
    ),
    re.IGNORECASE,
)
_ALL_THE_SAME = re.compile(
    r"\b(?:however|but|though|although|according|as of|likely|probably)\b(?!,? (?:you|if you|I can help"
    r"|I(?:'d| would) be))",
    re.IGNORECASE,
)
_SHORTEST_BEGINNING = 3


def _bare(text: str) -> str:
    return " ".join(fold(text).replace("_", " ").replace("’", "'").split()).strip(" .!。*\"'`()[]")


class Abstentions:
    """The usual phrases, and a grid's own."""

    def __init__(self, further: tuple[str, ...]) -> None:
        self._further = tuple(filter(None, map(_bare, further)))
        self._phrases = frozenset([*filter(None, map(_bare, re.split("[;\n]", _PHRASES))), *self._further])
        self._longest = 2 * max(map(len, self._phrases))
        several_words = (phrase for phrase in self._phrases if " " in phrase and phrase.isascii())
        self._beginnings = frozenset(
            phrase[:length].strip()
            for phrase in (*several_words, *self._further)
            for length in range(_SHORTEST_BEGINNING + phrase.startswith(("no ", "i ")), len(phrase))
        )

    def is_whole(self, answer: str) -> bool:
        """The answer is such a phrase or a placeholder, and nothing else."""
        if len(answer) > self._longest:
            return False
        return _bare(answer) in self._phrases or bool(_PLACEHOLDER.fullmatch(answer.lower()))

    def is_cut_short(self, answer: str) -> bool:
        """The answer stops partway through such a phrase."""
        return len(answer) <= self._longest and _bare(answer) in self._beginnings

    def only_refuses(self, text: str) -> bool:
        """The text opens by saying that it cannot answer, and does not go on to answer all the same."""
        opening, _, rest = text.partition(". ")
        return self.occurs_in(opening) and not _ALL_THE_SAME.search(
            opening.replace("orry, but", "") + " " + rest
        )

    def occurs_in(self, text: str) -> bool:
        """Somewhere the text says that it cannot answer, in its own words or the grid's."""
        text = text.replace("’", "'")
        if _REFUSAL.search(text) or self.is_whole(
            re.split(r"[,;(:.]| [-–—] ", text[: self._longest])[0] or "x"
        ):
            return True
        return any(re.search(rf"(?<!\w){re.escape(phrase)}(?!\w)", _bare(text)) for phrase in self._further)


@cache
def abstentions(further: tuple[str, ...]) -> Abstentions:
    return Abstentions(further)
