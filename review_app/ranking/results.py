"""These classes hold a ranking, as the API, the commands and a publication give it."""

from typing import Literal

from pydantic import BaseModel

from review_app.formats import FORMAT_VERSION
from review_app.review.counting import ReviewCounts
from review_app.wording import count, ordinal
from scoring.grader import GRADERS

NO_TASK = "(no task)"


class PartScore(BaseModel):
    """A model's score on one task or field."""

    score: float
    score_max: float


class ModelRank(BaseModel):
    """One model's figures. Shares run from 0 to 1, and a figure is None where there is nothing to count."""

    model: str
    rank: int = 0
    best_rank: int | None = None
    worst_rank: int | None = None
    """These allow for the unjudged cases and for the number of items, and hold for all models at once."""
    close_to: list[str] = []
    """It is too close to call whether these models are ahead of it or behind it."""
    score: float | None = None
    score_max: float | None = None
    machine_score: float | None = None
    machine_rank: int = 0
    estimate: float | None = None
    estimate_low: float | None = None
    estimate_high: float | None = None
    verdicts_needed: int = 0
    """It has no estimate until this many more cases of the queue are judged, and its rank says little."""
    settled: bool = False
    """Judging every answer would be unlikely to move the model from this place."""
    tied_with: list[str] = []
    """The benchmark has too few items to tell these models from this one, or they have too few in common."""
    straight_through: float | None = None
    hallucination_rate: float | None = None
    unsearched_cases: int = 0
    """People have not looked for a hallucination in this many, so while any are left the rate is a bound."""
    misled_rate: float | None = None
    """This share of its answers repeats a passage that lacks the reference, which is retrieval's fault."""
    failed_gates: list[str] = []
    failed_items: int = 0
    failed_calls: int = 0
    calls: int = 0
    cost_usd: float | None = None
    """This is the cost of all its calls. It is None unless every successful call has a cost."""
    cost_per_item: float | None = None
    cost_per_correct_item: float | None = None
    median_latency_s: float | None = None
    repeat_disagreement: float | None = None
    """This share of the repeated fields is correct in one repeat and wrong in another."""
    harness_score: float | None = None
    """This is what the harness that made the calls said, averaged like `score`."""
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
    """This many of its cases want a verdict or a ruling."""

    def lacks_too_many(self, items: int) -> bool:
        """Return whether it has no reply to more than a tenth of the benchmark's `items`."""
        return self.failed_items * 10 > items

    @property
    def shown_rank(self) -> str:
        """The range of ranks as people read it, such as "1st or 2nd". With too few verdicts it is a dash."""
        if self.verdicts_needed:
            return "–"
        best, worst = self.best_rank or self.rank, self.worst_rank or self.rank
        return ordinal(best) + f" {'or' if worst == best + 1 else 'to'} {ordinal(worst)}" * (worst > best)

    @property
    def placing_score(self) -> float | None:
        """The model is placed by its estimate while it has open cases, and then by its score."""
        return self.estimate if self.open_cases and self.estimate is not None else self.score


class TaskSize(BaseModel):
    """A task, its number of items, and the score that a model needs on it to pass its gate."""

    task: str
    items: int
    gate: float | None


class ReasonCount(BaseModel):
    """The numbers of cases that were queued for one reason."""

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
        """The same in a sentence, as it is printed with the ranking."""
        group = {"model": "of", "rule": "under the rule", "field": "in the field"}[self.by]
        return (
            f"Review was widened by {count(self.added, 'case')} among the answers {group} {self.name} "
            f"sorted {self.machine}: people overturned {self.overturned:,} in a sample of {self.sampled:,}."
        )


class CriterionGap(BaseModel):
    """How far apart the models are on one criterion, in the share of their replies that pass it."""

    criterion: str
    is_penalty: bool
    """A reply passes a penalty by not meeting it."""
    best: str | None = None
    worst: str | None = None
    gap: float = 0
    """The best model leads the worst by at least this much, however the undecided cases turn out."""
    separates: bool = False
    """The gap is more than chance would give with this many items."""


class Ranking(BaseModel):
    """The models in order, with what a reader must know to trust that order."""

    format: int = FORMAT_VERSION
    benchmark: str
    question: str
    kind: str
    rank_by: str
    status: Literal["provisional", "final"]
    open_cases: int
    """This many cases want a verdict or a ruling."""
    awaiting_ruling: int
    blocked: list[str]
    """Each of these is a reason why the ranking cannot be published."""
    warnings: list[str]
    """There is one for each cause of doubt, the most serious first."""
    checked: bool = False
    """People have sampled each model's unqueued answers, among both the correct and the wrong."""
    scorer_check: str = ""
    """This sentence says whether the scorer is checked, and what people found."""
    hallucinations_checked: bool = True
    """This is false where nothing could have been flagged, so that a rate of zero is no finding."""
    judged_cases: int = 0
    review: ReviewCounts = ReviewCounts()
    where: dict[str, str] = {}
    """If this is not empty, the ranking is on only the items that have these values."""
    sorter: str | None = None
    """This adviser has sorted what the scorer's rules could not."""
    inferred_types: dict[str, str] = {}
    """By field, this says what its references were found to be, where that decides its type."""
    criteria: list[CriterionGap] = []
    """These are the criteria that items have in common, led by those that separate the models most."""
    widened: list[WidenedSample] = []
    verdicts_to_settle: int | None
    """About this many more verdicts would settle every place. It is None where that cannot be forecast."""
    items: int
    chance_floor: float | None = None
    scorer_version: str
    seed: int
    ledger_head: str
    models: list[ModelRank]
    tasks: list[TaskSize]
    queue: list[ReasonCount]

    @property
    def has_machine_order(self) -> bool:
        """Whether the scorer alone gives any model a score, as it cannot on criteria alone."""
        return any(model.machine_score for model in self.models)

    @property
    def why_no_estimate(self) -> str | None:
        """Why the ranking cannot be published as an estimate, or None if it can."""
        if self.rank_by != "score":
            return "only the score has an estimate, and the models are ranked by another figure"
        if not self.checked or any(model.estimate is None for model in self.models):
            return "too few cases of the queue are judged to check the scorer on every model"
        return None

    @property
    def reads_figures(self) -> bool:
        """Whether the score is made of presence and recall, and not of the references' fields."""
        return not GRADERS[self.kind].compares_with_references


class Gate(BaseModel):
    """The decision on whether B is lower than A by more than `max_drop`."""

    max_drop: float
    outcome: Literal["pass", "fail", "undecided"]
    gap_low: float
    gap_high: float
    """These are the least and the most that the gap can reasonably be, on the items that either was asked."""
    cases_to_judge: int
    """Judge this many from `queue --between` before trying again. It is 0 where review cannot decide it."""
    missing_items: int
    """On this many items, one of the two has failed or has no call."""
