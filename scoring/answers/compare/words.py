"""What the types whose key is made of words share."""

import re
from abc import abstractmethod
from collections.abc import Sequence
from itertools import islice

from scoring.answers.compare.comparer import Answer, Claim, Comparer, FieldSetting, Finding, Sort, best
from scoring.answers.compare.names import is_extended
from scoring.answers.compare.phrases import Mention, Phrase, mentions_of, near_mention, shorter_forms, terms
from scoring.answers.compare.qualifiers import has_alternative, is_denied
from scoring.answers.likeness import Likeness
from scoring.answers.rules import Rule
from scoring.outcome import Span
from scoring.text.languages import ANY_LANGUAGE
from scoring.text.words import fold
from scoring.values.passage import Passage

SHORT_REPLY = 12
"""Words."""
LONGEST_VALUE = 120
_MOST_MENTIONS = 20
_GIVES_NAMES = r"\b@naming\b(?!.*\beither\b)"
_COPULA = re.compile(rf"(?:{ANY_LANGUAGE.copula})[.。]?\Z")
_TELLING_MARK = re.compile(r"(?<=\d):(?=\d)|[¹²³⁴-⁹]")


class WordsComparer(Comparer):
    loose: bool

    def __init__(self, references: Sequence[str], setting: FieldSetting) -> None:
        super().__init__(references, setting)
        self._phrases = [Phrase(reference, setting.locale, self.loose) for reference in references]
        if self.loose:
            forms = {form for reference in references for form in shorter_forms(reference)}.difference(
                references
            )
            self._phrases += [Phrase(form, setting.locale, self.loose) for form in sorted(forms)]

    def compare(self, answer: Answer) -> Finding:
        passage = Passage(answer.text, self.setting.locale)
        if self._is_same(passage):
            finding = Finding(Rule.SAME_WORDS, likeness=Likeness.SAME)
        else:
            mentions = islice(mentions_of(self._phrases, passage.words, self.loose), _MOST_MENTIONS)
            findings = [self._judge_mention(passage, mention, answer) for mention in mentions]
            finding = best(findings) if findings else self._judge_likeness(passage)
        if len(passage.text) > LONGEST_VALUE:
            return finding
        return finding._replace(value=" ".join(terms(passage.words, self.loose)) or None)

    def _is_same(self, passage: Passage) -> bool:
        given = terms(passage.words, self.loose)
        return any(_is_same(passage, given, phrase) for phrase in self._phrases)

    def mentions(self, passage: Passage) -> list[Span]:
        exact = [each.span_in(passage) for each in mentions_of(self._phrases, passage.words, self.loose)]
        return exact or sorted(
            {*filter(None, (near_mention(phrase, passage) for phrase in self._phrases[:_MOST_MENTIONS]))}
        )

    def _judge_mention(self, passage: Passage, mention: Mention, answer: Answer) -> Finding:
        finding = self._objection(passage, mention) or self._judge_statement(passage, mention, answer)
        return finding._replace(claims=(Claim(passage, *mention.span_in(passage), Sort.NAME),))

    def _objection(self, passage: Passage, mention: Mention) -> Finding | None:
        """Why these words, although they are the key's, may not be the key."""
        start, end = mention.span_in(passage)
        if mention.phrase.is_formula or _telling_marks(passage.text[start:end]) != _telling_marks(
            mention.phrase.text
        ):
            return Finding(Rule.EXPRESSION, likeness=Likeness.DOUBTED)
        question = self.setting.question
        if is_denied(passage, start, end, question.text) or self._has_rival(passage, mention):
            return Finding(Rule.QUALIFIED, likeness=Likeness.DOUBTED)
        if is_extended(passage, mention, question):
            return Finding(Rule.LONGER_NAME, likeness=Likeness.EXTENDED)
        return None

    def _has_rival(self, passage: Passage, mention: Mention) -> bool:
        """Whether an "or" offers something else than a second name for the same thing."""
        start, end = mention.span_in(passage)
        if not has_alternative(passage, start, end):
            return False
        is_proper_name = passage.text[start].isupper() and passage.text[start - 1 : start] != '"'
        return (
            not self.loose
            or is_proper_name
            or not passage.speech[_GIVES_NAMES].search(passage.around(start, end)[0])
        )

    @abstractmethod
    def _judge_statement(self, passage: Passage, mention: Mention, answer: Answer) -> Finding:
        """For a mention of the key that nothing next to it takes back."""

    @abstractmethod
    def _judge_likeness(self, passage: Passage) -> Finding:
        """For an answer that does not mention the key."""


def _is_same(passage: Passage, given: tuple[str, ...], phrase: Phrase) -> bool:
    if phrase.is_formula or not phrase.terms:
        return "".join(passage.text.split()).rstrip(".") == "".join(phrase.text.split()).rstrip(".")
    if given == phrase.terms:
        is_question = passage.text.endswith("?") and not phrase.text.endswith("?")
        return not is_question and _telling_marks(passage.text) == _telling_marks(phrase.text)
    # Scripts without spaces split into words differently at different widths.
    return (
        not phrase.text.isascii()
        and _telling_marks(passage.text) == _telling_marks(phrase.text)
        and fold(phrase.text) == fold(_COPULA.sub("", passage.text))
    )


def _telling_marks(text: str) -> list[str]:
    """What words leave out although it makes another value: 3:1 is not 3-1, nor x² x2."""
    return _TELLING_MARK.findall(text)
