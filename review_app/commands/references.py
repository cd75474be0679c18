"""Keys that may be wrong."""

from __future__ import annotations

import sys
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from review_app.commands import shared
from review_app.commands.shared import say, with_desk
from review_app.errors import BadInput, Refused
from review_app.wording import count

if TYPE_CHECKING:
    from review_app.desk import Desk
    from review_app.review.references import ReferenceAction


@click.command()
@shared.format_option("table", "json")
@with_desk
def keys(desk: Desk, format: str) -> None:
    """List the keys that reviewers, models or checkers call into doubt."""
    from review_app.reports.audit import reference_text

    suspects = desk.suspect_keys()
    if format == "json":
        shared.emit_json([asdict(suspect) | {"why": suspect.why} for suspect in suspects])
    elif suspects:
        rows = [(s.item, s.field, reference_text(s.reference), s.other_answer or "", s.why) for s in suspects]
        shared.emit_table([("Item", "Field", "Key", "Other answer", "Why"), *rows], widest=120)
    else:
        say("No key is in doubt.")


@click.command()
@click.argument("action", type=click.Choice(["keep", "correct", "accept", "drop", "reinstate"]))
@click.argument("items", nargs=-1)
@click.option("--field", help="The field, where the item has several.")
@click.option(
    "--answer", "answers", multiple=True, help="The right answer, or a further one to accept. Repeatable."
)
@click.option("--not-stated", is_flag=True, help="Correct the key to say that the model should abstain.")
@click.option("--unconfirmed", is_flag=True, help="In place of ITEMS: all whose key too few checkers match.")
@click.option("--unasked", is_flag=True, help="In place of ITEMS: all that no ranked model has a call on.")
@shared.reason_option
@click.option("--yes", is_flag=True, help="Record it without asking.")
@shared.author_option
@with_desk
def key(
    desk: Desk,
    action: ReferenceAction,
    items: tuple[str, ...],
    field: str | None,
    answers: tuple[str, ...],
    not_stated: bool,
    unconfirmed: bool,
    unasked: bool,
    reason: str,
    yes: bool,
) -> None:
    """Keep or correct a key, accept a further answer, or drop an item.

    Shows the effect on the ranking, then asks. Without a terminal it records nothing unless given --yes.
    """
    from review_app.reports.ranking_tables import effect_cells
    from review_app.review.references import KeyChange

    if bool(items) + unconfirmed + unasked != 1 or (not items and action != "drop"):
        raise BadInput("Name the items, or use `drop --unconfirmed` or `drop --unasked`.")
    if (not_stated and answers) or (action not in ("correct", "accept") and (answers or not_stated)):
        raise BadInput("Give either --answer or --not-stated, and only to correct or accept.")
    if unconfirmed:
        items = tuple(suspect.item for suspect in desk.suspect_keys() if suspect.checkers)
    if not (named := dict.fromkeys(desk.unasked_items() if unasked else items)):
        raise Refused("Every item was asked." if unasked else "No key fails the checkers' vote.")
    changes = [KeyChange(action, item, field, None if not_stated else answers) for item in named]
    shared.emit_table(effect_cells(desk.rank(), desk.preview_keys(changes)))
    shared.warn(desk.preview_review(changes))
    if not (yes or (sys.stdin.isatty() and click.confirm("Record this?", err=True))):
        raise Refused("Nothing was recorded. Add --yes to confirm.")
    desk.change_keys(changes, reason)
    say(f"Recorded for {count(len(changes), 'item')}.")
