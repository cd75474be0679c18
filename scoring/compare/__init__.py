"""Comparing an answer with a key. A type is one `Comparer`, listed here."""

from collections.abc import Sequence

from scoring.compare.base import Comparer, Setting
from scoring.compare.booleans import BooleanComparer
from scoring.compare.choices import ChoiceComparer
from scoring.compare.dates import DateComparer
from scoring.compare.identifiers import IdentifierComparer
from scoring.compare.numbers import AmountComparer, NumberComparer
from scoring.compare.open_answers import OpenComparer
from scoring.compare.texts import TextComparer
from scoring.grid import FieldType

# `auto` takes the first that recognises the reference.
_COMPARERS: tuple[type[Comparer], ...] = (
    NumberComparer,
    AmountComparer,
    DateComparer,
    BooleanComparer,
    ChoiceComparer,
    IdentifierComparer,
    TextComparer,
    OpenComparer,
)
_BY_TYPE = {comparer.type: comparer for comparer in _COMPARERS}


def comparers_for(references: Sequence[str], setting: Setting) -> list[Comparer]:
    """One comparer for each type among the references."""
    if declared := _BY_TYPE.get(setting.spec.type):
        # Options may be words as well as letters.
        if declared is ChoiceComparer and not all(map(ChoiceComparer.can_read, references)):
            declared = TextComparer
        return [declared(references, setting)]
    groups: dict[type[Comparer], list[str]] = {}
    for reference in references:
        groups.setdefault(_BY_TYPE[guess_type(reference, setting.locale)], []).append(reference)
    return [comparer(group, setting) for comparer, group in groups.items()]


def guess_type(reference: str, locale: str | None) -> FieldType:
    reference = reference.strip()
    return next((each.type for each in _COMPARERS if each.recognises(reference, locale)), FieldType.OPEN)
