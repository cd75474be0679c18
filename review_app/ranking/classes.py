"""The confusion matrix, precision and recall of a field whose answer is one of a closed set of labels."""

from collections import Counter, defaultdict
from operator import itemgetter
from statistics import fmean

from pydantic import BaseModel

from review_app.board.snapshot import Snapshot
from review_app.errors import BadInput
from review_app.formats import FORMAT_VERSION
from review_app.rows import Row, grouped
from scoring import FieldType
from scoring.answers.types.label import terms_of

NO_LABEL = "(no label)"
"""A wrong reply counts under this if the scorer found none of the labels in it."""


class ClassScore(BaseModel):
    """One model's figures on one label. A figure is None where there is nothing to count."""

    label: str
    precision: float | None
    recall: float | None
    f1: float | None
    support: float
    """This many items have the label as their reference, and a reply that is decided."""
    undecided: float
    """These items have the label too, and enter no figure."""


class ModelClasses(BaseModel):
    """One model's figures on every label. An item's repeats count as one item between them."""

    model: str
    macro_f1: float | None
    undecided: float
    confusion: dict[str, dict[str, float]]
    """This has the number of items by their reference, and then by the label that the model gave."""
    classes: list[ClassScore]


class Classes(BaseModel):
    """Every model's figures on one label field, with the verdict prevailing."""

    format: int = FORMAT_VERSION
    field: str
    models: list[ModelClasses]


def label_fields(snapshot: Snapshot) -> dict[str, tuple[str, ...]]:
    """Return the labels of each field whose settings or references give it a closed set."""
    named = {name: spec.labels for name, spec in snapshot.grid.fields.items() if spec.labels}
    inferred = snapshot.board.inferred.items()
    return {name: each.labels for name, each in inferred if each.type is FieldType.LABEL} | named


def classes(snapshot: Snapshot, field: str | None) -> Classes:
    """Return the report on a label field. `field` may be None where the benchmark has only one."""
    if not (fields := label_fields(snapshot)):
        raise BadInput('No field has a closed set of labels. Give one type = "label" in the settings.')
    if (field := field or (None if len(fields) > 1 else min(fields))) not in fields:
        raise BadInput(f"Name one of the label fields: {', '.join(fields)}.")
    by_model = grouped(snapshot.rows("scores.classes", field=field), itemgetter("model"))
    models = [_of_model(model, rows, fields[str(field)]) for model, rows in by_model.items()]
    return Classes(field=str(field), models=sorted(models, key=lambda model: -(model.macro_f1 or 0)))


def _of_model(model: str, rows: list[Row], labels: tuple[str, ...]) -> ModelClasses:
    spelling = {terms_of(label): label for label in labels}
    confusion = defaultdict[str, Counter[str]](Counter)
    undecided, given = Counter[str](), Counter[str]()
    for row in rows:
        label = spelling.setdefault(terms_of(row["label"]), row["label"])
        if row["final"] == "undecided":
            undecided[label] += row["items"]
            continue
        found = spelling.get(terms_of(row["said"] or ""), NO_LABEL)
        said = label if row["final"] == "correct" else NO_LABEL if found == label else found
        confusion[label][said] += row["items"]
        given[said] += row["items"]
    scores = []
    for label in spelling.values():
        right, support = confusion[label][label], confusion[label].total()
        shares = (
            _share(right, given[label]),
            _share(right, support),
            _share(2 * right, given[label] + support),
        )
        figures = dict(zip(("precision", "recall", "f1"), shares, strict=True))
        scores.append(ClassScore(label=label, **figures, support=support, undecided=undecided[label]))
    counted = [each.f1 for each in scores if each.f1 is not None]
    return ModelClasses(
        model=model,
        macro_f1=fmean(counted) if counted else None,
        undecided=undecided.total(),
        confusion={label: dict(said) for label, said in confusion.items() if said},
        classes=scores,
    )


def _share(part: float, whole: float) -> float | None:
    return part / whole if whole else None
