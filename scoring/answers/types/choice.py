"""Multiple choice, by letter. A key such as `A, C` asks for both."""

import re
from collections.abc import Sequence

from scoring.answers.compare.comparer import Answer, Claim, Comparer, FieldSetting, Finding, Sort
from scoring.answers.compare.options import labels_of, listed_options
from scoring.answers.likeness import Likeness
from scoring.answers.rules import Rule
from scoring.grid import FieldType
from scoring.outcome import Span
from scoring.text.languages import ANY_LANGUAGE
from scoring.text.plain import plain_text
from scoring.values.passage import Passage

_GUESSABLE = re.compile(r"[A-J][.)]?|\([A-Ja-j]\)\.?")
_ONE = r"\$?[(\[\"']?[A-Za-z][)\]\"']?"
_ONLY_LETTERS = re.compile(
    rf"(?i:(?:{ANY_LANGUAGE.option}) ?)?(?P<letters>{_ONE}(?:(?:[,、] ?|,? and | ?[&和] ?| ){_ONE}){{0,25}})"
    rf" ?(?:{ANY_LANGUAGE.copula})?[.:!。]?"
)
_RUN_OF_LETTERS = re.compile(r"A?B?C?D?E?F?G?H?I?J?(?<=\w\w)")
_LEADING = re.compile(
    r"(?i:option |choice )?(?:\((?P<bracketed>[A-Za-z])\)|(?P<letter>[A-Z])(?:[).:]|(?= [-—(])"
    r"|(?=,? (?:because|since)\b)|(?=\n)))(?=[.,:]?\s)"
)
_LETTER = re.compile(
    r"(?<![A-Za-zÀ-ӿ\d_'°/-])(?<![A-Za-z\d]\.)(?:[A-Z]|(?<=\()[a-z](?=\))|(?<=ption )[a-z])"
    r"(?![A-Za-zÀ-ӿ\d_'+#-]|\.[A-Za-z\d])"
)
_CHOOSING = r"""(?:\b@choosing|:)[ ,("']*(?:@option ?[("']?)?\Z"""
_REOPENS = (
    r"\b(?:@alternative|@conjunction|@contrast|@hedge|@correcting|also|so|answer)\b|(?-i:\b[A-J][).:] )"
)


def _only_letters(text: str) -> frozenset[str] | None:
    match = _ONLY_LETTERS.fullmatch(plain_text(text).text.strip())
    return frozenset(re.findall(r"\b[A-Z]\b", match["letters"].upper())) if match else None


class ChoiceComparer(Comparer):
    type = FieldType.CHOICE

    def __init__(self, references: Sequence[str], setting: FieldSetting) -> None:
        super().__init__(references, setting)
        self._keys = list(filter(None, map(_only_letters, references)))

    @classmethod
    def recognises(cls, reference: str, locale: str | None) -> bool:
        return bool(_GUESSABLE.fullmatch(plain_text(reference).text.strip()))

    @staticmethod
    def can_read(reference: str) -> bool:
        return _only_letters(reference) is not None

    def compare(self, answer: Answer) -> Finding:
        passage = Passage(answer.text, self.setting.locale)
        text, question = passage.text.strip(), self.setting.question
        if letters := _only_letters(text):
            is_sequence = len(letters) > 1 and letters in self._keys and question.asks("@asks_order")
            if is_sequence and _in_order(text) not in map(_in_order, self.references):
                return Finding(Rule.ALL_WORDS_SHARED, likeness=Likeness.EVEN)
            return self._judge(letters)
        if _RUN_OF_LETTERS.fullmatch(text) and any(len(key) > 1 for key in self._keys):
            return self._judge(frozenset(text))
        options = {label: each for label, each in listed_options(question.text).items() if label.isalpha()}
        if len(named := labels_of(answer.text, options)) == 1:
            return self._judge(frozenset(named))
        if leading := _LEADING.match(passage.text):
            letter, rest = (leading["bracketed"] or leading["letter"]).upper(), passage.text[leading.end() :]
            named = labels_of(rest.lstrip(".,: "), options)
            if letter in named:
                return self._judge(frozenset(letter))
            if named:
                detail = "The letter and the text name different options."
                return Finding(Rule.COMPETING_VALUES, detail, likeness=Likeness.OPEN)
            others = {match[0].upper() for match in _letters_in(Passage(rest, passage.locale))} - {letter}
            if not (others and (passage.speech[_REOPENS].search(rest) or len(rest) < 8)):
                claims = (Claim(passage, 0, leading.end(), Sort.LABEL),)
                return self._judge(frozenset(letter))._replace(claims=claims)
        return self._compare_prose(passage)

    def _compare_prose(self, passage: Passage) -> Finding:
        found = _letters_in(passage)
        letters = frozenset(match[0].upper() for match in found)
        if not letters:
            return Finding(Rule.NO_ANSWER_FOUND)
        if len(letters) > 1:
            return Finding(
                Rule.COMPETING_VALUES, likeness=Likeness.EVEN * any(letters & key for key in self._keys)
            )
        start, end = found[-1].span()
        speech, text = passage.speech, passage.text
        chosen = speech[_CHOOSING].search(text, max(0, start - 30), start)
        if not (chosen or speech[r"\)?@chosen_after"].match(text, end)):
            likeness = Likeness.EVEN * (letters in self._keys)
            return Finding(Rule.QUALIFIED, "A letter is named, but not plainly chosen.", likeness=likeness)
        return self._judge(letters)._replace(claims=(Claim(passage, start, end, Sort.LABEL),))

    def _judge(self, letters: frozenset[str]) -> Finding:
        value = ", ".join(sorted(letters))
        if letters in self._keys:
            return Finding(Rule.EQUAL_VALUE, value=value, likeness=Likeness.SAME)
        return Finding(Rule.DIFFERENT_VALUE, f"The answer chooses {value}.", value)

    def mentions(self, passage: Passage) -> list[Span]:
        wanted = frozenset[str]().union(*self._keys)
        return [Span(*match.span()) for match in _letters_in(passage) if match[0].upper() in wanted]


def _in_order(text: str) -> list[str]:
    return re.findall(r"\b[A-Z]\b", text.upper())


def _letters_in(passage: Passage) -> list[re.Match[str]]:
    text, ordinary = passage.text, passage.speech["(?-i:@ordinary_letter)"]
    return [match for match in _LETTER.finditer(text) if not ordinary.match(text, match.start())]
