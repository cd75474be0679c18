"""What commands print. Data goes to standard output, and messages and progress go to standard error."""

import json
import re
import sys
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import click

from review_app.reports.tables import Column, Table
from review_app.reports.writing import jsonl_lines

_QUIET_SECONDS = 1.5
_LOGGED_EVERY_SECONDS = 5
_NEVER_WRAPPED = 100_000
# Control characters but tabs and line ends, overrides of the writing direction, and lone surrogates.
_UNSAFE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202d\u202e\ud800-\udfff]|\r(?!\n)")


def say(*messages: str) -> None:
    """Print each message on a line of standard error."""
    ProgressDisplay.clear()
    for message in messages:
        click.echo(_sanitized(message), err=True)


def warn(warnings: Iterable[str]) -> None:
    """Print each warning on a line of standard error."""
    say(*map("Warning: {}".format, warnings))


def emit(parts: Iterable[str], output: Path | None = None, format: str = "") -> None:
    """Write text to the file `output`, or to standard output.

    Data reaches a file or a pipe unchanged. Control characters are replaced in what people read, which is
    Markdown and anything on a terminal.
    """
    ProgressDisplay.clear()
    if format == "markdown" or (output is None and sys.stdout.isatty()):
        parts = map(_sanitized, parts)
    if output is None:
        sys.stdout.writelines(parts)
        sys.stdout.flush()
        return
    with output.open("w", encoding="utf-8-sig" if format == "csv" else "utf-8", newline="") as file:
        file.writelines(parts)


def emit_lines(*lines: str) -> None:
    """Print each of these as exactly one line, even if a model's text in it has line breaks."""
    emit(re.sub("\r?\n", "\ufffd", _sanitized(line)) + "\n" for line in lines)


def emit_json(value: object) -> None:
    """Print a value as JSON. It may hold dataclasses and pydantic models."""
    from pydantic_core import to_jsonable_python

    emit([json.dumps(value, indent=2, ensure_ascii=False, default=to_jsonable_python), "\n"])


def emit_table(rows: Iterable[Sequence[str]], widest: int = 60) -> None:
    """Print a `Table`, or rows of which the first is the header. Cells are cut to `widest` characters."""
    from rich import table
    from rich.console import Console
    from rich.text import Text

    def literal(cell: str) -> Text:
        text = Text(_sanitized(" ".join(cell.split())))
        text.truncate(widest, overflow="ellipsis")
        return text

    header, *body = (list(map(literal, row)) for row in rows)
    piped = not sys.stdout.isatty()
    if piped and body:
        # Nothing wraps, so a column can be one tall cell, which rich draws five times as fast.
        body = [list(map(Text("\n").join, zip(*body, strict=True)))]
    drawn = table.Table(
        *(table.Column(title, overflow="fold", no_wrap=piped) for title in header), box=None, pad_edge=False
    )
    for row in body:
        drawn.add_row(*row)
    console = Console(width=_NEVER_WRAPPED if piped else None, color_system=None)
    with console.capture() as captured:
        console.print(drawn)
    emit_lines(*map(str.rstrip, captured.get().splitlines()))


def emit_listing(
    format: str, columns: Sequence[Column], rows: Sequence[Any], if_empty: str = "", widest: int = 60
) -> None:
    """Print rows as `json`, `jsonl` or a `table`. The message `if_empty` takes an empty table's place."""
    if format == "json":
        emit_json(rows)
    elif format == "jsonl":
        emit(jsonl_lines(rows))
    elif if_empty and not rows:
        say(if_empty)
    else:
        emit_table(Table(columns, rows), widest)


def _sanitized(text: str) -> str:
    """Replace the characters with which a model's text could control the terminal."""
    return _UNSAFE.sub("\ufffd", text)


class ProgressDisplay:
    """Shows a long job's progress: as a bar on a terminal, and as a line now and then in a log."""

    _bar: Any = None
    """The bar that is on screen, if any. There is one terminal, so the class holds it."""
    _silent_until = 0.0

    def __call__(self, doing: str, done: int, total: int | None) -> None:
        now = time.monotonic()
        self._silent_until = self._silent_until or now + _QUIET_SECONDS
        if now < self._silent_until:
            return
        text = doing + (f": {min(done / total, 1):.0%}" if total else f": {done:,}" if done else " ...")
        if not sys.stderr.isatty():
            say(text)
            self._silent_until = now + _LOGGED_EVERY_SECONDS
        elif total and done >= total:
            self.clear()
        else:
            self._draw(_sanitized(text), done / total if total else 0)

    @classmethod
    def _draw(cls, text: str, share: float) -> None:
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TextColumn

        if cls._bar is None:
            cls._bar = Progress(
                BarColumn(20),
                TextColumn("{task.description}", markup=False),
                console=Console(stderr=True),
                transient=True,
                auto_refresh=False,
                redirect_stdout=False,
            )
            cls._bar.add_task("", total=1)
            cls._bar.start()
        cls._bar.update(0, description=text, completed=share, refresh=True)

    @classmethod
    def clear(cls) -> None:
        """Take the bar off the screen, so that something else can be printed."""
        bar, cls._bar = cls._bar, None
        if bar:
            bar.stop()
