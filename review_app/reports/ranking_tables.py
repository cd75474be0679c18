"""The ranking as people and programs read it: its columns, the sentences that go with it, and its files.

To show a new figure of `ModelRank` in the terminal, Markdown, the pages and publications, add a `Column` to
`figure_table`. JSON and CSV have every figure already.
"""

from __future__ import annotations

from operator import attrgetter
from typing import TYPE_CHECKING

from review_app.reports.listings import MODEL
from review_app.reports.tables import Column, Table, markdown_table, markdown_text
from review_app.reports.writing import csv_lines
from review_app.rows import grouped
from review_app.wording import count, dollars, first_few, percent, percent_range

if TYPE_CHECKING:
    from review_app.ranking.results import CriterionGap, ModelRank, Ranking

_SMALL_TASK = 50
_MOST_NAMED = 5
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

RANKED_BY = {
    "score": "score",
    "straight_through": "straight-through rate",
    "hallucination_rate": "hallucination rate",
}

_TOO_FEW = "not enough verdicts yet"
_ESTIMATE = Column(
    "Estimate (95%)",
    lambda m: (
        _TOO_FEW
        if m.verdicts_needed
        else percent(m.estimate)
        + f" ({percent_range(m.estimate_low, m.estimate_high)})" * (m.estimate_low != m.estimate_high)
    ),
    meaning="The score if people judged every answer, predicted from the verdicts so far.",
)
_SCORE = Column(
    "Score",
    lambda m: percent_range(m.score, m.score_max),
    meaning="What is credited so far, a verdict prevailing over the scorer. Undecided answers open a range.",
)
_STRAIGHT_THROUGH = Column(
    "Straight through",
    "straight_through",
    percent,
    "The share of items on which every critical field is correct.",
)
_FIDELITY_COLUMNS = (
    Column("Presence", "presence", percent, "The share of the replies' figures that the source supports."),
    Column("Recall", "recall", percent, "The share of the source's figures that the replies carry."),
    Column("Style faults", "style_fault_rate", percent, "The share of replies with a fault of style."),
    Column(
        "Passed reading",
        lambda m: f"{m.reading_passed} of {m.reading_passed + m.reading_failed} read",
        meaning="Of the whole replies drawn for people to read.",
    ),
)


def figure_table(ranking: Ranking) -> Table:
    """Return every figure of each model. Columns that say nothing about this benchmark are left out."""
    only_criteria = all(m.score is not None and m.hallucination_rate is None for m in ranking.models)
    columns = (
        MODEL,
        _ESTIMATE,
        _SCORE,
        Column("Scorer alone", "machine_score", percent, "With no verdict counted."),
        Column(
            "Harness", "harness_score", percent, "What the harness that made the calls said.", optional=True
        ),
        *_FIDELITY_COLUMNS * ranking.reads_figures,
        *[_STRAIGHT_THROUGH] * shows_straight_through(ranking),
        *[_hallucinated(ranking)] * (not only_criteria),
        Column(
            "Misled",
            "misled_rate",
            percent,
            "The share of answers that repeat a retrieved passage which lacks the reference.",
            optional=True,
        ),
        Column("Cost", "cost_usd", dollars, "Of all its calls.", optional=True),
    )
    return Table(columns, ranking.models)


def ranking_table(ranking: Ranking) -> Table:
    """Return the figures with each model's rank and notes, for the terminal and Markdown."""
    notes = Column("Notes", lambda model: "; ".join(remarks(model)) or None, optional=True)
    return Table([Column("Rank", "shown_rank"), *figure_table(ranking).columns, notes], ranking.models)


def lead_figure(ranking: Ranking) -> Column:
    """Return the column of the figure that the models are ranked by."""
    if ranking.rank_by != "score":
        return _STRAIGHT_THROUGH if ranking.rank_by == "straight_through" else _hallucinated(ranking)
    if ranking.status == "final":
        return Column("Score", "score", percent, "The share of the answers that is right, after review.")
    meaning = f"{_ESTIMATE.meaning} A model with no open case is placed by its score."
    return Column(
        "Estimated score",
        lambda m: _TOO_FEW if m.verdicts_needed else percent(m.placing_score),
        meaning=meaning,
    )


def _hallucinated(ranking: Ranking) -> Column:
    def cell(model: ModelRank) -> str:
        if model.hallucination_rate:
            return "at least " * bool(model.unsearched_cases) + percent(model.hallucination_rate)
        if not ranking.hallucinations_checked:
            return "not checked"
        return "none found yet" if model.unsearched_cases else percent(model.hallucination_rate)

    meaning = (
        "The share of values flagged as hallucinations. It is only a lower bound until people have judged "
        "every answer that is not correct."
        if ranking.hallucinations_checked
        else "No item has a source or a reference of “not stated”, so the scorer could flag nothing."
    )
    return Column("Hallucinated", cell, meaning=meaning)


