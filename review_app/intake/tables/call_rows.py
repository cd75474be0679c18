"""The call that a row describes."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any

from review_app.intake.collector import Call
from review_app.intake.files.json_text import as_rows, as_text
from review_app.intake.tables import cells
from review_app.intake.tables.cells import BadCell
from review_app.intake.tables.columns import NO_COLUMN, option
from review_app.intake.tables.table import Row, Table, header_key
from review_app.wording import count

_ERROR_TEXT = re.compile(r"\s*[\[<(]?(api[ _]?)?(\w*error|exception)( code)?(:|[\]>)]|\s*$)", re.IGNORECASE)
_BROKE_DOWN = re.compile(r"error|exception|time[d _-]*out|rate[ _-]?limit|cancell?ed|expired|^[45]\d\d$")
_MILLISECONDS = re.compile(r"(?i:[\W_]ms|millis|milliseconds)\W*$|[a-z]Ms$")
_SECONDS = ("seconds", "secs", "sec", "s")
_DOLLARS = ("us$", "usd", "$")
_REMARKS = {
    "null": "{} null, from row {}: taken as failed calls.",
    "empty": "{} empty, from row {}: taken as answers, not as failed calls.",
    "error": "{} like an error message, from row {}: taken as answers. Mark failures in an `error` column.",
    "sheet": "{} lost to a spreadsheet error such as #NAME?, from row {}: taken as written.",
    "nested": "{} structured, from row {}: kept as JSON text. --column reply=HEADER.KEY or .0 takes a part.",
}


class Remarks:
    """Replies that were read in a way that the owner should know of."""

    def __init__(self) -> None:
        self._rows: dict[str, list[int]] = defaultdict(list)

    def add(self, kind: str, row: int) -> None:
        self._rows[kind].append(row)

    def notes(self) -> list[str]:
        return [
            _REMARKS[kind].format(count(len(rows), "reply is", "replies are"), rows[0])
            for kind, rows in self._rows.items()
        ]


class CallColumns:
    """Reads one model's call from the rows of a table."""

    def __init__(
        self,
        table: Table,
        columns: Mapping[str, str],
        fields: Mapping[str, str],
        chosen: Mapping[str, str],
        remarks: Remarks,
    ) -> None:
        """`fields` has the columns of a reply that is spread over several."""
        self._table, self._remarks, self._fields = table, remarks, fields
        self.reply = columns["reply"]
        self.error = columns.get("error")
        self._finish_reason = columns.get("cut_off")
        self.said = [*(fields.values() or [self.reply]), *filter(None, [self.error])]
        self.unfit_score: str | None = None
        """Why the score column, which was taken by its name alone, is not one."""
        self._score_chosen = "harness_score" in chosen
        self._status = bool(self.error and header_key(self.error) == "status" and "error" not in chosen)
        decimals = (columns[role] for role in ("cost_usd", "latency_s", "harness_score") if role in columns)
        mark = cells.decimal_mark(value for header in decimals for value in table.sampled(header))
        self._mark = mark or ("," if table.semicolons else "." if table.typed else None)
        self._shown_mark = mark
        self._milliseconds = bool(_MILLISECONDS.search(columns.get("latency_s", "")))
        readers: dict[str, Callable[[Any], Any]] = {
            "model_version": lambda value: cells.name(value) or None,
            "repeat": cells.whole_number,
            "cost_usd": lambda value: self._amount(value, _DOLLARS),
            "latency_s": self._seconds,
            "input_tokens": cells.whole_number,
            "output_tokens": cells.whole_number,
            "error": cells.failure,
            "cut_off": cells.is_yes,
            "harness_score": self._score,
        }
        self._readers = [(role, columns[role], read) for role, read in readers.items() if role in columns]

    def read(self, row: Row, number: int, item: str, model: str) -> Call:
        call = self._read(row, number, item, model)
        return call.ended_with(row.get(self._finish_reason)) if self._finish_reason else call

    def _read(self, row: Row, number: int, item: str, model: str) -> Call:
        details = {}
        for role, header, read in self._readers:
            value = row.get(header)
            if value is not None and value != "":
                try:
                    details[role] = read(value)
                except BadCell as cause:
                    advice = f"Correct it, or leave the column out with {option(role, NO_COLUMN)}."
                    raise BadCell(f"in the column {header!r}, {cause}. {advice}") from None
        reply = self._joined(row) if self._fields else row.get(self.reply)
        if self._status and details.get("error"):
            details["error"] = _failure_by_status(details["error"], "" if reply is None else as_text(reply))
        if details.get("error"):
            return Call(item, model, "" if reply is None else as_text(reply), **details)
        if type(reply) is not str:
            return self._untyped(row, number, Call(item, model, "", **details))
        if not reply:
            self._remarks.add("empty", number)
        elif _ERROR_TEXT.match(reply):
            self._remarks.add("error", number)
        elif reply[0] == "#" and reply in cells.SHEET_ERRORS:
            self._remarks.add("sheet", number)
        return Call(item, model, reply, **details)

    def _joined(self, row: Row) -> str:
        """As the JSON object that a model would give: a blank says that the value is not stated."""
        if not self._table.typed and (missing := [h for h in self._fields.values() if h not in row]):
            raise BadCell(f"it is too short to have {missing[0]!r}. Put quotes around line breaks.")
        values = {name: row.get(header) for name, header in self._fields.items()}
        values |= {
            name: as_rows(cell.strip()) if cell.strip() else None
            for name, cell in values.items()
            if type(cell) is str
        }
        return "" if all(value is None for value in values.values()) else as_text(values)

    def _untyped(self, row: Row, number: int, call: Call) -> Call:
        if self.reply not in row:
            short = "" if self._table.typed else ". The row is too short: put quotes around line breaks."
            raise BadCell(f"it has no {self.reply!r}{short}")
        reply = row[self.reply]
        if reply is None or reply == "NaN":
            self._remarks.add("null", number)
            return call._replace(error="The reply is null.")
        if isinstance(reply, dict | list):
            self._remarks.add("nested", number)
        return call._replace(reply=as_text(reply))

    def _amount(self, value: Any, units: tuple[str, ...]) -> float | None:
        # Semicolons suggest a decimal comma, but are no reason to read 1.234 as a thousand.
        pointed = self._shown_mark is None and isinstance(value, str) and "," not in value
        return cells.amount(value, "." if pointed else self._mark, units)

    def _seconds(self, value: Any) -> float | None:
        if self._milliseconds or (isinstance(value, str) and value.endswith("ms")):
            milliseconds = cells.amount(value, self._mark or ".", ("ms",))
            return milliseconds and milliseconds / 1000
        return self._amount(value, _SECONDS)

    def _score(self, value: Any) -> float | None:
        try:
            return None if self.unfit_score else cells.share(value)
        except BadCell as cause:
            if self._score_chosen:
                raise
            self.unfit_score = str(cause)
            return None


def _failure_by_status(status: str, reply: str) -> str | None:
    """`Failed` may be a grade. It is a failed call only where no real reply stands beside it."""
    said, is_message = cells.word(status), bool(_ERROR_TEXT.match(reply))
    if _BROKE_DOWN.search(said) or (said.startswith("fail") and (is_message or not reply.strip())):
        return reply if is_message else status
    return None
