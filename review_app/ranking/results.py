"""The ranking, as the API, the commands and the publication give it."""

from typing import Literal

from pydantic import BaseModel

from review_app.formats import FORMAT_VERSION
from review_app.wording import count
from scoring.grader import GRADERS

NO_TASK = "(no task)"


class PartScore(BaseModel):
    """A model's score on one task or field."""

    score: float
    score_max: float


class ModelRank(BaseModel):
    """Shares run from 0 to 1. A figure is None where there is nothing to take it over."""

    model: str
    rank: int = 0
    score: float | None = None
    score_max: float | None = None
    machine_score: float | None = None
    machine_rank: int = 0
    estimate: float | None = None
    estimate_low: float | None = None
    estimate_high: float | None = None
    settled: bool = False
    """Judging every answer would be unlikely to move the model from this place."""
    tied_with: list[str] = []
    """The models that this benchmark has too few items to tell from this one, or too few in common."""
    straight_through: float | None = None
    hallucination_rate: float | None = None
    failed_gates: list[str] = []
    failed_items: int = 0
    failed_calls: int = 0
    calls: int = 0
    cost_usd: float | None = None
    """Of all its calls. None unless every successful call has a cost."""
    cost_per_item: float | None = None
    cost_per_correct_item: float | None = None
    median_latency_s: float | None = None
    repeat_disagreement: float | None = None
    """Of the repeated fields, the share that is correct in one repeat and wrong in another."""
    harness_score: float | None = None
    """What the harness that made the calls said, averaged like `score`."""
    versions: list[str] = []
    tasks: dict[str, PartScore] = {}
    fields: dict[str, PartScore] = {}
    presence: float | None = None
    recall: float | None = None
    style_fault_rate: float | None = None
    reading_sample: int = 0
    reading_passed: int = 0
    reading_failed: int = 0
    unusable: bool = False
    open_cases: int = 0
    """Of its answers: those that want a verdict or a ruling."""

    def lacks_too_many(self, items: int) -> bool:
        """Return whether it has no reply to more than a tenth of the benchmark's `items`."""
        return self.failed_items * 10 > items

    @property
    def placing_score(self) -> float | None:
        """While a model has open cases, its estimate stands for its score."""
        return self.estimate if self.open_cases and self.estimate is not None else self.score


class TaskSize(BaseModel):
    task: str
    items: int
    gate: float | None


class ReasonCount(BaseModel):
    reason: str
    queued: int
    judged: int
    overturned: int
    open: int


class WidenedSample(BaseModel):
    """A group of answers of which more were queued, since its controls failed."""

    by: Literal["model", "rule", "field"]
    name: str
    machine: str
    sampled: int
    overturned: int
    added: int

    @property
    def sentence(self) -> str:
        group = {"model": "of", "rule": "under the rule", "field": "in the field"}[self.by]
        return (
            f"Review was widened by {count(self.added, 'case')} among the answers {group} {self.name} "
            f"sorted {self.machine}: people overturned {self.overturned:,} in a sample of {self.sampled:,}."
        )


class Ranking(BaseModel):
    format: int = FORMAT_VERSION
    benchmark: str
    question: str
    kind: str
    rank_by: str
    status: Literal["provisional", "final"]
    open_cases: int
    """Cases that want a verdict or a ruling."""
    awaiting_ruling: int
    blocked: list[str]
    """Why the ranking cannot be published."""
    warnings: list[str]
    """All that is held against the ranking, what `health` finds included."""
    checked: bool = False
    """Whether people have sampled each model's unqueued answers on both sides."""
    scorer_check: str = ""
    """The same in a sentence, with what they found."""
    hallucinations_checked: bool = True
    """False where nothing could have been flagged, so that a rate of zero is no finding."""
    judged_cases: int = 0
    widened: list[WidenedSample] = []
    verdicts_to_settle: int | None
    """A forecast of how many more would settle every place. None where there is no such forecast."""
    items: int
    chance_floor: float | None = None
    scorer_version: str
    seed: int
    ledger_head: str
    models: list[ModelRank]
    tasks: list[TaskSize]
    queue: list[ReasonCount]

    @property
    def reads_figures(self) -> bool:
        """Whether the score is made of presence and recall, and not of the references' fields."""
        return not GRADERS[self.kind].compares_with_references
