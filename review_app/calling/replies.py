"""`run`: asking models for the replies that they lack."""

from collections import defaultdict
from collections.abc import Sequence
from threading import Event
from typing import Any

import orjson
import pyarrow as pa
import pyarrow.parquet as pq

from review_app.calling.calls import Called, Prompt, RunOptions, Task
from review_app.calling.errand import carry_out
from review_app.calling.journal import SETTINGS, Journal
from review_app.calling.prompts import Prompter
from review_app.errors import BadInput, Refused
from review_app.intake.records import CALL_SCHEMA
from review_app.intake.store.git_attributes import keep_bytes_in_git
from review_app.intake.store.runs import stored_runs, write_run
from review_app.progress import Progress
from review_app.review.live import Live
from review_app.review.snapshot import Snapshot
from review_app.wording import count

_USUAL_OUTPUT_TOKENS = 300
_TAKEN_AS = {
    "retry": "they fill the gaps of its earlier ones",
    "repeat": "they are a further repeat, averaged with its earlier ones",
    "version": "they are a new version, which is now its row",
}


def ask_for_replies(
    live: Live,
    models: Sequence[str],
    options: RunOptions,
    author: str,
    *,
    dry_run: bool,
    progress: Progress,
    stop: Event | None,
) -> Called:
    options = options.model_copy(update={"again": options.again or bool(options.treat_as)})
    result = Called()
    errand = _Replies(live, options, author, result.warnings)
    carry_out(live, errand, models, options, result, dry_run=dry_run, progress=progress, stop=stop)
    result.warnings += [
        f"The earlier replies of {plan.model} were asked for with another prompt or other settings. "
        "To ask for them all anew, as a new version, add --again."
        for plan in result.models
        if not options.again and errand.was_asked_otherwise(plan.model)
    ]
    for run in result.runs:
        for row in live.snapshot().rows("runs.taken", run=run):
            result.taken_as.append(
                f"{row['model']}, {count(row['calls'], 'call')}: {_TAKEN_AS[row['taken_as']]}."
            )
    return result


class _Replies:
    key_names = ("item", "repeat")

    def __init__(self, live: Live, options: RunOptions, author: str, warnings: list[str]) -> None:
        self._live, self._options, self._author = live, options, author
        self._start = start = live.snapshot()
        table = start.table("calling.items")
        self._items = dict(
            zip(table["item_no"].to_pylist(), map(orjson.loads, table["json"].to_pylist()), strict=True)
        )
        self._wanted = list(self._items)[: options.limit]
        self._prompter = Prompter(start.grid, self._items.values())
        self._asked_with = start.grid.model_dump(
            mode="json", include={"prompt", "answer_marker"}, exclude_none=True
        )
        warnings += self._prompter.warnings()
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
        # Replies to another prompt are not repeats of the earlier ones.
        anew = "version" if options.again and self.was_asked_otherwise(model) else None
        return {
            "model": model,
            **options.model_dump(mode="json", include={"base_url", "checkers", "again"}),
            "treat_as": options.treat_as or anew,
            "asked_with": self._asked_with,
        }

    def was_asked_otherwise(self, model: str) -> bool:
        for run in reversed(self._start.board.runs):
            if (run.models, run.checkers) == ((model,), self._options.checkers) and SETTINGS in run.sources:
                try:
                    return bool(
                        orjson.loads((run.folder / "imported" / SETTINGS).read_bytes())["asked_with"]
                        != self._asked_with
                    )
                except (OSError, ValueError, LookupError, TypeError):
                    continue  # An imported file that happens to have the name.
        return False

    def tasks(self, model: str) -> list[Task]:
        snapshot, options = self._live.snapshot(), self._options
        calls = (
            []
            if options.again
            else snapshot.rows("calling.checks" if options.checkers else "calling.calls", model=model)
        )
        held: defaultdict[int, set[int]] = defaultdict(set)
        for call in calls:
            held[call["item_no"]].add(call["repeat"])
        lacking = []
        for number in self._wanted:
            free = [repeat for repeat in range(1, options.repeats + 1) if repeat not in held[number]]
            wanted = free[: max(0, options.repeats - len(held[number]))]
            lacking += [Task((self._items[number]["id"], repeat), number) for repeat in wanted]
        within = set(self._wanted)
        failed = [call for call in calls if call["failed"] and call["item_no"] in within]
        retries = [Task((self._items[n]["id"], repeat), n, True) for n, repeat in _slots_of(snapshot, failed)]
        unique = {task.key: task for task in (*sorted(lacking, key=lambda task: task.key[1]), *retries)}
        return list(unique.values())

    def prompt(self, task: Task) -> Prompt:
        return self._prompter.prompt(self._items[task.number], int(task.key[1]))

    def likely_output_tokens(self, model: str) -> int:
        [usual] = self._start.rows("calling.output_tokens", model=model)
        tokens = round(usual["tokens"] or _USUAL_OUTPUT_TOKENS)
        return min(tokens, self._start.grid.prompt.max_tokens or tokens)

    def has_answered(self, model: str) -> bool:
        return any(model in run.models for run in self._start.board.runs)

    def store(self, journal: Journal) -> str:
        paths, settings, identity = self._live.paths, journal.settings or {}, journal.identity
        number_of = {item["id"]: number for number, item in self._items.items()}
        entries = sorted(
            journal.entries().values(), key=lambda e: (number_of.get(e["item"], -1), e["repeat"])
        )
        calls = pa.Table.from_pylist(
            [entry | {"file": journal.files[0].name} for entry in entries], CALL_SCHEMA
        )
        asked = dict.fromkeys(number_of[entry["item"]] for entry in entries if entry["item"] in number_of)
        with paths.lock("add"):
            keep_bytes_in_git(paths.workspace)
            run = next((run for run in stored_runs(paths) if run.identity == identity), None) or write_run(
                paths,
                calls,
                map(self._start.board.item, asked),
                journal.files,
                identity=identity,
                checkers=settings["checkers"],
                treat_as=settings["treat_as"],
            )
        self._live.record_setup(self._author)
        return run.name


def _slots_of(snapshot: Snapshot, failed: list[dict[str, Any]]) -> list[tuple[int, int]]:
    """The item and repeat under which a reply takes each failed call's place.

    The board numbers a later round's repeats on from the earlier ones. A run fills the gaps of one round, so
    these are the latest round's that has any.
    """
    stored = {
        run_no: pq.read_table(snapshot.board.runs[run_no].answers, columns=["repeat"])["repeat"].to_pylist()
        for run_no in {call["run_no"] for call in failed}
    }
    by_round = defaultdict(list)
    for call in failed:
        repeat = stored[call["run_no"]][call["call"]]
        by_round[call["repeat"] - repeat].append((call["item_no"], repeat))
    return by_round[max(by_round, default=0)]
