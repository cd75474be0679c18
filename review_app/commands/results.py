"""The ranking, and how far to trust the scorer."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from review_app.commands import shared
from review_app.commands.advisers import emit_advisers
from review_app.commands.shared import say, with_desk
from review_app.wording import percent, percent_range

if TYPE_CHECKING:
    from review_app.desk import Desk


@click.command()
@shared.format_option("table", "json", "csv", "markdown")
@shared.output_option
@with_desk
def rank(desk: Desk, format: str, output: Path | None) -> None:
    """Print the ranking."""
    from review_app.reports import ranking_tables as tables

    ranking, format = desk.rank(), shared.format_for(output, format)
    if format != "table":
        writer = {
            "json": tables.ranking_json,
            "csv": tables.ranking_csv,
            "markdown": tables.ranking_markdown,
        }[format]
        shared.emit([writer(ranking)], output, format)
    elif ranking.models:
        shared.emit_table(tables.ranking_cells(ranking), widest=70)
        floor = (
            ranking.chance_floor is not None
            and f"Against an unrelated source, replies score {percent(ranking.chance_floor)}."
        )
        notes = (tables.status_line(ranking), tables.settling_line(ranking), tables.ties_line(ranking), floor)
        shared.emit(
            f"\n{shared.printable(note)}"
            for note in (*notes, tables.item_worth_line(ranking))
            if isinstance(note, str)
        )
        shared.emit(["\n"])
    for note in (ranking.scorer_check, *(sample.sentence for sample in ranking.widened)):
        say(note)
    shared.warn([*ranking.warnings, *ranking.blocked])


@click.command()
@shared.format_option("table", "json")
@with_desk
def health(desk: Desk, format: str) -> None:
    """Show how often people overturned the scorer, and what looks like a harness fault."""
    report = desk.health()
    if format == "json":
        shared.emit_json(report.model_dump())
        return
    rows = [
        (
            row.by,
            row.name,
            row.cases,
            row.judged,
            row.overturned,
            percent(row.rate),
            percent_range(row.low, row.high),
        )
        for row in report.overturned
    ]
    shared.emit_table([("By", "Name", "Decided", "Judged", "Overturned", "Rate", "95% interval"), *rows])
    if report.harness:
        gaps = [
            (g.model, percent(g.harness_score), percent(g.score), g.failed_right, g.passed_wrong, g.undecided)
            for g in report.harness
        ]
        shared.emit(["\n"])
        shared.emit_table(
            [
                ("Model", "Harness", "Arbitrated", "Right, failed by it", "Wrong, passed by it", "Undecided"),
                *gaps,
            ]
        )
    emit_advisers(report.advisers)
    say(report.scorer_check)
    for warning in report.warnings:
        action = f" To review them all: arbiter queue-rule {warning.rule_to_queue}{shared.same_place()}"
        shared.warn([warning.message + (action if warning.rule_to_queue else "")])


@click.command("queue-rule")
@click.argument("rule")
@click.option("--reason", default="", help="Why, for the audit log.")
@shared.author_option
@with_desk
def queue_rule(desk: Desk, rule: str, reason: str) -> None:
    """Send everything that one of the scorer's rules decided to review."""
    desk.queue_rule(rule, reason)
    say(f"All that the rule {rule} decided is now in the queue.")
