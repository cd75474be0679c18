"""The geometry of the ranking's charts."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from review_app.ranking.results import ModelRank, Ranking

# In percentages of the cost chart.
_LINE_HEIGHT, _LETTER_WIDTH, _DOT = 8, 1.45, 1.2
_LONGEST_LABEL = 24


class Axis(NamedTuple):
    """Maps a value to a percentage of the axis's length."""

    low: float
    high: float
    ticks: list[tuple[float, str]]
    logarithmic: bool = False

    def at(self, value: float) -> float:
        """Return how far along the axis a `value` lies, from 0 to 100."""
        value = math.log10(max(value, 10**self.low)) if self.logarithmic else value
        return round(100 * (value - self.low) / (self.high - self.low), 2)


class Point(NamedTuple):
    """A model on the cost chart. Places are percentages of the axes."""

    model: ModelRank
    x: float
    y: float
    label_x: float
    label_y: float
    on_frontier: bool


class _Area(NamedTuple):
    """The space that a point or a label takes. It is one line high."""

    left: float
    right: float
    y: float

    def overlaps(self, other: "_Area") -> bool:
        return (
            self.left < other.right and other.left < self.right and abs(self.y - other.y) < 0.9 * _LINE_HEIGHT
        )


def score_axis(ranking: Ranking) -> Axis:
    """Return an axis from a round percentage below every score that is drawn, up to 100%."""
    shown = [
        v for model in ranking.models for v in (model.estimate_low, shown_score(model), model.machine_score)
    ]
    least = min(value for value in (*shown, ranking.chance_floor, 0.8) if value is not None)
    step = 5 if least >= 0.8 else 10 if least >= 0.5 else 20
    low = math.floor(least * 100 / step) * step
    return Axis(low / 100, 1, [(tick / 100, f"{tick}%") for tick in range(low, 101, step)])


def short_names(models: Iterable[str]) -> dict[str, str]:
    """Map each model to a distinct label that fits a chart. A long name loses the words that others share."""
    words = {model: re.findall(r"[^/:_ -]+[/:_ -]*", model) for model in models}
    shared = Counter(word for own in words.values() for word in set(own))
    labels = {name: _shortened(name, own, shared) for name, own in words.items()}
    taken = Counter(labels.values())
    return {
        name: label if taken[label] == 1 else f"#{place} {label[3:]}"
        for place, (name, label) in enumerate(labels.items(), 1)
    }


def _shortened(name: str, words: list[str], shared: Counter[str]) -> str:
    kept, label = list(words), name
    for place in sorted(range(len(words)), key=lambda place: -shared[words[place]])[:-1]:
        if len(label) > _LONGEST_LABEL:
            kept[place] = "…"
            label = re.sub("[/:_ -]*…+", "…", "".join(kept))
    return label if len(label) <= _LONGEST_LABEL else f"{label[: _LONGEST_LABEL - 9]}…{label[-8:]}"


def shown_score(model: ModelRank) -> float:
    """Return the score at which a model is drawn."""
    return model.placing_score or 0.0


def priced(ranking: Ranking) -> list[ModelRank]:
    """Return the models that have both a cost and a score, cheapest first."""
    known = (model for model in ranking.models if model.cost_per_item is not None and model.score is not None)
    return sorted(known, key=lambda model: (model.cost_per_item, -shown_score(model)))


def cost_axis(ranking: Ranking) -> Axis:
    """Return a logarithmic axis of cost. A model that costs nothing stands at its left end."""
    powers = [math.log10(model.cost_per_item) for model in priced(ranking) if model.cost_per_item] or [0.0]
    low, high = math.floor(min(powers) - 0.1), math.ceil(max(powers) + 0.1)
    ticks = [(10.0**power, f"${10.0**power:,.{max(0, -power)}f}") for power in range(low, high + 1)]
    return Axis(low, high, ticks, logarithmic=True)


def cost_points(ranking: Ranking) -> list[Point]:
    """Place each priced model and its label. It is on the frontier if it beats every cheaper model."""
    costs, scores, models = cost_axis(ranking), score_axis(ranking), priced(ranking)
    places = [(costs.at(m.cost_per_item or 0), scores.at(shown_score(m))) for m in models]
    taken = [_Area(x - _DOT, x + _DOT, y) for x, y in places]
    points, best = [], -math.inf
    for model, (x, y) in zip(models, places, strict=True):
        label = _free_area(x, y, min(len(model.model), _LONGEST_LABEL) * _LETTER_WIDTH, taken)
        taken.append(label)
        points.append(Point(model, x, y, (label.left + label.right) / 2, label.y, shown_score(model) > best))
        best = max(best, shown_score(model))
    return points


def _free_area(x: float, y: float, width: float, taken: list[_Area]) -> _Area:
    """Return the nearest place for a point's label that covers no other point or label."""
    right, centre, left = x + 1.5 * _DOT, x - width / 2, x - 1.5 * _DOT - width
    spots = [(centre, 1), (centre, -1), (right, 0), (left, 0)]
    spots += [(start, lines) for lines in (1, -1, 2, -2, 3, -3) for start in (right, left)]
    areas = [_Area(start, start + width, y + lines * _LINE_HEIGHT) for start, lines in spots]
    inside = [area for area in areas if area.left >= 0 and area.right <= 105 and 0 <= area.y <= 104]
    return min(inside or areas, key=lambda area: sum(map(area.overlaps, taken)))


def heat_columns(ranking: Ranking, by: str) -> list[str]:
    """Return the columns of a heat map `by` "tasks" or "fields", or none where there would be only one."""
    names = [task.task for task in ranking.tasks] if by == "tasks" else []
    names += (name for model in ranking.models for name in getattr(model, by))
    # Criteria have a table of their own, with a row for each.
    criteria = {each.criterion for each in ranking.criteria if by == "fields"}
    columns = [name for name in dict.fromkeys(names) if name not in criteria]
    return columns if len(columns) > 1 else []
