"""The commands that start a benchmark, and add, list and withdraw its runs."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from review_app.commands.options import (
    FILE,
    FILE_OR_FOLDER,
    RELATION,
    author_option,
    checkers_option,
    columns_option,
    format_option,
    pass_mark_option,
    reason_option,
    suggest,
    with_desk,
)
from review_app.commands.output import emit_listing, emit_table, say, warn
from review_app.commands.start_up import keep_pyarrow_from_loading_pandas
from review_app.desk import Desk
from review_app.reports.listings import BENCHMARKS, RUNS, SAMPLE_ANSWERS
from review_app.reports.tables import Table
from review_app.wording import count

if TYPE_CHECKING:
    from review_app.review.adding import Added

_MOST_FILES_NAMED = 8


@click.command()
@click.argument("name", required=False)
@click.option("--question", default="", help="In one sentence, what the benchmark should tell you.")
@with_desk
def init(desk: Desk, name: str | None, question: str) -> None:
    """Start a benchmark with a commented settings file.

    \b
    Example:
      arbiter init invoices --question "Which model reads our invoices best?"
    """
    say(
        f"Wrote {desk.using(name).init(question)}",
        f"Next: {suggest('add ANSWERS --items ITEMS')}" + (f" -b {name}" if name else ""),
    )


@click.command()
@click.argument("files", nargs=-1, type=FILE_OR_FOLDER)
@click.option("--items", type=FILE, help="The questions and references, where FILES lack them.")
@click.option("--grid", type=FILE, help="Use this as the benchmark's benchmark.toml.")
@click.option("--model", help="The model's name, where FILES do not give it.")
@columns_option("--column", "columns", "Say which column holds what. Repeatable.")
@columns_option("--item-column", "item_columns", "The same for `--items`.")
@checkers_option
@click.option(
    "--treat-as",
    type=RELATION,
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
@pass_mark_option
@click.option("--dry-run", is_flag=True, help="Show how the files are read, and store nothing.")
@author_option
@with_desk
def add(desk: Desk, files: tuple[Path, ...], **options: Any) -> None:
    """Store answers as a run, and sort them.

    FILES are JSONL, CSV, TSV, JSON, xlsx or Parquet tables, logs of other harnesses, or folders of them.
    The same file again changes nothing.

    \b
    Example:
      arbiter add answers.csv --items questions.csv --column reply=full_text
    """
    keep_pyarrow_from_loading_pandas()
    added = desk.add(*files, **options)
    _say_reading(added)
    warn(added.warnings)
    if added.already_stored:
        say(f"These answers are already stored, as the run {added.run}.")
    if options["dry_run"]:
        emit_table(Table(SAMPLE_ANSWERS, added.sample), widest=36)
        say(*added.taken_as, "This was a dry run: nothing is stored.")
    else:
        _say_result(added, options["checkers"])


def _say_reading(added: "Added") -> None:
    for file in added.files[:_MOST_FILES_NAMED]:
        taken = ", ".join(
            role if role == header else f"{role} from {header!r}" for role, header in file.columns.items()
        )
        say(
            f"Read {file.path.name} as {file.format}{taken and f': {taken}'}.",
            *map("  {}".format, file.notes),
        )
    if unnamed := len(added.files[_MOST_FILES_NAMED:]):
        say(f"Read {count(unnamed, 'more file')}.")
    if added.files:
        failed = f", {added.failed_calls:,} of them failed calls" if added.failed_calls else ""
        say(f"Found {count(added.calls, 'answer')} of {count(added.models, 'model')}{failed}.")


def _say_result(added: "Added", checkers: bool) -> None:
    if added.new_items:
        benchmark = "new benchmark" if added.new_benchmark else "benchmark"
        say(f"Added {count(added.new_items, 'item')} to the {benchmark} {added.benchmark}.")
    if added.run and not added.already_stored:
        say(f"Stored the run {added.run}.")
        if not checkers and (uncounted := added.calls - added.counted_calls) > 0:
            say(f"Not counted, as already stored or on a dropped item: {count(uncounted, 'answer')}.")
    say(*map("Withdrew the run {}.".format, added.replaced), *added.taken_as)
    if added.outcomes:
        counts = (f"{added.outcomes.get(name, 0):,} {name}" for name in ("correct", "wrong", "needs-review"))
        say(f"Sorted: {', '.join(counts)}.")
    if checkers:
        step = "keys"
    elif added.open_cases:
        say(f"Waiting for review: {count(added.open_cases, 'case')}.")
        step = "serve"
    elif added.awaiting_ruling:
        say(f"Waiting for a ruling: {count(added.awaiting_ruling, 'case')}.")
        step = "disputes"
    elif added.run:
        say("No case waits for review.")
        step = "rank"
    else:
        return say(f"Next: {suggest('add ANSWERS')}, or {suggest('run --model NAME')}")
    return say(f"Next: {suggest(step)}")


@click.command()
@format_option("table", "json")
@with_desk
def status(desk: Desk, format: str) -> None:
    """List the benchmarks, each with its question and stage.

    \b
    Example:
      arbiter status -w my-workspace
    """
    found = desk.status()
    if_empty = "There is no benchmark here yet. Start one with `arbiter init` or `arbiter add FILE`."
    emit_listing(format, BENCHMARKS, found, if_empty, widest=100)
    warn(benchmark.problem for benchmark in found if benchmark.problem)


@click.command()
@format_option("table", "json")
@with_desk
def runs(desk: Desk, format: str) -> None:
    """List the runs.

    \b
    Example:
      arbiter runs -b invoices
    """
    emit_listing(format, RUNS, desk.runs())


@click.command()
@click.argument("run")
@reason_option
@click.option("--undo", is_flag=True, help="Put a withdrawn run back.")
@author_option
@with_desk
def withdraw(desk: Desk, run: str, reason: str, undo: bool) -> None:
    """Take a mistaken run out of the ranking.

    RUN is its name, or a part that no other run's has. It stays on disk.
    The items and references that only it gave leave with it.

    \b
    Example:
      arbiter withdraw 3311f58f --reason "It used the wrong prompt"
    """
    say(f"{'Reinstated' if undo else 'Withdrew'} the run {desk.withdraw(run, reason, undo=undo)}.")
