"""Who may use the desk, and how the reviewers are doing."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from review_app.commands import shared
from review_app.commands.shared import say, with_desk
from review_app.errors import BadInput
from review_app.wording import count, percent

if TYPE_CHECKING:
    from review_app.desk import Desk


@click.command()
@click.argument("name")
@click.option(
    "--role",
    type=click.Choice(["reviewer", "owner"]),
    help="Takes effect at once. [default: the role they have, or reviewer]",
)
@click.option("--url", help="Where people reach the desk. [default: where it was last served]")
@click.option(
    "--hours",
    type=click.FloatRange(min=0, min_open=True),
    default=72,
    show_default=True,
    help="How long the link lasts.",
)
@shared.author_option
@with_desk
def invite(desk: Desk, name: str, role: str | None, url: str | None, hours: float) -> None:
    """Print a link that logs one person in, once.

    From the first invitation on, the desk asks everyone for a login.
    """
    from review_app.web.settings import last_address, origin_of

    origin = origin_of(url) if url else last_address(desk)
    if not desk.benchmarks():
        raise BadInput(f"{desk.workspace} has no benchmark to invite anyone to. Name a workspace with -w.")
    token = desk.invite(name, role, hours=hours)
    given = invited.role if (invited := desk.access.invitee(token)) else role
    say(f"This link logs {name} in as {given}. It works once, within {hours:g} hours:")
    shared.emit([f"{origin}/invite/{token}\n"])
    if not any(person.role == "owner" and not person.revoked for person in desk.people()):
        say("The desk now asks everyone for a login.")
        say(f"For your own: arbiter invite YOUR-NAME --role owner{shared.same_place()}")


@click.command()
@click.argument("name")
@shared.author_option
@with_desk
def revoke(desk: Desk, name: str) -> None:
    """End one person's access at once. Their verdicts stay."""
    desk.revoke(name)
    say(f"{name} no longer has access.")


@click.command()
@shared.format_option("table", "json")
@with_desk
def people(desk: Desk, format: str) -> None:
    """List who has access."""
    found, access = desk.people(), desk.access.in_words()
    if format == "json":
        shared.emit_json([person._asdict() | {"access": access[person.name]} for person in found])
    elif found:
        shared.emit_table(
            [
                ("Name", "Role", "Access"),
                *((p.name, p.role, access[p.name]) for p in found),
            ]
        )
    else:
        say("Nobody has been invited, so the desk asks for no login, and starts only for this machine.")


@click.command()
@shared.format_option("table", "json")
@with_desk
def reviewers(desk: Desk, format: str) -> None:
    """Show each reviewer's count, pace and agreement."""
    team = desk.reviewers()
    if format == "json":
        shared.emit_json(team.model_dump())
        return
    rows = [
        (
            r.name,
            r.verdicts,
            f"{r.median_seconds:.1f}" if r.median_seconds else "–",
            r.compared,
            percent(r.agreement),
            "set aside" * r.set_aside,
        )
        for r in team.reviewers
    ]
    shared.emit_table([("Reviewer", "Verdicts", "Seconds a case", "Compared", "Agreement", ""), *rows])
    if team.alpha is not None:
        shared.emit(
            [f"\nKrippendorff's alpha is {team.alpha:.2f} over {count(team.shared_cases, 'shared case')}.\n"]
        )


@click.command("set-aside")
@click.argument("reviewer")
@shared.reason_option
@click.option("--undo", is_flag=True, help="Count their verdicts again.")
@shared.author_option
@with_desk
def set_aside(desk: Desk, reviewer: str, reason: str, undo: bool) -> None:
    """Stop counting one reviewer's verdicts in one benchmark. Their cases return to the queue."""
    desk.set_aside(reviewer, reason, undo=undo)
    say(f"The verdicts of {reviewer} {'count again' if undo else 'are set aside'} in {desk.benchmark}.")
    if not undo and len(desk.benchmarks()) > 1:
        say("Those in the other benchmarks are not affected: name each with -b.")
