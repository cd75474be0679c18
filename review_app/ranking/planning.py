"""A plan says what more review would buy, or what a wanted precision would cost."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from statistics import median

from pydantic import BaseModel, Field

from review_app.board.snapshot import Snapshot
from review_app.errors import BadInput, Refused, Remedy
from review_app.formats import FORMAT_VERSION
from review_app.options import CheckedOptions
from review_app.ranking.estimate.scores import EstimatedScores
from review_app.ranking.order import rank
from review_app.review.team import team_report
from review_app.wording import count

_CURVE = (0, 1 / 8, 1 / 4, 1 / 2, 1)
_USUAL_SECONDS = 15.0
"""A verdict is taken to last this long until the desk has timed some."""


class Goal(CheckedOptions):
    """The effort that an owner has, or the precision that they need. With none, it is the whole queue."""

    verdicts: int | None = Field(default=None, ge=0)
    minutes: float | None = Field(default=None, ge=0, allow_inf_nan=False)
    within: float | None = Field(default=None, gt=0, lt=1)


class Plan(BaseModel):
    """A stretch of the queue, and the precision that judging it should give. Widths are shares."""

    format: int = FORMAT_VERSION
    verdicts: int
    minutes: float
    half_width: float
    """This is the mean over the models of half their 95% interval, after those verdicts."""
    half_width_now: float
    curve: dict[int, float]
    """This has the half width after each of a few numbers of verdicts, up to the whole queue."""
    seconds_a_verdict: float
    is_own_pace: bool
    """The pace is that of this desk's reviewers, and not an assumed one."""
    items: int
    half_width_of_items: float
    """Another draw of as many items could move a score by this much, however much is reviewed."""
    within: float | None
    is_rough: bool
    """Too few verdicts are in for the forecast to rest on this benchmark."""

    @property
    def sentences(self) -> Iterator[str]:
        """The plan in words, for the command and the page."""
        pace = "this desk's pace" if self.is_own_pace else "an assumed pace"
        if self.verdicts:
            yield (
                f"{count(self.verdicts, 'more verdict')} would take about "
                f"{count(math.ceil(self.minutes), 'minute')}, at {pace} of {self.seconds_a_verdict:.3g} s "
                f"each. A score would then be known to {_points(self.half_width)}, against "
                f"{_points(self.half_width_now)} now."
            )
        else:
            yield f"With no more verdicts, a score is known to {_points(self.half_width)}."
        if self.within and self.half_width > self.within:
            yield "The queue is too short to do better. A higher control_rate would add to it."
        if self.half_width_of_items > (self.within or self.half_width):
            said = (
                f"A different set of {count(self.items, 'item')} could also move a score by "
                f"{_points(self.half_width_of_items)}, and only more items can reduce that."
            )
            if self.within:
                needed = math.ceil(self.items * (self.half_width_of_items / self.within) ** 2)
                said += f" Getting it within {_points(self.within)} takes about {needed:,} items."
            yield said
        if self.is_rough:
            yield "These figures are rough until more cases are judged."


def plan(snapshot: Snapshot, goal: Goal) -> Plan:
    """Return the plan that meets the goal, or that comes nearest to it with the whole queue."""
    if len(goal.model_dump(exclude_none=True)) > 1:
        raise BadInput("Give only one of --verdicts, --minutes and --within.")
    ranking = rank(snapshot)
    if not any(model.score is not None for model in ranking.models):
        raise Refused("There are no answers to plan a review of.", Remedy("To add some", "add", "FILE"))
    estimated = EstimatedScores(snapshot)
    paces = [each.median_seconds for each in team_report(snapshot).reviewers if each.median_seconds]
    seconds = median(paces or [_USUAL_SECONDS])
    # Some cases want several reviewers, so these are the verdicts that each stretch of the queue takes.
    effort = [0, *snapshot.wanted[snapshot.open_cases].cumsum().tolist()]
    if within := goal.within:
        cases = bisect_left(
            range(len(effort) - 1), True, key=lambda n: estimated.half_width_after(n) <= within
        )
    else:
        most = goal.verdicts if goal.minutes is None else int(goal.minutes * 60 / seconds)
        cases = len(effort) - 1 if most is None else bisect_left(effort, most + 1) - 1
    return Plan(
        verdicts=effort[cases],
        minutes=round(effort[cases] * seconds / 60, 1),
        half_width=estimated.half_width_after(cases),
        half_width_now=estimated.half_width_after(0),
        curve={
            effort[n]: estimated.half_width_after(n)
            for n in sorted({int(part * (len(effort) - 1)) for part in _CURVE})
        },
        seconds_a_verdict=seconds,
        is_own_pace=bool(paces),
        items=ranking.items,
        half_width_of_items=estimated.half_width_of_items,
        within=goal.within,
        is_rough=not ranking.checked,
    )


def _points(share: float) -> str:
    return f"±{100 * share:.1f} points"
