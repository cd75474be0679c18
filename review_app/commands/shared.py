"""What the commands have in common: the desk's options, and printing."""

import functools
import json
import shlex
import sys
import time
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from review_app.errors import BadInput

Command = Callable[..., Any]

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FILE_OR_FOLDER = click.Path(exists=True, path_type=Path)

author_option = click.option(
    "--as", "author", metavar="NAME", help="Who signs the ledger's event. [default: your login name]"
)
reason_option = click.option("--reason", required=True, help="Why, for the audit log.")
output_option = click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write to this file, ready for a spreadsheet if CSV.",
)

_QUIET_SECONDS = 1.5
_LOGGED_EVERY_SECONDS = 5


def with_desk(command: Command) -> Command:
    """Add -w and -b, and pass the desk that they name as the first argument."""

    @click.option(
        "-w",
        "--workspace",
        type=click.Path(path_type=Path),
        default=".",
        help="The workspace. [default: this folder]",
    )
    @click.option("-b", "--benchmark", metavar="NAME", help="The benchmark, where there are several.")
    @functools.wraps(command)
    def opened(workspace: Path, benchmark: str | None, author: str | None = None, **options: Any) -> Any:
        from review_app.desk import Desk

        with Desk(workspace, benchmark, author=author, progress=_ProgressLine()) as desk:
            return command(desk, **options)

    return opened


def format_option(*formats: str) -> Callable[[Command], Command]:
    return click.option(
        "--format", "format", type=click.Choice(formats), default=formats[0], show_default=True
    )


def format_for(output: Path | None, format: str) -> str:
    """Without --format, an output file's ending decides."""
    context = click.get_current_context()
    named = context.get_parameter_source("format") != ParameterSource.DEFAULT
    if output is None or (format != "table" and (named or not output.suffix)):
        return format
    [option] = (
        p.type for p in context.command.params if p.name == "format" and isinstance(p.type, click.Choice)
    )
    choices = [str(choice) for choice in option.choices if choice != "table"]
    ending = output.suffix.lower().removeprefix(".")
    ending = "markdown" if ending == "md" else ending
    if named or ending not in choices:
        raise BadInput(f"Say what to write in {output} with --format: {' or '.join(choices)}.")
    return ending


def same_place() -> str:
    """The -w and -b that this command was given, for suggesting the next one."""
    given = click.get_current_context().params
    workspace, benchmark = str(given.get("workspace") or "."), given.get("benchmark")
    return (f" -w {shlex.quote(workspace)}" if workspace != "." else "") + (
        f" -b {benchmark}" if benchmark else ""
    )


def say(message: str) -> None:
    _ProgressLine.clear()
    click.echo("\n".join(map(printable, message.split("\n"))), err=True)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        say(f"Warning: {warning}")


def emit(lines: Iterable[str], output: Path | None = None, format: str = "") -> None:
    _ProgressLine.clear()
    if output is None:
        sys.stdout.writelines(lines)
        sys.stdout.flush()
        return
    with output.open("w", encoding="utf-8-sig" if format == "csv" else "utf-8", newline="") as file:
        file.writelines(lines)


def emit_json(value: object) -> None:
    emit([json.dumps(value, indent=2, ensure_ascii=False), "\n"])


def emit_table(rows: Sequence[Sequence[object]], widest: int = 60) -> None:
    """The first row is the header."""
    cells = [[_shortened(printable(" ".join(str(cell).split())), widest) for cell in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    emit(
        "  ".join(
            cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)
        ).rstrip()
        + "\n"
        for row in cells
    )


def printable(text: str) -> str:
    """A model's text must not be able to steer the terminal."""
    return "".join(
        "\ufffd" if unicodedata.category(character) in ("Cc", "Cs") else character for character in text
    )


def _shortened(text: str, widest: int) -> str:
    return text if len(text) <= widest else f"{text[: widest - 1]}…"


def _width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") - bool(unicodedata.combining(c)) for c in text)


class _ProgressLine:
    """Says nothing of quick jobs. A terminal gets one line, rewritten; a log gets a line now and then."""

    _on_screen = False

    def __init__(self) -> None:
        self._next: float | None = None

    def __call__(self, doing: str, done: int, total: int | None) -> None:
        self._next = self._next or time.monotonic() + _QUIET_SECONDS
        if time.monotonic() < self._next:
            return
        line = (
            f"{doing}: {min(done / total, 1):.0%}"
            if total
            else f"{doing}: {done:,}"
            if done
            else f"{doing} ..."
        )
        if sys.stderr.isatty():
            click.echo(f"\r\033[K{line}", err=True, nl=False)
            _ProgressLine._on_screen = True
        else:
            click.echo(line, err=True)
            self._next = time.monotonic() + _LOGGED_EVERY_SECONDS

    @classmethod
    def clear(cls) -> None:
        if cls._on_screen:
            click.echo("\r\033[K", err=True, nl=False)
            cls._on_screen = False
