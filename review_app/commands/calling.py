"""Asking models for replies, and other graders for advice."""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from review_app.commands import shared
from review_app.commands.shared import Command, say, with_desk
from review_app.wording import count, dollars

if TYPE_CHECKING:
    from review_app.calling.calls import Called
    from review_app.desk import Desk

Result = TypeVar("Result")


def _call_options(first: str) -> Callable[[Command], Command]:
    options = [
        click.option(
            "--base-url", metavar="URL", help="A Chat Completions server, such as http://localhost:11434/v1."
        ),
        click.option("--concurrency", type=int, metavar="N", help="Calls at a time. [default: 8]"),
        click.option("--budget", type=float, metavar="USD", help="The most that this command may spend."),
        click.option(
            "--price",
            type=(float, float),
            metavar="IN OUT",
            help="Dollars a million tokens, in place of the list price.",
        ),
        click.option("--limit", type=int, metavar="N", help=f"Only the {first}."),
        click.option("--again", is_flag=True, default=None, help="Ask for everything anew."),
        click.option("--yes", is_flag=True, default=None, help="Do not ask before a large spend."),
        click.option(
            "--dry-run", is_flag=True, help="Show a prompt, the number of calls and the likely cost."
        ),
    ]

    def added(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return added


@click.command()
@click.option(
    "--model",
    "models",
    multiple=True,
    required=True,
    metavar="NAME",
    help="PROVIDER:MODEL, or with --base-url the server's own name for it. Repeatable.",
)
@_call_options("first N items")
@click.option("--repeats", type=int, metavar="N", help="Replies to have for each item. [default: 1]")
@click.option("--checkers", is_flag=True, help="These models are not ranked: they vote on the references.")
@click.option(
    "--treat-as",
    type=click.Choice(["retry", "repeat", "version"]),
    help="What the replies are to the earlier ones. A repeat or a version asks for everything anew.",
)
@click.option("--name", help="Rank the model under this name, apart from another system that has its name.")
@shared.author_option
@with_desk
def run(desk: Desk, models: tuple[str, ...], dry_run: bool, **options: Any) -> None:
    """Ask models for the replies that they lack, and store those as runs.

    API keys come from each provider's usual variable, and for --base-url from ARBITER_API_KEY. Exits 1
    while a call is missing or has failed; the same command again asks only for those.
    """
    called = _resumably(partial(desk.run, *models, dry_run=dry_run, **_given(options)))
    if dry_run:
        return _say_plan(called)
    return _say_result(called, "keys" if options["checkers"] else "rank")


@click.command()
@click.argument("file", type=shared.FILE, required=False)
@click.option("--name", help="What to call the adviser. [default: the model's name]")
@click.option("--model", metavar="NAME", help="Ask this model, once a case. It is named as for `run`.")
@_call_options("N most doubtful cases")
@shared.author_option
@with_desk
def advise(
    desk: Desk, file: Path | None, name: str | None, model: str | None, dry_run: bool, **options: Any
) -> None:
    """Store what another grader says of each case. It decides nothing.

    FILE has the columns of a verdict file. `health` then holds the adviser against people.
    """
    advised = _resumably(
        partial(desk.advise, file, name=name, model=model, dry_run=dry_run, **_given(options))
    )
    if dry_run and model:
        return _say_plan(advised)
    if file:
        say(f"Read the opinions of {advised.adviser} on {count(advised.opinions, 'case')}.")
    if advised.already_stored:
        return say(f"They are already stored, as the run {advised.runs[0]}.")
    if dry_run:
        shared.warn(advised.warnings)
        return say("This was a dry run: nothing is stored.")
    return _say_result(advised, "health")


def _given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _resumably(calling: Callable[..., Result]) -> Result:
    """Make the calls. At a terminal, a large spend is put to the user as a question."""
    from review_app.calling.calls import Unconfirmed

    try:
        try:
            return calling()
        except Unconfirmed as unconfirmed:
            if not sys.stdin.isatty():
                raise
            _say_costs(unconfirmed.plan)
            click.confirm("Make these calls?", abort=True, err=True)
            return calling(agreed=unconfirmed.plan)
    except KeyboardInterrupt:
        say("Every reply that came is kept. The same command asks for the rest.")
        raise


def _say_plan(called: Called) -> None:
    if prompt := called.prompt:
        settings = ", ".join(f"{name} = {value}" for name, value in prompt.sampling.items())
        parts = {
            "Settings": settings,
            "System": prompt.system,
            "As images": prompt.document,
            "Prompt": prompt.text,
        }
        shared.emit(f"--- {title} ---\n{text}\n\n" for title, text in parts.items() if text)
    _say_costs(called)
    say("This was a dry run: no model was called.")


def _say_costs(called: Called) -> None:
    rows = [
        (
            m.model,
            f"{m.calls:,}",
            f"{m.likely_input_tokens:,}",
            f"{m.likely_output_tokens:,}",
            dollars(m.likely_cost_usd if m.calls else 0),
        )
        for m in called.models
    ]
    shared.emit_table([("Model", "Calls", "Tokens in, a call", "Tokens out", "Likely cost"), *rows])
    shared.warn(called.warnings)
    say("The tokens are a guess, and a model that reasons can write many times more: --budget sets a limit.")


def _say_result(called: Called, next_command: str) -> None:
    for model in called.models:
        if not model.calls and not model.kept:
            say(f"{model.model}: nothing is missing. To ask for everything anew, add --again.")
            continue
        notes = (
            model.kept and f"{model.kept:,} more kept from before",
            model.cut_off and f"{model.cut_off:,} cut off",
            model.cost_usd is not None and f"costing {dollars(model.cost_usd)}",
        )
        said = "".join(f", {note}" for note in notes if isinstance(note, str))
        say(f"{model.model}: {count(model.replies, 'reply', 'replies')}{said}.")
        if model.failed_calls:
            say(f"  {count(model.failed_calls, 'call')} failed, the last with: {model.last_error}")
    for line in (*(f"Stored the run {name}." for name in called.runs), *called.taken_as):
        say(line)
    shared.warn(called.warnings)
    if not called.complete:
        left = count(called.calls - sum(model.replies for model in called.models), "call")
        why = {
            "budget": "Stopped, since the next call could pass the budget. ",
            "cost": "Paused, since the calls cost far more than was likely: add --budget or --yes. ",
        }.get(called.stopped or "", "")
        say(f"{why}Still wanted: {left}. The same command asks only for those.")
        raise click.exceptions.Exit(1)
    say(f"Next: arbiter {next_command}{shared.same_place()}")