def shows_straight_through(ranking: Ranking) -> bool:
    """Return whether to show the straight-through rate. With one field an item, it repeats the score."""
    several_fields = not ranking.reads_figures and any(len(model.fields) > 1 for model in ranking.models)
    return several_fields or ranking.rank_by == "straight_through"


def effect_cells(before: Ranking, after: Ranking) -> list[list[str]]:
    """Return a header row, then each model's figures before and after a proposed change."""
    columns = [Column("Rank", lambda model: "–" if model.verdicts_needed else model.rank), _SCORE]
    columns += [_STRAIGHT_THROUGH] * (shows_straight_through(before) or shows_straight_through(after))
    columns += [_hallucinated(after)] * (after.rank_by == "hallucination_rate")
    if any(model.failed_gates for model in before.models + after.models):
        columns.append(Column("Gates missed", lambda model: model.failed_gates or "none"))
    old = {model.model: model for model in before.models}
    rows = [["Model", *(f"{column.title} {when}" for column in columns for when in ("now", "after"))]]
    for new in after.models:
        both = old.get(new.model, new), new
        rows.append([new.model, *(column.cell(model) for column in columns for model in both)])
    return rows


def remarks(model: ModelRank) -> list[str]:
    """Return what counts against a model, such as a missed gate or failed calls."""
    so_far = " so far" * bool(model.open_cases)
    possible = {
        f"unusable: {model.reading_failed} of {model.reading_sample} replies failed reading": model.unusable,
        f"misses the gate on {', '.join(model.failed_gates)}{so_far}": model.failed_gates,
        f"{model.failed_calls:,} of {count(model.calls, 'call')} failed": model.failed_calls,
        count(model.failed_items, "failed item"): model.failed_items,
    }
    return [remark for remark, applies in possible.items() if applies]


def review_notes(ranking: Ranking) -> list[str]:
    """Return sentences on how the answers were sorted and checked, and on ranks that are shared."""
    sorter = [
        f"The judge {ranking.sorter} sorted what the rules could not. People check a random sample of that."
    ]
    inferred = first_few([f"{name} ({shown})" for name, shown in ranking.inferred_types.items()])
    types = [f"Types inferred from the references, which new items can change: {inferred}."]
    return [
        ranking.scorer_check,
        *sorter * bool(ranking.sorter),
        *types * bool(inferred),
        *(sample.sentence for sample in ranking.widened),
        *_ties_on_common_items(ranking),
    ]


def _ties_on_common_items(ranking: Ranking) -> list[str]:
    """Return a sentence for each rank that models share although their figures differ."""
    sharing = grouped((model for model in ranking.models if model.score is not None), attrgetter("rank"))
    return [
        f"{first_few([model.model for model in models])} share a rank, since their order would differ on "
        "the items that all of them answered."
        for models in sharing.values()
        if any(model.failed_items for model in models)
        and len({getattr(model, ranking.rank_by) for model in models}) > 1
        and not any(model.verdicts_needed for model in models)
    ]


def _notes(ranking: Ranking) -> list[str]:
    """Return what must be read with the figures, in whatever file they leave the desk."""
    return review_notes(ranking) + ranking.warnings + ranking.blocked


def footnotes(ranking: Ranking) -> list[str]:
    """Return the sentences that go under the table in the terminal."""
    floor = ranking.chance_floor
    lines = (
        status_line(ranking),
        settling_line(ranking),
        criteria_line(ranking),
        None if floor is None else f"Against an unrelated source, replies score {percent(floor)}.",
        item_worth_line(ranking),
    )
    return list(filter(None, lines))


def status_line(ranking: Ranking) -> str:
    """Return a sentence on whether the ranking is final, and on what it is ranked by."""
    values = " and ".join(f"{column} = {value}" for column, value in ranking.where.items())
    scope = f", on the {count(ranking.items, 'item')} with {values}" * bool(values)
    if ranking.status == "final":
        return f"Final: the queue is done. Ranked by {RANKED_BY[ranking.rank_by]}{scope}."
    figure = "estimate" if ranking.rank_by == "score" else RANKED_BY[ranking.rank_by]
    waiting = f", {ranking.awaiting_ruling:,} of them for a ruling" if ranking.awaiting_ruling else ""
    return f"Provisional: {count(ranking.open_cases, 'case')} open{waiting}. Ranked by {figure}{scope}."


