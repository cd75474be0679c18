"""This module defines a benchmark's settings, such as how its fields are compared and weighted."""

import re
from decimal import Decimal
from enum import StrEnum
from functools import cache
from typing import Annotated, Literal, Self

from babel import Locale, UnknownLocaleError
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints, model_validator

from scoring.nesting import heading_of
from scoring.prompt import PromptSpec


class FieldType(StrEnum):
    """A field's type says how it is compared. All but `auto` have a comparer in `answers/types`."""

    AUTO = "auto"
    NUMBER = "number"
    AMOUNT = "amount"
    INTEGER = "integer"
    DATE = "date"
    TIME = "time"
    RATIO = "ratio"
    IDENTIFIER = "identifier"
    LITERAL = "literal"
    TEXT = "text"
    LABEL = "label"
    CHOICE = "choice"
    BOOLEAN = "boolean"
    FORMULA = "formula"
    OPEN = "open"


@cache
def _known_locale(name: str) -> str:
    try:
        return str(Locale.parse(name.strip().replace("-", "_")))
    except (UnknownLocaleError, ValueError):
        raise ValueError(f"{name!r} is not a locale; write it like en_US or fr_FR") from None


def _compiles(pattern: str) -> str:
    try:
        re.compile(pattern)
    except re.error as error:
        raise ValueError(f"{pattern!r} is not a regular expression: {error}") from None
    return pattern


def _not_zero(weight: float) -> float:
    if abs(weight) < 1e-6:
        raise ValueError("a criterion's weight cannot be 0. Give a penalty a negative one")
    return weight


def _is_criterion_id(name: str) -> str:
    if not re.fullmatch(r"[^\[\]\n]{1,200}", name) or name in ("answer", "reading", OWN_CRITERIA):
        raise ValueError(f"{name!r} cannot be a criterion's id: choose another, with no square brackets")
    return name


OWN_CRITERIA = "own criteria"
"""Criteria that differ from item to item are reported together under this name."""

CriterionId = Annotated[str, AfterValidator(_is_criterion_id)]
LocaleName = Annotated[str, AfterValidator(_known_locale)]
BlankReferences = Literal["not-stated", "not-scored"]
Share = Annotated[float, Field(ge=0, le=1)]


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class FieldSpec(_Section):
    """These are the settings of one field, from `[fields.NAME]`."""

    type: FieldType = FieldType.AUTO
    weight: int = Field(default=1, ge=1, le=3, strict=True)
    critical: bool = False
    aliases: tuple[str, ...] = ()
    labels: tuple[str, ...] = Field(default=(), description="The closed set of a `label` field.")
    locale: LocaleName | None = None
    tolerance: Decimal | None = Field(default=None, ge=0, description="Absolute, in the reference's unit.")
    relative_tolerance: Decimal | None = Field(default=None, ge=0, description="A share of the reference.")


class CriterionSpec(_Section):
    """A criterion is a statement about a reply that is met or not. `[criteria.ID]` gives every item one."""

    text: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
    weight: Annotated[float, Field(ge=-1e6, le=1e6), AfterValidator(_not_zero)] = 1
    """A negative weight is a penalty, which the reply loses if it meets the criterion."""
    critical: bool = False


class JudgeSpec(_Section):
    """These are the `[judge]` settings, which say how `advise --model` asks a model for its opinion."""

    prompt: str = Field(default="", description="What the judge is told to do, in place of Arbiter's words.")
    examples: tuple[str, ...] = Field(default=(), description="Judged cases that it is shown, by their ids.")


class TaskSpec(_Section):
    """These are the settings of one task, from `[tasks.NAME]`."""

    gate: Share | None = Field(default=None, description="The least score on this task that passes.")


class ReviewSpec(_Section):
    """These are the `[review]` settings, which decide what is queued for reviewers."""

    control_rate: Share = 0.1
    control_min: int = Field(default=20, ge=0)
    reviewers_per_case: int = Field(default=1, ge=1)
    double_check_rate: Share = Field(default=0, description="The share of cases that get a second opinion.")
    reading_sample: int = Field(default=10, ge=0, description="Whole replies read for each model (fidelity).")
    reworded_rate: Share = Field(default=1, description="The share of reworded answers that is queued.")
    widen: bool = Field(default=True, description="Whether a control sample that fails widens itself.")
    overturn_warning: Share = Field(default=0.1, description="Warn when more controls are overturned.")
    seed: int = 1
    sorter: str | None = Field(default=None, description="The adviser that sorts what the rules cannot.")


class Grid(_Section):
    """A grid holds the contents of `benchmark.toml`."""

    question: str = ""
    kind: Literal["answers", "fidelity"] = "answers"
    locale: LocaleName | None = None
    reply_locale: LocaleName | None = Field(
        default=None, description="Fidelity: where it is not the source's."
    )
    blank_references: BlankReferences | None = Field(
        default=None,
        description="What a blank among an item's references means in a sheet. Asked when needed.",
    )
    answer_marker: str = Field(default="ANSWER:", min_length=1)
    abstentions: tuple[str, ...] = Field(default=(), description='Further ways of saying "not stated".')
    average: Literal["items", "tasks"] = "items"
    rank_by: Literal["score", "straight_through", "hallucination_rate"] = "score"
    guidelines: str = ""
    fields: dict[str, FieldSpec] = {}
    criteria: dict[CriterionId, CriterionSpec] = {}
    tasks: dict[str, TaskSpec] = {}
    style: dict[str, Annotated[str, AfterValidator(_compiles)]] = Field(
        default={}, description="Fidelity: the owner's own style faults, a regular expression by name."
    )
    review: ReviewSpec = ReviewSpec()
    prompt: PromptSpec = PromptSpec()
    judge: JudgeSpec = JudgeSpec()

    @model_validator(mode="after")
    def _can_grade_its_criteria(self) -> Self:
        if self.criteria and self.kind != "answers":
            raise ValueError('criteria need kind = "answers"')
        return self

    def spec_of(self, field: str) -> FieldSpec:
        """Return a field's settings. A cell takes those of its column, and an unlisted field the defaults."""
        return self.fields.get(field) or self.fields.get(heading_of(field), _DEFAULT_FIELD)


_DEFAULT_FIELD = FieldSpec()
