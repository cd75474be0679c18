"""Starting a benchmark, and its runs."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from review_app.commands import shared
from review_app.commands.shared import say, with_desk
from review_app.errors import BadInput
from review_app.wording import count

if TYPE_CHECKING:
    from review_app.desk import Desk
    from review_app.review.adding import Added
    from review_app.store.runs import TreatAs

_MOST_FILES_NAMED = 8


@click.command()
@click.argument("name", required=False)
@click.option("--question", default="", help="In one sentence, what the benchmark should tell you.")
@with_desk
def init(desk: Desk, name: str | None, question: str) -> None:
    """Start a benchmark with a commented grid."""
    grid = desk.using(name).init(question)
    place = shared.same_place() + (f" -b {name}" if name else "")
    say(f"Wrote {grid}\nNext: arbiter add ANSWERS --items ITEMS{place}")


@click.command()
@click.argument("files", nargs=-1, type=shared.FILE_OR_FOLDER)
@click.option("--items", type=shared.FILE, help="The questions and references, where FILES lack them.")
@click.option("--grid", type=shared.FILE, help="Use this as the benchmark's benchmark.toml.")
@click.option("--model", help="The model's name, where FILES do not give it.")
@click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="ROLE=HEADER",
    help="Say which column holds what. Repeatable.",
)
@click.option(
    "--item-column", "item_columns", multiple=True, metavar="ROLE=HEADER", help="The same for `--items`."
)
@click.option("--checkers", is_flag=True, help="These models are not ranked: they vote on the references.")
@click.option(
    "--treat-as",
    type=click.Choice(["retry", "repeat", "version"]),
    help="What these answers are to the model's earlier ones, where the file does not say.",
)
@click.option("--replaces", multiple=True, metavar="RUN", help="Withdraw this run, which FILES correct.")
@click.option(
    "--encoding", metavar="NAME", help="The encoding of files that are not Unicode, such as cp1250."
)
@click.option("--locale", metavar="NAME", help="How the references write numbers, such as de_DE. It is kept.")
@click.option(
    "--blank-references",
    type=click.Choice(["not-stated", "not-scored"]),
    help="What a blank among an item's references means in a sheet. It is kept.",
)
@click.option("--dry-run", is_flag=True, help="Show how the files are read, and store nothing.")
@shared.author_option
@with_desk
def add(
    desk: Desk,
    files: tuple[Path, ...],
    items: Path | None,
    grid: Path | None,
    model: str | None,
    columns: tuple[str, ...],
    item_columns: tuple[str, ...],
    checkers: bool,
    treat_as: TreatAs | None,
    replaces: tuple[str, ...],
    encoding: str | None,
    locale: str | None,
    blank_references: str | None,
    dry_run: bool,
) -> None:
    """Store answers as a run, and sort them.

    FILES are JSONL, CSV, TSV, JSON, xlsx or Parquet tables, logs of other harnesses, or folders of them.
    The same file again changes nothing.
    """
    added = desk.add(
        *files,
        items=items,
        grid=grid,
        model=model,
        columns=column_mapping(columns),
        item_columns=column_mapping(item_columns, "--item-column"),
        checkers=checkers,
        dry_run=dry_run,
        treat_as=treat_as,
        encoding=encoding,
        replaces=replaces,
        locale=locale,
        blank_references=blank_references,
    )
    _say_reading(added)
    shared.warn(added.warnings)
    if added.already_stored:
        say(f"These answers are already stored, as the run {added.run}.")
    if dry_run:
        shown = ("item", "model", "question", "reference", "reply")
        shared.emit_table(
            [shown, *([call.get(name, "") for name in shown] for call in added.sample)], widest=36
        )
        for sentence in added.taken_as:
            say(sentence)
        say("This was a dry run: nothing is stored.")
    else:
        _say_result(added, checkers)


def column_mapping(columns: tuple[str, ...], flag: str = "--column") -> dict[str, str]:
    mapping: dict[str, str] = {}
    for column in columns:
        role, _, header = (part.strip() for part in column.partition("="))
        if not header or role in mapping:
            raise BadInput(f"{flag} {column}: give each role once, as ROLE=HEADER, such as reference=gold.")
        mapping[role] = header
    return mapping


def _say_reading(added: Added) -> None:
    for file in added.files[:_MOST_FILES_NAMED]:
        taken = ", ".join(
            role if role == header else f"{role} from {header!r}" for role, header in file.columns.items()
        )
        say(f"Read {file.path.name} as {file.format}{f': {taken}' if taken else ''}.")
        for note in file.notes:
            say(f"  {note}")
    if len(added.files) > _MOST_FILES_NAMED:
        say(f"Read {count(len(added.files) - _MOST_FILES_NAMED, 'more file')}.")
    if added.files:
        failed = f", {added.failed_calls:,} of them failed calls" if added.failed_calls else ""
        say(f"Found {count(added.calls, 'answer')} of {count(len(added.models), 'model')}{failed}.")


def _say_result(added: Added, checkers: bool) -> None:
    place = shared.same_place()
    if added.new_items:
        benchmark = "new benchmark" if added.new_benchmark else "benchmark"
        say(f"Added {count(added.new_items, 'item')} to the {benchmark} {added.benchmark}.")
    if added.run and not added.already_stored:
        say(f"Stored the run {added.run}.")
        if not checkers and added.counted_calls < added.calls:
            passed_over = count(added.calls - added.counted_calls, "answer")
            say(f"Not counted, as already stored or on a dropped item: {passed_over}.")
    for sentence in (*(f"Withdrew the run {run}." for run in added.replaced), *added.taken_as):
        say(sentence)
    if added.outcomes:
        say(
            "Sorted: "
            + ", ".join(f"{added.outcomes.get(o, 0):,} {o}" for o in ("correct", "wrong", "needs-review"))
            + "."
        )
    if checkers:
        say(f"Next: arbiter keys{place}")
    elif added.open_cases:
        say(f"Waiting for review: {count(added.open_cases, 'case')}.\nNext: arbiter serve{place}")
    elif added.awaiting_ruling:
        say(f"Waiting for a ruling: {count(added.awaiting_ruling, 'case')}.\nNext: arbiter disputes{place}")
    elif not added.run:
        say(f"Next: arbiter add ANSWERS{place}, or arbiter run --model NAME{place}")
    else:
        say(f"No case waits for review.\nNext: arbiter rank{place}")


@click.command()
@shared.format_option("table", "json")
@with_desk
def status(desk: Desk, format: str) -> None:
    """List the benchmarks, each with its question and stage."""
    found = desk.status()
    if format == "json":
        shared.emit_json([benchmark.model_dump() for benchmark in found])
    elif found:
        rows = [
            (b.benchmark, b.stage or "unreadable", b.items, b.models, b.open_cases, b.question) for b in found
        ]
        shared.emit_table(
            [("Benchmark", "Stage", "Items", "Models", "Open cases", "Question"), *rows], widest=100
        )
    else:
        say("There is no benchmark here yet. Start one with `arbiter init` or `arbiter add FILE`.")
    shared.warn(benchmark.problem for benchmark in found if benchmark.problem)


@click.command()
@shared.format_option("table", "json")
@with_desk
def runs(desk: Desk, format: str) -> None:
    """List the runs."""
    found = desk.runs()
    if format == "json":
        shared.emit_json([asdict(run) for run in found])
        return
    rows = [
        (r.run, ", ".join(r.models), r.calls, r.failed_calls, ", ".join(r.sources), r.state) for r in found
    ]
    shared.emit_table([("Run", "Models", "Calls", "Failed", "Files", "State"), *rows])


@click.command()
@click.argument("run")
@shared.reason_option
@click.option("--undo", is_flag=True, help="Put a withdrawn run back.")
@shared.author_option
@with_desk
def withdraw(desk: Desk, run: str, reason: str, undo: bool) -> None:
    """Take a mistaken run out of the ranking.

    RUN is its name, or a part that no other run's has. It stays on disk.
    The items and references that only it gave leave with it.
    """
    say(f"{'Reinstated' if undo else 'Withdrew'} the run {desk.withdraw(run, reason, undo=undo)}.")
