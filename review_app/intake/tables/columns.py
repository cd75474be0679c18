"""Which column holds what."""

import re
import shlex
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path

from review_app.errors import BadInput
from review_app.intake.tables.roles import Names
from review_app.intake.tables.table import Table, header_key
from review_app.wording import did_you_mean

NO_COLUMN = "-"
MODEL_SLOT = "{model}"
_MOST_LISTED = 30
_FIELD_HEADER = re.compile(r"(?:reference|expected|gold)\s*[.:]\s*(\S.*)", re.IGNORECASE)


class ColumnsUnclear(BadInput):
    """A table's columns need `--column`."""

    file: Path
    headers: list[str]
    columns: dict[str, str]
    """The roles that were settled."""


def unclear(table: Table, taken: Mapping[str, str], cause: str, row: int | None = None) -> ColumnsUnclear:
    error = ColumnsUnclear(str(table.error(cause, row)))
    error.file, error.headers, error.columns = table.source.path, list(table.headers), dict(taken)
    return error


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


def chosen_header(table: Table, wanted: str, taken: Mapping[str, str]) -> str:
    """As the table spells it."""
    table.unnest(wanted)
    if wanted in table.headers:
        return wanted
    alike = [header for header in table.headers if header_key(header) == header_key(wanted)]
    if len(alike) == 1:
        return alike[0]
    advice = did_you_mean(wanted, table.headers) or f" It has {listed(table.headers)}."
    raise unclear(table, taken, f"there is no column {wanted!r}.{advice}")


def chosen_headers(table: Table, chosen: Mapping[str, str]) -> dict[str, str]:
    return {role: chosen_header(table, wanted, {}) for role, wanted in chosen.items() if wanted != NO_COLUMN}


def by_model(table: Table, pattern: str) -> dict[str, str]:
    """The headers that fit a pattern such as `{model}_answer`, by the model that they name."""
    before, _, after = (
        r"[\s_]*".join(map(re.escape, re.split(r"[\s_]+", part))) for part in pattern.partition(MODEL_SLOT)
    )
    fits = re.compile(f"{before}(.*?[^\\s_]){after}", re.IGNORECASE)
    return {match[1]: header for header in table.headers if (match := fits.fullmatch(header.strip()))}


def field_columns(table: Table) -> dict[str, str]:
    """`reference.total` holds the key of the field `total`."""
    return {match[1]: header for header in table.headers if (match := _FIELD_HEADER.fullmatch(header))}
