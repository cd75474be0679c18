"""Which column has which role, and the loop over rows that every reader of a table shares."""

import re
import shlex
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping
from itertools import islice
from pathlib import Path
from typing import Self

from review_app.errors import BadInput, Message, Remedy
from review_app.intake.tables.cells import BadValue
from review_app.intake.tables.roles import ITEM_ROLES, Names
from review_app.intake.tables.table import Table, header_key
from review_app.rows import Row
from review_app.wording import did_you_mean

NO_COLUMN = "-"
MODEL_SLOT, FIELD_SLOT = "{model}", "{field}"
BY_FIELD = ("reply", "reference")
"""The roles that can have a column for each field."""
_SLOT = re.compile(r"\{model\}|\{field\}")
_MOST_LISTED = 30
_UNNAMED = re.compile(r"column \d+|Unnamed: \d+")
_FIELD_HEADER = re.compile(r"(?:reference|expected|gold)\s*[.:]\s*(\S.*)", re.IGNORECASE)


class TableFault(BadInput):
    """A fault in a table. It says how the table was read, so that a page can offer other columns."""

    def about(self, file: Path, headers: list[str], columns: dict[str, str]) -> Self:
        """Record the table's file, its headers, and the roles that were settled. Return this error."""
        self.file, self.headers, self.columns = file, headers, columns
        return self


class ColumnsUnclear(TableFault):
    """The user has to say which column has which role."""


class NoReplies(ColumnsUnclear):
    """No column looks like a reply. In a folder, such a table is passed over."""


class TableReader(ABC):
    """The reader of one kind of table."""

    table: Table

    @abstractmethod
    def plan(self) -> None:
        """Give the table's columns their roles. This is called again when a JSON row brings a new key."""

    @abstractmethod
    def read_row(self, row: Row) -> None:
        """Read one row. A `BadValue` that this raises is given the file and the row."""

    def read_rows(self) -> None:
        """Read every row of the table, which has been planned."""
        table = self.table
        width = len(table.headers)
        for row in table.source.track(table.rows):
            if len(table.headers) != width:
                before, width = table.columns, len(table.headers)
                self.plan()
                for role, header in before.items():
                    if (now := table.columns.get(role, header)) != header:
                        cause = f"the {role} is under {now!r} here, and under {header!r} in earlier rows."
                        raise unclear(table, cause, choose(table, "To keep the earlier one", role, header))
            try:
                self.read_row(row)
            except BadValue as error:
                raise unclear(table, error.message, kind=TableFault) from None


def unclear(
    table: Table, cause: str, *remedies: Remedy, kind: type[TableFault] = ColumnsUnclear
) -> TableFault:
    """Return the error for a table that other columns may put right. It names the row being read."""
    source = table.source
    return kind.at(source.name, source.row, cause, *remedies).about(source.path, table.headers, table.columns)


def choose(table: Table, purpose: str, role: str, header: str = "HEADER") -> Remedy:
    """Return the remedy of choosing a column for a role."""
    return Remedy(purpose, table.option, shlex.quote(f"{role}={header}"))


def listed(names: Collection[str]) -> str:
    """Return the first few names in quotes, for a message."""
    more = f" and {len(names) - _MOST_LISTED:,} more" if len(names) > _MOST_LISTED else ""
    return ", ".join(repr(name[:60]) for name in islice(names, _MOST_LISTED)) + more


def take_chosen(table: Table, *, of_answers: bool = False) -> None:
    """Start afresh with the columns that the user chose.

    In a table `of_answers`, the item or the model may have several, as in `a+b`, and `{model}` is a slot.
    """
    table.columns, table.spread = {}, {}
    for role, wanted in table.chosen.items():
        if wanted != NO_COLUMN:
            if MODEL_SLOT in wanted and not (of_answers and _may_vary_by_model(table, role)):
                raise unclear(
                    table, f"{{model}} is for a reply and the rest of its call, not for this {role}."
                )
            is_joined = of_answers and role in ("item", "model") and wanted not in table.headers
            parts = wanted.split("+") if is_joined else [wanted]
            table.spread[role] = [_header_for(table, role, part.strip()) for part in parts]
            table.columns[role] = "+".join(table.spread[role])


def _may_vary_by_model(table: Table, role: str) -> bool:
    return role not in ("item", "model", *ITEM_ROLES) and MODEL_SLOT in table.chosen.get("reply", "")


