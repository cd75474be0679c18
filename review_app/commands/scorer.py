"""Trying the scorer, with or without a workspace."""

from __future__ import annotations

import functools
import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from review_app.commands import shared
from review_app.commands.shared import Command, say
from review_app.errors import BadInput, Refused
from review_app.wording import count

if TYPE_CHECKING:
    from scoring import Grid, Steps

_TYPES = (
    *("auto", "number", "amount", "date", "time", "ratio", "identifier"),
    *("text", "choice", "boolean", "formula", "open"),
)


def with_grid(command: Command) -> Command:
    """Add -w, -b and --grid, and pass the grid that they name, if any, as the first argument."""

    @click.option(
        "-w", "--workspace", type=click.Path(path_type=Path), help="Use the grid of this workspace."
    )
    @click.option("-b", "--benchmark", metavar="NAME", help="Use the grid of this benchmark.")
    @click.option("--grid", type=shared.FILE, help="Use this grid file.")
    @functools.wraps(command)
    def opened(workspace: Path | None, benchmark: str | None, grid: Path | None, **options: Any) -> Any:
        return command(_grid(workspace, benchmark, grid), **options)

    return opened


def _grid(workspace: Path | None, benchmark: str | None, file: Path | None) -> Grid | None:
    if file is not None:
        from review_app.store.settings import read_grid

        return read_grid(file)
    if workspace is None and benchmark is None:
        return None
    from review_app.progress import silent
    from review_app.store.settings import stored_grid
    from review_app.workspace import Workspace

    return stored_grid(Workspace(workspace or Path(), None, silent).choose(benchmark))


@click.command()
@click.argument("file", type=shared.FILE)
@shared.format_option("table", "jsonl")
@with_grid
def check(grid: Grid | None, file: Path, format: str) -> None:
    """Run a file of scorer cases, and exit 1 on a miss.

    Each line is a JSON object with `reference`, `reply` and `allow`, the acceptable outcomes. What a
    grid sets prevails over the options in the rows. The table lists the misses; JSONL has every case.
    """
    from review_app.checking import check_file
    from review_app.reports.writing import jsonl_lines

    results = check_file(file, grid)
    misses = [each for each in results if each.miss]
    if format == "jsonl":
        shared.emit(jsonl_lines(each.as_row() for each in results))
    elif misses:
        rows = [
            (m.case.id, m.miss, " or ".join(m.case.allow), m.result.outcome, m.result.rule, m.result.answer)
            for m in misses
        ]
        shared.emit_table([("Case", "Miss", "Expected", "Outcome", "Rule", "Answer"), *rows])
    if misses:
        kinds = ", ".join(f"{miss}: {times}" for miss, times in Counter(m.miss for m in misses).items())
        raise Refused(f"{len(misses):,} of {count(len(results), 'case')} missed ({kinds}).")
    say(f"{count(len(results), 'case')}, no miss.")


# Unknown options are let through so that a reference such as -5 needs no `--` before it.
@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("texts", nargs=-1, metavar="REFERENCE REPLY")
@click.option("--not-stated", is_flag=True, help="In place of REFERENCE: the model should abstain.")
@click.option("--also", multiple=True, metavar="TEXT", help="A further accepted answer. Repeatable.")
@click.option("--type", type=click.Choice(_TYPES), help="The field's type. [default: auto]")
@click.option("--locale", help="Such as en_US or fr_FR.")
@click.option("--tolerance", metavar="NUMBER", help="Absolute, in the reference's unit.")
@click.option("--relative-tolerance", metavar="SHARE", help="A share of the reference, such as 0.01.")
@click.option("--field", "name", metavar="NAME", help="The field's name, in the grid and in JSON replies.")
@click.option("--alias", "aliases", multiple=True, metavar="NAME", help="Another name for it. Repeatable.")
@click.option("--question", help="The question, which may set a unit or a scale.")
@click.option("--context", metavar="TEXT", help="The source text.")
@click.option("--marker", help="What comes before the answer. [default: ANSWER:]")
@click.option("--cut-off", is_flag=True, help="The harness says that the reply was truncated.")
@shared.format_option("table", "json")
@with_grid
def explain(
    grid: Grid | None,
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

    A REPLY of - is read from standard input. With a fidelity grid give REPLY and --context only.
    Options given here prevail over the grid's.
    """
    from review_app.checking import explain_case, parse_case, without_options
    from scoring.grader import grader_of

    needs_key = not (not_stated or (grid and not grader_of(grid).compares_with_references))
    if len(texts) != 1 + needs_key or (also and not needs_key):
        unknown = next((text for text in texts if text.startswith("--")), None)
        raise BadInput(
            f"There is no option {unknown}."
            if unknown
            else "Give a reference and a reply, each in quotes, or --not-stated and a reply."
        )
    reply = sys.stdin.buffer.read().decode("utf-8-sig", "replace") if texts[-1] == "-" else texts[-1]
    case = parse_case(
        {
            "reference": [texts[0], *also] if needs_key else None,
            "reply": reply,
            "field": {option: value for option, value in field.items() if value not in (None, ())},
            "grid": {} if marker is None else {"answer_marker": marker},
            "question": question,
            "context": context,
            "cut_off": cut_off,
        }
    )
    explained = explain_case(case, grid and without_options(grid, case))
    if format == "json":
        shared.emit_json([_as_json(steps) for steps in explained])
    elif explained:
        shared.emit_table([row for steps in explained for row in _as_rows(steps, not_stated)], widest=200)
    else:
        say("The reply holds no figure.")


def _as_json(steps: Steps) -> dict[str, object]:
    result = steps.result._asdict()
    del result["identity"], result["carries"]
    return {"place": steps.place, "types": steps.types, "keys": steps.keys, "locale": steps.locale} | result


def _as_rows(steps: Steps, not_stated: bool) -> list[tuple[str, str]]:
    result = steps.result
    flags = ["hallucination"] * result.hallucination + ["reworded"] * result.reworded
    keys = "not stated" if not_stated else " or ".join(steps.keys)
    reading = f"as {' or '.join(steps.types)}, {steps.locale or 'no locale'}"
    return [
        ("1. Find", f"«{result.answer}», {steps.place}" if result.answer else f"nothing ({steps.place})"),
        ("2. Read", f"{result.value} ({reading})" if result.value else f"no single value ({reading})"),
        ("3. Compare", f"with {keys or 'the source'}: {result.explanation}"),
        ("Rule", result.rule),
        ("Outcome", ", ".join([result.outcome, *flags])),
    ]
