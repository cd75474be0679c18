"""The ranking as text: JSON, CSV, Markdown, and the cells that people read."""

import re
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from review_app.ranking.results import ModelRank, Ranking
from review_app.reports.writing import csv_lines
from review_app.wording import count, dollars, percent, percent_range

_SMALL_TASK = 50
_NOT_FLAT = {"tasks", "fields"}
_FIDELITY_ONLY = {
    "presence",
    "recall",
    "style_fault_rate",
    "reading_sample",
    "reading_passed",
    "reading_failed",
    "unusable",
}
_MARKDOWN_PUNCTUATION = re.compile(r"([\\`*_\[\]<>|~$&!#:@])")

RANKED_BY = {
    "score": "score",
    "straight_through": "straight-through rate",
    "hallucination_rate": "hallucination rate",
}


def ranking_json(ranking: Ranking) -> str:
    return ranking.model_dump_json(indent=2) + "\n"


def ranking_csv(ranking: Ranking) -> str:
    left_out = _NOT_FLAT | (set() if ranking.reads_figures else _FIDELITY_ONLY)
    columns = [name for name in ModelRank.model_fields if name not in left_out]
    about = {"status": ranking.status, "format": ranking.format, "warnings": notes(ranking)}
    return "".join(csv_lines((model.model_dump() | about for model in ranking.models), [*columns, *about]))


def ranking_markdown(ranking: Ranking) -> str:
    table = markdown_table(ranking_cells(ranking))
    said = "".join(f"\n- {markdown_text(note)}" for note in notes(ranking))
    return f"{status_line(ranking)}\n\n{table}{said}\n"


class Column(NamedTuple):
    title: str
    meaning: str
    cell: Callable[[ModelRank], str]


def _share(title: str, figure: str, meaning: str) -> Column:
    return Column(title, meaning, lambda model: percent(getattr(model, figure)))


_ESTIMATE = Column(
    "Estimate (95%)",
    "The score if people judged every answer, predicted from the verdicts so far.",
    lambda m: f"{percent(m.estimate)} ({percent_range(m.estimate_low, m.estimate_high)})",
)
_SCORE = Column(
    "Score",
    "What is credited so far, a verdict prevailing over the scorer. Undecided answers open a range.",
    lambda m: percent_range(m.score, m.score_max),
)
_STRAIGHT_THROUGH = _share(
    "Straight through", "straight_through", "The share of items on which every critical field is correct."
)
_HALLUCINATED = _share("Hallucinated", "hallucination_rate", "The share of values flagged as hallucinations.")
_HARNESS = _share("Harness", "harness_score", "What the harness that made the calls said.")
_OF_FIGURES = (
    _share("Presence", "presence", "The share of the replies' figures that the source supports."),
    _share("Recall", "recall", "The share of the source's figures that the replies carry."),
    _share("Style faults", "style_fault_rate", "The share of replies with a fault of style."),
    Column(
        "Passed reading",
        "Of the whole replies drawn for people to read.",
        lambda m: f"{m.reading_passed} of {m.reading_passed + m.reading_failed} read",
    ),
)


def _hallucinated(ranking: Ranking) -> Column:
    if ranking.hallucinations_checked:
        return _HALLUCINATED
    meaning = "No item has a source or a reference of “not stated”, so the scorer could flag nothing."
    return Column(_HALLUCINATED.title, meaning, lambda _: "not checked")


def lead_figure(ranking: Ranking) -> Column:
    """The one figure a model that the order rests on."""
    if ranking.rank_by != "score":
        return _STRAIGHT_THROUGH if ranking.rank_by == "straight_through" else _hallucinated(ranking)
    if ranking.status == "final":
        return _share("Score", "score", "The share of the answers that is right, after review.")
    meaning = f"{_ESTIMATE.meaning} A model with no open case is placed by its score."
    return _share("Estimated score", "placing_score", meaning)


def figure_columns(ranking: Ranking) -> list[Column]:
    """For the terminal, Markdown and the pages. Columns that say nothing here are left out."""
    models = ranking.models
    return [
        *(_ESTIMATE, _SCORE, _share("Scorer alone", "machine_score", "With no verdict counted.")),
        *[_HARNESS] * any(model.harness_score is not None for model in models),
        *_OF_FIGURES * ranking.reads_figures,
        *[_STRAIGHT_THROUGH] * shows_straight_through(ranking),
        _hallucinated(ranking),
        *[Column("Cost", "Of all its calls.", lambda m: dollars(m.cost_usd))]
        * any(model.cost_usd is not None for model in models),
    ]


def ranking_cells(ranking: Ranking) -> list[list[str]]:
    """A header row, then a row a model."""
    columns = figure_columns(ranking)
    if any(map(remarks, ranking.models)):
        columns.append(Column("Notes", "", lambda model: "; ".join(remarks(model))))
    rows = ([str(m.rank), m.model, *(column.cell(m) for column in columns)] for m in ranking.models)
    return [["Rank", "Model", *(column.title for column in columns)], *rows]


