"""What the question and its source say about the answer. Most of it is read only when needed."""

import re
from decimal import Decimal
from functools import cached_property, lru_cache

from scoring.answers.question_words import QuestionWords
from scoring.text.languages import ANY_LANGUAGE, ENGLISH
from scoring.text.scale_headings import scale_headings
from scoring.text.words import read_words
from scoring.values.currencies import currency_names, currency_signs
from scoring.values.number import Currency
from scoring.values.passage import Passage
from scoring.values.units import read_unit, same_label

# A question may ask for a scale in words that head no table.
_ASKED_SCALE = re.compile(
    r"(?:\bin|\bhow many|\()\s?(?:units of |the )?(?:[a-z]{3} |us\$ ?|[$€£¥₹] ?)?"
    r"(thousand|million|billion|trillion|lakh|crore)s?\b(?! of (?:years|people))"
)
_COUNTED = re.compile(
    r"\bhow many (?:more |fewer |total |whole |full )?((?:square |cubic )?[^\W\d]+(?: per \w+)?)",
    re.IGNORECASE,
)
_IN_UNIT = re.compile(
    r"\b[Ii]n (?:units? of )?((?:square |cubic |US |Canadian |Australian )?"
    r"[^\s\d,.?;:()]+(?: per \w+)?)(?= ?(?:[,.?;:)]|\Z))"
)
_PERCENT = re.compile(f"%|{ANY_LANGUAGE.percent}")
_IN_PERCENT = re.compile(r"\bin (?:units of )?(?:%|percent|per cent)")
_LABEL = r"(?<!\S)[(\[]?([A-Ja-j]|\d\d?)[)\].:] +"
_SECOND_LABEL = re.compile(r"[Bb2][)\].:] ")
_ORDERS = ("ABCDEFGHIJ", "abcdefghij", [str(number) for number in range(1, 21)])


class Question:
    """An item's question and source, as read in one locale."""

    def __init__(self, text: str | None, context: str | None, locale: str | None) -> None:
        self.text = text or ""
        self._context = context or ""
        self._locale = locale

    @cached_property
    def passage(self) -> Passage:
        """The question's text."""
        return Passage(self.text, self._locale)

    @property
    def source(self) -> Passage | None:
        """The item's source, if it has one."""
        return _source(self._context, self._locale) if self._context else None

    def asks(self, words: str) -> bool:
        """Return whether the question has these words of its language, as in `@asks_order`."""
        return bool(self.text and self.passage.patterns[words].search(self.text))

    @cached_property
    def words(self) -> QuestionWords:
        """The question's words, which a reply may repeat."""
        return QuestionWords(self.passage)

    @cached_property
    def options(self) -> dict[str, str]:
        """The text of each option that the question lists, by its label in capitals.

        Labels count only in their order, from the first.
        """
        marks = list(re.finditer(_LABEL, self.text)) if _SECOND_LABEL.search(self.text) else []
        for order in _ORDERS:
            run: list[re.Match[str]] = []
            for mark in marks:
                if mark[1] == order[0] and len(run) < 2:
                    run = [mark]
                elif 0 < len(run) < len(order) and mark[1] == order[len(run)]:
                    run.append(mark)
            if len(run) > 1:
                ends = [*(mark.start() for mark in run[1:]), len(self.text)]
                return {
                    mark[1].upper(): self.text[mark.end() : end].partition("\n")[0].strip()
                    for mark, end in zip(run, ends, strict=True)
                }
        return {}

    # What the question says about a number

    @cached_property
    def scale(self) -> int:
        """The power of ten that is asked for: 6 for "in USD millions"."""
        return _stated_scale(self.text) if self.text else 0

    @cached_property
    def source_scale(self) -> int:
        """The power of ten that the source's heading gives."""
        return _stated_scale(self._context)

    def source_states(self, value: Decimal) -> bool:
        """Return whether the source has this very figure, and only one scale for its figures."""
        scales = {power for _, power in scale_headings(self._context)}
        numbers = self.source.numbers if self.source and len(scales) == 1 else ()
        return any(number.value == value and not number.scale for number in numbers)

    def counts(self, label: str) -> bool:
        """Return whether the question has this noun."""
        return self.words.says(read_words(label))

    @cached_property
    def counted(self) -> str:
        """What the question asks "how many" of, if it does."""
        return str(next(reversed(_COUNTED.findall(self.text)), ""))

    def counts_something_else(self, label: str) -> bool:
        """Return whether it asks "how many" of one thing, and `label` is another that it speaks of."""
        others = (number.unit for number in self.passage.numbers if number.unit)
        return (
            bool(self.counted)
            and not same_label(label, self.counted)
            and any(same_label(label, each) for each in others)
        )

    @cached_property
    def asks_percent(self) -> bool:
        """Whether it speaks of a percentage, and asks for no other form of a share."""
        return bool(_PERCENT.search(self.text.lower())) and not self.asks("@asks_proportion")

    @cached_property
    def demands_percent(self) -> bool:
        """Whether it says that the answer is to be in percent."""
        return bool(_IN_PERCENT.search(self.text.lower()))

    @cached_property
    def unit(self) -> str:
        """The known unit that is asked for, as in "how many hours" or "in km"."""
        return next((name for name in self._named_units if read_unit(name, self._locale)), "")

    @cached_property
    def currency(self) -> Currency | None:
        """The currency that is asked for."""
        signs, names = currency_signs(self._locale), currency_names(self._locale)
        return next(
            filter(None, (signs.get(name) or names.get(name.lower()) for name in self._named_units)), None
        )

    @cached_property
    def values(self) -> frozenset[Decimal]:
        """The numbers that the question states."""
        return frozenset(number.value for number in self.passage.numbers)

    @cached_property
    def _named_units(self) -> list[str]:
        return [*_IN_UNIT.findall(self.passage.text)[::-1], *_COUNTED.findall(self.passage.text)[::-1]]


question_of = lru_cache(maxsize=16)(Question)
"""Return the `Question` for these arguments, which the fields of an item share."""


@lru_cache(maxsize=16)
def _source(context: str, locale: str | None) -> Passage:
    """Many questions may share one source, which is then scanned only once."""
    return Passage(context, locale, spaced_groups=False)


@lru_cache(maxsize=16)
def _stated_scale(text: str) -> int:
    lower = text.lower()
    may_ask = "illion" in lower or "thousand" in lower or "lakh" in lower or "crore" in lower
    if may_ask and (asked := _ASKED_SCALE.search(lower)):
        return ENGLISH.scales[asked[1]]
    return next((power for _, power in scale_headings(text)), 0)
