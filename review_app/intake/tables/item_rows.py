"""The item that a row describes."""

import ast
import re
import warnings
from collections.abc import Mapping, Sequence
from functools import reduce
from string import ascii_uppercase
from typing import Any

from review_app.intake.files.attachments import embedded
from review_app.intake.files.json_text import NotJson, NumberText, RepeatedKey, as_rows, as_text, parse
from review_app.intake.tables import cells
from review_app.intake.tables.cells import BadCell, BlankUnclear
from review_app.intake.tables.columns import field_columns
from review_app.intake.tables.table import PARQUET, Row, Table, header_key
from scoring.nesting import MOST_LEVELS

ITEM_ROLES = ("question", "context", "reference", "document", "task", "locale")
NOT_STATED = "(not stated)"
"""How a sheet, which has no null, says that the model should abstain."""

_ABSENT = object()
_FILE_NAME = re.compile(r"[^\n]{1,250}\.\w{2,5}\s*")
_QUOTED = r"""(?:'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")"""
_LIST_OF_STRINGS = re.compile(rf"\[\s*{_QUOTED}(?:\s*,\s*{_QUOTED}){{0,5000}}\s*\]")
_PYTHON_OBJECT = re.compile(rf"\{{\s*{_QUOTED}\s*:.*\}}", re.DOTALL)
_FINAL_ANSWER = re.compile(r"(?:^|\n)#### *(\S[^\n]*)\s*\Z")
_LONGEST_LITERAL = 100_000


def suits_item(table: Table, role: str, header: str) -> bool:
    if role == "document":
        values = table.sampled(header)
        return not values or any(embedded(value) or _FILE_NAME.fullmatch(as_text(value)) for value in values)
    if role == "task" and header_key(header) != "task":
        return all(isinstance(value, str) and len(value) < 100 for value in table.sampled(header))
    return True


class ItemColumns:
    """Reads the attributes of an item, all but its id, from the rows of one table."""

    def __init__(self, table: Table, columns: Mapping[str, str]) -> None:
        self._table = table
        self.fields = field_columns(table, columns)
        self._columns = {role: columns[role] for role in ITEM_ROLES if role in columns}
        if self.fields:
            self._columns.pop("reference", None)
        self.headers = [*self._columns.values(), *self.fields.values()]
        # A Hugging Face data set keeps a question's options in a column of their own.
        options = (
            h for h in table.headers if table.format == PARQUET and header_key(h) in ("choices", "options")
        )
        self._choices = next(options, None) if "question" in columns else None
        self.headers += [self._choices] if self._choices else []

    def raw(self, row: Row) -> list[Any]:
        return [row.get(header, _ABSENT) for header in self.headers]

    def read(self, row: Row) -> dict[str, Any]:
        attributes: dict[str, Any] = {}
        for role, header in self._columns.items():
            value = row.get(header, _ABSENT)
            if role == "reference":
                if (reference := self._reference(value)) is not _ABSENT:
                    attributes[role] = reference
            elif role == "document" and (images := embedded(value)):
                attributes[role] = self._table.source.attachments.keep(images)
            elif value is not _ABSENT and value is not None and (text := _attribute(role, value)):
                attributes[role] = text
        if keys := self._by_field(row):
            attributes["reference"] = keys
        if self._choices and "question" in attributes:
            key = attributes.get("reference")
            attributes["question"] = self._with_choices(attributes["question"], row[self._choices], key)
        return attributes

    def _by_field(self, row: Row) -> dict[str, Any]:
        """In a sheet, `reference.vendor.vat` nests, and a cell may hold a list of rows."""
        keys: dict[str, Any] = {}
        in_json = self._table.typed and self._table.format != PARQUET
        for name, key in self._field_references(row).items():
            *above, last = route = name.split(".")
            if (
                in_json
                or not all(map(str.isidentifier, route))
                or any(".".join(route[:n]) in self.fields for n in range(len(route)))
            ):
                above, last = [], name
            holder = reduce(lambda outer, step: outer.setdefault(step, {}), above, keys)
            holder[last] = reference_from(as_rows(key), 1) if isinstance(key, str) and not in_json else key
        return keys

    def _field_references(self, row: Row) -> dict[str, Any]:
        """Return each field's reference. A row in which all are blank has none, and is left to people."""
        given = {
            name: self._reference(row.get(header, _ABSENT), depth=1) for name, header in self.fields.items()
        }
        stated = {name: key for name, key in given.items() if key is not _ABSENT}
        in_json, meaning = (
            self._table.typed and self._table.format != PARQUET,
            self._table.source.blank_references,
        )
        if in_json or len(stated) in (0, len(given)) or meaning == "not-scored":
            return stated
        if meaning is None:
            raise BlankUnclear(
                f"the reference for {next(name for name in given if name not in stated)!r} is blank. "
                f"That may "
                "mean that the value is not stated, so that a model which gives one is wrong, "
                "or that the field "
                "is not scored. Say --blank-references not-stated or --blank-references not-scored."
            )
        return {name: stated.get(name) for name in given}

    def _with_choices(self, question: str, given: Any, key: Any) -> str:
        choices, labels = (
            (given.get("text"), given.get("label")) if isinstance(given, dict) else (given, None)
        )
        if not isinstance(choices, list):
            return question
        if isinstance(key, str) and key.isdecimal() and key not in (*choices, *(labels or ())):
            raise BadCell(
                f"the reference {key} may count the choices from 0 or 1. Save it as a letter or a text."
            )
        return with_choices(question, list(map(as_text, choices)), labels)

    def _reference(self, value: Any, depth: int = 0) -> Any:
        if value is _ABSENT or (isinstance(value, NumberText) and value == "NaN"):
            return _ABSENT
        if self._table.format == PARQUET and isinstance(value, str | None):
            value = final_answer(value or "")  # Its null is a gap, as a sheet's blank is.
        if not self._table.typed or (self._table.format == PARQUET and isinstance(value, str)):
            if not (text := value.strip()):
                if not depth:
                    advice = f"Write {NOT_STATED} where a model should abstain."
                    self._table.note(f"A blank reference leaves it to people. {advice}")
                return _ABSENT
            if text in cells.SHEET_ERRORS:
                raise BadCell(f"the reference is the spreadsheet error {text}")
            value = None if text.casefold() == NOT_STATED else structured(text)
        return reference_from(value, depth)


