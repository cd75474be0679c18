"""Verdict files: a queue that someone filled in, or labels that a team already has."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from pathlib import Path

from review_app.intake import label_studio
from review_app.intake.files.json_text import as_text
from review_app.intake.files.source import Source
from review_app.intake.item_identity import ItemBook, KnownItems
from review_app.intake.records import VerdictRow
from review_app.intake.tables import cells
from review_app.intake.tables.cells import BadCell
from review_app.intake.tables.columns import candidates, chosen_headers, listed, option
from review_app.intake.tables.item_rows import ItemColumns
from review_app.intake.tables.opening import records_in, tables_in
from review_app.intake.tables.roles import ANSWER_NAMES, LABEL_NAMES, VERDICT_NAMES, by_role, vocabulary
from review_app.intake.tables.table import Row, Table, header_key
from review_app.ledger.events import Verdict
from review_app.wording import count, did_you_mean

VERDICTS = tuple(verdict.value for verdict in Verdict)
_SPELLINGS = {header_key(verdict): verdict for verdict in VERDICTS} | {
    "right": "correct",
    "incorrect": "wrong",
    "hallucinated": "hallucination",
    "notsure": "unsure",
}
_PASSES = {"pass": "correct", "passed": "correct", "fail": "wrong", "failed": "wrong"}
_DRESSING = re.compile(r"[\s_.!'\"`*‐-―-]+")
_OF_THE_ANSWER = {role: ANSWER_NAMES[role] for role in ("reply", "question", "context")}
_ROLES = (*VERDICT_NAMES, *_OF_THE_ANSWER)


def read_verdicts(
    path: Path,
    notes: list[str] | None = None,
    *,
    columns: Mapping[str, str] | None = None,
    model: str | None = None,
    known_items: Callable[[], KnownItems] = KnownItems,
) -> list[VerdictRow]:
    """Rows with an empty verdict are left out. `notes` receives what there is to say about the reading.

    `model` is for rows that name none, and `known_items` for rows that give a question and no id.
    """
    chosen = by_role(columns or {}, _ROLES, "--column")
    source = Source(path)
    parsed = records_in(source)
    headers = vocabulary(VERDICT_NAMES | _OF_THE_ANSWER) | vocabulary(LABEL_NAMES)
    tables = tables_in(source, headers | set(map(header_key, chosen.values())), parsed)
    if parsed and label_studio.recognises(parsed.first):
        tables = iter([label_studio.annotations_table(parsed)])
    verdicts, blank = [], 0
    for table in tables:
        for verdict in _VerdictTable(table, chosen, model, known_items).read() if table.headers else ():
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


class _VerdictTable:
    def __init__(
        self,
        table: Table,
        chosen: Mapping[str, str],
        model: str | None,
        known: Callable[[], KnownItems],
    ) -> None:
        self._table, self._chosen, self._known = table, chosen, known
        self._model = cells.name(model) or table.sheet
        self._is_studios = table.format == label_studio.FORMAT
        self._taken = self._plan()
        header = self._taken.get("verdict", "verdict")
        own_header = header_key(header) in vocabulary({"verdict": VERDICT_NAMES["verdict"]})
        own_words = all(_plain(value) in ("", *_SPELLINGS) for value in table.sampled(header))
        self._source = None
        if self._is_studios or not (own_header and (own_words or "case" in self._taken)):
            self._source = f"{table.source.path.name} ({table.format}), column {header!r}"
            table.note(f"Took the verdicts from {header!r}. They are recorded as imported, and not as blind.")

    def read(self) -> Iterator[VerdictRow | None]:
        width = len(self._table.headers)
        for number, row in self._table.rows:
            if len(self._table.headers) != width:
                self._taken, width = self._plan() | self._taken, len(self._table.headers)
            try:
                yield self._verdict(row, number)
            except BadCell as cause:
                raise self._table.error(str(cause), number) from None

    def _plan(self) -> dict[str, str]:
        table = self._table
        taken = chosen_headers(table, self._chosen)
        names = {role: tiers for role, tiers in VERDICT_NAMES.items() if role not in self._chosen}
        found = candidates(table, names, taken.values())
        used = {*taken.values(), *(header for headers in found.values() for header in headers)}
        # Beside `case`, a column such as `correct` is the scorer's or the harness's, and no person's.
        if "verdict" in names and "verdict" not in found and ("case" not in found or self._is_studios):
            found |= self._labels(used)
        for role, headers in found.items():
            if headers[1:]:
                raise table.error(
                    f"the {role} could be any of the columns {listed(headers)}. "
                    f"Say {option(role, headers[0])}."
                )
            taken[role] = headers[0]
        open_roles = {role: tiers for role, tiers in _OF_THE_ANSWER.items() if role not in self._chosen}
        taken |= {r: h[0] for r, h in candidates(table, open_roles, taken.values()).items() if not h[1:]}
        names_answer = taken.keys() & {"item", "question"} and ("model" in taken or self._model)
        # In JSONL, the first rows may be ones that nobody has judged yet.
        if ("verdict" not in taken and not (table.typed and "case" in taken)) or not (
            "case" in taken or names_answer
        ):
            raise table.error(
                "a verdict file has the columns `verdict`, and `case` or else `item` and `model`. "
                f"This one has {listed(table.headers)}. Say --column verdict=HEADER or --model NAME."
            )
        return taken

    def _labels(self, used: set[str]) -> dict[str, list[str]]:
        """A column named as a pass or a fail, or else one whose words can mean nothing else."""
        table = self._table
        if named := candidates(table, LABEL_NAMES, used, lambda _, h: any(map(_label, table.sampled(h)))):
            return named
        used |= {h for headers in candidates(table, ANSWER_NAMES).values() for h in headers}
        words = {
            header: set(map(_plain, table.sampled(header))) for header in table.headers if header not in used
        }
        plain = [header for header, said in words.items() if said and said <= {*_SPELLINGS, *_PASSES}]
        return {"verdict": plain} if plain else {}

    @cached_property
    def _book(self) -> ItemBook:
        return ItemBook(self._known())

    def _verdict(self, row: Row, number: int) -> VerdictRow | None:
        given = {role: row[header] for role, header in self._taken.items() if row.get(header) is not None}
        if not self._table.typed:
            given = {role: cells.unguarded(cell) for role, cell in given.items()}
        written = cells.word(cells.name(given.pop("verdict", "")))
        if not written:
            if (misplaced := _plain(given.get("note", ""))) in _SPELLINGS:
                raise BadCell(
                    f"the verdict is empty, and the note says {misplaced!r}. Is it in the wrong column?"
                )
            return None
        if (verdict := _label(written)) is None:
            advice = did_you_mean(written[:60], VERDICTS)
            raise BadCell(f"{cells.brief(written)} is not a verdict: use {', '.join(VERDICTS)}.{advice}")
        try:
            repeat = cells.whole_number(given.pop("repeat", ""))
        except BadCell as cause:
            raise BadCell(f"the repeat {cause}") from None
        note, reply = as_text(given.pop("note", "")).strip(), given.pop("reply", None)
        asked = {role: self._taken[role] for role in ("question", "context") if given.pop(role, None)}
        names = {role: text for role, cell in given.items() if (text := cells.name(cell))}
        names |= {role: names[role].lower() for role in ("case", "basis") if role in names}
        if "case" not in names:
            names = ({"model": self._model} if self._model else {}) | names
            if "item" not in self._taken and "question" in asked:
                names["item"] = self._item_asking(ItemColumns(self._table, asked).read(row), number)
            if not names.keys() >= {"item", "model"}:
                raise BadCell("give `case`, or `item` and `model`")
        reply = as_text(reply) if self._source and reply is not None else None
        return VerdictRow(
            number, verdict, repeat=repeat, note=note or None, source=self._source, reply=reply, **names
        )

    def _item_asking(self, attributes: Mapping[str, str], number: int) -> str:
        if (item := self._book.id_for(attributes, self._table.name, number)) not in self._book.known:
            raise BadCell(f"no item has the question {cells.brief(attributes.get('question', ''))}")
        return item


def _plain(value: object) -> str:
    return _DRESSING.sub("", cells.word(value))


def _label(value: object) -> str | None:
    """A verdict's own word, or one for a pass or a fail. Partial credit is neither."""
    if (word := _plain(value)) in _SPELLINGS:
        return _SPELLINGS[word]
    try:
        share = cells.share(word if word.isalpha() else value) if word else None
    except BadCell:
        return None
    return "correct" if share == 1 else "wrong" if share == 0 else None
