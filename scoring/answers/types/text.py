"""A name or label (`text`), which has one right value."""

from rapidfuzz import fuzz

from scoring.answers.compare.comparer import Answer, Finding, best
from scoring.answers.compare.phrases import Mention, Phrase, share_of_words, spelling
from scoring.answers.compare.qualifiers import is_overruled
from scoring.answers.compare.words import LONGEST_VALUE, SHORT_REPLY, WordsComparer
from scoring.answers.likeness import Likeness
from scoring.answers.rules import Rule
from scoring.grid import FieldType
from scoring.text.words import FUNCTION_WORDS
from scoring.values.passage import Passage

_NEAR_NAME = 70
_STATES_A_NAME = r"""(?:\b@stating|:) ?(?:the )?["']?\Z|\A["']?\Z"""
_ENDS_A_NAME = r"""["']?@copula?[.。]?["']?\s*\Z|["']?\.?\n|["']?,? (?!as |which )@explaining\b"""
_LAST_LATIN = "\u024f"


class TextComparer(WordsComparer):
    type = FieldType.TEXT
    loose = False

    def _judge_statement(self, passage: Passage, mention: Mention, answer: Answer) -> Finding:
        start, end = mention.span_in(passage)
        before = passage.text[:start]
        plainly = passage.speech[_STATES_A_NAME].search(before[-40:]) and passage.speech[_ENDS_A_NAME].match(
            passage.text, end
        )
        if (
            plainly
            and not is_overruled(passage, end)
            and mention.first <= SHORT_REPLY
            and (answer.marked or passage.sentence_at(start).start == 0)
        ):
            return Finding(Rule.KEY_IN_SHORT_REPLY, likeness=Likeness.STATED)
        return Finding(
            Rule.LONGER_NAME if len(passage.words) <= SHORT_REPLY else Rule.KEY_IN_PASSING,
            likeness=Likeness.DOUBTED,
        )

    def _judge_likeness(self, passage: Passage) -> Finding:
        given = spelling(passage.words)
        finding = best([self._against(phrase, given, passage.stems) for phrase in self._phrases])
        # In another script it may be the same name.
        same_script = _is_latin(given) in {_is_latin(phrase.spelling) for phrase in self._phrases}
        if finding.rule is Rule.DIFFERENT_TEXT and not same_script:
            return finding._replace(rule=Rule.NO_WORDS_SHARED)
        return finding

    def _against(self, phrase: Phrase, given: str, stems: frozenset[str]) -> Finding:
        similar = fuzz.ratio(phrase.spelling, given[: len(phrase.spelling) + LONGEST_VALUE])
        shared = share_of_words(phrase.content, stems)
        likeness = (similar / 100 + shared) / 2
        if similar >= _NEAR_NAME or given.replace(" ", "") == _initials(phrase):
            return Finding(Rule.NEAR_MISS, likeness=likeness)
        if stems - FUNCTION_WORDS and stems - FUNCTION_WORDS <= phrase.content:
            return Finding(Rule.PART_OF_KEY, likeness=likeness)
        if shared > 0.5:
            return Finding(
                Rule.ALL_WORDS_SHARED if shared == 1 else Rule.SOME_WORDS_SHARED, likeness=likeness
            )
        return Finding(Rule.DIFFERENT_TEXT, likeness=likeness * Likeness.IF_DIFFERENT)


def _is_latin(text: str) -> bool:
    return any(letter <= _LAST_LATIN for letter in text if letter.isalpha()) or text.isascii()


def _initials(phrase: Phrase) -> str | None:
    initials = "".join(word.stem[:1] for word in phrase.words if word.stem not in FUNCTION_WORDS)
    return initials if len(initials) > 1 else None
