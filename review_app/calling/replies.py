"""`run`: asking models for the replies that they lack."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import orjson
import pyarrow as pa

from review_app.board.live import LiveBenchmark
from review_app.calling.calls import Called, Prompt, RunOptions, SystemUnclear, Task
from review_app.calling.errand import carry_out
from review_app.calling.journal import SETTINGS, Journal
from review_app.calling.prompts import Prompter
from review_app.errors import BadInput, Refused
from review_app.intake.records import CALL_SCHEMA
from review_app.names import known_spelling, name_key
from review_app.store.layout import keep_bytes_in_git
from review_app.store.runs import Run, stored_runs, write_run
from review_app.store.slots import Asked, sentences_on, with_asked
from review_app.store.stored_calls import place_calls

_USUAL_OUTPUT_TOKENS = 300
_IMPORTED = "were imported from a file"
_NEW_CALLS = pa.schema(
    [*CALL_SCHEMA, ("spelling", pa.string()), ("part", pa.int64()), ("numbered", pa.bool_())]
)


def ask_for_replies(
    live: LiveBenchmark,
    models: Sequence[str],
    options: RunOptions,
    author: str,
) -> Called:
    if options.name is not None and (
        len(models) != 1 or not (options.name.strip() and options.name.isprintable())
    ):
        raise BadInput("--name takes a name, and one --model to give it to.")
    options = options.model_copy(update={"again": options.again or options.treat_as in ("repeat", "version")})
    result = Called()
    errand = _Replies(live, options, author, result)
    carry_out(live, errand, models, options, result)
    return result


class _Replies:
    key_names = ("item", "repeat")

    def __init__(self, live: LiveBenchmark, options: RunOptions, author: str, result: Called) -> None:
        self._live, self._options, self._author, self._result = live, options, author, result
        self._start = start = live.snapshot()
        table = start.table("calling.items")
        self._items = dict(
            zip(table["item_no"].to_pylist(), map(orjson.loads, table["json"].to_pylist()), strict=True)
        )
        digests = zip(*(table[part].to_pylist() for part in Asked._fields), strict=True)
        self._asked = {
            item["id"]: Asked(*own) for item, own in zip(self._items.values(), digests, strict=True)
        }
        self._wanted = list(self._items)[: options.limit]
        self._prompter = Prompter(start.grid, self._items.values())
        self._asked_with = start.grid.model_dump(
            mode="json", include={"prompt", "answer_marker"}, exclude_none=True
        )
        result.warnings += self._prompter.warnings()
        self._refuse_what_cannot_be_asked()

    def _refuse_what_cannot_be_asked(self) -> None:
        if not self._items:
            raise Refused("There are no items to ask about. Add them with `arbiter add --items FILE`.")
        for item in map(self._items.__getitem__, self._wanted):
            if not (item.get("question") or item.get("context") or item.get("document")):
                raise Refused(f"The item {item['id']!r} has no question, source or document to ask about.")
        if self._options.checkers and (
            self._options.repeats > 1 or not self._start.grader.compares_with_references
        ):
            raise BadInput(
                "Checkers vote once on each reference: they take no --repeats, and need references."
            )

    def settings(self, model: str) -> dict[str, Any]:
        options = self._options
        # Replies of another system are not repeats of the earlier ones.
        anew = "version" if options.again and self._difference(model) else None
        return {
            "model": model,
            **options.model_dump(mode="json", include={"base_url", "checkers", "again"}),
            **({"name": options.name.strip()} if options.name else {}),
            "treat_as": options.treat_as or anew,
            "asked_with": self._asked_with,
        }

    def _runs_of(self, model: str) -> list[Run]:
        key = name_key(self._options.name or model)
        return [run for run in self._live.snapshot().board.runs if key in map(name_key, run.models)]

    def _difference(self, model: str) -> str | None:
        """Say how the model's latest replies were obtained, if it was not as they would be now."""
        runs = [run for run in self._runs_of(model) if run.checkers == self._options.checkers]
        if not runs:
            return None
        if (earlier := _settings_of(runs[-1])) is None:
            return _IMPORTED
        if earlier.get("base_url") != self._options.base_url:
            return f"came from {earlier.get('base_url') or 'its provider'}"
        if name_key(earlier["model"]) != name_key(model):
            return f"came from {earlier['model']}"
        if earlier["asked_with"] != self._asked_with:
            return "were asked for with another prompt or other settings"
        return None

    def tasks(self, model: str) -> list[Task]:
        options = self._options
        tasks = self._missing(model)
        difference = None if options.again or options.treat_as else self._difference(model)
        if difference and (tasks or difference != _IMPORTED):
            raise SystemUnclear(
                f"The earlier replies of {options.name or model} {difference}, "
                f"so this may be another system. "
                "Say --name NAME to rank it beside them, --treat-as version to ask for everything as a new "
                "version, or --treat-as retry if it is the same system and only its gaps are wanted."
            )
        return tasks

    def _missing(self, model: str) -> list[Task]:
        snapshot, options = self._live.snapshot(), self._options
        query = "calling.checks" if options.checkers else "calling.calls"
        name = known_spelling(options.name or model, (row["name"] for row in snapshot.rows("calling.names")))
        held: defaultdict[int, dict[int, bool]] = defaultdict(dict)
        for call in () if options.again else snapshot.rows(query, model=name):
            held[call["item_no"]][call["repeat"]] = call["failed"]
        tasks = []
        for number in self._wanted:
            item, slots = self._items[number]["id"], held[number]
            free = [repeat for repeat in range(1, options.repeats + 1) if repeat not in slots]
            wanted = free[: max(0, options.repeats - len(slots))] + [
                n for n, failed in slots.items() if failed
            ]
            tasks += [Task((item, repeat), number, repeat in slots, self._asked[item]) for repeat in wanted]
        return sorted(tasks, key=lambda task: task.key[1])

    def prompt(self, task: Task) -> Prompt:
        return self._prompter.prompt(self._items[task.number], int(task.key[1]))

    def likely_output_tokens(self, model: str) -> int:
        [usual] = self._start.rows("calling.output_tokens", model=model)
        tokens = round(usual["tokens"] or _USUAL_OUTPUT_TOKENS)
        return min(tokens, self._start.grid.prompt.max_tokens or tokens)

    def has_answered(self, model: str) -> bool:
        return bool(self._runs_of(model))

    def store(self, journal: Journal) -> str:
        paths = self._live.paths
        with paths.lock("add"):
            keep_bytes_in_git(paths.workspace)
            runs = stored_runs(paths)
            run = next((run for run in runs if run.identity == journal.identity), None) or self._write(
                journal, runs
            )
        self._live.record_changes(self._author)
        self._result.taken_as += sentences_on(run.taken)
        return run.name

    def _write(self, journal: Journal, runs: Sequence[Run]) -> Run:
        settings, number_of = journal.settings or {}, {item["id"]: n for n, item in self._items.items()}
        entries = sorted(
            journal.entries().values(), key=lambda e: (number_of.get(e["item"], -1), e["repeat"])
        )
        spelling = settings.get("name") or journal.model
        model = known_spelling(spelling, {model for run in runs for model in run.models})
        common = {
            "model": model,
            "file": journal.files[0].name,
            "spelling": spelling,
            "part": 0,
            "numbered": True,
        }
        calls = pa.Table.from_pylist([entry | common for entry in entries], _NEW_CALLS)
        asked = [Asked(*entry.get("asked") or self._asked.get(entry["item"], ())) for entry in entries]
        calls, taken = place_calls(
            self._live.paths,
            self._live.history().decisions.withdrawn,
            with_asked(calls, asked),
            self._asked,
            treat_as=settings["treat_as"] or ("repeat" if settings["again"] else None),
            checkers=settings["checkers"],
            may_ask=False,
        )
        numbers = dict.fromkeys(number_of[entry["item"]] for entry in entries if entry["item"] in number_of)
        return write_run(
            self._live.paths,
            calls,
            taken,
            map(self._start.board.item, numbers),
            journal.files,
            identity=journal.identity,
            checkers=settings["checkers"],
            treat_as=settings["treat_as"],
        )


def _settings_of(run: Run) -> dict[str, Any] | None:
    """Return what a round of calls was made with, or None for an imported run."""
    try:
        settings = orjson.loads((run.folder / "imported" / SETTINGS).read_bytes())
    except (OSError, ValueError):
        return None
    return settings if isinstance(settings, dict) and {"model", "asked_with"} <= settings.keys() else None
