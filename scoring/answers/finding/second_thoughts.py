"""What else a reply says of its answer: a retraction, another answer, or an ending that is cut off."""

import re

from scoring.answers.finding.found import Found, Place
from scoring.answers.rules import Rule
from scoring.text.speech import ENGLISH_SPEECH, is_foreign, languages_of, speech_of, unknown_words

_RESTATED = (
    r"(?:\b(?:(?:final|my) answer|the answer|correct (?:answer|total|value|figure|amount|result)"
    r"|so it) ?(?:is|['’]s)|@answer_phrase):? ?([^\n]{1,80}?)(?:[.,;。](?!\d)|\n|\Z)"
)
_BARE_LINE = re.compile(r"[ \t\r]*+\n[-*• \t]*+([$€£]?-?\d[\d.,]*+%?|[A-Z])[ \t\r]*+(?:\n|\Z)")
_BARE_END = re.compile(r"(?:[^\W\d]\.\s|>|\n)\s*\**([$€£]?-?\d(?:[\d.,]*\d)?%?)\**\.?\s*\Z")
_LINE_ON_A_VALUE = re.compile(
    r"\W*\n[^\d\n]{1,120}?(?<![A-Za-z])(-?\d(?:[\d.,]*\d)?|[A-J])"
    r"(?:\)|[\u3040-\ud7a3]{0,6}| ?[€$%]| \w{1,12})?[.!。]?\s*\Z"
)
# A sentence that does nothing but state a value: "It is 57", "Son 340".
_ONLY_STATES = (
    r"(?:\A|[.\n!。:,、，])(?P<lead>[^\d.\n!。:,]{0,12}\b@stating ?)"
    r"(?P<value>[$€£]?-?\d(?:[\d.,]*\d)?%?)(?:@copula)?(?:[.!。](?!\d)|\n|\Z)"
)
_DANGLING = r"(?-i:\w \w+,? @dangling|[\d)] [-+×*/=]|\d[×=/^]|\.\d+e|\w \w+[,:]|\nANS(?:WE?R?)?)\Z"
_UNFINISHED_SENTENCE = re.compile(r"[.!?] [A-Z][a-z]*(?: [A-Za-z']+){2,}\Z")
_MARKUP = re.compile(
    r"\\[a-z]+(?:\{[a-z*]+\})?|</?\w+>|(?s:```.*)|\[asy\](?s:.*)|(?m:^[ -]*(?:[a-z_]+:|\|).*)"
)
_LONGEST_ENDING = 80
_SAMPLE = 400


def with_second_thoughts(found: Found, reply: str, after: int, end: int) -> Found:
    """The answer, in the light of what the reply says from `after` on."""
    rest = reply[after:end]
    if not rest.strip(" \n.$*"):
        return found
    speech = speech_of(reply[max(0, found.start - 20) : found.start] + " " + rest[:_SAMPLE])
    if found.doubt is None:
        said = speech.without_harmless(rest)
        if speech["@retraction|@taking_back"].search(said):
            return found._replace(doubt=Rule.RETRACTED)
        if found.place is not Place.MARKER and speech[r"[$*)\]\\]*@denial_after"].match(said):
            return found._replace(doubt=Rule.QUALIFIED)
        if _is_unread(reply[max(0, found.start - _SAMPLE) : found.start], rest[:_SAMPLE]):
            return found._replace(doubt=Rule.UNREAD)
    if found.place not in (Place.MARKER, Place.TAG, Place.BOX, Place.PHRASE):
        return found
    if (
        another := _BARE_LINE.match(rest)
        or _BARE_END.search(rest[-_LONGEST_ENDING:])
        or speech[_RESTATED].search(rest)
    ):
        return found._replace(rivals=(*found.rivals, another[1]))
    # Other languages list fewer retractions than English, so a line that ends on a value is enough.
    if speech is not ENGLISH_SPEECH and (another := _LINE_ON_A_VALUE.match(rest)):
        return found._replace(rivals=(*found.rivals, another[1]))
    stated = speech[_ONLY_STATES].search(rest, 0, _SAMPLE)
    if stated and not unknown_words(stated["lead"]):
        return found._replace(rivals=(*found.rivals, stated["value"]))
    return found


def _is_unread(before: str, rest: str) -> bool:
    """Whether the reply goes on in a language whose retractions are not known."""
    line, _, below = _MARKUP.sub("", rest).partition("\n")
    return is_foreign(below) or (is_foreign(line) and not languages_of(before))


def is_corrected(between: str, openly: bool = False) -> bool:
    """Whether what stands between two answers withdraws the first. `openly`: a "but" is not enough."""
    speech = speech_of(between[:_SAMPLE])
    words = "@correcting|@retraction" + "|@taking_back" * (not openly)
    return bool(speech[words].search(speech.without_harmless(between)))


def trails_off(text: str) -> bool:
    """Whether the text stops where no sentence or sum can: "and then we subtract the", "630 +"."""
    return text[-1:] not in ".0123456789" and bool(
        ENGLISH_SPEECH[_DANGLING].search(text, max(0, len(text) - _LONGEST_ENDING))
    )


def ends_mid_sentence(text: str) -> bool:
    """Whether a text that closes its other sentences leaves its last words open."""
    return bool(_UNFINISHED_SENTENCE.search(text, max(0, len(text) - _LONGEST_ENDING)))
