"""Verdict files: a queue that someone filled in, or labels that a team already has."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from review_app.errors import Message, Remedy
from review_app.intake import label_studio
from review_app.intake.files.json_text import as_text
from review_app.intake.files.source import Source
from review_app.intake.harnesses.values import score
from review_app.intake.item_identity import ItemBook, KnownItems
from review_app.intake.records import VerdictRow
from review_app.intake.tables.cells import BadValue, brief, clean_name, folded, whole_number
from review_app.intake.tables.columns import (
    TableReader,
    choose,
    listed,
    take_chosen,
    take_found,
    take_named,
    unclear,
)
from review_app.intake.tables.item_rows import ItemColumns
from review_app.intake.tables.opening import records_in, tables_in
from review_app.intake.tables.roles import (
    ANSWER_NAMES,
    JUDGE_NAMES,
    LABEL_NAMES,
    RATING_NAMES,
    VERDICT_NAMES,
    by_role,
    vocabulary,
)
from review_app.intake.tables.table import Table, header_key
from review_app.ledger.events import Verdict
from review_app.rows import Row
from review_app.wording import count, did_you_mean

VERDICTS = [verdict.value for verdict in Verdict]
_SPELLINGS = {header_key(verdict): verdict for verdict in VERDICTS} | {
    "right": "correct",
    "incorrect": "wrong",
    "hallucinated": "hallucination",
    "notsure": "unsure",
    "unmet": "not-met",
}
_BY_SCORE: dict[float | None, str] = {1: "correct", 0: "wrong"}
_ONLY_LABELS = {*_SPELLINGS, "pass", "passed", "fail", "failed"}
_PUNCTUATION = re.compile(r"[\s_.!'\"`*‐-―-]+")
_RATING = re.compile(r"-?\d{1,9}(?:[.,]\d+)?")
_OF_A_CRITERION = re.compile(
    r"(?:outputs\.\w+\.)?(.+?)(?:/v\d+)?"
    r"(?:[ _/.](?:score|rating|verdict|(?P<note>reason|explanation|justification|note)))?",
    re.IGNORECASE | re.DOTALL,
)
_OF_THE_ANSWER = {role: ANSWER_NAMES[role] for role in ("reply", "question", "context")}
_ROLES = VERDICT_NAMES | _OF_THE_ANSWER


def read_verdicts(
    path: Path,
    notes: list[str] | None = None,
    *,
    columns: Mapping[str, str] | None = None,
    model: str | None = None,
    known_items: Callable[[], KnownItems] = KnownItems,
    criteria: Callable[[], Collection[str]] = tuple,
    pass_mark: float | None = None,
    is_judges: bool = False,
) -> list[VerdictRow]:
    """Return the rows of a file that have a verdict.

    Args:
        path: The file.
        notes: A list that receives what there is to say about the reading.
        columns: The header of each role that the table leaves unclear.
        model: The model of the rows that name none.
        known_items: What returns the benchmark's items, for rows that give a question and no id.
        criteria: What returns the ids of the benchmark's criteria, for a table that has a column for each.
        pass_mark: The least rating that passes. With it, numbers are read as ratings.
        is_judges: Whether a model judge wrote the file, whose `score` and `reason` are then its own.
    """
    chosen, source = by_role(columns or {}, _ROLES), Source(path)
    file, book = records_in(source), cache(lambda: ItemBook(known_items()))
    tables: Iterable[Table] = tables_in(source, file, _ROLES | {"label": LABEL_NAMES["verdict"]}, chosen)
    if file and label_studio.recognises(file.first):
        tables = [label_studio.annotations_table(file, chosen)]
    rows: list[VerdictRow | None] = []
    for table in tables:
        if table.headers:
            _VerdictReader(
                table, clean_name(model) or source.sheet, book, rows, criteria, pass_mark, is_judges
            ).read_rows()
    verdicts = list(filter(None, rows))
    if not rows:
        source.note("It holds no verdicts.")
    elif not verdicts:
        raise source.error(f"no row has a verdict. Fill in `verdict` with one of {', '.join(VERDICTS)}.")
    elif None in rows:
        source.note(f"{count(rows.count(None), 'row')} with no verdict: left out.")
    if notes is not None:
        notes += [Message(note).at(path) for note in source.notes]
    return verdicts


@dataclass
class _VerdictReader(TableReader):
    table: Table
    model: str | None
    book: Callable[[], ItemBook]
    rows: list[VerdictRow | None]
    """This list receives each row, or None for one that has no verdict."""
    criteria: Callable[[], Collection[str]]
    pass_mark: float | None
    is_judges: bool
    imported_from: str | None = None

    def __post_init__(self) -> None:
        table = self.table
        self._is_label_studio = table.format == label_studio.FORMAT
        self.plan()
        header = "+".join(own["verdict"] for own in self._by_criterion.values()) or table.columns.get(
            "verdict", "verdict"
        )
        is_own = any(header_key(header) in tier for tier in VERDICT_NAMES["verdict"]) and (
            "case" in table.columns or _words(table, header) <= {"", *_SPELLINGS}
        )
        if self._is_label_studio or not is_own:
            self.imported_from = f"{table.source.path.name} ({table.format}), column {header!r}"
            unblind = " They are recorded as imported, and not as blind." * (not self.is_judges)
            if unblind or not self._by_criterion:
                table.note(f"Took the verdicts from {header!r}.{unblind}")

    def plan(self) -> None:
        table = self.table
        take_chosen(table)
        take_named(table, VERDICT_NAMES)
        taken = table.columns
        is_long = taken.keys() & {"verdict", "case", "field"}
        self._by_criterion = {} if is_long else _criterion_columns(table, self.criteria())
        if not self._by_criterion:
            # Beside `case`, a column such as `correct` is the scorer's or the harness's, and no person's.
            if "verdict" not in (*taken, *table.chosen) and ("case" not in taken or self._is_label_studio):
                _take_labels(table)
            for names in (RATING_NAMES, JUDGE_NAMES) if self.is_judges else (RATING_NAMES,):
                take_named(table, {role: names[role] for role in names.keys() - taken}, optional=["note"])
        take_named(table, _OF_THE_ANSWER, optional=_OF_THE_ANSWER)
        names_answer = taken.keys() & {"item", "question"} and ("model" in taken or self.model)
        # In JSONL, the first rows may be ones that nobody has judged yet.
        if not (
            ("verdict" in taken or table.typed)
            if "case" in taken
            else (("verdict" in taken or self._by_criterion) and names_answer)
        ):
            raise unclear(
                table,
                "a verdict file has the columns `verdict`, and `case` or else `item` and `model`. "
                f"This one has {listed(table.headers)}.",
                choose(table, "To name the verdicts", "verdict"),
                Remedy("To name the model", "--model", "NAME"),
            )

    def read_row(self, row: Row) -> None:
        row = self.table.unguarded(row)
        given = {role: row.get(header) for role, header in self.table.columns.items()}
        for name, columns in self._by_criterion.items():
            self._read_verdict(
                row, given | {"field": name} | {role: row.get(header) for role, header in columns.items()}
            )
        if not self._by_criterion:
            self._read_verdict(row, given)

    def _read_verdict(self, row: Row, given: Row) -> None:
        table = self.table
        written, note = folded(clean_name(given.get("verdict"))), as_text(given.get("note")).strip()
        if not written:
            if _plain(note) in _SPELLINGS:
                raise BadValue(
                    f"the verdict is empty, and the note says {note!r}. Is it in the wrong column?"
                )
            self.rows.append(None)
            return
        rating = float(written.replace(",", ".")) if _RATING.fullmatch(written) else None
        if rating is not None and self.pass_mark is not None:
            verdict: str | None = "correct" if rating >= self.pass_mark else "wrong"
        elif verdict := _label(written):
            rating = None
        elif rating is not None:
            raise BadValue(
                f"{brief(written)} is not a verdict.", Remedy("If it is a rating", "--pass-mark", "N")
            )
        if not verdict:
            advice = did_you_mean(written[:60], VERDICTS)
            raise BadValue(f"{brief(written)} is not a verdict: use {', '.join(VERDICTS)}.{advice}")
        try:
            repeat = whole_number(given.get("repeat"))
        except BadValue as error:
            raise BadValue(f"the repeat {error}") from None
        case, basis, item, model, field, reviewer = (
            clean_name(given.get(role)) or None
            for role in ("case", "basis", "item", "model", "field", "reviewer")
        )
        if not case:
            model = model or self.model
            if "item" not in given and given.get("question"):
                item = self._item_asking(row)
            if not (item and model):
                raise BadValue("give `case`, or `item` and `model`")
        reply = as_text(given["reply"]) if self.imported_from and given.get("reply") is not None else None
        self.rows.append(
            VerdictRow(
                table.source.row or 0,
                verdict,
                case and case.lower(),
                item,
                model,
                field,
                repeat,
                basis and basis.lower(),
                reviewer,
                note or None,
                self.imported_from,
                reply,
                rating,
            )
        )

    def _item_asking(self, row: Row) -> str:
        attributes, book = ItemColumns(self.table).read(row), self.book()
        if (item := book.id_for(attributes, self.table.source)) not in book.known:
            raise BadValue(f"no item has the question {brief(attributes.get('question'))}")
        return item


def _criterion_columns(table: Table, criteria: Collection[str]) -> dict[str, dict[str, str]]:
    """Return the `verdict` column, and any `note` column, of each criterion that a header names."""
    ids, found = {header_key(name): name for name in criteria}, defaultdict[str, dict[str, str]](dict)
    for header in table.headers if ids else ():
        named = _OF_A_CRITERION.fullmatch(header[:300])
        if (
            header not in table.used
            and named
            and (name := ids.get(header_key(header)) or ids.get(header_key(named[1])))
        ):
            found[name]["note" if named["note"] and header_key(header) not in ids else "verdict"] = header
    return {name: columns for name, columns in found.items() if "verdict" in columns}


def _take_labels(table: Table) -> None:
    """Take as the verdict a column named as a pass or a fail, or one whose words can mean nothing else."""
    take_named(table, LABEL_NAMES, lambda _table, _role, header: any(map(_label, table.sampled(header))))
    if "verdict" not in table.columns:
        known = vocabulary(ANSWER_NAMES)
        free = (
            header for header in table.headers if header not in table.used and header_key(header) not in known
        )
        take_found(
            table, {"verdict": [header for header in free if set() < _words(table, header) <= _ONLY_LABELS]}
        )


def _words(table: Table, header: str) -> set[str]:
    return set(map(_plain, table.sampled(header)))


def _plain(value: object) -> str:
    return _PUNCTUATION.sub("", folded(value))


def _label(value: object) -> str | None:
    """Return the verdict that a word for one, or for a pass or a fail, stands for. Partial credit is none."""
    word = _plain(value)
    return _SPELLINGS.get(word) or _BY_SCORE.get(score(word if word.isalpha() else value))
