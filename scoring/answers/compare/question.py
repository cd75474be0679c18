"""What the question and its source say about the form of the answer. Most of it is read only when needed."""

import re
from collections.abc import Iterable
from decimal import Decimal
from functools import cached_property

from scoring.text.languages import ANY_LANGUAGE, ENGLISH
from scoring.text.scale_headings import scale_headings
from scoring.text.speech import WORD, languages_of, root
from scoring.text.words import FUNCTION_WORDS, Word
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


class Question:
    def __init__(self, text: str | None, context: str | None, locale: str | None) -> None:
        self.text = text or ""
        self._context = context
        self._locale = locale
        self._lower = self.text.lower()
        self._asked: dict[str, bool] = {}

    def asks(self, words: str) -> bool:
        """Whether the question has these words of its language, as in `@asks_order`."""
        if words not in self._asked:
            self._asked[words] = bool(self.text and self.passage.speech[words].search(self.text))
        return self._asked[words]

    @cached_property
    def roots(self) -> frozenset[str]:
        return frozenset(map(root, WORD.findall(self._lower.replace("’", "'"))))

    @cached_property
    def is_familiar(self) -> bool:
        return bool(languages_of(self.text))

    @cached_property
    def scale(self) -> int:
        """6 for "in USD millions"."""
        return _stated_scale(self.text) if self.text else 0

    @cached_property
    def passage(self) -> Passage:
        return Passage(self.text, self._locale)

    @property
    def has_source(self) -> bool:
        return bool(self._context)

    @cached_property
    def source(self) -> Passage | None:
        return Passage(self._context, self._locale, spaced_groups=False) if self._context else None

    @cached_property
    def source_scale(self) -> int:
        return _stated_scale(self._context or "")

    def source_states(self, value: Decimal) -> bool:
        """Whether the source has this very figure, and only one scale for its figures."""
        scales = {power for _, power in scale_headings(self._context or "")}
        numbers = self.source.numbers if self.source and len(scales) == 1 else ()
        return any(number.value == value and not number.scale for number in numbers)

    def counts(self, label: str) -> bool:
        return all(root(word) in self.roots for word in WORD.findall(label.lower()))

    @cached_property
    def asks_percent(self) -> bool:
        return bool(_PERCENT.search(self._lower)) and not self.asks("@asks_proportion")

    @cached_property
    def demands_percent(self) -> bool:
        return bool(_IN_PERCENT.search(self._lower))

    @cached_property
    def _topic(self) -> frozenset[str]:
        return self.passage.stems - FUNCTION_WORDS - {"many", "much"}

    def echo(self, words: Iterable[Word]) -> float:
        """The share of the question's own words that these repeat."""
        return len(self._topic & {word.stem for word in words}) / len(self._topic) if self._topic else 0.0

    @cached_property
    def _named_units(self) -> list[str]:
        return [*_IN_UNIT.findall(self.passage.text)[::-1], *_COUNTED.findall(self.passage.text)[::-1]]

    @cached_property
    def unit(self) -> str:
        """The known unit asked for: "how many hours", "in km"."""
        return next((name for name in self._named_units if read_unit(name, self._locale)), "")

    @cached_property
    def currency(self) -> Currency | None:
        signs, names = currency_signs(self._locale), currency_names(self._locale)
        return next(
            filter(None, (signs.get(name) or names.get(name.lower()) for name in self._named_units)), None
        )

    @cached_property
    def values(self) -> frozenset[Decimal]:
        return frozenset(number.value for number in self.passage.numbers)

    def counts_something_else(self, label: str) -> bool:
        """It asks for brens, and the item also counts in `label`, so that is not another word for them."""
        if not self._named_units or any(same_label(label, asked) for asked in self._named_units):
            return False
        return self._is_counted(label) and any(map(self._is_counted, self._named_units))

    def _is_counted(self, label: str) -> bool:
        return any(same_label(label, unit) for unit in self._counted_units)

    @cached_property
    def _counted_units(self) -> frozenset[str]:
        numbers = [*self.passage.numbers, *(self.source.numbers if self.source else ())]
        return frozenset(number.unit for number in numbers if number.unit)


def _stated_scale(text: str) -> int:
    lower = text.lower()
    may_ask = "illion" in lower or "thousand" in lower or "lakh" in lower or "crore" in lower
    if may_ask and (asked := _ASKED_SCALE.search(lower)):
        return ENGLISH.scales[asked[1]]
    return next((power for _, power in scale_headings(text)), 0)
