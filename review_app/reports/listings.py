"""The columns of the tables that commands and pages show, other than the ranking and the diff."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from review_app.reports.tables import Column, Table
from review_app.reports.writing import csv_lines
from review_app.rows import Row
from review_app.wording import dollars, percent, percent_range, reference_text

if TYPE_CHECKING:
    from review_app.ranking.advisers import AdviserReport
    from review_app.ranking.health import Overturned

MODEL = Column("Model", "model", text=True)
ITEM = Column("Item", "item")
FIELD = Column("Field", "field")
_CASE = Column("Case", "case")
_CALLS = Column("Calls", "calls")

# The workspace and its runs

BENCHMARKS = (
    Column("Benchmark", "benchmark"),
    Column("Stage", lambda status: status.stage or "unreadable"),
    Column("Items", "items"),
    Column("Models", "models"),
    Column("Open cases", "open_cases"),
    Column("Question", "question"),
)
RUNS = (
    Column("Added (UTC)", "added", text=True),
    Column("Models", "models", text=True),
    Column("Taken as", "taken_as", text=True),
    Column("Files", "sources", text=True),
    Column("State", "state", text=True),
    _CALLS,
    Column("Failed", "failed_calls"),
    Column("Run", "short_name"),
)
SAMPLE_ANSWERS = [Column(name, name) for name in ("item", "model", "question", "reference", "reply")]
CALL_PLAN = (
    MODEL,
    _CALLS,
    Column("Tokens in, a call", "likely_input_tokens"),
    Column("Tokens out", "likely_output_tokens"),
    Column("Likely cost", lambda model: model.likely_cost_usd if model.calls else 0, dollars),
)

# Review

QUEUE = (
    _CASE,
    ITEM,
    FIELD,
    Column("Reference", lambda case: reference_text(case["reference"]) if "reference" in case else ""),
    Column("Criterion", lambda case: case.get("criterion"), optional=True),
    Column("Answer", lambda case: case["answer"] or case["reply"]),
)
OPINIONS = (
    _CASE,
    ITEM,
    Column("Answer", "answer"),
    Column("Reviewer", "reviewer"),
    Column("Verdict", "verdict"),
    Column("Note", "note"),
)
SUSPECT_REFERENCES = (
    ITEM,
    FIELD,
    Column("Reference", "reference", reference_text),
    Column("Other answer", "other_answer"),
    Column("Why", "why"),
)


def queue_csv(cases: Iterable[Row]) -> Iterator[str]:
    """Yield the lines of a spreadsheet of open cases, with empty columns for the verdict and a note."""
    from review_app.reports.rows import QUEUE_COLUMNS, for_spreadsheet

    return csv_lines(map(for_spreadsheet, cases), (*QUEUE_COLUMNS, "verdict", "note"))


# The team

PEOPLE = [Column(name.title(), name, text=True) for name in ("name", "role", "access")]
REVIEWERS = (
    Column("Reviewer", lambda work: f"{work.name} (set aside)" if work.set_aside else work.name, text=True),
    Column("Verdicts", "verdicts"),
    Column(
        "Median time a case",
        "median_seconds",
        lambda seconds: f"{seconds:.1f} s" if seconds else "–",
        short="Time a case",
    ),
    Column("Compared with a colleague", "compared", short="Compared"),
    Column("Agreement", "agreement", percent),
)

# Classes

CLASSES = (
    Column("Label", "label", text=True),
    *(Column(title, title.lower(), percent) for title in ("Precision", "Recall", "F1")),
    *(Column(title, title.lower(), "{:,.0f}".format) for title in ("Support", "Undecided")),
)

# The scorer and other graders

MISSED_CASES = (
    Column("Case", "id"),
    Column("Miss", "miss"),
    Column("Expected", "allow", " or ".join),
    Column("Outcome", "outcome"),
    Column("Rule", "rule"),
    Column("Answer", "answer"),
)
HARNESS_GAPS = (
    MODEL,
    Column("Harness score", "harness_score", percent, short="Harness"),
    Column("Arbiter's score", "score", percent, short="Arbiter"),
    Column("Right, but it failed them", "failed_right", short="Right, but failed"),
    Column("Wrong, but it passed them", "passed_wrong", short="Wrong, but passed"),
    Column("Undecided", "undecided"),
)


def overturned_table(groups: list["Overturned"], by: str = "") -> Table:
    """Return how often people overturned the scorer in each group, or only in those grouped `by` this."""
    names = [Column(by.title(), "name", text=True)] if by else [Column("By", "by"), Column("Name", "name")]
    columns = (
        *names,
        Column("Decided by the scorer", "cases", short="Decided"),
        Column("Judged blind", "judged"),
        Column("Overturned blind", "overturned"),
        Column("Rate", "rate", percent),
        Column("95% interval", lambda row: percent_range(row.low, row.high) if row.judged else "none judged"),
        Column("Overturned otherwise", lambda row: row.overturned_unblind or None, optional=True),
    )
    return Table(columns, [group for group in groups if by in ("", group.by)])


_ADVISER_ERRORS = (
    Column(
        "False credits: wrong, but it passed them",
        lambda m: f"{m.false_credits:,} of {m.judged_wrong:,}",
        short="False credits",
        totalled=True,
    ),
    Column(
        "False blames: right, but it failed them",
        lambda m: f"{m.false_blames:,} of {m.judged_correct:,}",
        short="False blames",
        totalled=True,
    ),
    Column(
        "Bias in points",
        "bias",
        lambda bias: "–" if bias is None else f"{100 * bias:+.1f}",
        short="Bias",
        totalled=True,
    ),
)
SIDE_BY_SIDE = (
    Column("Adviser", "adviser", text=True),
    Column("Agreement", lambda each: 1 - (each.false_credits + each.false_blames) / each.judged, percent),
    *_ADVISER_ERRORS,
)


def adviser_criteria_table(report: "AdviserReport") -> Table:
    """Return an adviser's mistakes on each criterion, led by the one on which it is furthest off."""
    worst_first = sorted(report.criteria, key=lambda each: -abs(each.bias or 0))
    return Table([Column("Criterion", "criterion", text=True), *_ADVISER_ERRORS], worst_first)


def adviser_table(report: "AdviserReport") -> Table:
    """Return the ranking that an adviser alone would give, and its mistakes on each model."""
    figure = report.arbitrated_by.title()
    columns = (
        MODEL,
        Column("Rank by it alone", "rank_alone", short="Rank by it"),
        Column(
            "Score by it alone",
            lambda m: percent_range(m.score_alone, m.score_alone_max),
            short="Score by it",
        ),
        Column("Rank now", "rank", short="Rank"),
        Column(f"{figure} now", "arbitrated", percent, short=figure),
        *_ADVISER_ERRORS,
        Column("Leaning", lambda m: m.leaning and f"{m.leaning}, {m.p_text}", text=True),
    )
    return Table(columns, report.models, total=report)
