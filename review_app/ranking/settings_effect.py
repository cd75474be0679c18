"""A change of settings is tried out on the ranking and on review before it is saved."""

from dataclasses import dataclass

from review_app.board.live import LiveBenchmark
from review_app.errors import BadInput
from review_app.ranking.order import rank
from review_app.ranking.results import Ranking
from review_app.review.counting import effect_on_review
from review_app.review.settings import Difference, proposal, settings_text
from review_app.store.settings import Changes


@dataclass(frozen=True)
class SettingsEffect:
    """What a change of settings would do."""

    over: str
    """This is the text of the settings to which the change was applied."""
    differences: list[Difference]
    ranking: Ranking | None
    """This is the ranking after the change, or None if the benchmark cannot be read as it is now."""
    sentences: list[str]
    """These give the effect on the verdicts and the queue, and any new warning."""


def effect_of_settings(live: LiveBenchmark, changes: Changes | str) -> SettingsEffect:
    """Return what would follow from these changes, or from this whole new text. Nothing is saved."""
    text = settings_text(live.paths)
    new = proposal(live.paths, text, changes)
    try:
        before = live.snapshot()
    except BadInput:
        return SettingsEffect(text, new.differences, None, [])
    after = live.snapshot_after(grid=new.grid)
    ranking = rank(after)
    warnings = [warning for warning in ranking.warnings if warning not in rank(before).warnings]
    return SettingsEffect(text, new.differences, ranking, [*effect_on_review(before, after), *warnings])
