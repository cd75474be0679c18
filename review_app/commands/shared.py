"""What the commands have in common: the desk's options, and printing."""

import functools
import json
import re
import shlex
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import click
from click.core import ParameterSource

from review_app.errors import BadInput
from review_app.progress import collector_paused

if TYPE_CHECKING:
    from rich.progress import Progress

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
_NEVER_WRAPPED = 100_000
# Control characters but tabs and line ends, overrides of the writing direction, and lone surrogates.
_STEERING = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202d\u202e\ud800-\udfff]|\r(?!\n)")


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
        with collector_paused():
            from review_app.desk import Desk

        click.get_current_context().call_on_close(_ProgressLine.clear)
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
    click.echo(_harmless(message), err=True)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        say(f"Warning: {warning}")


def emit(lines: Iterable[str], output: Path | None = None, format: str = "") -> None:
    """Data reaches a file or a pipe as it is. What people read cannot steer their terminal."""
    _ProgressLine.clear()
    if format == "markdown" or (output is None and sys.stdout.isatty()):
        lines = map(_harmless, lines)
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
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    def literal(cell: object) -> Text:
        text = Text(printable(" ".join(str(cell).split())))
        text.truncate(widest, overflow="ellipsis")
        return text

    header, *body = ([literal(cell) for cell in row] for row in rows)
    if piped := not sys.stdout.isatty():
        # Nothing wraps, so a column can be one tall cell, which rich draws five times as fast.
        body = [[Text("\n").join(column) for column in zip(*body, strict=True)]] if body else []
    table = Table(
        *(Column(title, overflow="fold", no_wrap=piped) for title in header), box=None, pad_edge=False
    )
    for row in body:
        table.add_row(*row)
    console = Console(width=_NEVER_WRAPPED if piped else None, color_system=None)
    with console.capture() as drawn:
        console.print(table)
    emit(f"{line.rstrip()}\n" for line in drawn.get().splitlines())


def printable(text: str) -> str:
    """A model's text as one line that cannot steer the terminal."""
    return _harmless(text).replace("\r", "").replace("\n", "\ufffd")


def _harmless(text: str) -> str:
    return _STEERING.sub("\ufffd", text)


class _ProgressLine:
    """Says nothing of quick jobs. A terminal gets a bar; a log gets a line now and then."""

    _bar: ClassVar["Progress | None"] = None

    def __init__(self) -> None:
        self._next: float | None = None

    def __call__(self, doing: str, done: int, total: int | None) -> None:
        self._next = self._next or time.monotonic() + _QUIET_SECONDS
        if time.monotonic() < self._next:
            return
        how_far = f": {min(done / total, 1):.0%}" if total else f": {done:,}" if done else " ..."
        if not sys.stderr.isatty():
            say(doing + how_far)
            self._next = time.monotonic() + _LOGGED_EVERY_SECONDS
        elif total and done >= total:
            self.clear()
        else:
            bar = self._shown()
            bar.update(
                bar.task_ids[0], description=printable(doing + how_far), completed=done / (total or inf)
            )
            bar.refresh()

    @classmethod
    def _shown(cls) -> "Progress":
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TextColumn

        if cls._bar is None:
            columns = BarColumn(20), TextColumn("{task.description}", markup=False)
            cls._bar = Progress(
                *columns,
                console=Console(stderr=True),
                transient=True,
                auto_refresh=False,
                redirect_stdout=False,
            )
            cls._bar.add_task("", total=1)
            cls._bar.start()
        return cls._bar

    @classmethod
    def clear(cls) -> None:
        bar, cls._bar = cls._bar, None
        if bar:
            bar.stop()
