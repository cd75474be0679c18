"""The commands for trying the scorer, with or without a workspace."""

import functools
import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from review_app.commands.options import FILE, PATH, Command, format_option
from review_app.commands.output import emit, emit_json, emit_table, say
from review_app.desk import Desk
from review_app.errors import BadInput, Refused
from review_app.reports.listings import MISSED_CASES
from review_app.reports.tables import Table
from review_app.reports.writing import jsonl_lines
from review_app.wording import count

if TYPE_CHECKING:
    from scoring import Grid, Steps

_TYPES = (
    "auto",
    "number",
    "integer",
    "amount",
    "date",
    "time",
    "ratio",
    "identifier",
    "literal",
    "label",
    "text",
    "choice",
    "boolean",
    "formula",
    "open",
)


def _with_grid(command: Command) -> Command:
    """Add -w, -b and --grid to a command, and pass the settings that they name, or None, as `grid`."""

    @click.option("-w", "--workspace", type=PATH, help="Use the settings of this workspace.")
    @click.option("-b", "--benchmark", metavar="NAME", help="Use the settings of this benchmark.")
    @click.option("--grid", type=FILE, help="Use this settings file.")
    @functools.wraps(command)
    def opened(workspace: Path | None, benchmark: str | None, grid: Path | None, **options: Any) -> None:
        if grid is None and (workspace or benchmark):
            command(Desk(workspace or ".", benchmark).grid, **options)
        else:
            command(grid and Desk.read_settings(grid), **options)

    return opened


@click.command()
@click.argument("file", type=FILE)
@format_option("table", "jsonl")
@_with_grid
def check(grid: "Grid | None", file: Path, format: str) -> None:
    """Run a file of scorer cases, and exit 1 on a miss.

    Each line is a JSON object with `reference`, `reply` and `allow`, the acceptable outcomes. What a
    settings file sets prevails over the options in the rows. The table lists the misses, and JSONL has all.

    \b
    Example:
      arbiter check cases.jsonl --grid benchmark.toml
    """
    results = Desk.check(file, grid)
    misses = [result for result in results if result.miss]
    if format == "jsonl":
        emit(jsonl_lines(result.as_row() for result in results))
    elif misses:
        emit_table(Table(MISSED_CASES, [miss.as_row() | {"allow": miss.case.allow} for miss in misses]))
    if misses:
        kinds = ", ".join(f"{miss}: {times}" for miss, times in Counter(m.miss for m in misses).items())
        raise Refused(f"{len(misses):,} of {count(results, 'case')} missed ({kinds}).")
    say(f"{count(results, 'case')}, no miss.")


# Unknown options are let through so that a reference such as -5 needs no `--` before it.
@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("texts", nargs=-1, metavar="REFERENCE REPLY")
@click.option("--not-stated", is_flag=True, help="In place of REFERENCE: the model should abstain.")
@click.option("--also", multiple=True, metavar="TEXT", help="A further accepted answer. Repeatable.")
@click.option("--type", type=click.Choice(_TYPES), help="The field's type. [default: auto]")
@click.option("--locale", help="Such as en_US or fr_FR.")
@click.option("--tolerance", metavar="NUMBER", help="Absolute, in the reference's unit.")
@click.option("--relative-tolerance", metavar="SHARE", help="A share of the reference, such as 0.01.")
@click.option(
    "--field", "name", metavar="NAME", help="The field's name, in the settings and in JSON replies."
)
@click.option("--alias", "aliases", multiple=True, metavar="NAME", help="Another name for it. Repeatable.")
@click.option("--question", help="The question, which may set a unit or a scale.")
@click.option("--context", metavar="TEXT", help="The source text.")
@click.option("--marker", help="What comes before the answer. [default: ANSWER:]")
@click.option("--cut-off", is_flag=True, help="The harness says that the reply was truncated.")
@format_option("table", "json")
@_with_grid
def explain(
    grid: "Grid | None",
    texts: tuple[str, ...],
    not_stated: bool,
    also: tuple[str, ...],
    question: str | None,
    context: str | None,
    marker: str | None,
    cut_off: bool,
    format: str,
    **field: object,
) -> None:
    """Show how one reply is sorted, step by step.

    A REPLY of - is read from standard input. With fidelity settings, give REPLY and --context only.
    Options given here prevail over the settings.

    \b
    Example:
      arbiter explain 1250 "ANSWER: 1.250,00" --locale de_DE
    """
    needs_reference = not (not_stated or (grid and grid.kind == "fidelity"))
    if len(texts) != 1 + needs_reference or (also and not needs_reference):
        unknown = next((text for text in texts if text.startswith("--")), None)
        raise BadInput(
            f"There is no option {unknown}."
            if unknown
            else "Give a reference and a reply, each in quotes, or --not-stated and a reply."
        )
    reply = sys.stdin.buffer.read().decode("utf-8-sig", "replace") if texts[-1] == "-" else texts[-1]
    explained = Desk.explain(
        {
            "reference": [texts[0], *also] if needs_reference else None,
            "reply": reply,
            "field": {option: value for option, value in field.items() if value not in (None, ())},
            "grid": {} if marker is None else {"answer_marker": marker},
            "question": question,
            "context": context,
            "cut_off": cut_off,
        },
        grid,
    )
    if format == "json":
        emit_json(list(map(_as_json, explained)))
    elif explained:
        emit_table([row for steps in explained for row in _as_rows(steps, not_stated)], widest=200)
    else:
        say("The reply holds no figure.")


def _as_json(steps: "Steps") -> dict[str, object]:
    result = steps.result._asdict()
    del result["identity"], result["carries"]
    return {"place": steps.place, "types": steps.types, "keys": steps.keys, "locale": steps.locale} | result


def _as_rows(steps: "Steps", not_stated: bool) -> list[tuple[str, str]]:
    result = steps.result
    flags = ["hallucination"] * result.hallucination + ["reworded"] * result.reworded
    reference = "not stated" if not_stated else " or ".join(steps.keys)
    reading = f"as {' or '.join(steps.types)}, {steps.locale or 'no locale'}"
    return [
        ("1. Find", f"«{result.answer}», {steps.place}" if result.answer else f"nothing ({steps.place})"),
        ("2. Read", f"{result.value} ({reading})" if result.value else f"no single value ({reading})"),
        ("3. Compare", f"with {reference or 'the source'}: {result.explanation}"),
        ("Rule", result.rule),
        ("Outcome", ", ".join([result.outcome, *flags])),
    ]
