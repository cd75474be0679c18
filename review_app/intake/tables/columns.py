"""Which column holds what."""

import re
import shlex
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import Self

from review_app.errors import BadInput
from review_app.intake.ambiguous_references import SettingNeeded
from review_app.intake.tables.cells import BadCell, BlankUnclear
from review_app.intake.tables.roles import Names
from review_app.intake.tables.table import Table, header_key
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
    """With how the table was read, so that a page can offer other columns."""

    file: Path
    headers: list[str]
    columns: dict[str, str]
    """The roles that were settled."""

    def about(self, file: Path, headers: Sequence[str], taken: Mapping[str, str]) -> Self:
        self.file, self.headers, self.columns = file, list(headers), dict(taken)
        return self


class ColumnsUnclear(TableFault):
    """A table's columns need `--column`."""


def unclear(table: Table, taken: Mapping[str, str], cause: str, row: int | None = None) -> ColumnsUnclear:
    return ColumnsUnclear(str(table.error(cause, row))).about(table.source.path, table.headers, taken)


def bad_row(table: Table, taken: Mapping[str, str], cause: BadCell, row: int) -> BadInput:
    if isinstance(cause, BlankUnclear):
        return SettingNeeded.at(table.name, row, str(cause)).of("blank_references")
    return TableFault(str(table.error(str(cause), row))).about(table.source.path, table.headers, taken)


def option(role: str, header: str, flag: str = "--column") -> str:
    """As it is typed into a shell."""
    return f"{flag} {shlex.quote(f'{role}={header}')}"


def listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_LISTED:,} more" if len(names) > _MOST_LISTED else ""
    return ", ".join(repr(name[:60]) for name in names[:_MOST_LISTED]) + more


def candidates(
    table: Table,
    names: Names,
    used: Collection[str] = (),
    suits: Callable[[str, str], bool] = lambda role, header: True,
) -> dict[str, list[str]]:
    """For each role, the headers of its best tier. More than one is a tie."""
    keys = {header: header_key(header) for header in table.headers if header not in used}
    found = {}
    for role, tiers in names.items():
        for tier in tiers:
            if headers := [header for header, key in keys.items() if key in tier and suits(role, header)]:
                found[role] = headers
                break
    return found


def chosen_header(table: Table, role: str, wanted: str, taken: Mapping[str, str]) -> str:
    """As the table spells it. A pattern with a column for each field stays as it is."""
    if FIELD_SLOT in wanted:
        if role not in BY_FIELD or len(_SLOT.findall(wanted)) > 1:
            raise unclear(
                table, taken, f"{FIELD_SLOT} is for the reply or the reference, with no other slot."
            )
        if not fitting(table, wanted):
            raise unclear(table, taken, f"no column fits {wanted!r}. It has {listed(table.headers)}.")
        return wanted
    table.unnest(wanted)
    if wanted in table.headers:
        return wanted
    alike = [header for header in table.headers if header_key(header) == header_key(wanted)]
    if len(alike) == 1:
        return alike[0]
    advice = did_you_mean(wanted, table.headers) or f" It has {listed(table.headers)}."
    raise unclear(table, taken, f"there is no column {wanted!r}.{advice}")


def chosen_headers(table: Table, chosen: Mapping[str, str]) -> dict[str, str]:
    return {
        role: chosen_header(table, role, wanted, {}) for role, wanted in chosen.items() if wanted != NO_COLUMN
    }


def fitting(table: Table, pattern: str) -> dict[str, str]:
    """The headers that fit a pattern such as `{model}_answer`, by what stands in its slot.

    Its separators may be missing only if no header has them: `ash_FullAnswer` is no model `ash_Full`.
    """
    for gap in (r"[\s_]+", r"[\s_]*"):
        before, after = (
            gap.join(map(re.escape, re.split(r"[\s_]+", part))) for part in _SLOT.split(pattern, 1)
        )
        fits = re.compile(f"{before}(.*?[^\\s_]){after}", re.IGNORECASE)
        if found := {
            match[1]: header for header in table.headers if (match := fits.fullmatch(header.strip()))
        }:
            break
    return {name: header for name, header in found.items() if not _UNNAMED.fullmatch(header)}


def field_columns(table: Table, columns: Mapping[str, str], role: str = "reference") -> dict[str, str]:
    """By field. With no column for the reference, `reference.total` holds that of the field `total`."""
    if role not in columns:
        return {match[1]: header for header in table.headers if (match := _FIELD_HEADER.fullmatch(header))}
    if FIELD_SLOT not in (pattern := columns[role]):
        return {}
    elsewhere = {*columns.values(), *columns.get("item", "").split("+")}
    for narrower in (
        other for other in columns.values() if _SLOT.search(other) and len(other) > len(pattern)
    ):
        elsewhere.update(fitting(table, narrower).values())
    if "reference" not in columns:
        elsewhere.update(field_columns(table, columns).values())
    found = {name: header for name, header in fitting(table, pattern).items() if header not in elsewhere}
    if not found:
        raise unclear(table, columns, f"every column that fits {pattern!r} has another role.")
    return found
