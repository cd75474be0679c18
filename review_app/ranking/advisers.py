"""Each adviser is compared with people's verdicts, and the ranking that it alone would give is worked out."""

from collections.abc import Iterator
from operator import itemgetter
from typing import Literal

import numpy as np
from pydantic import BaseModel, computed_field

from review_app.board.consensus import CORRECT, WRONG
from review_app.board.snapshot import Snapshot
from review_app.ranking.order import placed_by_score
from review_app.ranking.results import ModelRank, Ranking
from review_app.ranking.stats import Cell, Stratum, agreement_over_all, mantel_haenszel, wilson_interval
from review_app.review.advice import (
    NO_OPINION,
    SAYS_CORRECT,
    SAYS_WRONG,
    advice_of,
    advisers_of,
    opinions_table,
)
from review_app.rows import Row, grouped
from review_app.wording import count, percent, percent_range

_SIGNIFICANT = 0.05


class Errors(BaseModel):
    """An adviser's errors on the cases that both it and people have decided."""

    judged: int
    judged_wrong: int
    false_credits: int
    """On these the adviser said correct, and people said wrong."""
    false_blames: int

    @property
    def judged_correct(self) -> int:
        """The number of those cases that people found correct."""
        return self.judged - self.judged_wrong

    @computed_field  # type: ignore[prop-decorator]
    @property
    def bias(self) -> float | None:
        """The share of those cases that the adviser passes, less the share that people pass."""
        return (self.false_credits - self.false_blames) / self.judged if self.judged else None


class AdvisedCriterion(Errors):
    """How an adviser treats one criterion."""

    criterion: str


class SideBySide(Errors):
    """An adviser's errors on the cases that people and every adviser have decided."""

    adviser: str


class AdvisedModel(Errors):
    """How an adviser treats one model. A case that several models share counts for each of them."""

    model: str
    excess_credits: float
    """The adviser called this many more of its cases correct than it did of other models' like cases."""
    p_value: float
    """This is the p-value of that excess, with Bonferroni's correction for the number of models."""
    leaning: Literal["favoured", "disfavoured"] | None
    score_alone: float | None
    """This takes the adviser's opinions for verdicts, and the scorer's outcome where it has none."""
    score_alone_max: float | None
    rank_alone: int
    rank: int
    arbitrated: float | None

    @property
    def p_text(self) -> str:
        """The p-value as it is printed."""
        return "p < 0.001" if self.p_value < 0.001 else f"p = {self.p_value:.3f}"


class AdviserReport(Errors):
    """How far one adviser agrees with people, overall and on each model."""

    adviser: str
    opinions: int
    """It calls this many of the ranked cases correct or wrong."""
    stale: int
    against_scorer: int
    judged_agreement: float | None
    """This and its Wilson 95% interval cover only the judged cases, which are no plain random sample."""
    judged_low: float
    judged_high: float
    agreement: float | None = None
    """This is estimated over all its opinions from verdicts in queue order, or None while those are few."""
    agreement_low: float | None = None
    agreement_high: float | None = None
    models: list[AdvisedModel]
    """The models are in the order that the adviser alone would have given."""
    criteria: list[AdvisedCriterion] = []
    sorts: bool = False
    """The settings name it as the sorter."""
    arbitrated_by: Literal["estimate", "score"]
    """This says what each model's `arbitrated` figure is. While cases are open, it is the estimate."""

    @property
    def findings(self) -> list[str]:
        """The report in sentences, for the command, the page and the publication."""
        said = f"{self.adviser} has an opinion on {count(self.opinions, 'case')}"
        said += f", and a stale one on {self.stale:,}." if self.stale else "."
        if not self.judged:
            return [said, "People have decided none of them, so how far to trust it is not known."]
        return [said, *self._on_agreement(), *self._on_bias(), self._on_favour()]

    def _on_agreement(self) -> Iterator[str]:
        if self.judged == self.opinions:
            yield f"People have decided them all, and agree on {percent(self.judged_agreement)}."
            return
        if self.agreement is not None:
            yield (
                f"Over all of them, people would agree on about {percent(self.agreement)} "
                f"(95% interval {percent_range(self.agreement_low, self.agreement_high)})."
            )
        yield (
            f"On the {self.judged:,} that people have decided, they agree on "
            f"{percent(self.judged_agreement)} ({percent_range(self.judged_low, self.judged_high)}); "
            "those are not a plain random sample"
            f"{', and too few came in queue order to speak for the rest' if self.agreement is None else ''}."
        )

    def _on_bias(self) -> Iterator[str]:
        """Say if its errors lean one way by more than chance, which no figure of agreement shows."""
        errors = self.false_credits + self.false_blames
        low, high = wilson_interval(self.false_credits, errors)
        if errors and not low <= 0.5 <= high:
            way, other = ("lenient", "more") if low > 0.5 else ("strict", "fewer")
            points = f"{100 * abs(self.bias or 0):.0f} {other}"
            yield f"It is too {way}: of every 100 judged cases it passes {points} than people do."

    def _on_favour(self) -> str:
        leanings = [
            f"it {'favours' if side == 'favoured' else 'is hard on'} {', '.join(names)}"
            for side in ("favoured", "disfavoured")
            if (names := [model.model for model in self.models if model.leaning == side])
        ]
        if leanings:
            return f"Beyond what chance explains, {' and '.join(leanings)}."
        return "These verdicts show no leaning to one model, which does not rule one out."


