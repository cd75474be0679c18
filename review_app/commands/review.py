"""The commands for reviewing by file."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from review_app.commands.options import (
    FILE,
    columns_option,
    format_option,
    output_option,
    pass_mark_option,
    suggest,
    with_desk,
)
from review_app.commands.output import emit, emit_listing, emit_table, say, warn
from review_app.desk import Desk
from review_app.errors import Refused
from review_app.reports.listings import OPINIONS, QUEUE, queue_csv
from review_app.reports.tables import Table
from review_app.reports.writing import jsonl_lines
from review_app.wording import count


@click.command()
@click.option("--limit", type=click.IntRange(min=0), help="Only the first so many.")
@click.option("--reviewer", metavar="NAME", help="Leave out the cases that this person has judged.")
@click.option(
    "--between",
    nargs=2,
    metavar="A B",
    help="In place of the queue: every unjudged case on which these two, as `diff` names them, could differ.",
)
@format_option("table", "jsonl", "csv")
@output_option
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

    The CSV has empty verdict and note columns. Fill them in, and give the file to `judge`.

    \b
    Example:
      arbiter queue --limit 50 -o to-review.csv
    """
    if output and desk.holds_verdicts(output):
        raise Refused(f"{output} has verdicts filled in, and is not overwritten. Choose another name.")
    cases = desk.queue(limit, reviewer=reviewer, between=between)
    if format != "table":
        emit(queue_csv(cases) if format == "csv" else jsonl_lines(cases), output, format)
    elif rows := list(cases):
        emit_table(Table(QUEUE, rows), widest=40)
    elif between and limit != 0:
        say("Every case on which they could differ has a verdict.")
    elif limit != 0:
        empty = f"Nothing is left for {reviewer}." if reviewer else "The queue is empty."
        if waiting := len(desk.disputes()):
            empty += f" {count(waiting, 'case waits', 'cases wait')} for a ruling."
        say(empty, f"Next: {suggest('disputes' if waiting else 'rank')}")
    if not between and (widened := desk.widened_cases()):
        say(f"A control sample failed, which added {count(widened, 'case')}. `arbiter rank` says why.")


@click.command()
@click.argument("file", type=FILE)
@click.option(
    "--reviewer",
    "--as",
    "author",
    metavar="NAME",
    help="Who signs rows that name nobody. [default: your login name]",
)
@click.option("--ruling", is_flag=True, help="These are an owner's rulings, which settle their cases.")
@columns_option("--column", "columns", "Say which column holds what.")
@click.option("--model", help="The model whose answers these are, where FILE does not say.")
@pass_mark_option
@with_desk
def judge(desk: Desk, file: Path, ruling: bool, **options: Any) -> None:
    """Record a file of verdicts, all or none.

    \b
    Example:
      arbiter judge to-review.csv --reviewer reviewer-a
    """
    judged = desk.judge(file, ruling=ruling, **options)
    warn(judged.warnings)
    repeated = f"; {judged.repeated:,} repeated, and not recorded again" if judged.repeated else ""
    say(f"Recorded {count(judged.recorded, 'ruling' if ruling else 'verdict')}{repeated}.")


@click.command()
@format_option("table", "jsonl")
@with_desk
def disputes(desk: Desk, format: str) -> None:
    """List the cases that wait for an owner's ruling.

    Add a verdict to each row of the JSONL, and give the file to `judge --ruling`.

    \b
    Example:
      arbiter disputes --format jsonl
    """
    rows = list(map(asdict, desk.disputes()))
    if format == "table":
        rows = [dispute | opinion for dispute in rows for opinion in dispute["opinions"]]
    emit_listing(format, OPINIONS, rows, "No case waits for a ruling.", widest=40)
