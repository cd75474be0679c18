"""A round of calls, from the plan to the stored runs. It is the same for replies and for advice."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from math import ceil
from statistics import fmean
from typing import Any, ClassVar

from review_app.board.live import LiveBenchmark
from review_app.board.snapshot import Snapshot
from review_app.calling.budget import likely_cost, require_agreement, require_prices
from review_app.calling.calls import OWN_SERVER, CallResult, ModelCalls, Options, Prompt, Reply, Task
from review_app.calling.journal import Entry, Journal
from review_app.errors import BadInput, Message, Refused, Remedy
from review_app.review.cards.pages import describe
from review_app.store.runs import Run
from review_app.store.slots import Asked
from review_app.wording import count

_PROMPTS_MEASURED = 40
_BYTES_A_TOKEN, _TOKENS_A_PAGE = 4, 1_500


@dataclass
class CallJob(ABC):
    """The calls to one model in one round. A subclass says what to ask, and how to store the replies."""

    key_names: ClassVar[tuple[str, str]]
    """The names under which the journal records the two parts of a task's key."""

    model: str
    live: LiveBenchmark
    snapshot: Snapshot
    """The state of the benchmark that the prompts are made from."""
    options: Options
    author: str
    result: CallResult
    """The result of the whole round, which its jobs share."""

    def __post_init__(self) -> None:
        self.journal = Journal(self.live.paths, self.model, self.key_names)
        self.tally = ModelCalls(self.model)
        self.tasks: list[Task] = []
        self.fault: Message | None = None
        """Why there is no use in making further calls."""

    @abstractmethod
    def settings(self) -> dict[str, Any]:
        """Return the settings to keep with the run. A round is resumed only if they are the same."""

    @abstractmethod
    def earlier_runs(self) -> list[Run]:
        """Return the stored runs of this model, oldest first."""

    @abstractmethod
    def missing(self) -> list[Task]:
        """Return the calls that the stored runs lack, the most wanted first."""

    @abstractmethod
    def prompt(self, task: Task) -> Prompt:
        """Return what to send for a task."""

    @abstractmethod
    def likely_output_tokens(self) -> int:
        """Return how long a reply is likely to be."""

    @abstractmethod
    def store(self, entries: list[Entry]) -> Run:
        """Store the journal's entries as a run. If that was done already, return the same run."""

    def plan(self) -> None:
        """Work out which calls to make and their likely cost, and add that to the result."""
        tally = self.tally
        entries = self.journal.entries() if self.journal.settings == self.settings() else {}
        kept = {key for key, entry in entries.items() if not entry["error"]}
        for task in self.missing():
            if entry := entries.get(task.key):
                if task.key in kept and Asked(*entry.get("asked") or ()).holds_for(task.asked):
                    continue
                kept.discard(task.key)
                task = task._replace(failed_before=True)
            self.tasks.append(task)
        # Those that failed go last, so that they cannot keep the others from ever being asked.
        self.tasks.sort(key=lambda task: task.failed_before)
        tally.calls, tally.kept = len(self.tasks), len(kept)
        self.result.models.append(tally)
        if self.tasks:
            prompts = list(map(self.prompt, self.tasks[:: ceil(tally.calls / _PROMPTS_MEASURED)]))
            self.result.prompt = self.result.prompt or prompts[0]
            tally.likely_input_tokens = round(fmean(map(self._likely_input_tokens, prompts)))
            tally.likely_output_tokens = self.likely_output_tokens()
            each = likely_cost(
                self.model, self.options, tally.likely_input_tokens, tally.likely_output_tokens
            )
            tally.likely_cost_usd = each and each * tally.calls

    def record(self, task: Task, sent: Prompt, reply: Reply) -> None:
        """Write a finished call to the journal, and count it."""
        prompt = {name: value for name, value in asdict(sent).items() if value}
        asked = list(task.asked) if any(task.asked) else None
        self.journal.append(task.key, asdict(reply) | {"prompt": prompt, "asked": asked})
        if reply.error:
            self.tally.failed_calls += 1
            self.tally.last_error = reply.error
        else:
            self.tally.replies += 1
            self.tally.cut_off += reply.cut_off

    def finish(self) -> None:
        """Store the round's calls, keep them for the next attempt, or drop them if they add nothing."""
        tally = self.tally
        answered = tally.replies or tally.kept
        if self.options.again and answered and tally.replies + tally.failed_calls < tally.calls:
            self.result.warnings.append(
                "A round that is asked anew is stored when it is whole. "
                f"The replies of {self.model} are kept till then."
            )
        elif answered or (self.earlier_runs() and not all(task.failed_before for task in self.tasks)):
            self.close_journal()
        else:
            self.journal.discard()
            if tally.failed_calls == tally.calls > 0 and not self.earlier_runs():
                self.fault = self.fault or Message(f"Every call to {self.model} failed ({tally.last_error}).")

    def close_journal(self) -> None:
        """Store the journal as a run and remove it. Failures alone do not make a model's first run."""
        entries = list(self.journal.entries().values())
        if entries and (self.earlier_runs() or not all(entry["error"] for entry in entries)):
            self.result.runs.append(self.store(entries).name)
        self.journal.discard()

    def _likely_input_tokens(self, prompt: Prompt) -> float:
        pages = describe(self.live.paths.folder, prompt.document).pages if prompt.document else 0
        return prompt.size / _BYTES_A_TOKEN + pages * _TOKENS_A_PAGE


def run_jobs(jobs: Sequence[CallJob], options: Options, result: CallResult) -> None:
    """Plan and make the calls of a round, and fill in `result`.

    However the round ends, every reply that came is stored, or is kept in a journal to go on from.
    """
    with ExitStack() as locks:
        for job in () if options.dry_run else jobs:
            locks.enter_context(job.journal.lock())
            # An interrupted round that had other settings cannot be resumed.
            if job.journal.settings not in ({}, job.settings()):
                job.close_journal()
        for job in jobs:
            job.plan()
        require_prices(result, options)
        if options.dry_run:
            return
        require_agreement(result, options)
        try:
            if result.calls:
                from review_app.calling.session import Session

                Session(jobs, options, result).run(options.progress or jobs[0].live.progress)
        finally:
            for job in jobs:
                job.finish()
    for job in jobs:
        if job.fault:
            kept = sum(tally.replies + tally.kept for tally in result.models)
            rest = f"Kept: {count(kept, 'reply', 'replies')}. Asking again makes only the missing calls."
            raise Refused(f"{job.fault.cause} {rest if kept else 'Nothing is stored.'}", *job.fault.remedies)


def model_names(models: Sequence[str], options: Options) -> list[str]:
    """Return the distinct names of the models to ask, and refuse one that does not say where it is."""
    names = list(dict.fromkeys(map(str.strip, models)))
    if not names or not all(name and name.isprintable() for name in names):
        raise BadInput("There is no model to ask.", Remedy("To name one", "--model", "NAME"))
    for name in names:
        if not options.base_url and not all(name.partition(":")):
            raise BadInput(
                f"Say where {name} is: write it as PROVIDER:MODEL, with a provider such as openai, anthropic "
                "or google.",
                OWN_SERVER,
            )
    return names
