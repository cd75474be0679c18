"""Runs the scorer on cases that a user wrote, with no run and no ledger."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from review_app.errors import BadInput
from review_app.intake.files.json_text import JsonFile
from review_app.intake.files.source import Source
from review_app.wording import did_you_mean
from scoring import PLAIN_FIELD, FieldSpec, Grid, Item, Outcome, Sorted, Steps
from scoring.grader import grader_of
from scoring.grid import LocaleName
from scoring.item import Reference
from scoring.nesting import heading_of


class CaseField(FieldSpec):
    """The options of a case's field, with the field's name."""

    name: str | None = Field(default=None, min_length=1)


class ScorerCase(BaseModel):
    """One row of a case file. A `reference` of None (abstain) differs from one left unset."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    id: str = ""
    kind: str | None = None
    field: CaseField = CaseField()
    grid: Grid = Grid()
    question: str | None = None
    context: str | None = None
    locale: LocaleName | None = None
    reference: Reference = None
    """The field's reference, or an object that is a whole item's reference."""
    reply: str
    cut_off: bool = False
    allow: list[Outcome] = Field(default=list(Outcome), min_length=1)
    hallucination: bool | None = None
    why: str | None = None


@dataclass(frozen=True)
class Checked:
    """A case, with what the scorer said of it."""

    case: ScorerCase
    result: Sorted

    @property
    def miss(self) -> Literal["false credit", "false blame", "needless review", "wrong flag"] | None:
        """How the scorer went wrong, or None if the case allows its outcome."""
        outcome = self.result.outcome
        if outcome in self.case.allow:
            return None if self.case.hallucination in (None, self.result.hallucination) else "wrong flag"
        if outcome is Outcome.NEEDS_REVIEW:
            return "needless review"
        return "false credit" if outcome is Outcome.CORRECT else "false blame"

    def as_row(self) -> dict[str, Any]:
        """Return the row that `arbiter check --format jsonl` prints."""
        return {
            "id": self.case.id,
            "outcome": self.result.outcome.value,
            "hallucination": self.result.hallucination,
            "ok": self.miss is None,
            "miss": self.miss,
            "rule": self.result.rule,
            "answer": self.result.answer,
            "explanation": self.result.explanation,
        }


def check_file(path: Path, grid: Grid | None = None) -> list[Checked]:
    """Sort every case of a JSONL file. What `grid` sets prevails over the options in the rows."""
    return [check_case(case, grid) for case in read_cases(path)]


def check_case(case: ScorerCase, grid: Grid | None = None) -> Checked:
    """Sort one case. What `grid` sets prevails over the case's options."""
    grid, item, field = _setting(case, grid)
    return Checked(case, grader_of(grid).check(item, field, case.reply, case.cut_off))


def explain_row(row: Mapping[str, Any], grid: Grid | None = None) -> list[Steps]:
    """Return the scorer's steps for a case's field or, for fidelity, for each figure of its reply.

    The options in `row` prevail over what `grid` sets.
    """
    case = _parse_case(row)
    grid, item, _ = _setting(case, grid and _without_options(grid, case))
    return grader_of(grid).explain(item, case.reply, case.cut_off)


def _without_options(grid: Grid, case: ScorerCase) -> Grid:
    """Return the settings less what the case sets itself."""
    fields = {
        name: FieldSpec(**spec.model_dump(exclude_unset=True, exclude=case.field.model_fields_set))
        for name, spec in grid.fields.items()
    }
    return grid.model_copy(update={**_chosen(case.grid), "fields": fields})


def _parse_case(row: Mapping[str, Any]) -> ScorerCase:
    try:
        return ScorerCase.model_validate(row)
    except ValidationError as error:
        raise BadInput("; ".join(_causes(error))) from None


def read_cases(path: Path) -> list[ScorerCase]:
    """Return the cases of a JSONL file. An invalid row is refused with its number."""
    source, cases = Source(path), []
    for number, row in JsonFile(source).records():
        try:
            cases.append(_case_of_row(row, number))
        except BadInput as error:
            raise source.error(str(error), number) from None
    if not cases:
        raise BadInput.at(path, None, "holds no cases")
    return cases


def _case_of_row(row: Any, number: int) -> ScorerCase:
    if not isinstance(row, dict):
        raise BadInput("is not a JSON object")
    if "allow" not in row:
        raise BadInput('lacks `allow`, the acceptable outcomes, such as ["correct"]')
    if isinstance(field := row.get("field"), dict):
        field.pop("weight", None)  # It has no bearing on an outcome.
    return _parse_case({"id": f"row {number}", **row})


def _causes(error: ValidationError) -> Iterator[str]:
    known = {*ScorerCase.model_fields, *CaseField.model_fields, *Grid.model_fields}
    faults = error.errors()
    if any(fault["loc"][:1] == ("reference",) for fault in faults):
        yield "`reference` must be a string, a list of strings, null, or objects and rows of these"
    for fault in faults:
        place = ".".join(part for part in fault["loc"] if isinstance(part, str))
        if fault["type"] == "missing":
            yield f"lacks `{place}`"
        elif fault["type"] == "extra_forbidden":
            yield f"`{place}` is not a key of a case.{did_you_mean(str(fault['loc'][-1]), known)}"
        elif fault["type"] == "value_error":
            yield f"`{place}`: {fault['msg'].removeprefix('Value error, ')}"
        elif fault["loc"][:1] != ("reference",):
            yield f"`{place}`: {fault['msg']}, not {fault['input']!r:.60}"


def _setting(case: ScorerCase, given: Grid | None) -> tuple[Grid, Item, str]:
    """Return the settings and the item under which the case is sorted, and the name of its field."""
    grid = case.grid if given is None else case.grid.model_copy(update=_chosen(given))
    name = case.field.name or (next(iter(grid.fields)) if len(grid.fields) == 1 else PLAIN_FIELD)
    options = _chosen(case.grid.spec_of(name)) | _chosen(case.field)
    options.pop("name", None)
    spec = FieldSpec(**(options | (_chosen(given.spec_of(name)) if given else {})))
    facts = case.model_dump(include={"question", "context", "locale", "reference"}, exclude_unset=True)
    if spec.locale:
        facts["locale"] = spec.locale
    if "reference" in facts and not isinstance(case.reference, dict):
        facts["reference"] = {name: facts["reference"]}
    try:
        item = Item(id="case", **facts)
    except ValidationError as error:
        raise BadInput(error.errors()[0]["msg"].removeprefix("Value error, ")) from None
    fields = (grid.fields if item.has_reference else {}) | {heading_of(name): spec}
    return grid.model_copy(update={"fields": fields}), item, name


def _chosen(settings: BaseModel) -> dict[str, Any]:
    """Return the settings that were given, leaving out those that have their default by omission."""
    return {name: getattr(settings, name) for name in settings.model_fields_set}
