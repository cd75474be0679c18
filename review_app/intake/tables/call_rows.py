"""The call that a row describes."""

import re
from collections.abc import Callable, Mapping
from itertools import chain
from typing import Any

from review_app.intake.collector import Call, as_json
from review_app.intake.conversations import asked_part, split_reply, turns_in, up_to_reply
from review_app.intake.files.json_text import NumberText, as_rows, as_text
from review_app.intake.tables.cells import (
    SHEET_ERRORS,
    BadValue,
    amount,
    clean_name,
    decimal_mark,
    failure,
    folded,
    is_yes,
    share,
    whole_number,
)
from review_app.intake.tables.columns import NO_COLUMN, choose, field_columns
from review_app.intake.tables.item_rows import passages_text, structured
from review_app.intake.tables.table import Table, header_key
from review_app.rows import Row

_ERROR_TEXT = re.compile(r"\s*[\[<(]?(api[ _]?)?(\w*error|exception)( code)?(:|[\]>)]|\s*$)", re.IGNORECASE)
_BROKE_DOWN = re.compile(r"error|exception|time[d _-]*out|rate[ _-]?limit|cancell?ed|expired|^[45]\d\d$")
_MILLISECONDS = re.compile(r"(?i:[\W_]ms|millis|milliseconds)\W*$|[a-z]Ms$")


class CallColumns:
    """The columns from which one model's call is read."""

    def __init__(self, table: Table, columns: Mapping[str, str], unfit_scores: list[str]) -> None:
        """`unfit_scores` receives why the score column, if it was taken by its name alone, is not one."""
        self._table, self._columns, self._unfit_scores = table, columns, unfit_scores
        self.fields = field_columns(table, "reply")
        self.headers = [*columns.values(), *self.fields.values()]
        is_talk = any(map(turns_in, table.sampled(columns.get("question", ""))))
        self._conversation = columns.get("messages") or (columns["question"] if is_talk else None)
        self._is_status = header_key(columns.get("error", "")) == "status" and "error" not in table.chosen
        decimals = (
            table.sampled(columns.get(role, "")) for role in ("cost_usd", "latency_s", "harness_score")
        )
        self._shown_mark = decimal_mark(chain(*decimals))
        self._mark = self._shown_mark or ("," if table.separator == ";" else "." if table.typed else None)
        readers: dict[str, Callable[[Any], Any]] = {
            "model_version": clean_name,
            "repeat": whole_number,
            "cost_usd": lambda value: self._amount(value, "us$", "usd", "$"),
            "latency_s": self._seconds,
            "input_tokens": whole_number,
            "output_tokens": whole_number,
            "error": failure,
            "cut_off": is_yes,
            "harness_score": self._score,
            "passages": lambda value: passages_text(structured(value) if type(value) is str else value),
        }
        self._readers = [(role, columns[role], read) for role, read in readers.items() if role in columns]

    def is_blank(self, row: Row) -> bool:
        """Return whether a row has neither a reply nor an error."""
        headers = (self._columns["reply"], self._columns.get("error", ""), *self.fields.values())
        return not any(folded(row.get(header) or "").strip("-") for header in headers)

    def read(self, row: Row) -> Call:
        """Return the call in a row."""
        details = {}
        for role, header, read in self._readers:
            if (value := row.get(header)) not in (None, ""):
                try:
                    details[role] = read(value)
                except BadValue as error:
                    remedy = choose(self._table, "To leave the column out", role, NO_COLUMN)
                    raise BadValue(f"in the column {header!r}, {error}.", remedy) from None
            if role == "cut_off":
                details["finish_reason"] = value
        header = self._columns["reply"]
        reply = self._joined(row) if self.fields else row.get(header)
        if not self.fields:
            reply, details["transcript"] = self._reply_and_transcript(row, reply)
        text = as_text(reply)
        if self._is_status and details.get("error"):
            details["error"] = _failure_by_status(details["error"], text)
        if not details.get("error"):
            if reply is None and header not in row:
                self._table.require_cells(row, [header])
                raise BadValue(f"it has no {header!r}")
            if reply is None or (isinstance(reply, NumberText) and reply == "NaN"):
                reply, text, details["error"] = None, "", "The reply is null."
            if remark := _remark_on(reply):
                self._table.source.tally("{count} " + remark, "reply is", "replies are")
        return Call(text, **details)

    def _reply_and_transcript(self, row: Row, reply: Any) -> tuple[Any, str | None]:
        """Return the reply, which may close a conversation, and the turns before it if they are its own."""
        asked = turns_in(row.get(self._conversation)) if self._conversation else []
        given = turns_in(row.get(self._columns["transcript"])) if "transcript" in self._columns else []
        said = turns_in(reply)
        if self._columns["reply"] == self._conversation:
            said = asked = up_to_reply(said)
        # A reply that only looks like messages, such as an extracted chat, stays as it is.
        if said and (said[-1]["role"] == "assistant" or self._columns["reply"] == self._conversation):
            turns, reply = split_reply(said if asked_part(said) else asked + said)
        elif not (given or asked):
            return reply, None
        else:
            turns, last = split_reply(given or asked)
            if last is not None and not reply:
                reply = last
            elif last is not None and last.strip() != as_text(reply).strip():
                turns = given or asked
        return reply, None if turns == asked_part(asked) else as_json(turns)

    def _joined(self, row: Row) -> str:
        """Return the fields as the JSON object that a model would give. A blank means not stated."""
        self._table.require_cells(row, self.fields.values())
        values = {}
        for name, header in self.fields.items():
            cell = row.get(header)
            values[name] = cell if type(cell) is not str else as_rows(cell.strip()) if cell.strip() else None
        return "" if all(value is None for value in values.values()) else as_text(values)

    def _amount(self, value: Any, *units: str) -> float | None:
        # Semicolons suggest a decimal comma, but are no reason to read 1.234 as a thousand.
        return amount(value, self._mark if self._shown_mark or "," in as_text(value) else ".", units)

    def _seconds(self, value: Any) -> float | None:
        if as_text(value).endswith("ms") or _MILLISECONDS.search(self._columns["latency_s"]):
            milliseconds = amount(value, self._mark or ".", ("ms",))
            return milliseconds and milliseconds / 1000
        return self._amount(value, "seconds", "secs", "sec", "s")

    def _score(self, value: Any) -> float | None:
        try:
            return None if self._unfit_scores else share(value)
        except BadValue as error:
            if "harness_score" in self._table.chosen:
                raise
            self._unfit_scores.append(str(error))
            return None


def _remark_on(reply: Any) -> str | None:
    """Return what the owner should know of how such a reply is taken, with a slot for the first row."""
    if reply is None:
        return "null, from row {row}: taken as failed calls."
    if isinstance(reply, dict | list):
        return (
            "structured, from row {row}: kept as JSON text. A column name such as reply.total picks a part."
        )
    if reply == "":
        return "empty, from row {row}: taken as answers, not as failed calls."
    if _ERROR_TEXT.match(str(reply)):
        return "like an error message, from row {row}: taken as answers. Mark failures in an `error` column."
    if reply in SHEET_ERRORS:
        return "lost to a spreadsheet error such as #NAME?, from row {row}: taken as written."
    return None


def _failure_by_status(status: str, reply: str) -> str | None:
    """Return the error that a status gives. `Failed` may be a grade, so it counts only with no real reply."""
    word, is_message = folded(status), _ERROR_TEXT.match(reply)
    if _BROKE_DOWN.search(word) or (word.startswith("fail") and (is_message or not reply.strip())):
        return reply if is_message else status
    return None
