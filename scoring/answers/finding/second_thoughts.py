"""What follows an answer: a retraction, a second answer, or an ending that shows the reply was cut off."""

import re

from scoring.answers.finding.found import Found, Place
from scoring.answers.rules import Rule
from scoring.text.languages import ANY_LANGUAGE

_TAKING_BACK = re.compile(ANY_LANGUAGE.retraction, re.IGNORECASE)
_RESTATED = re.compile(
    r"\b(?:(?:final|my) answer|the answer|correct (?:answer|total|value|figure|amount|result)"
    r"|so it) ?(?:is|['’]s):? ([^\n]{1,80}?)"
    r"(?:[.,;](?!\d)|\n|\Z)",
    re.IGNORECASE,
)
_BARE_LINE = re.compile(r"[ \t\r]*+\n[-*• \t]*+([$€£]?-?\d[\d.,]*+%?|[A-Z])[ \t\r]*+(?:\n|\Z)")
_DANGLING = re.compile(
    r"(?:\w \w+,? (?:the|an|to|of|and|or|but|by|with|from|then|we|is|are|that|which|because|so|plus"
    r"|minus|times)"
    r"|[\d)] [-+×*/=]|\d[×=/^]|\.\d+e|\w \w+[,:]|\nANS(?:WE?R?)?)\Z"
)
_UNFINISHED_SENTENCE = re.compile(r"[.!?] [A-Z][a-z]*(?: [A-Za-z']+){2,}\Z")
_LONGEST_ENDING = 80


def with_second_thoughts(found: Found, reply: str, after: int, end: int) -> Found:
    """The answer, in the light of what the reply says from `after` on."""
    rest = reply[after:end]
    if found.doubt is None and _TAKING_BACK.search(rest):
        return found._replace(doubt=Rule.RETRACTED)
    if found.place in (Place.MARKER, Place.TAG, Place.BOX, Place.PHRASE) and (
        another := _BARE_LINE.match(rest) or _RESTATED.search(rest)
    ):
        return found._replace(rivals=(*found.rivals, another[1]))
    return found


def trails_off(text: str) -> bool:
    """Whether the text stops where no sentence or sum can: "and then we subtract the", "630 +"."""
    return text[-1:] not in ".0123456789" and bool(
        _DANGLING.search(text, max(0, len(text) - _LONGEST_ENDING))
    )


def ends_mid_sentence(text: str) -> bool:
    """Whether a text that closes its other sentences leaves its last words open."""
    return bool(_UNFINISHED_SENTENCE.search(text, max(0, len(text) - _LONGEST_ENDING)))
