"""Multiple choice, by letter. A key such as `A, C` asks for both."""

import re
from collections.abc import Sequence
from functools import cached_property

from scoring.answers.compare.comparer import Answer, Comparer, FieldSetting, Finding
from scoring.answers.compare.qualifiers import has_alternative, is_denied
from scoring.answers.likeness import Likeness
from scoring.answers.rules import Rule
from scoring.grid import FieldType
from scoring.outcome import Span
from scoring.text.words import fold
from scoring.values.passage import Passage

_GUESSABLE = re.compile(r"[A-J]|\([A-J]\)")
_ONE = r"[(\[\"']?[A-Za-z][)\]\"']?"
_ONLY_LETTERS = re.compile(
    rf"(?i:(?:options?|choices?|letter) )?(?P<letters>{_ONE}(?:(?:, ?|,? and | ?& ?| ){_ONE}){{0,25}})[.:!]?"
)
_RUN_OF_LETTERS = re.compile(r"A?B?C?D?E?F?G?H?I?J?(?<=\w\w)")
_LEADING = re.compile(
    r"(?i:option |choice )?(?:\((?P<bracketed>[A-Za-z])\)|(?P<letter>[A-Z])(?:[).:]|(?= [-—(])"
    r"|(?=,? (?:because|since)\b)|(?=\n)))(?=\s)"
)
_LETTER = re.compile(r"(?<![\w'°/-])(?<!\w\.)(?:[A-Z]|(?<=\()[a-z](?=\))|(?<=ption )[a-z])(?![\w'+#-]|\.\w)")
# The article and the pronoun.
_ORDINARY_WORD = re.compile(r"[AI] (?!(?:is|and|or|because|since|was|fails|fits|seems)\b)[a-z\d]|I was\b")
_CHOOSING = re.compile(
    r"(?:\b(?:is|be|with|choose|pick|select|answer|say|so|therefore|thus|hence|definitely|clearly)|it's|:)"
    r"[ ,(\"']*(?:(?:option|choice) [(\"']?)?\Z",
    re.IGNORECASE,
)
_AFFIRMED = re.compile(
    r"\)? is (?:the (?:correct|right|best) (?:answer|option|choice|one)|the answer|correct|right|best\b)"
)
_REOPENS = re.compile(
    r"\b(?:or|and|but|however|maybe|perhaps|also|so|actually|wait|answer|correct)\b", re.IGNORECASE
)
_OPTION = re.compile(r"(?:\A|(?<=\s))\(?([A-J])[).:] +(.{1,300}?)(?=\s+\(?[A-J][).:] |\n|\Z)")


def _only_letters(text: str) -> frozenset[str] | None:
    match = _ONLY_LETTERS.fullmatch(text.strip())
    return frozenset(re.findall(r"\b[A-Z]\b", match["letters"].upper())) if match else None


def _option_text(text: str) -> str:
    return " ".join(fold(text).split()).strip(" .,;()-—")


class ChoiceComparer(Comparer):
    type = FieldType.CHOICE

    def __init__(self, references: Sequence[str], setting: FieldSetting) -> None:
        super().__init__(references, setting)
        self._keys = list(filter(None, map(_only_letters, references)))

    @classmethod
    def recognises(cls, reference: str, locale: str | None) -> bool:
        return bool(_GUESSABLE.fullmatch(reference))

    @staticmethod
    def can_read(reference: str) -> bool:
        return _only_letters(reference) is not None

    @cached_property
    def _options(self) -> dict[str, str]:
        """The letter of each option that the question lists, by its text."""
        return {
            _option_text(text): letter for letter, text in _OPTION.findall(self.setting.question.passage.text)
        }

    def compare(self, answer: Answer) -> Finding:
        passage = Passage(answer.text, self.setting.locale)
        text = passage.text.strip()
        if letters := _only_letters(text):
            return self._judge(letters)
        if _RUN_OF_LETTERS.fullmatch(text) and any(len(key) > 1 for key in self._keys):
            return self._judge(frozenset(text))
        if letter := self._options.get(_option_text(text)):
            return self._judge(frozenset(letter))
        if leading := _LEADING.match(text):
            letter, rest = (leading["bracketed"] or leading["letter"]).upper(), text[leading.end() :]
            if self._options.get(_option_text(rest), letter) != letter:
                detail = "The letter and the text name different options."
                return Finding(Rule.COMPETING_VALUES, detail, likeness=Likeness.OPEN)
            others = any(_letters_in(rest)) and (
                _REOPENS.search(rest) or _OPTION.search(rest) or len(rest) < 8
            )
            if (
                not others
                and not is_denied(passage, 0, leading.end())
                and not is_denied(passage, 0, 1)
                and not has_alternative(passage, 0, leading.end())
            ):
                return self._judge(frozenset(letter))
        return self._compare_prose(passage)

    def _compare_prose(self, passage: Passage) -> Finding:
        found = _letters_in(passage.text)
        letters = frozenset(match[0].upper() for match in found)
        if not letters:
            return Finding(Rule.NO_ANSWER_FOUND)
        if len(letters) > 1:
            return Finding(
                Rule.COMPETING_VALUES, likeness=Likeness.EVEN * any(letters & key for key in self._keys)
            )
        start, end = found[-1].span()
        chosen = _CHOOSING.search(passage.text, max(0, start - 30), start) or _AFFIRMED.match(
            passage.text, end
        )
        if not chosen or is_denied(passage, start, end) or has_alternative(passage, start, end):
            likeness = Likeness.EVEN * (letters in self._keys)
            return Finding(Rule.QUALIFIED, "A letter is named, but not plainly chosen.", likeness=likeness)
        return self._judge(letters)

    def _judge(self, letters: frozenset[str]) -> Finding:
        value = ", ".join(sorted(letters))
        if letters in self._keys:
            return Finding(Rule.EQUAL_VALUE, value=value, likeness=Likeness.SAME)
        return Finding(Rule.DIFFERENT_VALUE, f"The answer chooses {value}.", value)

    def mentions(self, passage: Passage) -> list[Span]:
        wanted = frozenset[str]().union(*self._keys)
        return [Span(*match.span()) for match in _letters_in(passage.text) if match[0].upper() in wanted]


def _letters_in(text: str) -> list[re.Match[str]]:
    return [match for match in _LETTER.finditer(text) if not _ORDINARY_WORD.match(text, match.start())]
