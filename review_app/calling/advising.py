"""`advise`: getting another grader's opinions, from a file or by asking a model about each case."""

from dataclasses import dataclass
from typing import Any

from review_app.board.live import LiveBenchmark
from review_app.calling.advice_file import Advice, Advised, advise_from, adviser_name, store_advice
from review_app.calling.calls import Options, Prompt, Task
from review_app.calling.jobs import CallJob, model_names, run_jobs
from review_app.calling.journal import Entry
from review_app.calling.judge_prompt import judge_prompt, verdict_in
from review_app.errors import BadInput, Refused, Remedy
from review_app.ledger.events import Verdict
from review_app.review.advice import advisers_of
from review_app.store.advice import Opinion, failed_cases
from review_app.store.runs import Run
from review_app.wording import count

_USUAL_OUTPUT_TOKENS = 80

"""A file, or rows, with the columns of a verdict file."""


def advise(
    live: LiveBenchmark,
    advice: Advice | None,
    name: str | None,
    model: str | None,
    options: Options,
    author: str,
) -> Advised:
    """Store the opinions of the adviser `name`: the given `advice`, or what `model` says when asked."""
    if model is not None and advice is None:
        result, snapshot = Advised(adviser=adviser_name(model if name is None else name)), live.snapshot()
        if not snapshot.board:
            raise Refused("There are no answers to advise on.", Remedy("To add some", "add", "FILE"))
        [model] = model_names([model], options)
        run_jobs([_AdviceJob(model, live, snapshot, options, author, result)], options, result)
        return result
    if model is not None or advice is None or name is None:
        raise BadInput("Give a file of advice and the adviser's --name, or else a --model to ask.")
    if for_calls := options.model_fields_set - {"dry_run", "progress", "stop"}:
        raise BadInput(f"--{min(for_calls).replace('_', '-')} is for asking a model, not for a file.")
    return advise_from(live, advice, name, author, dry_run=options.dry_run)


@dataclass
class _AdviceJob(CallJob):
    """Asks one model for its verdict on each case."""

    key_names = ("case", "basis")

    result: Advised

    def settings(self) -> dict[str, Any]:
        return {
            "model": self.model,
            "adviser": self.result.adviser,
            **self.options.model_dump(include={"base_url", "again"}),
            "guidelines": self.snapshot.grid.guidelines,
        }

    def earlier_runs(self) -> list[Run]:
        return [run for run in self.snapshot.board.advice if run.adviser == self.result.adviser]

    def missing(self) -> list[Task]:
        # An interrupted round may have been stored since the first snapshot was taken.
        snapshot = self.snapshot = self.live.snapshot()
        numbers = snapshot.table("calling.doubtful_first")["case_no"].to_pylist()[: self.options.limit]
        adviser = None if self.options.again else advisers_of(snapshot).get(self.result.adviser)
        failed = {case for run in self.earlier_runs() for case in failed_cases(run)}
        return [
            Task(
                (case := snapshot.board.id_of(number), snapshot.board.basis_of(number)),
                number,
                case in failed,
            )
            for number in numbers
            if not (adviser and adviser.asked[number])
        ]

    def prompt(self, task: Task) -> Prompt:
        return judge_prompt(self.snapshot.board.cases([task.number])[0], self.snapshot.grid)

    def likely_output_tokens(self) -> int:
        return _USUAL_OUTPUT_TOKENS

    def store(self, entries: list[Entry]) -> Run:
        opinions, unread, journal = [], 0, self.journal
        for entry in entries:
            verdict = None if entry["error"] or entry["cut_off"] else verdict_in(entry["reply"])
            if not (verdict or entry["error"]):
                verdict = Verdict.UNSURE.value
                unread += 1
            opinions.append(Opinion(entry["case"], entry["basis"], verdict, entry["error"] or entry["reply"]))
        if unread:
            self.result.warnings.append(
                f"{count(unread, 'reply', 'replies')} ended in no verdict: taken as unsure."
            )
        run, _ = store_advice(
            self.live, journal.settings["adviser"], opinions, journal.files, journal.identity, self.author
        )
        self.result.opinions += run.calls - run.failed_calls
        return run
