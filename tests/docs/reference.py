"""The command reference, made from the commands. `python -m tests.docs.reference` writes it."""

import inspect

import click

from review_app.commands import SECTIONS
from tests.support import REPOSITORY

PAGE = REPOSITORY / "docs" / "commands.md"
OPENING = """# Commands

Data goes to standard output, and progress and messages to standard error. Exit 0: done. Exit 1: refused, or a
check failed. Exit 2: bad input, and nothing was changed.

These options follow the command's name, and are not repeated below:

| Option | |
|---|---|
| `-w, --workspace PATH` | The workspace; by default this folder |
| `-b, --benchmark NAME` | The benchmark, where there are several |
"""


def reference():
    parts = [OPENING]
    for title, commands in SECTIONS.items():
        parts += [f"## {title}\n", *map(_described, commands)]
    return "\n".join(parts)


def _described(command):
    context = click.Context(command)
    usage = " ".join(["arbiter", command.name, *command.collect_usage_pieces(context)[1:]])
    options = [
        option.get_help_record(context)
        for option in command.params
        if isinstance(option, click.Option) and option.name not in ("workspace", "benchmark")
    ]
    rows = "".join(f"| `{_cell(flags)}` | {_cell(text)} |\n" for flags, text in options)
    table = rows and f"\n| Option | |\n|---|---|\n{rows}"
    return f"### `{usage}`\n\n{inspect.cleandoc(command.help)}\n{table}"


def _cell(text):
    return " ".join(text.split()).replace("|", "\\|")


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
