"""The commands that show results: the ranking, a diff of two models, and how far to trust the scorer."""

import shlex
from pathlib import Path

import click

from review_app.commands.options import (
    author_option,
    columns_option,
    format_option,
    output_option,
    suggest,
    with_desk,
)
from review_app.commands.output import emit, emit_json, emit_lines, emit_table, say, warn
from review_app.commands.start_up import keep_pyarrow_from_loading_pandas
from review_app.desk import Desk
from review_app.errors import CannotTell, Refused
from review_app.reports import diff_text
from review_app.reports.listings import (
    CLASSES,
    HARNESS_GAPS,
    SIDE_BY_SIDE,
    adviser_criteria_table,
    adviser_table,
    overturned_table,
)
from review_app.reports.ranking_tables import (
    WRITERS,
    criteria_table,
    footnotes,
    headline,
    ranking_table,
    review_notes,
)
from review_app.reports.tables import Table
from review_app.wording import count, percent

_where_option = columns_option(
    "--where",
    "where",
    "Only the items with this value in a further column. Repeatable.",
    "COLUMN=VALUE",
    "task=sums",
)


@click.command()
@_where_option
@format_option("table", *WRITERS)
@output_option
@with_desk
def rank(desk: Desk, where: dict[str, str], format: str, output: Path | None) -> None:
    """Print the ranking.

    \b
    Example:
      arbiter rank -o ranking.csv
    """
    keep_pyarrow_from_loading_pandas()
    ranking = desk.rank(where=where)
    if format != "table":
        emit([WRITERS[format](ranking)], output, format)
    elif ranking.models:
        emit_lines(headline(ranking), "")
        emit_table(ranking_table(ranking), widest=70)
        if by_criterion := criteria_table(ranking):
            emit_lines("")
            emit_table(by_criterion, widest=70)
        emit_lines("", *footnotes(ranking))
    say(*review_notes(ranking))
    warn(ranking.warnings + ranking.blocked)


@click.command()
@click.option("--verdicts", type=int, metavar="N", help="What this many more verdicts would buy.")
@click.option("--minutes", type=float, metavar="M", help="What this much more review would buy.")
@click.option(
    "--within", type=float, metavar="SHARE", help="What it takes to know each score to this, such as 0.03."
)
@format_option("table", "json")
@with_desk
def plan(desk: Desk, format: str, **goal: float | None) -> None:
    """Say what more review would buy, or what a precision would cost.

    With no option, it plans for the whole queue.

    \b
    Example:
      arbiter plan --minutes 120
    """
    planned = desk.plan(**goal)
    if format == "json":
        return emit_json(planned)
    return emit_lines(*planned.sentences)


@click.command()
@click.option("--field", help="The label field, where there are several.")
@format_option("table", "json")
@with_desk
def classes(desk: Desk, field: str | None, format: str) -> None:
    """Print precision, recall and F1 for each label of a classification.

    The JSON also has each model's confusion matrix.

    \b
    Example:
      arbiter classes --format json
    """
    report = desk.classes(field)
    if format == "json":
        return emit_json(report)
    for model in report.models:
        undecided = f"{model.undecided:,.0f} undecided and not counted"
        emit_lines(f"{model.model}: macro F1 {percent(model.macro_f1)}, with {undecided}.")
        emit_table(Table(CLASSES, model.classes))
    return None


@click.command()
@click.argument("a")
@click.argument("b")
@click.option(
    "--max-drop",
    type=click.FloatRange(0, 1),
    metavar="SHARE",
    help="Exit 1 when B is lower than A by more than this, such as 0.02 for two points. "
    "Exit 3 when undecided or missing answers could still change that.",
)
@_where_option
@format_option("table", "json", "markdown")
@output_option
@with_desk
def diff(
    desk: Desk,
    a: str,
    b: str,
    max_drop: float | None,
    where: dict[str, str],
    format: str,
    output: Path | None,
) -> None:
    """List what broke and what was fixed from A to B.

    Each is MODEL, for its newest version, or MODEL@VERSION.

    \b
    Example:
      arbiter diff my-model@v1 my-model --max-drop 0.02
    """
    found = desk.diff(a, b, max_drop=max_drop, where=where)
    if format == "table":
        emit_lines(*diff_text.summary(found))
        for title, table in diff_text.titled_tables(found):
            emit(["\n", title and f"{title}\n"])
            emit_table(table, widest=80)
    else:
        text = (
            diff_text.diff_markdown(found) if format == "markdown" else f"{found.model_dump_json(indent=2)}\n"
        )
        emit([text], output, format)
    review = suggest(f"queue --between {shlex.join([a, b])}")
    if (gate := found.gate) is None:
        unjudged = count(found.open_cases, "unjudged case")
        return (
            say(f"To review the {unjudged} on which their replies differ: {review}")
            if found.open_cases
            else None
        )
    finding = diff_text.gate_sentence(found)
    if gate.outcome == "fail":
        raise Refused(finding)
    if gate.outcome == "pass":
        return say(finding)
    steps = []
    if cases := gate.cases_to_judge:
        steps.append(
            f"Judge {count(cases, 'case')} on which their replies differ, then run this again. "
            f"The desk's Diff page serves them, and this lists them: {review} --limit {cases}"
        )
    if gate.missing_items:
        steps.append(
            f"One of the two has no reply to {count(gate.missing_items, 'item')}. "
            "Get those with `arbiter run` or `arbiter add`."
        )
    steps = steps or ["Rule on the cases that reviewers left undecided. `arbiter disputes` lists them."]
    raise CannotTell("\n".join([finding, *steps]))


@click.command()
@format_option("table", "json")
@with_desk
def health(desk: Desk, format: str) -> None:
    """Show how often people overturned the scorer, and what looks like a harness fault.

    \b
    Example:
      arbiter health --format json
    """
    report = desk.health()
    if format == "json":
        return emit_json(report)
    if report.overturned:
        emit_table(overturned_table(report.overturned))
    if report.harness:
        emit_lines("")
        emit_table(Table(HARNESS_GAPS, report.harness))
    for adviser in report.advisers:
        emit_lines("", *adviser.findings)
        emit_table(adviser_table(adviser))
        if adviser.criteria:
            emit_table(adviser_criteria_table(adviser))
    if report.side_by_side:
        emit_lines("", f"The advisers on the same {count(report.side_by_side[0].judged, 'case')}:")
        emit_table(Table(SIDE_BY_SIDE, report.side_by_side))
    say(report.scorer_check, report.review.sentence)
    return warn(warning.message for warning in report.warnings)


@click.command()
@click.argument("rule")
@click.option("--reason", default="", help="Why, for the audit log.")
@author_option
@with_desk
def queue_rule(desk: Desk, rule: str, reason: str) -> None:
    """Send everything that one of the scorer's rules decided to review.

    \b
    Example:
      arbiter queue-rule equal-value --reason "Reviewers overturn it often"
    """
    desk.queue_rule(rule, reason)
    say(f"All that the rule {rule} decided is now in the queue.")