def headline(ranking: Ranking) -> str:
    """Return the sentence that says which model is best, or that this cannot be said yet."""
    first = [model for model in ranking.models if (model.best_rank or model.rank) == 1]
    if any(model.verdicts_needed for model in ranking.models):
        return "There are not enough verdicts yet to say which model is best."
    if len(ranking.models) < 2:
        return "".join(f"{model.model} is the only model." for model in first)
    if first[1:]:
        return f"First place is too close to call between {first_few([model.model for model in first])}."
    doubts = ", though the scorer is not checked yet" * (not ranking.checked)
    doubts += ", and no model meets every requirement" * bool(first[0].unusable or first[0].failed_gates)
    return f"{first[0].model} is the best model{doubts}."


def settling_line(ranking: Ranking) -> str | None:
    """Return a sentence on what would narrow the ranges of ranks, or None if no rank is a range."""
    if needed := max((model.verdicts_needed for model in ranking.models), default=0):
        return f"After {count(needed, 'more verdict')} from the queue, every model has an estimate."
    if not any(model.close_to for model in ranking.models):
        return None
    if all(model.settled for model in ranking.models):
        items = count(ranking.items, "item")
        return f"Separating the models that are too close to call needs more than {items}."
    if ranking.verdicts_to_settle:
        verdicts = count(ranking.verdicts_to_settle, "more verdict")
        return f"Where it is too close to call, about {verdicts} should fix the order on these items."
    return "Where it is too close to call, more review or more items could tell."


def criteria_line(ranking: Ranking) -> str | None:
    """Return a sentence on which criteria separate the models, if there are criteria and several models."""
    if not ranking.criteria or len(ranking.models) < 2:
        return None
    gaps = [
        f"{each.criterion} ({each.best} leads {each.worst} by at least {100 * each.gap:.0f} points)"
        for each in ranking.criteria
        if each.separates
    ]
    if not gaps:
        return "No criterion is shown to separate the models by more than chance."
    more = f"; and {len(gaps) - _MOST_NAMED:,} more" if gaps[_MOST_NAMED:] else ""
    return f"These criteria separate the models: {'; '.join(gaps[:_MOST_NAMED])}{more}."


def criteria_table(ranking: Ranking) -> Table | None:
    """Return the share of each model's replies that pass each criterion, if items have any in common."""

    def passing(model: ModelRank) -> Column:
        def cell(row: CriterionGap) -> str | None:
            part = model.fields.get(row.criterion)
            return percent_range(part.score, part.score_max) if part else None

        return Column(model.model, cell)

    name = Column("Criterion", lambda row: row.criterion + " (penalty, avoided)" * row.is_penalty, text=True)
    return Table([name, *map(passing, ranking.models)], ranking.criteria) if ranking.criteria else None


def item_worth_line(ranking: Ranking) -> str | None:
    """Return a sentence on where a single item moves a score by two points or more, if it does."""
    where = grouped(ranking.tasks, attrgetter("items"))
    if len(where) > 1:
        parts = {items: f" in {', '.join(task.task for task in tasks)}" for items, tasks in where.items()}
    else:
        parts = dict.fromkeys(where, " in each task") or {ranking.items: ""}
    small = [f"{100 / items:.1f} points{text}" for items, text in parts.items() if 0 < items <= _SMALL_TASK]
    return f"One item is worth {'; '.join(small)}." if small else None


def ranking_json(ranking: Ranking) -> str:
    """Return the ranking as the text of a JSON file."""
    return ranking.model_dump_json(indent=2) + "\n"


def ranking_csv(ranking: Ranking) -> str:
    """Return the ranking as CSV, with a row for each model. Every row repeats the status and warnings."""
    from review_app.ranking.results import ModelRank

    left_out = _NOT_FLAT if ranking.reads_figures else _NOT_FLAT | _FIDELITY_ONLY
    columns = [name for name in ModelRank.model_fields if name not in left_out]
    about = {"status": ranking.status, "format": ranking.format, "warnings": _notes(ranking)}
    return "".join(csv_lines((model.model_dump() | about for model in ranking.models), [*columns, *about]))


def ranking_markdown(ranking: Ranking) -> str:
    """Return the ranking as Markdown, with its notes and warnings."""
    notes = "".join(f"\n- {markdown_text(note)}" for note in _notes(ranking))
    lead = markdown_text(headline(ranking))
    return f"{lead} {status_line(ranking)}\n\n{markdown_table(ranking_table(ranking))}{notes}\n"


WRITERS = {"json": ranking_json, "csv": ranking_csv, "markdown": ranking_markdown}
"""The function that writes the ranking in each file format."""
