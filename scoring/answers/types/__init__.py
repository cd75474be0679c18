"""The types of field. Each has a `Comparer`."""

from collections.abc import Sequence

from scoring.answers.comparer import Comparer, FieldSetting
from scoring.answers.types.boolean import BooleanComparer
from scoring.answers.types.choice import ChoiceComparer
from scoring.answers.types.date import DateComparer
from scoring.answers.types.formula import FormulaComparer
from scoring.answers.types.identifier import IdentifierComparer
from scoring.answers.types.label import LabelComparer
from scoring.answers.types.literal import LiteralComparer
from scoring.answers.types.number import AmountComparer, IntegerComparer, NumberComparer
from scoring.answers.types.ratio import RatioComparer
from scoring.answers.types.time import TimeComparer
from scoring.answers.types.words import OpenComparer, TextComparer

COMPARERS: tuple[type[Comparer], ...] = (
    *(NumberComparer, AmountComparer, IntegerComparer, DateComparer, TimeComparer, RatioComparer),
    *(ChoiceComparer, BooleanComparer, LabelComparer, IdentifierComparer, FormulaComparer),
    *(LiteralComparer, TextComparer, OpenComparer),
)
"""`auto` takes the first that recognises the reference."""
_BY_TYPE = {comparer.type: comparer for comparer in COMPARERS}


def comparers_for(references: Sequence[str], setting: FieldSetting) -> list[Comparer]:
    """Return one comparer for each type among the references."""
    groups: dict[type[Comparer], list[str]] = {}
    for reference in references:
        recognising = (each for each in COMPARERS if each.recognises(reference, setting))
        groups.setdefault(_BY_TYPE.get(setting.spec.type) or next(recognising), []).append(reference)
    return [comparer(group, setting) for comparer, group in groups.items()]
