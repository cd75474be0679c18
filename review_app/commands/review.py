"""Reviewing by file."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from review_app.commands import shared
from review_app.commands.runs import column_mapping
from review_app.commands.shared import say, with_desk
from review_app.errors import BadInput, Refused
from review_app.wording import count

if TYPE_CHECKING:
    from review_app.desk import Desk


@click.command()
@click.option("--limit", type=click.IntRange(min=0), help="Only the first so many.")
@click.option("--reviewer", metavar="NAME", help="Leave out the cases that this person has judged.")
@click.option(
    "--between",
    nargs=2,
    metavar="A B",
    help="In place of the queue: every unjudged case on which these two, as `diff` names them, could differ.",
)
@shared.format_option("table", "jsonl", "csv")
@shared.output_option
@with_desk
def queue(
    desk: Desk,
    limit: int | None,
    reviewer: str | None,
    between: tuple[str, str] | None,
    format: str,
    output: Path | None,
) -> None:
    """Print the open cases in serving order, as a reviewer sees them.

    The CSV has empty verdict and note columns: filled in, it comes back through `judge`.
    """
    from review_app.reports.rows import QUEUE_COLUMNS, for_spreadsheet
    from review_app.reports.writing import csv_lines, jsonl_lines

    if output and _holds_verdicts(output):
        raise Refused(f"{output} has verdicts filled in, and is not overwritten. Choose another name.")
    cases, format = desk.queue(limit, reviewer=reviewer, between=between), shared.format_for(output, format)
    if format == "jsonl":
        shared.emit(jsonl_lines(cases), output)
    elif format == "csv":
        shared.emit(
            csv_lines(map(for_spreadsheet, cases), (*QUEUE_COLUMNS, "verdict", "note")), output, format
        )
    elif rows := [for_spreadsheet(case) for case in cases]:
        cells = [
            (r["case"], r["item"], r["field"], _joined(r.get("reference", "")), r["answer"] or r["reply"])
            for r in rows
        ]
        shared.emit_table([("Case", "Item", "Field", "Reference", "Answer"), *cells], widest=40)
    elif between and limit != 0:
        say("Every case on which they could differ has a verdict.")
    elif limit != 0:
        _say_what_is_left(desk, f"Nothing is left for {reviewer}." if reviewer else "The queue is empty.")
    if not between and (widened := desk.widened_cases()):
        say(f"A control sample failed, which added {count(widened, 'case')}. `arbiter rank` says why.")


def _holds_verdicts(path: Path) -> bool:
    from review_app.intake.verdicts import read_verdicts

    try:
        return path.is_file() and bool(read_verdicts(path))
    except BadInput:
        return False


def _say_what_is_left(desk: Desk, opening: str) -> None:
    if waiting := len(desk.disputes()):
        say(f"{opening} {count(waiting, 'case waits', 'cases wait')} for a ruling.")
    else:
        say(opening)
    say(f"Next: arbiter {'disputes' if waiting else 'rank'}{shared.same_place()}")


def _joined(reference: str | list[str]) -> str:
    return reference if isinstance(reference, str) else " | ".join(reference)


@click.command()
@click.argument("file", type=shared.FILE)
@click.option(
    "--reviewer",
    "--as",
    "author",
    metavar="NAME",
    help="Who signs rows that name nobody. [default: your login name]",
)
@click.option("--ruling", is_flag=True, help="These are an owner's rulings, which settle their cases.")
@click.option(
    "--column", "columns", multiple=True, metavar="ROLE=HEADER", help="Say which column holds what."
)
@click.option("--model", help="The model whose answers these are, where FILE does not say.")
@with_desk
def judge(desk: Desk, file: Path, ruling: bool, columns: tuple[str, ...], model: str | None) -> None:
    """Record a file of verdicts, all or none."""
    judged = desk.judge(file, ruling=ruling, columns=column_mapping(columns), model=model)
    shared.warn(judged.warnings)
    repeated = f"; {judged.repeated:,} repeated, and not recorded again" if judged.repeated else ""
    say(f"Recorded {count(judged.recorded, 'ruling' if ruling else 'verdict')}{repeated}.")


@click.command()
@shared.format_option("table", "jsonl")
@with_desk
def disputes(desk: Desk, format: str) -> None:
    """List the cases that wait for an owner's ruling.

    Add a verdict to a row of the JSONL, and it comes back through `judge --ruling`.
    """
    from review_app.reports.writing import jsonl_lines

    found = desk.disputes()
    if format == "jsonl":
        shared.emit(jsonl_lines(map(asdict, found)))
    elif found:
        rows = [(d.case, d.item, d.answer, o.reviewer, o.verdict, o.note) for d in found for o in d.opinions]
        shared.emit_table([("Case", "Item", "Answer", "Reviewer", "Verdict", "Note"), *rows], widest=40)
    else:
        say("No case waits for a ruling.")
