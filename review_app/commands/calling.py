"""Asking models for replies, and other graders for advice."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from review_app.commands import shared
from review_app.commands.shared import say, with_desk
from review_app.wording import count

if TYPE_CHECKING:
    from review_app.desk import Desk


@click.command()
@click.argument("file", type=shared.FILE)
@click.option("--name", required=True, help="What to call the adviser.")
@shared.author_option
@with_desk
def advise(desk: Desk, file: Path, name: str) -> None:
    """Store what another grader says of each case. It decides nothing."""
    advised = desk.advise(file, name=name)
    shared.warn(advised.warnings)
    if advised.run:
        say(f"Stored {count(advised.opinions, 'opinion')} of {advised.adviser}, as the run {advised.run}.")
