"""An invented benchmark, and the ordinary ways of saving a table."""

import csv
import io
import json
from functools import partial

import openpyxl
import pytest

from review_app.errors import BadInput
from review_app.intake.answers import read_answers
from review_app.intake.files.source import Source
from review_app.intake.item_identity import KnownItems
from review_app.intake.items import items_in

ITEMS = [
    {"id": "q1", "question": "How many crates, all told?", "reference": "1250"},
    {"id": "007", "question": 'Who runs the "café"?', "reference": "Zoë Brühl"},
    {"id": "1.10", "question": "What is the code;\nin full?", "reference": "NA"},
    {"id": "q4", "question": "What is the balance?", "reference": "-3.50"},
]
REPLIES = {
    "ash": ["Two bins.\nANSWER: 1,250", "Zoë Brühl", "NA", "-3.5"],
    "elm": ["12", "Zoë Brühl", "", "=1+1"],
}
ANSWERS = [
    {"item": item["id"], "model": model, "reply": reply}
    for model, replies in REPLIES.items()
    for item, reply in zip(ITEMS, replies, strict=True)
]


def grid_of(rows, header=str):
    return [[header(name) for name in rows[0]], *(list(row.values()) for row in rows)]


def as_csv(cells, encoding="utf-8", before="", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(cells)
    return (before + text.getvalue()).encode(encoding)


def as_jsonl(rows, end="\n", encoding="utf-8"):
    return "".join(json.dumps(row, ensure_ascii=False) + end for row in rows).encode(encoding)


def as_json(value):
    return json.dumps(value, indent=1).encode()


def as_xlsx(formats=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, cells in sheets.items():
        sheet = book.create_sheet(title)
        for row in cells:
            sheet.append(row)
    for place, number_format in (formats or {}).items():
        book.worksheets[0][place].number_format = number_format
    book.save(content := io.BytesIO())
    return content.getvalue()


def with_gaps(cells):
    return [["Results, week 12"], [], cells[0], cells[1], [], [""] * len(cells[0]), *cells[2:], [" "]]


WAYS = {
    "plain.csv": lambda rows: as_csv(grid_of(rows), lineterminator="\n"),
    "bom.csv": lambda rows: as_csv(grid_of(rows), "utf-8-sig"),
    "semicolons.csv": lambda rows: as_csv(grid_of(rows), "cp1252", delimiter=";"),
    "declared.csv": lambda rows: as_csv(grid_of(rows), before="sep=;\r\n", delimiter=";"),
    "old-mac.csv": lambda rows: as_csv(grid_of(rows), "utf-8", lineterminator="\r", quoting=csv.QUOTE_ALL),
    "unicode.txt": lambda rows: as_csv(grid_of(rows), "utf-16", delimiter="\t"),
    "no-bom.tsv": lambda rows: as_csv(grid_of(rows), "utf-16-le", delimiter="\t"),
    "capitals.CSV": lambda rows: as_csv(grid_of(rows, lambda name: f"{name.upper()} ")),
    "titled.csv": lambda rows: as_csv(with_gaps(grid_of(rows))),
    "joined.csv": lambda rows: (
        as_csv(grid_of(rows[:1]), "utf-8-sig") + as_csv(grid_of(rows[1:]), "utf-8-sig")
    ),
    "lines.jsonl": as_jsonl,
    "windows.jsonl": lambda rows: as_jsonl(rows, "\r\n\r\n", "utf-16"),
    "misnamed.csv": as_jsonl,
    "array.json": as_json,
    "printed.json": lambda rows: b"\n".join(map(as_json, rows)),
    "wrapped.json": lambda rows: as_json({"made": "today", "rows": rows}),
    "split.json": lambda rows: as_json({"columns": grid_of(rows)[0], "data": grid_of(rows)[1:]}),
    "lists.json": lambda rows: as_json({name: [row[name] for row in rows] for name in rows[0]}),
    "columns.json": lambda rows: as_json({n: dict(enumerate(row[n] for row in rows)) for n in rows[0]}),
    "book.xlsx": lambda rows: as_xlsx(Notes=[["Read me"]], Data=with_gaps(grid_of(rows, str.title))),
}


class Files:
    """Writes files into a folder, and reads them as `add` does."""

    def __init__(self, folder):
        self.folder = folder

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def read(self, name, content, known_items=None, model=None, columns=None, **options):
        paths, known = [self.write(name, content)], KnownItems(known_items)
        opened = partial(Source, **options)
        return Read(read_answers(paths, model=model, columns=columns, known_items=known, opened=opened))

    def read_all(self, **options):
        return Read(read_answers([self.folder], **options))

    def refusal(self, name, content, **options):
        with pytest.raises(BadInput) as refused:
            self.read(name, content, **options)
        return str(refused.value)


class Read:
    def __init__(self, reading):
        self.files = reading.files
        self.calls = reading.calls.to_pylist()
        self.items = {read.item.id: read.item for read in reading.items}
        self.notes = " ".join(note for file in reading.files for note in file.notes)

    def column(self, *names):
        return [tuple(call[name] for name in names) if names[1:] else call[names[0]] for call in self.calls]


def read_items(path):
    return items_in(Source(path))
