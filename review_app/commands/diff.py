"""Two models, or two versions of one."""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import TYPE_CHECKING

import click

from review_app.commands import shared
from review_app.commands.shared import say, with_desk
from review_app.errors import CannotTell, Refused
from review_app.wording import count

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
    help="Exit 1 when B is lower than A by more than this, such as 0.02 for two points. "
    "Exit 3 when undecided or missing answers could still change that.",
)
@shared.format_option("table", "json", "markdown")
@shared.output_option
@with_desk
def diff(desk: Desk, a: str, b: str, max_drop: float | None, format: str, output: Path | None) -> None:
    """List what broke and what was fixed from A to B.

    Each is MODEL, for its newest version, or MODEL@VERSION.
    """
    from review_app.reports.diff_text import diff_markdown, gate_sentence

    found, format = desk.diff(a, b, max_drop=max_drop), shared.format_for(output, format)
    if format == "table":
        _print(found)
    else:
        text = diff_markdown(found) if format == "markdown" else found.model_dump_json(indent=2) + "\n"
        shared.emit([text], output, format)
    review = f"arbiter queue --between {shlex.join([a, b])}{shared.same_place()}"
    if (gate := found.gate) is None:
        return say(f"To review the differences: {review}") if found.open_cases else None
    if gate.outcome == "fail":
        raise Refused(gate_sentence(found))
    if gate.outcome == "pass":
        return say(gate_sentence(found))
    remedies = []
    if gate.cases_to_judge:
        cases = count(gate.cases_to_judge, "case")
        remedies.append(f"Judge {cases}, then run this again: {review} --limit {gate.cases_to_judge}")
    if gate.missing_items:
        items = count(gate.missing_items, "item")
        remedies.append(
            f"One of the two has no reply to {items}. Get those with `arbiter run` or `arbiter add`."
        )
    rule = "Rule on the cases that reviewers left undecided. `arbiter disputes` lists them."
    raise CannotTell("\n".join([gate_sentence(found), *(remedies or [rule])]))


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
