"""The item that a row describes."""

import ast
import re
import warnings
from collections.abc import Mapping
from typing import Any

from review_app.intake.files.json_text import NotJson, NumberText, RepeatedKey, as_text, parse
from review_app.intake.tables import cells
from review_app.intake.tables.cells import BadCell
from review_app.intake.tables.columns import field_columns
from review_app.intake.tables.table import Row, Table, header_key

ITEM_ROLES = ("question", "context", "reference", "document", "task", "locale")
NOT_STATED = "(not stated)"
"""How a sheet, which has no null, says that the model should abstain."""

_ABSENT = object()
_FILE_NAME = re.compile(r"[^\n]{1,250}\.\w{2,5}\s*")
_QUOTED = r"""(?:'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")"""
_LIST_OF_STRINGS = re.compile(rf"\[\s*{_QUOTED}(?:\s*,\s*{_QUOTED}){{0,5000}}\s*\]")
_PYTHON_OBJECT = re.compile(rf"\{{\s*{_QUOTED}\s*:.*\}}", re.DOTALL)
_DECIMAL_COMMA = re.compile(r"-?[\d. ]+,\d+")
_DAY_NUMBER = re.compile(r"[2-5]\d{4}")
_ASKS_A_DATE = re.compile(
    r"^\W*when (was|were|is|did|does|will)\b|\b(what|which|the) (\w+ )?date\b", re.IGNORECASE
)
_LONGEST_LITERAL = 100_000


def suits_item(table: Table, role: str, header: str) -> bool:
    if role == "document":
        values = table.sampled(header)
        return not values or any(_FILE_NAME.fullmatch(as_text(value)) for value in values)
    if role == "task" and header_key(header) != "task":
        return all(isinstance(value, str) and len(value) < 100 for value in table.sampled(header))
    return True


class ItemColumns:
    """Reads the attributes of an item, all but its id, from the rows of one table."""

    def __init__(self, table: Table, columns: Mapping[str, str]) -> None:
        self._table = table
        self._columns = {role: columns[role] for role in ITEM_ROLES if role in columns}
        self.fields = {} if "reference" in columns else field_columns(table)
        self.headers = [*self._columns.values(), *self.fields.values()]
        keys = [columns["reference"]] if "reference" in columns else self.fields.values()
        if table.semicolons and any(_DECIMAL_COMMA.fullmatch(v) for h in keys for v in table.sampled(h)):
            table.note('References have decimal commas: give the grid their locale, as in locale = "de_DE".')

    def raw(self, row: Row) -> list[Any]:
        return [row.get(header, _ABSENT) for header in self.headers]

    def read(self, row: Row) -> dict[str, Any]:
        attributes: dict[str, Any] = {}
        for role, header in self._columns.items():
            value = row.get(header, _ABSENT)
            if role == "reference":
                if (reference := self._reference(value)) is not _ABSENT:
                    attributes[role] = reference
            elif value is not _ABSENT and value is not None and (text := _attribute(role, value)):
                attributes[role] = text
        if self.fields:
            keys = {name: self._reference(row.get(h, _ABSENT)) for name, h in self.fields.items()}
            if keys := {name: _field_key(key) for name, key in keys.items() if key is not _ABSENT}:
                attributes["reference"] = keys
        key = attributes.get("reference")
        if not self._table.typed and isinstance(key, str) and _DAY_NUMBER.fullmatch(key):
            self._doubt_day_number(attributes.get("question", ""))
        return attributes

    def _doubt_day_number(self, question: str) -> None:
        if _ASKS_A_DATE.search(question):
            self._table.note(
                "A question about a date has a five-digit reference. If that is a spreadsheet's day number, "
                "format the column as dates and save it again."
            )

    def _reference(self, value: Any) -> Any:
        if value is _ABSENT or (isinstance(value, NumberText) and value == "NaN"):
            return _ABSENT
        if not self._table.typed:
            if not (text := value.strip()):
                self._table.note(
                    f"A blank reference is no key. Write {NOT_STATED} where the model should abstain."
                )
                return _ABSENT
            if text in cells.SHEET_ERRORS:
                raise BadCell(f"the reference is the spreadsheet error {text}")
            value = None if text.casefold() == NOT_STATED else structured(text)
        return reference_from(value)


def _attribute(role: str, value: Any) -> str:
    if role not in ("question", "context"):
        return cells.name(value)
    if isinstance(value, list) and all(isinstance(part, str) for part in value):
        value = "\n\n".join(value)
    text = as_text(value)
    return "" if text.isspace() else text


def structured(text: str) -> Any:
    """A list of quoted answers or an object of fields, as JSON or Python writes it. `[1, 2]` stays text."""
    if len(text) > _LONGEST_LITERAL or not (
        _LIST_OF_STRINGS.fullmatch(text) or _PYTHON_OBJECT.fullmatch(text)
    ):
        return text
    try:
        return parse(text)
    except NotJson:
        pass
    try:
        with warnings.catch_warnings(action="ignore"):
            value = _from_python(ast.parse(text, mode="eval").body, text)
        as_text(value).encode()
    except (ValueError, SyntaxError, RecursionError, MemoryError):
        return text
    return value


def _from_python(node: ast.expr | None, text: str) -> Any:
    if isinstance(node, ast.List):
        return [_from_python(member, text) for member in node.elts]
    if isinstance(node, ast.Dict):
        pairs = zip(node.keys, node.values, strict=True)
        return {as_text(_from_python(key, text)): _from_python(value, text) for key, value in pairs}
    if isinstance(node, ast.Constant) and isinstance(node.value, str | bool | None):
        return node.value
    if node and re.fullmatch(r"-?[\d.]+", number := ast.get_source_segment(text, node) or ""):
        return number
    raise ValueError("not a literal")


def reference_from(value: Any) -> Any:
    """A parsed value as an item's reference, with its numbers as they were typed."""
    if isinstance(value, RepeatedKey):
        raise BadCell(f"the reference gives the field {value.key!r} twice")
    if not isinstance(value, dict):
        return _field_key(value)
    if value.keys() == {"text", "answer_start"}:  # How SQuAD and its many copies list accepted answers.
        return _field_key(value["text"] or None)
    if not value or not all(value):
        raise BadCell("the reference is an object with no field, or with a field that has no name")
    return {name: _field_key(key) for name, key in value.items()}


def _field_key(value: Any) -> str | list[str] | None:
    accepted = value if isinstance(value, list) else [value]
    if value is not None and (not accepted or any(isinstance(a, dict | list | None) for a in accepted)):
        raise BadCell(
            f"{cells.brief(value)} cannot be a key: give a text, a list of accepted texts, or null for "
            "not stated"
        )
    if value is None:
        return None
    return [as_text(answer) for answer in value] if isinstance(value, list) else as_text(value)
