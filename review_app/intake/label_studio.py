"""Label Studio's JSON export, as a table with a row for each annotation."""

from collections.abc import Mapping
from typing import Any

from review_app.intake.files.json_text import as_text
from review_app.intake.files.source import Records
from review_app.intake.harnesses.registry import reporting_shape
from review_app.intake.harnesses.values import dig, each, has
from review_app.intake.tables.table import Table
from review_app.rows import Row

FORMAT = "Label Studio"


def recognises(first: Any) -> bool:
    """Return whether a file's first record is a task of Label Studio."""
    return has(first, "data", "annotations") and isinstance(first["data"], dict)


def annotations_table(file: Records, chosen: Mapping[str, str]) -> Table:
    """Return the people's annotations. Skipped ones are left out, as are a machine's `predictions`."""
    source, rows = file.source, list[Any]()
    with reporting_shape(FORMAT, source):
        for task in source.track(file.records()):
            # A task made from the queue has the empty columns that its annotations fill.
            data = {name: value for name, value in task["data"].items() if value not in (None, "")}
            given = [
                _answers(annotation)
                for annotation in task["annotations"]
                if not annotation.get("was_cancelled")
            ]
            rows += [(source.row, data | answers) for answers in given or [{}]]
    table = Table(source, FORMAT, list({header: None for _, row in rows for header in row}), rows, typed=True)
    table.chosen = chosen
    return table


def _answers(annotation: Any) -> Row:
    row, notes = {}, list[str]()
    for result in annotation["result"]:
        if choices := each(result, "value", "choices"):
            row[as_text(result["from_name"])] = ", ".join(map(as_text, choices))
        # A single text, not in a list, is a span that was marked.
        if isinstance(texts := dig(result, "value", "text"), list):
            notes += map(as_text, texts)
    person = annotation.get("completed_by")
    reviewer = dig(person, "email") or (person and f"label-studio-{as_text(dig(person, 'id') or person)}")
    return row | {"note": "\n".join(notes), "reviewer": reviewer}
