"""References in a sheet that can be read in two ways. The owner says which, and the settings keep it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Literal, Self

from review_app.errors import BadInput, Remedy
from review_app.intake.records import FileReading, ReadItem
from scoring import FieldType, Grid, Item

_NUMERAL = re.compile(r"[^\d]{0,12}?(\d[\d., ]*\d)[^\d]{0,12}")
_GROUP_OR_DECIMALS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_DECIMAL_COMMA = re.compile(r"\d{1,3}([. ]\d{3})+,\d+|\d+,\d+")
_DECIMAL_POINT = re.compile(r"\d{1,3}(,\d{3})+(\.\d+)?|\d+\.\d+")
_NUMERIC = (FieldType.AUTO, FieldType.NUMBER, FieldType.AMOUNT, FieldType.INTEGER)


class SettingNeeded(BadInput):
    """A file cannot be read until the owner gives this setting."""

    def of(self, setting: Literal["locale", "blank_references"]) -> Self:
        """Record which setting is needed, and return this error."""
        self.setting = setting
        return self


def require_locale(items: Iterable[ReadItem], files: Sequence[FileReading], grid: Grid) -> None:
    """Refuse a reference such as `1,250` in a sheet that shows signs of decimal commas and has no locale."""
    sheets = {file.path: file.separator for file in files if file.separator is not None}
    numerals: defaultdict[Path, list[tuple[str, int]]] = defaultdict(list)
    for item, path, row in items if sheets and not grid.locale else ():
        if path in sheets and not item.locale:
            numerals[path] += ((numeral, row) for numeral in _numerals(item, grid))
    for path, found in numerals.items():
        clear = [numeral for numeral, _ in found if not _GROUP_OR_DECIMALS.fullmatch(numeral)]
        if comma := next(filter(_DECIMAL_COMMA.fullmatch, clear), None):
            sign = f"another is {comma!r}"
        elif sheets[path] == ";" and not any(map(_DECIMAL_POINT.fullmatch, clear)):
            sign = "the file has semicolons, as where decimals have commas"
        else:
            continue
        for numeral, row in found:
            if _GROUP_OR_DECIMALS.fullmatch(numeral):
                raise SettingNeeded.at(
                    path,
                    row,
                    f"the reference {numeral!r} may be {re.sub('[.,]', '', numeral)} or a little over "
                    f"{numeral[:-4]}, since {sign}. It needs a locale.",
                    Remedy("For decimal commas, as in German", "--locale", "de_DE"),
                    Remedy("For decimal points", "--locale", "en_US"),
                ).of("locale")


def _numerals(item: Item, grid: Grid) -> Iterator[str]:
    if not re.search(r"\d[.,]\d", str(item.reference)):
        return
    for field, accepted in item.references(grid).items():
        spec = grid.spec_of(field)
        if spec.type in _NUMERIC and not spec.locale and isinstance(accepted, list | tuple):
            yield from (match[1] for text in accepted if (match := _NUMERAL.fullmatch(str(text))))