def _attribute(role: str, value: Any) -> str:
    if role not in ("question", "context"):
        return cells.name(value)
    if isinstance(value, list) and all(isinstance(part, str) for part in value):
        value = "\n\n".join(value)
    text = as_text(value)
    return "" if text.isspace() else text


def with_choices(question: str, choices: Sequence[str], labels: Sequence[str] | None = None) -> str:
    lines = (
        f"{label}) {choice.strip()}"
        for label, choice in zip(labels or ascii_uppercase, choices, strict=False)
    )
    return "\n".join((question.rstrip(), "", *lines)) if choices else question


def final_answer(solution: str) -> str:
    """What follows `####`, with which GSM8K and its many copies end a worked solution."""
    return final[1] if (final := _FINAL_ANSWER.search(solution)) else solution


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


def reference_from(value: Any, depth: int = 0) -> Any:
    """A parsed value as an item's reference, with its numbers as they were typed."""
    if isinstance(value, RepeatedKey):
        raise BadCell(f"the reference gives the field {value.key!r} twice")
    if depth > MOST_LEVELS:
        raise BadCell(f"the reference is nested more than {MOST_LEVELS} levels deep")
    if isinstance(value, list) and all(isinstance(row, dict) for row in value) and (value or depth):
        return [reference_from(row, depth + 1) for row in value]
    if not isinstance(value, dict):
        return _field_key(value)
    if value.keys() == {"text", "answer_start"}:  # How SQuAD and its many copies list accepted answers.
        return _field_key(value["text"] or None)
    if value.keys() >= {"value", "aliases", "normalized_aliases"}:  # And how TriviaQA does.
        return _field_key([value["value"], *value["aliases"]])
    if not value or not all(value):
        raise BadCell("the reference is an object with no field, or with a field that has no name")
    return {name: reference_from(key, depth + 1) for name, key in value.items()}


def _field_key(value: Any) -> str | list[str] | None:
    accepted = value if isinstance(value, list) else [value]
    if value is not None and (not accepted or any(isinstance(a, dict | list | None) for a in accepted)):
        raise BadCell(
            f"{cells.brief(value)} cannot be a reference: give a text, a list of accepted texts, or null "
            "for not stated"
        )
    if value is None:
        return None
    return [as_text(answer) for answer in value] if isinstance(value, list) else as_text(value)
