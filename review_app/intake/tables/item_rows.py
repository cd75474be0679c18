"""The item that a row describes."""

import re
from itertools import takewhile
from string import ascii_uppercase
from typing import Any

from review_app.errors import Remedy
from review_app.intake.ambiguous_references import SettingNeeded
from review_app.intake.conversations import conversation_attributes, turns_in, up_to_reply
from review_app.intake.files.attachments import embedded
from review_app.intake.files.json_text import (
    NumberText,
    RepeatedKey,
    as_rows,
    as_text,
)
from review_app.intake.files.literals import literal
from review_app.intake.tables.cells import (
    SHEET_ERRORS,
    BadValue,
    brief,
    clean_name,
    folded,
)
from review_app.intake.tables.columns import (
    MODEL_SLOT,
    field_columns,
)
from review_app.intake.tables.criteria_columns import CriteriaColumns
from review_app.intake.tables.roles import ITEM_ROLES
from review_app.intake.tables.table import PARQUET, Table, header_key
from review_app.rows import Row
from scoring.item import FieldReference
from scoring.nesting import MOST_LEVELS

_ABSENT = object()
_FILE_NAME = re.compile(r"[^\n]{1,250}\.\w{2,5}\s*")
_QUOTED = r"""(?:'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")"""
_LIST_OR_OBJECT = re.compile(
    rf"\[\s*{_QUOTED}(?:\s*,\s*{_QUOTED}){{0,5000}}\s*\]|\{{\s*{_QUOTED}\s*:.*\}}", re.DOTALL
)
_FINAL_ANSWER = re.compile(r"(?:^|\n)#### *(\S[^\n]*)\s*\Z")
_LONGEST_LITERAL = 100_000


def suits_item(table: Table, role: str, header: str) -> bool:
    """Return whether a column's first values bear out the role of an item that its header suggests."""
    values = table.sampled(header)
    if role == "document" and values:
        return any(embedded(value) or _FILE_NAME.fullmatch(as_text(value)) for value in values)
    if role in ("messages", "transcript") and values:
        return any(map(turns_in, values))
    if role == "task" and header_key(header) != "task":
        return all(isinstance(value, str) and len(value) < 100 for value in values)
    return True


class ItemColumns:
    """The columns from which an item's attributes, all but its id, are read."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._is_json = table.typed and table.format != PARQUET
        """Only in JSON is a null a reference. In Parquet it is a gap, as a sheet's blank is."""
        self.fields = field_columns(table, "reference")
        self._columns = {role: table.columns[role] for role in ITEM_ROLES if role in table.columns}
        if self.fields:
            self._columns.pop("reference", None)
        # A Hugging Face data set keeps a question's options in a column of their own.
        if table.format == PARQUET and "question" in self._columns:
            for header in table.headers:
                if header_key(header) in ("choices", "options"):
                    self._columns.setdefault("choices", header)
        self._options = _option_columns(table) if "question" in self._columns else []
        self.criteria = CriteriaColumns(table)
        self._columns.pop("criteria", None)
        own = [*self._columns.values(), *self.fields.values(), *self._options, *self.criteria.headers]
        self.headers = own + table.headers_of("criteria")

    def raw(self, row: Row) -> list[Any]:
        """Return the cells that describe the item. Rows whose cells are equal need to be read only once."""
        return [row.get(header, _ABSENT) for header in self.headers]

    def read(self, row: Row) -> Row:
        """Return the attributes that a row gives."""
        attributes = {}
        for role, header in self._columns.items():
            value = row.get(header)
            if role == "reference":
                if (reference := self._reference(row, header)) is not _ABSENT:
                    attributes[role] = reference
            elif role == "choices":
                if "question" in attributes:
                    attributes["question"] = _with_options(
                        attributes["question"], value, attributes.get("reference")
                    )
            elif role in ("question", "messages") and (turns := turns_in(value)):
                if header == self._table.columns.get("reply") and (kept := up_to_reply(turns)) != turns:
                    self._table.note("What the user said after the assistant's last turn was left out.")
                    turns = kept
                attributes = conversation_attributes(turns) | attributes
            elif role == "messages":
                if as_text(value).strip() not in ("", "[]"):
                    raise BadValue(
                        f"{brief(value)} is not a list of messages, each with a role and a content"
                    )
            elif role == "document" and (images := embedded(value)):
                attributes[role] = self._table.source.attachments.keep(images)
            elif text := passages_text(value) if role in ("question", "context") else clean_name(value):
                attributes[role] = text
        options = {
            letter: as_text(row.get(header))
            for letter, header in zip(ascii_uppercase, self._options, strict=False)
        }
        if (
            given := {letter: text for letter, text in options.items() if text.strip()}
        ) and "question" in attributes:
            attributes["question"] = with_choices(attributes["question"], [*given.values()], [*given])
        if criteria := self.criteria.read(row):
            attributes["criteria"] = criteria
        if references := self._field_references(row):
            attributes["reference"] = references if self._is_json else self._nested(references)
        return attributes

    def _nested(self, references: dict[str, Any]) -> dict[str, Any]:
        """Return a sheet's fields as one reference, in which `vendor.vat` nests and a cell may list rows."""
        nested: dict[str, Any] = {}
        for name, reference in references.items():
            holder, route = nested, name.split(".")
            is_within_field = any(name.startswith(f"{other}.") for other in self.fields)
            *above, last = route if all(map(str.isidentifier, route)) and not is_within_field else [name]
            for step in above:
                holder = holder.setdefault(step, {})
            holder[last] = _checked(as_rows(reference), 1) if isinstance(reference, str) else reference
        return nested

    def _field_references(self, row: Row) -> dict[str, Any]:
        """Return each field's reference. A row in which all are blank has none, and is left to people."""
        source = self._table.source
        given = {name: self._reference(row, header, depth=1) for name, header in self.fields.items()}
        blank = [name for name in given if given[name] is _ABSENT]
        if self._is_json or len(blank) == len(given) or source.blank_references == "not-scored":
            return {name: given[name] for name in given if name not in blank}
        if blank and not source.blank_references:
            raise SettingNeeded.at(
                source.name,
                source.row,
                f"the reference for {blank[0]!r} is blank. That may mean that the value is not stated, "
                "so that a model which gives one is wrong, or that the field is not scored.",
                Remedy("For the first", "--blank-references", "not-stated"),
                Remedy("For the second", "--blank-references", "not-scored"),
            ).of("blank_references")
        return given | dict.fromkeys(blank)

    def _reference(self, row: Row, header: str, depth: int = 0) -> Any:
        value = row.get(header)
        if header not in row or (isinstance(value, NumberText) and value == "NaN"):
            return _ABSENT
        if isinstance(value, str | None) and not self._is_json:
            text = (final_answer(value or "") if self._table.typed else as_text(value)).strip()
            if not text:
                if not depth:
                    self._table.note(
                        "A blank reference leaves it to people. "
                        "Write (not stated) where a model should abstain."
                    )
                return _ABSENT
            if text in SHEET_ERRORS:
                raise BadValue(f"the reference is the spreadsheet error {text}")
            value = None if text.casefold() == "(not stated)" else structured(text)
        return _checked(value, depth)


