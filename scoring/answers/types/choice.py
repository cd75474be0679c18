"""Multiple choice. An option is picked by its letter, its number or its text, and `A, C` asks for two."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property

from scoring.answers.comparer import Answer, Comparer, FieldSetting, Finding, Value
from scoring.answers.likeness import Likeness
from scoring.answers.rules import Rule
from scoring.answers.types.words import Terms, find_terms, terms
from scoring.grid import FieldType
from scoring.outcome import Span
from scoring.text.plain import plain_text
from scoring.text.words import fold, has_digit
from scoring.values.formulas import Equality, compare_formulas, looks_like_formula
from scoring.values.passage import Passage

_ONE = r"""\$?[(\["']{0,2}(?:[A-Za-z]|\d\d?)[)\]"']{0,2}"""
_ONLY_LABELS = re.compile(rf"{_ONE}(?:(?:[,、] ?|,? and | ?[&和] ?|(?<=\w) | (?=\()){_ONE}){{0,25}}[.:。]?")
_GUESSABLE = re.compile(r"""[A-J][.)]?|\([A-Ja-j]\)\.?|\[["'][A-J]["']\]""")
_LABEL = re.compile(
    r"(?<![A-Za-zÀ-ӿ\d_'°/-])(?<![A-Za-z\d]\.)(?:[A-Z]|\d\d?|(?<=\()[a-z](?=\))|(?<=ption )[a-z])"
    r"(?![A-Za-zÀ-ӿ\d_'+#-]|[.,][A-Za-z\d])"
)
_BEFORE_TEXT = re.compile(r"""(?:[).:]+|\)? [-—]|\)? ?\() *["']?""")
# Where the question lists no options, a label's text is taken on trust if it holds no other label.
_UNKNOWN_TEXT = re.compile(
    r"(?=[A-Z\d])(?:A |(?!\b[A-J]\b|\bor\b)[^.,;:(\n]|(?<=\d)[.,]\d){1,200}+(?=\.?(?:\n|\Z))"
)


class ChoiceComparer(Comparer):
    """Compares the options that an answer picks with those that the reference names."""

    type = FieldType.CHOICE
    has_listed_values = True

    def __init__(self, references: Sequence[str], setting: FieldSetting) -> None:
        super().__init__(references, setting)
        self._options = setting.question.options
        self._right = list(filter(None, (self._labels(each) or self._with_text(each) for each in references)))

    @classmethod
    def recognises(cls, reference: str, setting: FieldSetting) -> bool:
        is_letters = (
            reference.isupper() and setting.question.options and cls([reference], setting)._labels(reference)
        )
        return bool(is_letters or _GUESSABLE.fullmatch(plain_text(reference).text.strip()))

    def read_references(self) -> list[str]:
        return [", ".join(sorted(set(labels))) for labels in self._right]

    def compare_bare(self, answer: Answer) -> Finding | None:
        # With no options listed, `c` may be another symbol than `C`.
        is_symbol = answer.text.islower() and len(answer.text) == 1 and self.setting.question.text
        if is_symbol and not (self._options or self.setting.typed):
            return None
        by_label = self._labels(answer.text)
        by_text = self._with_text(answer.text) if answer.text.isdigit() or not by_label else ()
        readings = [by_label] * bool(by_label) + [(label,) for label in by_text]
        return self._agreed(readings) if readings else None

    def values(self, passage: Passage) -> list[Value]:
        """Return the labels and the options' texts. A label with its own text after it is one value."""
        text, ordinary = passage.text, passage.patterns["(?-i:@ordinary_letter)"]
        texts = {each.start: each for each in find_terms(passage, self._by_terms)}
        labels = (
            self._at_label(match, passage, texts)
            for match in _LABEL.finditer(text)
            if self._is_label(match[0].upper()) and not ordinary.match(text, match.start())
        )
        found: list[Value] = []
        for value in sorted((*labels, *texts.values()), key=lambda each: (each.start, -each.end)):
            if not (found and value.start < found[-1].end):
                found.append(value)
        return found

    def _at_label(self, match: re.Match[str], passage: Passage, texts: dict[int, Value]) -> Value:
        """Return the value that starts with this label. Its content is each option that it may mean."""
        text, picked = passage.text, (match[0].upper(),)
        gap = _BEFORE_TEXT.match(text, match.end())
        if gap and (own := texts.get(gap.end())) and own.content == picked:
            return Value(match.start(), own.end, picked)
        if (
            gap
            and not self._options
            and (unknown := _UNKNOWN_TEXT.match(text, gap.end()))
            and not passage.patterns["@retraction"].search(unknown[0])
        ):
            return Value(match.start(), unknown.end(), picked)
        before = passage.words_in(max(0, match.start() - 20), match.start())[-1:]
        # The B of "vitamin B" is no option, and a bare 4 may be another option's text.
        if (
            before
            and text[before[0].end : match.start()] == " "
            and not passage.patterns["@linking"].fullmatch(before[0].folded)
        ):
            return Value(*match.span(), ())
        is_bare = not (gap or text.endswith("ption ", 0, match.start())) and match.start() in texts
        return Value(*match.span(), picked + texts[match.start()].content if is_bare else picked)

    def compare(self, value: Value) -> Finding:
        if any(set(value.content) < set(labels) for labels in self._right):
            return Finding(Rule.PART_OF_KEY if value.content else Rule.AMBIGUOUS, likeness=Likeness.EVEN)
        return self._agreed([(label,) for label in value.content])

    def mentions(self, passage: Passage) -> list[Span]:
        wanted = {label for labels in self._right for label in labels}
        ordinary = passage.patterns["(?-i:@ordinary_letter)"]
        found = (match for match in _LABEL.finditer(passage.text) if match[0].upper() in wanted)
        return [Span(*match.span()) for match in found if not ordinary.match(passage.text, match.start())]

    def _judge(self, labels: Terms) -> Finding:
        picked = ", ".join(sorted(set(labels)))
        if picked not in self.read_references():
            return Finding(Rule.DIFFERENT_VALUE, f"The answer chooses {picked}.", picked)
        if labels not in self._right and self.setting.question.asks("@asks_order"):
            return Finding(Rule.ALL_WORDS_SHARED, likeness=Likeness.EVEN)
        return Finding(Rule.EQUAL_VALUE, value=picked, likeness=Likeness.SAME)

    def _agreed(self, readings: Sequence[Terms]) -> Finding:
        first, *others = map(self._judge, readings)
        return (
            first
            if all(each.rule is first.rule for each in others)
            else Finding(Rule.AMBIGUOUS, likeness=Likeness.DOUBTED)
        )

    def _is_label(self, label: str) -> bool:
        return (
            label in self._options
            if self._options
            else label.isdigit() == has_digit(fold(self.references[0]))
        )

    def _labels(self, text: str) -> Terms:
        """Return the labels, if the text has nothing else: `(b)`, `A and C`, `ACD` or `['A']`."""
        text = unicodedata.normalize("NFKC", plain_text(text).text.strip())
        if (
            re.fullmatch("[A-J]+", text)
            and len(set(text)) == len(text)
            and (self._options or self.setting.typed)
        ):
            labels = list(text)
        else:
            labels = re.findall(r"\b(?:[A-Z]|\d+)\b", text.upper()) if _ONLY_LABELS.fullmatch(text) else []
        return tuple(labels) if all(map(self._is_label, labels)) else ()

    def _with_text(self, text: str) -> Terms:
        """Return the options that have this text, or else this value."""
        if same := self._by_terms.get(terms(Passage(text, None).words)):
            return same
        options = self._options.items() if looks_like_formula(text) else ()
        return tuple(
            label for label, option in options if compare_formulas(option, text).equality is Equality.EQUAL
        )

    @cached_property
    def _by_terms(self) -> dict[Terms, Terms]:
        """Each option's label by its words. Words that two options share, or a label alone, pick none."""
        words = {label: terms(Passage(text, None).words) for label, text in self._options.items()}
        shared = list(words.values())
        return {
            each: (label,)
            for label, each in words.items()
            if shared.count(each) == 1 and not ("".join(each).isalpha() and len("".join(each)) == 1)
        }
