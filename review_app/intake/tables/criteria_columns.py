"""An item's criteria, from a list in one cell, a column for each, or a row for each."""

import re
from collections.abc import Iterator
from typing import Any

from review_app.intake.files.json_text import as_text
from review_app.intake.files.literals import literal
from review_app.intake.harnesses.values import key_named
from review_app.intake.tables.cells import BadValue, brief, clean_name, folded, is_yes, share
from review_app.intake.tables.table import Table, header_key
from review_app.rows import Row

_NAMES: dict[str, list[tuple[str, ...]]] = {
    "text": [("text",), ("criterion", "criteria", "description")],
    "id": [("id", "criterionid"), ("name",)],
    "weight": [("weight",), ("points",)],
    "critical": [("critical",)],
}
_OWN_COLUMN = re.compile(r"(?:criterion|criteria|rubric)(?:[ _#-]*(\d+)|\s*[.:]\s*(\S.*))", re.IGNORECASE)
_MLFLOW_SCORE = re.compile(r"(.+)/v\d+/score")
_BULLET = re.compile(r"\A(?:[-*•]|\d{1,2}[.)])\s+")


class CriteriaColumns:
    """The columns of a table that hold criteria."""

    def __init__(self, table: Table) -> None:
        self._listed = table.columns.get("criteria")
        free = {header_key(header): header for header in table.headers if header not in table.used}

        def beside(suffix: str) -> dict[str, str]:
            """Return the columns that go with a criterion's, such as `weight 2` with `criterion 2`."""
            names = {"weight": ("weight", "points"), "critical": ("critical",), "id": ("criterionid",)}
            keys = ((part, header_key(name + suffix)) for part in names for name in names[part])
            return {part: free[key] for part, key in keys if key in free}

        self._beside_listed = beside("") if self._listed else {}
        self._own = {
            found[2] or f"c{int(found[1])}": {"text": header} | beside(found[1] or found[2])
            for header in free.values()
            if (found := _OWN_COLUMN.fullmatch(header))
        }
        self.rated = {
            found[1]: header for header in free.values() if (found := _MLFLOW_SCORE.fullmatch(header))
        }
        """By criterion, the column in which MLflow's judge rated each answer."""
        parts = (self._beside_listed, *self._own.values())
        self.headers = [header for columns in parts for header in columns.values()]

    def read(self, row: Row) -> list[Row]:
        """Return the criteria that a row gives."""
        shared = {part: row.get(header) for part, header in self._beside_listed.items()}
        cell = row.get(self._listed) if self._listed else None
        is_one = isinstance(cell, str) and cell.strip() and header_key(self._listed or "") == "criterion"
        given = [shared | each for each in _listed([cell] if is_one else cell)]
        for name, columns in self._own.items():
            if as_text(row.get(columns["text"])).strip():
                given.append({"id": name} | {part: row.get(header) for part, header in columns.items()})
        given += (
            {"id": name, "text": f"The reply is good on {name.replace('_', ' ')}."} for name in self.rated
        )
        return list(map(criterion_from, given))


def criterion_from(given: Row) -> Row:
    """Return a criterion as an item holds it, from an object that may have other names for its parts."""
    parts = {part: given[key] for part, tiers in _NAMES.items() if (key := key_named(given, tiers))}
    criterion: Row = {"text": as_text(parts.get("text")).strip()}
    if not criterion["text"]:
        raise BadValue(f"the criterion {brief(given)} has no text")
    if name := clean_name(parts.get("id")):
        criterion["id"] = name
    if weight := folded(parts.get("weight")):
        try:
            criterion["weight"] = float(weight.replace("−", "-").replace(",", "."))
        except ValueError:
            raise BadValue(f"the weight {brief(weight)} is not a number, such as 2 or -1") from None
    if flag := folded(parts.get("critical")):
        criterion["critical"] = is_yes(flag) or flag in ("x", "critical") or share(flag) == 1
    return criterion


def _listed(cell: Any) -> Iterator[Row]:
    """Yield the criteria in a list, in an object by id, or in a text with one on each line."""
    if isinstance(cell, str):
        cell = literal(cell.strip()) if cell.lstrip()[:1] in ("[", "{") else cell
    if isinstance(cell, dict):
        is_one = key_named(cell, _NAMES["text"])
        cell = [cell] if is_one else [{"id": name} | _as_object(each) for name, each in cell.items()]
    if not isinstance(cell, list):
        cell = [_BULLET.sub("", line.strip()) for line in as_text(cell).splitlines() if line.strip()]
    return map(_as_object, cell)


def _as_object(criterion: Any) -> Row:
    return criterion if isinstance(criterion, dict) else {"text": criterion}
