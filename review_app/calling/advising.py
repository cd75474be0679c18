"""`advise`, from a file, or by asking a model what it makes of each case."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from review_app.board.live import LiveBenchmark
from review_app.calling.advice_file import Advised, advise_from, adviser_name, store_advice
from review_app.calling.calls import Options, Prompt, Task
from review_app.calling.errand import carry_out
from review_app.calling.journal import Entry, Journal
from review_app.calling.judge_prompt import judge_prompt, verdict_in
from review_app.errors import BadInput, Refused
from review_app.ledger.events import Verdict
from review_app.review.advice import advisers_of
from review_app.store.advice import Opinion, failed_cases
from review_app.wording import count

_USUAL_OUTPUT_TOKENS = 80
Advice = str | os.PathLike[str] | Iterable[Mapping[str, Any]]


def advise(
    live: LiveBenchmark,
    advice: Advice | None,
    name: str | None,
    model: str | None,
    options: Options,
    author: str,
) -> Advised:
    if model is not None and advice is None:
        result = Advised(adviser=adviser_name(model if name is None else name))
        errand = _Opinions(live, options, author, result)
        carry_out(live, errand, [model], options, result)
        return result
    if model is not None or advice is None or name is None:
        raise BadInput("Give a file of advice and the adviser's --name, or else a --model to ask.")
    if for_calls := options.model_fields_set - {"dry_run", "progress", "stop"}:
        raise BadInput(f"--{min(for_calls).replace('_', '-')} is for asking a model, not for a file.")
    return advise_from(
        live,
        Path(advice) if isinstance(advice, str | os.PathLike) else advice,
        name,
        author,
        dry_run=options.dry_run,
    )


class _Opinions:
    key_names = ("case", "basis")

    def __init__(self, live: LiveBenchmark, options: Options, author: str, result: Advised) -> None:
        self._live, self._options, self._author, self._result = live, options, author, result
        self._start = live.snapshot()
        self._earlier = [run for run in self._start.board.advice if run.adviser == result.adviser]
        if not len(self._start.board):
            raise Refused("There are no answers to advise on. Add some with `arbiter add` or `arbiter run`.")

    def settings(self, model: str) -> dict[str, Any]:
        given = self._options.model_dump(mode="json", include={"base_url", "again"})
        return {
            "model": model,
            "adviser": self._result.adviser,
            **given,
            "guidelines": self._start.grid.guidelines,
        }

    def tasks(self, model: str) -> list[Task]:
        board = self._start.board
        numbers = self._start.table("calling.doubtful_first")["case_no"].to_numpy()[: self._options.limit]
        now = self._live.snapshot()
        adviser = None if self._options.again else advisers_of(now).get(self._result.adviser)
        ids = [board.id_of(number) for number in numbers]
        failed = {case for run in self._earlier for case in failed_cases(run)}
        asked = {
            case for case, number in now.board.numbered(ids).items() if adviser and adviser.asked[number]
        }
        return [
            Task((case, board.basis_of(number)), int(number), case in failed)
            for case, number in zip(ids, numbers, strict=True)
            if case not in asked
        ]

    def prompt(self, task: Task) -> Prompt:
        return judge_prompt(self._start.board.cases([task.number])[0], self._start.grid)

    def likely_output_tokens(self, model: str) -> int:
        return _USUAL_OUTPUT_TOKENS

    def has_answered(self, model: str) -> bool:
        return bool(self._earlier)

    def store(self, journal: Journal) -> str:
        entries = list(journal.entries().values())
        if unread := sum(not entry["error"] and not _verdict(entry) for entry in entries):
            self._result.warnings.append(
                f"{count(unread, 'reply', 'replies')} ended in no verdict: taken as unsure."
            )
        opinions = [
            Opinion(
                e["case"],
                e["basis"],
                None if e["error"] else _verdict(e) or Verdict.UNSURE.value,
                e["error"] or e["reply"],
            )
            for e in entries
        ]
        adviser = (journal.settings or {})["adviser"]
        run, _ = store_advice(self._live, adviser, opinions, journal.files, journal.identity, self._author)
        self._result.opinions += run.calls - run.failed_calls
        return run.name


def _verdict(entry: Entry) -> str | None:
    return None if entry["cut_off"] else verdict_in(entry["reply"])
