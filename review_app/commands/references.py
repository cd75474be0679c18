"""The commands that list doubtful references and correct them."""

import sys
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from review_app.commands.options import author_option, format_option, reason_option, with_desk
from review_app.commands.output import emit_listing, emit_table, say, warn
from review_app.desk import Desk
from review_app.errors import BadInput, Refused
from review_app.reports.listings import SUSPECT_REFERENCES
from review_app.reports.ranking_tables import effect_cells
from review_app.wording import count

if TYPE_CHECKING:
    from review_app.review.references import ReferenceAction


@click.command()
@format_option("table", "json")
@with_desk
def keys(desk: Desk, format: str) -> None:
    """List the references that reviewers, models or checkers doubt.

    \b
    Example:
      arbiter keys --format json
    """
    rows = [asdict(suspect) | {"why": suspect.why} for suspect in desk.suspect_keys()]
    emit_listing(format, SUSPECT_REFERENCES, rows, "No reference is in doubt.", widest=120)


@click.command()
@click.argument("action", type=click.Choice(["keep", "correct", "accept", "reword", "drop", "reinstate"]))
@click.argument("items", nargs=-1)
@click.option("--field", help="The field, where the item has several.")
@click.option(
    "--answer", "answers", multiple=True, help="The right answer, or a further one to accept. Repeatable."
)
@click.option("--not-stated", is_flag=True, help="Correct the reference to say that a model should abstain.")
@click.option(
    "--question", default="", help="For reword: the question without its typo. The replies still count."
)
@click.option(
    "--unconfirmed", is_flag=True, help="In place of ITEMS: all whose reference too few checkers match."
)
@click.option("--unasked", is_flag=True, help="In place of ITEMS: all that no ranked model has a call on.")
@reason_option
@click.option("--yes", is_flag=True, help="Record it without asking.")
@author_option
@with_desk
def key(
    desk: Desk,
    action: "ReferenceAction",
    items: tuple[str, ...],
    field: str | None,
    answers: tuple[str, ...],
    not_stated: bool,
    question: str,
    unconfirmed: bool,
    unasked: bool,
    reason: str,
    yes: bool,
) -> None:
    """Keep, correct or extend a reference, reword a question, or drop an item.

    It shows the effect on the ranking, then asks. Without a terminal it records nothing unless given --yes.

    \b
    Example:
      arbiter key correct q17 --answer 58793 --reason "The source has an erratum"
    """
    from review_app import KeyChange

    if bool(items) + unconfirmed + unasked != 1 or (not items and action != "drop"):
        raise BadInput("Name the items, or use `drop --unconfirmed` or `drop --unasked`.")
    if bool(answers) + not_stated > (1 if action in ("correct", "accept") else 0):
        raise BadInput("Give either --answer or --not-stated, and only to correct or accept.")
    if bool(question) != (action == "reword" and len(items) == 1):
        raise BadInput("--question goes with `reword` and one item.")
    if unconfirmed:
        items = tuple(suspect.item for suspect in desk.suspect_keys() if suspect.checkers)
    if not (named := dict.fromkeys(desk.unasked_items() if unasked else items)):
        raise Refused("Every item was asked." if unasked else "No reference fails the checkers' vote.")
    changes = [KeyChange(action, item, field, None if not_stated else answers, question) for item in named]
    emit_table(effect_cells(desk.rank(), desk.preview_keys(changes)))
    warn(desk.preview_review(changes))
    if not (yes or (sys.stdin.isatty() and click.confirm("Record this?", err=True))):
        raise Refused("Nothing was recorded. Add --yes to confirm.")
    desk.change_keys(changes, reason)
    say(f"Recorded for {count(changes, 'item')}.")