def _option_columns(table: Table) -> list[str]:
    """Return the columns `A`, `B` and so on, if the references choose among them by letter."""
    free = {re.sub("^(option|choice)", "", header_key(h)): h for h in table.headers if h not in table.used}
    letters = list(takewhile(free.__contains__, ascii_uppercase.lower()))
    chosen = {
        letter
        for each in table.sampled(table.columns.get("reference", ""))
        for letter in re.findall(r"\w+", folded(each))
    }
    is_wide = table.columns.get("reply") == MODEL_SLOT
    return (
        [free[letter] for letter in letters]
        if letters[1:] and set() < chosen <= {*letters} and not is_wide
        else []
    )


def passages_text(value: Any) -> str:
    """Return a text, or a list of passages with a blank line between them."""
    if isinstance(value, list) and all(isinstance(part, str) for part in value):
        value = "\n\n".join(value)
    text = as_text(value)
    return "" if text.isspace() else text


def _with_options(question: str, options: Any, reference: Any) -> str:
    choices, labels = (
        (options.get("text"), options.get("label")) if isinstance(options, dict) else (options, None)
    )
    if not isinstance(choices, list):
        return question
    if as_text(reference).isdecimal() and reference not in (*choices, *(labels or ())):
        raise BadValue(
            f"the reference {reference} may count the choices from 0 or 1. Save it as a letter or a text."
        )
    return with_choices(question, list(map(as_text, choices)), labels)


def with_choices(question: str, choices: list[str], labels: list[str] | None = None) -> str:
    """Return a question with its choices listed under it, by their labels or else by letter."""
    lines = (
        f"{label}) {choice.strip()}"
        for label, choice in zip(labels or ascii_uppercase, choices, strict=False)
    )
    return "\n".join((question.rstrip(), "", *lines)) if choices else question


def final_answer(solution: str) -> str:
    """Return what follows `####`, with which GSM8K ends a worked solution, or else the whole text."""
    return final[1] if (final := _FINAL_ANSWER.search(solution)) else solution


def structured(text: str) -> Any:
    """Parse a list of quoted answers or an object of fields, as JSON or Python writes it.

    Anything else is returned as the text that it is, `[1, 2]` included.
    """
    return literal(text) if len(text) <= _LONGEST_LITERAL and _LIST_OR_OBJECT.fullmatch(text) else text


def _checked(value: Any, depth: int) -> Any:
    """Return a parsed value as a reference, or refuse it. `depth` is how many fields it lies within."""
    if depth > MOST_LEVELS:
        raise BadValue(f"the reference is nested more than {MOST_LEVELS} levels deep")
    match value:
        case RepeatedKey():
            raise BadValue(f"the reference gives the field {value.key!r} twice")
        case {"text": answers, "answer_start": _} if len(value) == 2:  # SQuAD lists accepted answers so.
            return _accepted(answers or None)
        case {"value": answer, "aliases": list(aliases), "normalized_aliases": _}:  # TriviaQA does so.
            return _accepted([answer, *aliases])
        case dict():
            if not value or "" in value:
                raise BadValue("the reference is an object with no field, or with a field that has no name")
            return {name: _checked(member, depth + 1) for name, member in value.items()}
        case list() if (value or depth) and all(isinstance(row, dict) for row in value):
            return [_checked(row, depth + 1) for row in value]
    return _accepted(value)


def _accepted(value: Any) -> FieldReference:
    if not isinstance(value, dict | list):
        return None if value is None else as_text(value)
    if (
        isinstance(value, list)
        and any(each is not None for each in value)
        and not any(isinstance(each, dict | list) for each in value)
    ):
        return [None if each is None else as_text(each) for each in value]
    raise BadValue(
        f"{brief(value)} cannot be a reference: give a text, a list of accepted texts, or null for not stated"
    )
