"""The commands that ask models for replies, and other graders for advice."""

import functools
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from review_app.commands.options import (
    FILE,
    RELATION,
    Command,
    author_option,
    checkers_option,
    pass_mark_option,
    suggest,
    with_desk,
)
from review_app.commands.output import emit, emit_table, say, warn
from review_app.desk import Desk
from review_app.reports.listings import CALL_PLAN
from review_app.reports.tables import Table
from review_app.rows import without_nulls
from review_app.wording import count

if TYPE_CHECKING:
    from review_app.calling.calls import CallResult


def _calls_models(command: Command) -> Command:
    """Add the options for making calls. At a terminal, ask before a large spend and then run again."""

    @click.option(
        "--base-url", metavar="URL", help="A Chat Completions server, such as http://localhost:11434/v1."
    )
    @click.option("--concurrency", type=int, metavar="N", help="Calls at a time. [default: 8]")
    @click.option("--budget", type=float, metavar="USD", help="The most that this command may spend.")
    @click.option(
        "--price",
        type=(float, float),
        metavar="IN OUT",
        help="Dollars a million tokens, in place of the list price.",
    )
    @click.option("--again", is_flag=True, default=None, help="Ask for everything anew.")
    @click.option("--yes", is_flag=True, default=None, help="Do not ask before a large spend.")
    @click.option("--dry-run", is_flag=True, help="Show a prompt, the number of calls and the likely cost.")
    @author_option
    @with_desk
    @functools.wraps(command)
    def confirmed(desk: Desk, **options: Any) -> None:
        from review_app.calling.calls import Unconfirmed

        given = without_nulls(options)
        try:
            try:
                command(desk, **given)
            except Unconfirmed as unconfirmed:
                if not sys.stdin.isatty():
                    raise
                _say_costs(unconfirmed.plan)
                click.confirm("Make these calls?", abort=True, err=True)
                command(desk, agreed=unconfirmed.plan, **given)
        except KeyboardInterrupt:
            say("Every reply that came is kept. The same command asks for the rest.")
            raise

    return confirmed


@click.command()
@click.option(
    "--model",
    "models",
    multiple=True,
    required=True,
    metavar="NAME",
    help="PROVIDER:MODEL, or with --base-url the server's own name for it. Repeatable.",
)
@click.option("--limit", type=int, metavar="N", help="Only the first N items.")
@click.option("--repeats", type=int, metavar="N", help="Replies to have for each item. [default: 1]")
@checkers_option
@click.option(
    "--treat-as",
    type=RELATION,
    help="What the replies are to the earlier ones. A repeat or a version asks for everything anew.",
)
@click.option("--name", help="Rank the model under this name, apart from another system that has its name.")
@_calls_models
def run(desk: Desk, models: tuple[str, ...], **options: Any) -> None:
    """Ask models for the replies that they lack, and store those as runs.

    API keys come from each provider's usual variable, and for --base-url from ARBITER_API_KEY. It exits 1
    while a call is missing or has failed; the same command again asks only for those.

    \b
    Example:
      arbiter run --model my-model --base-url http://localhost:11434/v1 --limit 20
    """
    called = desk.run(*models, **options)
    if options["dry_run"]:
        _say_plan(called)
    else:
        _say_result(called, "keys" if options["checkers"] else "rank")


@click.command()
@click.argument("file", type=FILE, required=False)
@click.option("--name", help="What to call the adviser. [default: the model's name]")
@click.option("--model", metavar="NAME", help="Ask this model. It is named as for `run`.")
@click.option("--limit", type=int, metavar="N", help="Only the N most doubtful cases.")
@click.option(
    "--judged", is_flag=True, default=None, help="Only the cases that people have decided, to try a judge."
)
@pass_mark_option
@_calls_models
def advise(desk: Desk, dry_run: bool, file: Path | None = None, **options: Any) -> None:
    """Store what another grader says of each case.

    It decides nothing, unless the setting review.sorter names this adviser.

    FILE has the columns of a verdict file. `health` then shows how often the adviser agrees with people.

    \b
    Example:
      arbiter advise opinions.csv --name my-judge
    """
    advised = desk.advise(file, dry_run=dry_run, **options)
    if file:
        say(f"Read the opinions of {advised.adviser} on {count(advised.opinions, 'case')}.")
    elif dry_run:
        return _say_plan(advised)
    if advised.already_stored:
        return say(f"They are already stored, as the run {advised.runs[0]}.")
    if dry_run:
        warn(advised.warnings)
        return say("This was a dry run: nothing is stored.")
    return _say_result(advised, "health")


def _say_plan(called: "CallResult") -> None:
    if prompt := called.prompt:
        parts = {
            "Settings": ", ".join(f"{name} = {value}" for name, value in prompt.sampling.items()),
            "System": prompt.system,
            "Earlier turns": "\n".join(f"{turn['role']}: {turn['content']}" for turn in prompt.turns),
            "As images": prompt.document,
            "Prompt": prompt.text,
        }
        emit(f"--- {title} ---\n{text}\n\n" for title, text in parts.items() if text)
    _say_costs(called)
    say("This was a dry run: no model was called.")


def _say_costs(called: "CallResult") -> None:
    emit_table(Table(CALL_PLAN, called.models))
    warn(called.warnings)
    say("The tokens are a guess, and a model that reasons can write many times more: --budget sets a limit.")


def _say_result(called: "CallResult", next_command: str) -> None:
    for model in called.models:
        if model.calls or model.kept:
            say(*model.sentences)
        else:
            say(f"{model.model}: nothing is missing. To ask for everything anew, add --again.")
    say(*map("Stored the run {}.".format, called.runs), *called.taken_as)
    warn(called.warnings)
    if not called.complete:
        remedy = " To spend more, add --budget or --yes." if called.stopped == "cost" else ""
        say(f"{called.shortfall} The same command asks only for those.{remedy}")
        sys.exit(1)
    say(f"Next: {suggest(next_command)}")
