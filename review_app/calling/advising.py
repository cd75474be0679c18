"""`advise`: getting another grader's opinions, from a file or by asking a model about each case."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from review_app.board.consensus import CORRECT, WRONG
from review_app.board.live import LiveBenchmark
from review_app.calling.advice_file import Advice, Advised, advise_from, adviser_name
from review_app.calling.calls import AdviceOptions, Prompt, Task
from review_app.calling.jobs import CallJob, model_names, run_jobs
from review_app.calling.journal import Entry
from review_app.calling.judge_prompt import criterion_verdicts_in, judge_prompt, verdict_in
from review_app.errors import BadInput, Refused, Remedy
from review_app.ledger.events import Verdict
from review_app.review.advice import advisers_of
from review_app.review.storing_advice import store_advice
from review_app.store.advice import Opinion, failed_cases
from review_app.store.runs import Run
from review_app.wording import count

_USUAL_OUTPUT_TOKENS = 80


def advise(
    live: LiveBenchmark,
    advice: Advice | None,
    name: str | None,
    model: str | None,
    options: AdviceOptions,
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
    if for_calls := options.model_fields_set - {"dry_run", "progress", "stop", "pass_mark"}:
        raise BadInput(f"--{min(for_calls).replace('_', '-')} is for asking a model, not for a file.")
    return advise_from(live, advice, name, author, dry_run=options.dry_run, pass_mark=options.pass_mark)


@dataclass
class _AdviceJob(CallJob):
    """Asks one model for its verdict on each case. The criteria of one reply take one call."""

    key_names = ("case", "basis")

    options: AdviceOptions
    result: Advised

    def settings(self) -> dict[str, Any]:
        return {
            "model": self.model,
            "adviser": self.result.adviser,
            **self.options.model_dump(include={"base_url", "again"}),
            "guidelines": self.snapshot.grid.guidelines,
            **self.snapshot.grid.model_dump(mode="json", include={"judge"}, exclude_defaults=True),
        }

    def earlier_runs(self) -> list[Run]:
        return [run for run in self.snapshot.board.advice if run.adviser == self.result.adviser]

    def missing(self) -> list[Task]:
        # An interrupted round may have been stored since the first snapshot was taken.
        snapshot = self.snapshot = self.live.snapshot()
        board, wanted = (
            snapshot.board,
            ~snapshot.mask(snapshot.board.numbered(snapshot.grid.judge.examples).values()),
        )
        if self.options.judged:
            wanted &= snapshot.with_final(CORRECT) | snapshot.with_final(WRONG)
        ordered = snapshot.table("calling.doubtful_first")["case_no"].to_pylist()
        numbers = [number for number in ordered if wanted[number]][: self.options.limit]
        if adviser := None if self.options.again else advisers_of(snapshot).get(self.result.adviser):
            numbers = [number for number in numbers if not adviser.asked[number]]
        failed = {case for run in self.earlier_runs() for case in failed_cases(run)}
        calls = defaultdict(list)
        for number, brief in zip(numbers, board.briefs(numbers), strict=True):
            calls[(brief.item, brief.sheet) if brief.sheet else number].append(number)
        return [
            Task(
                (",".join(map(board.id_of, own)), ",".join(map(board.basis_of, own))),
                own[0],
                board.id_of(own[0]) in failed,
            )
            for own in calls.values()
        ]

    def prompt(self, task: Task) -> Prompt:
        board = self.snapshot.board
        return judge_prompt(self.snapshot, board.cases([*board.numbered(task.key[0].split(",")).values()]))

    def likely_output_tokens(self) -> int:
        return _USUAL_OUTPUT_TOKENS * max((task.key[0].count(",") + 1 for task in self.tasks), default=1)

    def store(self, entries: list[Entry]) -> Run:
        opinions, unread, journal, board = [], 0, self.journal, self.snapshot.board
        for entry in entries:
            cases, reply = entry["case"].split(","), "" if entry["cut_off"] else entry["reply"]
            if board.is_criterion[[*board.numbered(cases).values()]].any():
                said = criterion_verdicts_in(reply, len(cases))
            else:
                said = [(verdict_in(reply), entry["reply"])]
            unread += not (entry["error"] or all(verdict for verdict, _ in said))
            for case, basis, (verdict, reason) in zip(cases, entry["basis"].split(","), said, strict=True):
                verdict = None if entry["error"] else verdict or Verdict.UNSURE.value
                opinions.append(Opinion(case, basis, verdict, entry["error"] or reason))
        if unread:
            self.result.warnings.append(
                f"{count(unread, 'reply', 'replies')} ended in no verdict: taken as unsure."
            )
        run, _ = store_advice(
            self.live, journal.settings["adviser"], opinions, journal.files, journal.identity, self.author
        )
        self.result.opinions += run.calls - run.failed_calls
        return run