def shows_straight_through(ranking: Ranking) -> bool:
    """With one field an item it only repeats the score."""
    several_fields = not ranking.reads_figures and any(len(model.fields) > 1 for model in ranking.models)
    return several_fields or ranking.rank_by == "straight_through"


def remarks(model: ModelRank) -> list[str]:
    said = [
        model.unusable
        and f"unusable: {model.reading_failed} of {model.reading_sample} replies failed reading",
        model.failed_gates and f"misses the gate on {', '.join(model.failed_gates)}",
        model.failed_calls and f"{model.failed_calls:,} of {count(model.calls, 'call')} failed",
        model.failed_items and count(model.failed_items, "failed item"),
    ]
    return [remark for remark in said if isinstance(remark, str)]


def notes(ranking: Ranking) -> list[str]:
    """What must be read with the figures, in whatever form they leave the desk."""
    widened = (sample.sentence for sample in ranking.widened)
    return [ranking.scorer_check, *widened, *ranking.warnings, *ranking.blocked]


def status_line(ranking: Ranking) -> str:
    if ranking.status == "final":
        return f"Final: the queue is done. Ranked by {RANKED_BY[ranking.rank_by]}."
    figure = "estimate" if ranking.rank_by == "score" else RANKED_BY[ranking.rank_by]
    waiting = f", {ranking.awaiting_ruling:,} of them for a ruling" if ranking.awaiting_ruling else ""
    return f"Provisional: {count(ranking.open_cases, 'case')} open{waiting}. Ranked by {figure}."


def settling_line(ranking: Ranking) -> str | None:
    """What more review could still do to the order."""
    if len(ranking.models) < 2:
        return None
    if not ranking.checked:
        return "No place is settled."
    settled = sum(model.settled for model in ranking.models)
    if settled == len(ranking.models):
        return "Every place is settled: more review is unlikely to change the order."
    line = (
        f"{settled or 'None'} of the {len(ranking.models)} places {'is' if settled <= 1 else 'are'} settled."
    )
    if ranking.verdicts_to_settle:
        return f"{line} About {count(ranking.verdicts_to_settle, 'more verdict')} should settle the rest."
    return line + " Answers that were never queued could still change the rest." * (ranking.status == "final")


def ties_line(ranking: Ranking) -> str | None:
    """The neighbours that another draw of items could swap."""
    pairs = [
        f"{ahead.model} and {behind.model}"
        for ahead, behind in zip(ranking.models, ranking.models[1:], strict=False)
        if behind.model in ahead.tied_with
    ]
    return (
        f"{count(ranking.items, 'item')} cannot tell these apart by score: {'; '.join(pairs)}."
        if pairs
        else None
    )


def item_worth_line(ranking: Ranking) -> str | None:
    """Where a single item moves a score by two points or more."""
    where: defaultdict[int, list[str]] = defaultdict(list)
    for task in ranking.tasks:
        where[task.items].append(task.task)
    if len(where) > 1:
        parts = {items: f" in {', '.join(tasks)}" for items, tasks in where.items()}
    else:
        parts = dict.fromkeys(where, " in each task") or {ranking.items: ""}
    small = [f"{100 / items:.1f} points{text}" for items, text in parts.items() if 0 < items <= _SMALL_TASK]
    return f"One item is worth {'; '.join(small)}." if small else None


def effect_cells(before: Ranking, after: Ranking) -> list[list[str]]:
    """What a change would do to each model, under a header row."""
    columns = [Column("Rank", "", lambda model: str(model.rank)), _SCORE]
    columns += [_STRAIGHT_THROUGH] * (shows_straight_through(before) or shows_straight_through(after))
    columns += [_HALLUCINATED] * (after.rank_by == "hallucination_rate")
    if any(model.failed_gates for model in (*before.models, *after.models)):
        columns.append(Column("Gates missed", "", lambda model: ", ".join(model.failed_gates) or "none"))
    old = {model.model: model for model in before.models}
    rows = [["Model", *(f"{column.title} {when}" for column in columns for when in ("now", "after"))]]
    for new in after.models:
        both = old.get(new.model, new), new
        rows.append([new.model, *(column.cell(model) for column in columns for model in both)])
    return rows


def markdown_table(cells: list[list[str]]) -> str:
    """The first row is the header."""
    header, *rows = ([markdown_text(cell) for cell in row] for row in cells)
    return "".join(f"| {' | '.join(line)} |\n" for line in (header, ["---"] * len(header), *rows))


def markdown_text(cell: str) -> str:
    return _MARKDOWN_PUNCTUATION.sub(r"\\\1", " ".join(cell.split()))
