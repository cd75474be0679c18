"""Two models, or two versions of one."""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import TYPE_CHECKING

import click

from review_app.commands import shared
from review_app.commands.shared import say, with_desk
from review_app.errors import Refused

if TYPE_CHECKING:
    from review_app.desk import Desk
    from review_app.ranking.diff import Diff


@click.command()
@click.argument("a")
@click.argument("b")
@click.option(
    "--max-drop",
    type=click.FloatRange(0, 1),
    metavar="SHARE",
    help="Exit 1 when B is lower than A by more than this, such as 0.02 for two points.",
)
@shared.format_option("table", "json", "markdown")
@shared.output_option
@with_desk
def diff(desk: Desk, a: str, b: str, max_drop: float | None, format: str, output: Path | None) -> None:
    """List what broke and what was fixed from A to B.

    Each is MODEL, for its newest version, or MODEL@VERSION.
    """
    from review_app.reports.diff_text import diff_markdown

    found, format = desk.diff(a, b), shared.format_for(output, format)
    if format == "table":
        _print(found)
    else:
        text = diff_markdown(found) if format == "markdown" else found.model_dump_json(indent=2) + "\n"
        shared.emit([text], output)
    if found.open_cases:
        say(f"To review the differences: arbiter queue --between {shlex.join([a, b])}{shared.same_place()}")
    if max_drop is not None and -found.gap > max_drop:
        raise Refused(f"{b} is lower by {-100 * found.gap:.1f} points, and {100 * max_drop:g} are allowed.")
    if max_drop is not None and -found.gap_min > max_drop:
        shared.warn(["The drop is within the limit by estimate only: undecided cases could take it past."])


def _print(found: Diff) -> None:
    from review_app.ranking.diff import KINDS
    from review_app.reports import diff_text

    shared.emit(f"{shared.printable(line)}\n" for line in diff_text.summary(found))
    if cells := diff_text.count_cells(found):
        shared.emit(["\n"])
        shared.emit_table(cells)
    for kind in KINDS:
        if changes := getattr(found, kind):
            shared.emit([f"\n{diff_text.title(kind, changes)}\n"])
            shared.emit_table(diff_text.change_cells(found, changes), widest=80)
