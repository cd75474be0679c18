"""`run`: asking models for the replies that they lack."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import orjson
import pyarrow as pa

from review_app.board.live import LiveBenchmark
from review_app.calling.calls import CallResult, Prompt, RunOptions, SystemUnclear, Task
from review_app.calling.jobs import CallJob, model_names, run_jobs
from review_app.calling.journal import SETTINGS, Entry
from review_app.calling.prompts import Prompter
from review_app.errors import BadInput, Refused, Remedy
from review_app.intake.item_identity import ItemRow
from review_app.intake.records import CALL_SCHEMA
from review_app.ledger.events import parse_object
from review_app.names import known_spelling, name_key
from review_app.store.layout import keep_bytes_in_git
from review_app.store.provenance import counting_items
from review_app.store.runs import Run, stored_runs, write_run
from review_app.store.slots import Asked, sentences_on, with_asked
from review_app.store.stored_calls import place_calls

_USUAL_OUTPUT_TOKENS = 300
_IMPORTED = "were imported from a file"
_NEW_CALLS = pa.schema(
    [*CALL_SCHEMA, ("spelling", pa.string()), ("part", pa.int64()), ("numbered", pa.bool_())]
)


def ask_for_replies(
    live: LiveBenchmark, models: Sequence[str], options: RunOptions, author: str
) -> CallResult:
    """Ask each model for the replies that it lacks, and store those as one run for each model."""
    if options.name is not None and (
        len(models) != 1 or not (options.name.strip() and options.name.isprintable())
    ):
        raise BadInput("--name takes a name, and one --model to give it to.")
    if options.treat_as in ("repeat", "version"):
        options = options.model_copy(update={"again": True})
    snapshot, items, asked = live.snapshot(), {}, {}
    for row in snapshot.rows("calling.items"):
        item = items[row["item_no"]] = orjson.loads(row["json"])
        asked[item["id"]] = Asked(row["question"], row["context"], row["document"])
    if not items:
        raise Refused("There are no items to ask about.", Remedy("To add them", "add", "--items FILE"))
    for item in list(items.values())[: options.limit]:
        if not any(map(item.get, Asked._fields)):
            raise Refused(f"The item {item['id']!r} has no question, source or document to ask about.")
    if options.checkers and (options.repeats > 1 or not snapshot.grader.compares_with_references):
        raise BadInput("Checkers vote once on each reference: they take no repeats, and need references.")
    prompter = Prompter(snapshot.grid, items.values())
    result = CallResult(warnings=prompter.warnings())
    jobs = [
        _ReplyJob(model, live, snapshot, options, author, result, items, asked, prompter)
        for model in model_names(models, options)
    ]
    run_jobs(jobs, options, result)
    return result


@dataclass
class _ReplyJob(CallJob):
    """Asks one model about the benchmark's items."""

    key_names = ("item", "repeat")

    options: RunOptions
    items: dict[int, ItemRow]
    """Every item, by its number on the board."""
    asked: dict[str, Asked]
    """The digests of every item, by its id."""
    prompter: Prompter

    def settings(self) -> dict[str, Any]:
        options = self.options
        # Replies of another system are not repeats of the earlier ones.
        anew = "version" if options.again and self._difference() else None
        return {
            "model": self.model,
            **options.model_dump(include={"base_url", "checkers", "again"}),
            **({"name": options.name.strip()} if options.name else {}),
            "treat_as": options.treat_as or anew,
            "asked_with": self.prompter.settings,
        }

    def earlier_runs(self) -> list[Run]:
        name = name_key(self.options.name or self.model)
        return [run for run in self.live.snapshot().board.runs if name in map(name_key, run.models)]

    def _difference(self) -> str | None:
        """Say how the model's latest replies were obtained, if it was not as they would be now."""
        runs = [run for run in self.earlier_runs() if run.checkers == self.options.checkers]
        if not runs:
            return None
        file = runs[-1].folder / "imported" / SETTINGS
        earlier = parse_object(file.read_bytes()) if file.is_file() else {}
        if not {"model", "asked_with"} <= earlier.keys():
            return _IMPORTED
        if (url := earlier.get("base_url")) != self.options.base_url:
            return f"came from {url or 'its provider'}"
        if name_key(earlier["model"]) != name_key(self.model):
            return f"came from {earlier['model']}"
        if earlier["asked_with"] != self.prompter.settings:
            return "were asked for with another prompt or other settings"
        return None

    def missing(self) -> list[Task]:
        snapshot, options = self.live.snapshot(), self.options
        query = "calling.checks" if options.checkers else "calling.calls"
        name = options.name or self.model
        spelling = known_spelling(name, (row["name"] for row in snapshot.rows("calling.names")))
        # For each item, whether the call in each stored repeat failed.
        stored: defaultdict[int, dict[int, bool]] = defaultdict(dict)
        for call in () if options.again else snapshot.rows(query, model=spelling):
            stored[call["item_no"]][call["repeat"]] = call["failed"]
        tasks = []
        for number in list(self.items)[: options.limit]:
            item, slots = self.items[number]["id"], stored[number]
            free = [repeat for repeat in range(1, options.repeats + 1) if repeat not in slots]
            wanted = [*free[: max(0, options.repeats - len(slots))], *filter(slots.get, slots)]
            tasks += [Task((item, repeat), number, repeat in slots, self.asked[item]) for repeat in wanted]
        difference = None if options.again or options.treat_as else self._difference()
        if difference and (tasks or difference != _IMPORTED):
            raise SystemUnclear(
                f"The earlier replies of {name} {difference}, so this may be another system.",
                Remedy("To rank it beside them", "--name", "NAME"),
                Remedy("To ask for everything as a new version", "--treat-as", "version"),
                Remedy("If it is the same system and only its gaps are wanted", "--treat-as", "retry"),
            )
        return sorted(tasks, key=lambda task: task.key[1])

    def prompt(self, task: Task) -> Prompt:
        return self.prompter.prompt(self.items[task.number], int(task.key[1]))

    def likely_output_tokens(self) -> int:
        [usual] = self.snapshot.rows("calling.output_tokens", model=self.model)
        tokens = round(usual["tokens"] or _USUAL_OUTPUT_TOKENS)
        return min(tokens, self.snapshot.grid.prompt.max_tokens or tokens)

    def store(self, entries: list[Entry]) -> Run:
        paths, identity = self.live.paths, self.journal.identity
        with paths.lock("add"):
            keep_bytes_in_git(paths.workspace)
            runs = stored_runs(paths)
            run = next((run for run in runs if run.identity == identity), None) or self._write(entries, runs)
        self.live.record_changes(self.author)
        self.result.taken_as += sentences_on(run.taken)
        return run

    def _write(self, entries: list[Entry], runs: Sequence[Run]) -> Run:
        journal, paths = self.journal, self.live.paths
        settings, number_of = journal.settings, {item["id"]: number for number, item in self.items.items()}
        entries.sort(key=lambda entry: (number_of.get(entry["item"], -1), entry["repeat"]))
        spelling = settings.get("name") or self.model
        common = {
            "model": known_spelling(spelling, {model for run in runs for model in run.models}),
            "file": journal.files[0].name,
            "spelling": spelling,
            "part": 0,
            "numbered": True,
        }
        calls = pa.Table.from_pylist([entry | common for entry in entries], _NEW_CALLS)
        asked = [Asked(*entry.get("asked") or self.asked.get(entry["item"], ())) for entry in entries]
        calls, taken = place_calls(
            paths,
            self.live.withdrawn_runs(),
            with_asked(calls, asked),
            self.asked,
            treat_as=settings["treat_as"] or ("repeat" if settings["again"] else None),
            checkers=settings["checkers"],
            may_ask=False,
        )
        # Without the ledger's corrections, which would look like edits of items.jsonl in the run's record.
        items = counting_items(paths, self.snapshot.decisions, self.snapshot.grid)
        return write_run(
            paths,
            calls,
            taken,
            [items[item] for item in dict.fromkeys(entry["item"] for entry in entries) if item in items],
            journal.files,
            identity=journal.identity,
            checkers=settings["checkers"],
            treat_as=settings["treat_as"],
        )
