"""Label Studio's JSON export, as a table with a row for each annotation."""

from collections.abc import Iterator
from typing import Any

from review_app.intake.files.source import Records
from review_app.intake.harnesses.values import dig, has, shaped_as, text
from review_app.intake.tables.table import Row, Table

FORMAT = "Label Studio"


def recognises(first: Any) -> bool:
    return has(first, "data", "annotations") and isinstance(first["data"], dict)


def annotations_table(file: Records) -> Table:
    rows = list(_rows(file))
    headers = list(dict.fromkeys(header for _, row in rows for header in row))
    return Table(file.source, FORMAT, headers, iter(rows), typed=True)


def _rows(file: Records) -> Iterator[tuple[int, Row]]:
    """A task's `predictions` are a machine's, and are left out, as is an annotation that was skipped."""
    for number, task in file.records():
        with shaped_as(FORMAT, file.source, number):
            # A task made from the queue has the empty columns that its annotations fill.
            data = {name: value for name, value in task["data"].items() if value not in (None, "")}
            given = [annotation for annotation in task["annotations"] if not annotation.get("was_cancelled")]
            for annotation in given:
                yield number, data | _answers(annotation)
            if not given:
                yield number, data


def _answers(annotation: Any) -> Row:
    results = [
        (text(result["from_name"]), result["value"]) for result in annotation["result"] if "value" in result
    ]
    row = {name: ", ".join(map(text, value["choices"])) for name, value in results if "choices" in value}
    notes = [
        text(note) for _, value in results if isinstance(dig(value, "text"), list) for note in value["text"]
    ]
    person = annotation.get("completed_by")
    reviewer = dig(person, "email") or (person and f"label-studio-{text(dig(person, 'id') or person)}")
    return row | {"note": "\n".join(notes), "reviewer": reviewer}
