"""Verdict files, such as a queue that someone filled in with a spreadsheet."""

import re
from collections.abc import Iterator
from pathlib import Path

from review_app.intake.files.json_text import as_text
from review_app.intake.files.source import Source
from review_app.intake.records import VerdictRow
from review_app.intake.tables import cells
from review_app.intake.tables.cells import BadCell
from review_app.intake.tables.columns import listed, settled_by_name
from review_app.intake.tables.opening import tables_in
from review_app.intake.tables.roles import VERDICT_NAMES, vocabulary
from review_app.intake.tables.table import Row, Table, header_key
from review_app.wording import count, did_you_mean

VERDICTS = ("correct", "wrong", "hallucination", "bad-key", "unsure")
_SPELLINGS = {header_key(verdict): verdict for verdict in VERDICTS} | {
    "right": "correct",
    "incorrect": "wrong",
    "hallucinated": "hallucination",
    "notsure": "unsure",
}
_DRESSING = re.compile(r"[\s_.!'\"`*‐-―-]+")


def read_verdicts(path: Path, notes: list[str] | None = None) -> list[VerdictRow]:
    """Rows with an empty verdict are left out. `notes` receives what there is to say about the reading."""
    source = Source(path)
    verdicts, blank = [], 0
    for table in tables_in(source, vocabulary(VERDICT_NAMES)):
        for verdict in _table_verdicts(table) if table.headers else ():
            blank += verdict is None
            verdicts += [verdict] if verdict else []
    if blank and not verdicts:
        raise source.error(f"no row has a verdict. Fill in `verdict` with one of {', '.join(VERDICTS)}.")
    if not verdicts:
        source.note("It holds no verdicts.")
    if blank:
        source.notes.append(f"{count(blank, 'row')} with no verdict: left out.")
    if notes is not None:
        notes += [f"{path}: {note}" for note in source.notes]
    return verdicts


def _table_verdicts(table: Table) -> Iterator[VerdictRow | None]:
    taken, width = _plan(table), len(table.headers)
    for number, row in table.rows:
        if len(table.headers) != width:
            taken, width = _plan(table) | taken, len(table.headers)
        try:
            yield _verdict(table, taken, row, number)
        except BadCell as cause:
            raise table.error(str(cause), number) from None


def _plan(table: Table) -> dict[str, str]:
    taken = settled_by_name(table, VERDICT_NAMES, lambda role, header: True)
    # In JSONL, the first rows may be ones that nobody has judged yet.
    if ("verdict" not in taken and not (table.typed and "case" in taken)) or not (
        "case" in taken or taken.keys() >= {"item", "model"}
    ):
        raise table.error(
            "a verdict file has the columns `verdict`, and `case` or else `item` and `model`. "
            f"This one has {listed(table.headers)}."
        )
    return taken


def _verdict(table: Table, taken: dict[str, str], row: Row, number: int) -> VerdictRow | None:
    given = {role: row[header] for role, header in taken.items() if row.get(header) is not None}
    if not table.typed:
        given = {role: cells.unguarded(cell) for role, cell in given.items()}
    written = cells.word(cells.name(given.pop("verdict", "")))
    if not written:
        if (misplaced := _DRESSING.sub("", cells.word(given.get("note", "")))) in _SPELLINGS:
            raise BadCell(
                f"the verdict is empty, and the note says {misplaced!r}. Is it in the wrong column?"
            )
        return None
    if (verdict := _SPELLINGS.get(_DRESSING.sub("", written))) is None:
        advice = did_you_mean(written[:60], VERDICTS)
        raise BadCell(f"{cells.brief(written)} is not a verdict: use {', '.join(VERDICTS)}.{advice}")
    try:
        repeat = cells.whole_number(given.pop("repeat", ""))
    except BadCell as cause:
        raise BadCell(f"the repeat {cause}") from None
    note = as_text(given.pop("note", "")).strip()
    names = {role: text for role, cell in given.items() if (text := cells.name(cell))}
    names |= {role: names[role].lower() for role in ("case", "basis") if role in names}
    if "case" not in names and not names.keys() >= {"item", "model"}:
        raise BadCell("give `case`, or `item` and `model`")
    return VerdictRow(number, verdict, repeat=repeat, note=note or None, **names)