def adviser_reports(snapshot: Snapshot, ranking: Ranking) -> list[AdviserReport]:
    """Return a report on each adviser. `ranking` is that of the same snapshot."""
    return [
        _report(snapshot, ranking, name, adviser.stale) for name, adviser in advisers_of(snapshot).items()
    ]


def side_by_side(snapshot: Snapshot) -> list[SideBySide]:
    """Return the advisers' errors on the same cases, if several have judged cases in common."""
    decided = snapshot.with_final(CORRECT) | snapshot.with_final(WRONG)
    judged = {
        name: says for name, says in advice_of(snapshot).items() if (decided & (says != NO_OPINION)).any()
    }
    common = np.logical_and.reduce(
        [decided & snapshot.board.ranked, *(says != NO_OPINION for says in judged.values())]
    )
    wrong = common & snapshot.with_final(WRONG)
    return [
        SideBySide(
            adviser=name,
            judged=int(common.sum()),
            judged_wrong=int(wrong.sum()),
            false_credits=int((wrong & (says == SAYS_CORRECT)).sum()),
            false_blames=int((common & ~wrong & (says == SAYS_WRONG)).sum()),
        )
        for name, says in judged.items()
        if len(judged) > 1 and common.any()
    ]


def _report(snapshot: Snapshot, ranking: Ranking, name: str, stale: int) -> AdviserReport:
    advised = opinions_table(snapshot, name)
    said = advisers_of(snapshot)[name].says
    cells, strata = (snapshot.rows(f"advice.{part}", advised=advised) for part in ("cells", "by_model"))
    errors = _errors([row for row in strata if row["model"] is None])
    agreed = errors.judged - errors.false_credits - errors.false_blames
    low, high = wilson_interval(agreed, errors.judged)
    report = AdviserReport(
        **errors.model_dump(),
        adviser=name,
        opinions=sum(cell["cases"] for cell in cells),
        stale=stale,
        sorts=name == snapshot.grid.review.sorter,
        criteria=[
            AdvisedCriterion(criterion=criterion, **_errors(rows).model_dump())
            for criterion, rows in grouped(
                snapshot.rows("advice.by_criterion", advised=advised), itemgetter("criterion")
            ).items()
        ],
        against_scorer=sum(
            cell["cases"]
            for cell in cells
            if cell["machine"] == (WRONG if cell["says"] == SAYS_CORRECT else CORRECT)
        ),
        judged_agreement=agreed / errors.judged if errors.judged else None,
        judged_low=low,
        judged_high=high,
        arbitrated_by="estimate" if ranking.status == "provisional" else "score",
        models=[
            _model(alone, ranking, strata)
            for alone in placed_by_score(snapshot.supposing(said == SAYS_CORRECT, said == SAYS_WRONG))
        ],
    )
    if overall := agreement_over_all([Cell(*(cell[name] for name in Cell._fields)) for cell in cells]):
        report.agreement, report.agreement_low, report.agreement_high = overall
    return report


def _errors(strata: list[Row]) -> Errors:
    wrong, right = ([row for row in strata if row["final"] == final] for final in (WRONG, CORRECT))
    return Errors(
        judged=sum(row["judged"] for row in strata),
        judged_wrong=sum(row["judged"] for row in wrong),
        false_credits=sum(row["credited"] for row in wrong),
        false_blames=sum(row["judged"] - row["credited"] for row in right),
    )


def _model(alone: ModelRank, ranking: Ranking, strata: list[Row]) -> AdvisedModel:
    of_all = {
        (row["side"], row["final"]): (row["judged"], row["credited"])
        for row in strata
        if row["model"] is None
    }
    own = [row for row in strata if row["model"] == alone.model]
    excess, chance = mantel_haenszel(
        Stratum(*of_all[row["side"], row["final"]], row["judged"], row["credited"]) for row in own
    )
    p_value = min(1.0, chance * len(ranking.models))
    ranked = next(model for model in ranking.models if model.model == alone.model)
    return AdvisedModel(
        **_errors(own).model_dump(),
        model=alone.model,
        excess_credits=round(excess, 6),
        p_value=p_value,
        leaning=None if p_value >= _SIGNIFICANT else "favoured" if excess > 0 else "disfavoured",
        score_alone=alone.score,
        score_alone_max=alone.score_max,
        rank_alone=alone.rank,
        rank=ranked.rank,
        arbitrated=ranked.placing_score,
    )
