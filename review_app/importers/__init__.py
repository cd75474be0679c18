"""Reads the files that people bring: answers, items, grids and verdicts. Writes nothing."""

import csv
import json
import tomllib
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any

import pyarrow as pa

from review_app.errors import BadInput
from review_app.importers.records import CALL_SCHEMA, FileReading, Reading, ReadItem, VerdictRow
from review_app.progress import Progress, silent
from scoring.grid import Grid
from scoring.item import Item

ROLES = ("item", "model", "reply", "question", "context", "reference", "task", "repeat", "error")


class ColumnsUnclear(BadInput):
    """A table's columns need `--column`."""

    file: Path
    headers: list[str]
    columns: dict[str, str]


def _rows(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    with path.open(encoding="utf-8-sig", newline="" if path.suffix == ".csv" else "\n") as text:
        if path.suffix == ".csv":
            yield from enumerate(csv.DictReader(text), 2)
            return
        for number, line in enumerate(text, 1):
            if line.strip():
                try:
                    yield number, json.loads(line, parse_float=str, parse_int=str)
                except ValueError as error:
                    raise BadInput.at(path.name, number, str(error)) from None


def _item(row: dict[str, Any], name: str) -> Item:
    return Item(id=name, **{k: v for k, v in row.items() if k in Item.model_fields and k != "id"})


def read_answers(
    paths: Sequence[Path],
    *,
    model: str | None = None,
    columns: Mapping[str, str] | None = None,
    known_items: Collection[str] = (),
    progress: Progress = silent,
) -> Reading:
    calls, items = [], {}
    seen: Counter[tuple[str, str]] = Counter()
    for path in paths:
        for number, row in _rows(path):
            call = {**row, "model": model or row["model"], "file": path.name, "row": number, "cut_off": False}
            seen[call["item"], call["model"]] += 1
            call["repeat"] = int(row.get("repeat") or seen[call["item"], call["model"]])
            call["error"] = row.get("error") or None
            for name in ("cost_usd", "latency_s", "input_tokens", "output_tokens"):
                call[name] = (int if "tokens" in name else float)(row[name]) if row.get(name) else None
            calls.append(call)
            if row.keys() & Item.model_fields.keys():
                items.setdefault(row["item"], ReadItem(_item(row, row["item"]), path, number))
    files = [FileReading(path, path.suffix[1:]) for path in paths]
    return Reading(pa.Table.from_pylist(calls, CALL_SCHEMA), list(items.values()), files)


def read_items(path: Path, progress: Progress = silent) -> list[ReadItem]:
    return [ReadItem(_item(row, row["id"]), path, number) for number, row in _rows(path)]


def grid_text(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig")


def read_grid(path: Path) -> Grid:
    return Grid.model_validate(tomllib.loads(grid_text(path), parse_float=Decimal))


def read_verdicts(path: Path) -> list[VerdictRow]:
    verdicts = []
    for number, row in _rows(path):
        cells = {name: row[name] for name in VerdictRow._fields[1:] if row.get(name)}
        if cells["verdict"] not in ("correct", "wrong", "hallucination", "bad-key", "unsure"):
            raise BadInput.at(path.name, number, f"{cells['verdict']!r} is not a verdict")
        if "repeat" in cells:
            cells["repeat"] = int(cells["repeat"])
        verdicts.append(VerdictRow(number, **cells))
    return verdicts
