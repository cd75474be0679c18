"""The types of field. A member of `FieldType` names a module here, which holds its `Comparer`."""

from collections.abc import Sequence
from importlib import import_module

from scoring.answers.compare.comparer import Comparer, FieldSetting
from scoring.grid import FieldType

_COMPARERS: dict[FieldType, type[Comparer]] = {
    kind: getattr(import_module(f"{__name__}.{kind}"), f"{kind.title()}Comparer")
    for kind in FieldType
    if kind is not FieldType.AUTO
}


def comparers_for(references: Sequence[str], setting: FieldSetting) -> list[Comparer]:
    """One comparer for each type among the references."""
    if declared := _COMPARERS.get(setting.spec.type):
        comparer = declared if all(map(declared.can_read, references)) else _COMPARERS[FieldType.TEXT]
        return [comparer(references, setting)]
    groups: dict[type[Comparer], list[str]] = {}
    for reference in references:
        groups.setdefault(_guessed(reference.strip(), setting.locale), []).append(reference)
    return [comparer(group, setting) for comparer, group in groups.items()]


def guessed_type(reference: str, locale: str | None) -> FieldType:
    return _guessed(reference.strip(), locale).type


def _guessed(reference: str, locale: str | None) -> type[Comparer]:
    """`auto` takes the first type that recognises the reference."""
    recognising = (each for each in _COMPARERS.values() if each.recognises(reference, locale))
    return next(recognising, _COMPARERS[FieldType.OPEN])
