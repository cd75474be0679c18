"""The options that several commands have."""

import functools
import gc
import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from review_app.commands.output import ProgressDisplay
from review_app.desk import Desk
from review_app.errors import BadInput

Command = Callable[..., Any]

PATH = click.Path(path_type=Path)
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FILE_OR_FOLDER = click.Path(exists=True, path_type=Path)
RELATION = click.Choice(["retry", "repeat", "version"])

author_option = click.option(
    "--as", "author", metavar="NAME", help="Who signs the ledger's event. [default: your login name]"
)
reason_option = click.option("--reason", required=True, help="Why, for the audit log.")
pass_mark_option = click.option(
    "--pass-mark", type=float, metavar="N", help="The least rating that passes, where a file has ratings."
)
checkers_option = click.option(
    "--checkers", is_flag=True, help="These models are not ranked: they vote on the references."
)
# It is eager, so that --format can take its default from the file's name.
output_option = click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    is_eager=True,
    help="Write to this file, ready for a spreadsheet if CSV.",
)


def with_desk(command: Command) -> Command:
    """Add -w and -b to a command, and pass the desk that they name as its first argument."""

    @click.option("-w", "--workspace", type=PATH, default=".", help="The workspace. [default: this folder]")
    @click.option("-b", "--benchmark", metavar="NAME", help="The benchmark, where there are several.")
    @functools.wraps(command)
    def opened(workspace: Path, benchmark: str | None, author: str | None = None, **options: Any) -> None:
        click.get_current_context().call_on_close(ProgressDisplay.clear)
        with Desk(workspace, benchmark, author=author, progress=ProgressDisplay()) as desk:
            if not gc.isenabled():  # `main` paused it while the libraries loaded, and they stay loaded.
                gc.freeze()
                gc.enable()
            command(desk, **options)

    return opened


def format_option(*formats: str) -> Command:
    """Return the option --format. Its default is the first of `formats`, or the ending of the -o file."""

    def choose(context: click.Context, _: object, format: str) -> str:
        if not isinstance(output := context.params.get("output"), Path):
            return format
        if output.suffix and context.get_parameter_source("format") == ParameterSource.DEFAULT:
            ending = output.suffix[1:].lower()
            format = "markdown" if ending == "md" else ending
        for_files = [choice for choice in formats if choice != "table"]
        if format not in for_files:
            raise BadInput(f"Say what to write in {output} with --format: {' or '.join(for_files)}.")
        return format

    return click.option(
        "--format", type=click.Choice(formats), default=formats[0], show_default=True, callback=choose
    )


def columns_option(
    flag: str, name: str, help: str, form: str = "ROLE=HEADER", example: str = "reference=gold"
) -> Command:
    """Return a repeatable option of pairs, which reach the command as the dictionary `name`."""

    def parse(_context: object, _option: object, pairs: tuple[str, ...]) -> dict[str, str]:
        headers: dict[str, str] = {}
        for pair in pairs:
            role, _, header = map(str.strip, pair.partition("="))
            if not header or role in headers:
                part = form.partition("=")[0].lower()
                raise BadInput(f"{flag} {pair}: give each {part} once, as {form}, such as {example}.")
            headers[role] = header
        return headers

    return click.option(flag, name, multiple=True, metavar=form, callback=parse, help=help)


def suggest(command: str) -> str:
    """Return a command line to suggest to the user: `command`, with the -w and -b that this one was given."""
    given = click.get_current_context().params
    if given["workspace"] != Path():
        command += f" -w {shlex.quote(str(given['workspace']))}"
    if given["benchmark"]:
        command += f" -b {given['benchmark']}"
    return f"arbiter {command}"