def _header_for(table: Table, role: str, wanted: str) -> str:
    """Return a chosen header as the table spells it. A pattern stays as it is."""
    kind = NoReplies if role == "reply" else ColumnsUnclear
    if _SLOT.search(wanted):
        if FIELD_SLOT in wanted and (role not in BY_FIELD or len(_SLOT.findall(wanted)) > 1):
            raise unclear(table, "{field} is for the reply or the reference, with no other slot.")
        if not fitting(table, wanted):
            raise unclear(table, f"no column fits {wanted!r}. It has {listed(table.headers)}.", kind=kind)
        return wanted
    table.unnest(wanted)
    if wanted in table.headers:
        return wanted
    alike = [header for header in table.headers if header_key(header) == header_key(wanted)]
    if len(alike) == 1:
        return alike[0]
    advice = did_you_mean(wanted, table.headers) or f" It has {listed(table.headers)}."
    raise unclear(table, f"there is no column {wanted!r}.{advice}", kind=kind)


def take_named(
    table: Table,
    names: Names,
    suits: Callable[[Table, str, str], object] = lambda table, role, header: True,
    optional: Collection[str] = (),
) -> None:
    """Give each role that the user left open the free column that has one of its names.

    Args:
        table: The table, whose `columns` are added to.
        names: The headers of each role, in tiers. The first tier with a match decides.
        suits: Given the table, a role and a header, it tells whether the column's values fit that role.
        optional: The roles that are left out, with a note, if several columns fit. For any other role
            that is an error.
    """
    used = table.used
    keys = {header: header_key(header) for header in table.headers if header not in used}
    found: dict[str, list[str]] = {}
    for role, tiers in names.items():
        for tier in () if role in table.chosen else tiers:
            if headers := [
                header for header, key in keys.items() if key in tier and suits(table, role, header)
            ]:
                found[role] = headers
                break
    take_found(table, found, optional)


def take_found(table: Table, found: Mapping[str, list[str]], optional: Collection[str] = ()) -> None:
    """Give each role the one column that was found for it, and report the roles that have several."""
    table.columns |= {role: headers[0] for role, headers in found.items() if len(headers) == 1}
    causes, remedies = [], []
    for role, headers in found.items():
        if headers[1:]:
            remedy = choose(table, f"To take {headers[-1]!r}", role, headers[-1])
            if role in optional:
                table.note(Message(f"No {role} was taken: it could be {listed(headers)}.", remedy))
            else:
                causes.append(f"the {role} could be any of the columns {listed(headers)}.")
                remedies.append(remedy)
    if causes:
        raise unclear(table, " Also, ".join(causes), *remedies)


def fitting(table: Table, pattern: str) -> dict[str, str]:
    """Return the headers that fit a pattern such as `{model}_answer`, by what stands in its slot.

    Its separators may be missing only if no header has them, since `ash_FullAnswer` is no model `ash_Full`.
    """
    for gap in (r"[\s_]+", r"[\s_]*"):
        sides = (gap.join(map(re.escape, re.split(r"[\s_]+", side))) for side in _SLOT.split(pattern, 1))
        fits = re.compile(r"(.*?[^\s_])".join(sides), re.IGNORECASE)
        if found := _matching(table, fits):
            break
    return {name: header for name, header in found.items() if not _UNNAMED.fullmatch(header)}


def _matching(table: Table, form: re.Pattern[str]) -> dict[str, str]:
    return {match[1]: header for header in table.headers if (match := form.fullmatch(header.strip()))}


def field_columns(table: Table, role: str) -> dict[str, str]:
    """Return the header of each field of the reply or the reference. It is empty if the role has one column.

    Where no column is the reference, one such as `reference.total` holds that of the field `total`.
    """
    if not (pattern := table.columns.get(role)):
        return _matching(table, _FIELD_HEADER)
    if FIELD_SLOT not in pattern:
        return {}
    elsewhere = table.used
    for other in table.columns.values():
        if _SLOT.search(other) and len(other) > len(pattern):  # The longer pattern is the narrower one.
            elsewhere.update(fitting(table, other).values())
    if "reference" not in table.columns:
        elsewhere.update(field_columns(table, "reference").values())
    if found := {name: header for name, header in fitting(table, pattern).items() if header not in elsewhere}:
        return found
    raise unclear(table, f"every column that fits {pattern!r} has another role.")
