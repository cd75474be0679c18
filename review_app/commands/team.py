"""The commands for who may use the desk, and for how the reviewers are doing."""

import click

from review_app.commands.options import author_option, format_option, reason_option, suggest, with_desk
from review_app.commands.output import emit_json, emit_lines, emit_listing, emit_table, say
from review_app.desk import Desk
from review_app.errors import BadInput
from review_app.reports.listings import PEOPLE, REVIEWERS
from review_app.reports.tables import Table
from review_app.wording import count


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
@author_option
@with_desk
def invite(desk: Desk, name: str, role: str | None, url: str | None, hours: float) -> None:
    """Print a link that logs one person in, once.

    From the first invitation on, the desk asks everyone for a login.

    \b
    Example:
      arbiter invite reviewer-a --url https://desk.example.org
    """
    from review_app.web.settings import last_address, origin_of

    origin = origin_of(url) if url else last_address(desk)
    if not desk.benchmarks():
        raise BadInput(f"{desk.workspace} has no benchmark to invite anyone to. Name a workspace with -w.")
    token = desk.invite(name, role, hours=hours)
    given = invited.role if (invited := desk.access.invitee(token)) else role
    say(f"This link logs {name} in as {given}. It works once, within {hours:g} hours:")
    emit_lines(f"{origin}/invite/{token}")
    if not any(person.role == "owner" and not person.revoked for person in desk.people()):
        say(
            "The desk now asks everyone for a login.",
            f"For your own: {suggest('invite YOUR-NAME --role owner')}",
        )


@click.command()
@click.argument("name")
@author_option
@with_desk
def revoke(desk: Desk, name: str) -> None:
    """End one person's access at once. Their verdicts stay.

    \b
    Example:
      arbiter revoke reviewer-a
    """
    desk.revoke(name)
    say(f"{name} no longer has access.")


@click.command()
@format_option("table", "json")
@with_desk
def people(desk: Desk, format: str) -> None:
    """List who has access.

    \b
    Example:
      arbiter people --format json
    """
    access = desk.access.in_words()
    rows = [person._asdict() | {"access": access[person.name]} for person in desk.people()]
    if_empty = "Nobody has been invited, so the desk asks for no login, and starts only for this machine."
    emit_listing(format, PEOPLE, rows, if_empty)


@click.command()
@format_option("table", "json")
@with_desk
def reviewers(desk: Desk, format: str) -> None:
    """Show each reviewer's count, pace and agreement.

    \b
    Example:
      arbiter reviewers -b invoices
    """
    team = desk.reviewers()
    if format == "json":
        emit_json(team)
        return
    emit_table(Table(REVIEWERS, team.reviewers))
    if team.alpha is not None:
        emit_lines(
            "", f"Krippendorff's alpha is {team.alpha:.2f} over {count(team.shared_cases, 'shared case')}."
        )


@click.command()
@click.argument("reviewer")
@reason_option
@click.option("--undo", is_flag=True, help="Count their verdicts again.")
@author_option
@with_desk
def set_aside(desk: Desk, reviewer: str, reason: str, undo: bool) -> None:
    """Stop counting one reviewer's verdicts in one benchmark. Their cases return to the queue.

    \b
    Example:
      arbiter set-aside reviewer-a --reason "Judged before reading the guidelines"
    """
    desk.set_aside(reviewer, reason, undo=undo)
    say(f"The verdicts of {reviewer} {'count again' if undo else 'are set aside'} in {desk.benchmark}.")
    if not undo and len(desk.benchmarks()) > 1:
        say("Those in the other benchmarks are not affected: name each with -b.")
