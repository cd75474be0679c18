"""Making the calls: several at a time, within the limits and the budget, until done or told to stop."""

import asyncio
import random
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import AsyncExitStack
from dataclasses import dataclass, replace
from itertools import zip_longest
from threading import Event

from review_app.calling.budget import Budget, Reservation
from review_app.calling.calls import CallResult, Options, Prompt, Reply, Task
from review_app.calling.client import Cause, Client, Failure
from review_app.calling.images import pages_for_a_model
from review_app.calling.jobs import CallJob
from review_app.errors import Message, Remedy
from review_app.progress import Progress
from review_app.review.cards.pages import DocumentUnavailable
from review_app.wording import count, dollars

_ATTEMPTS = {Cause.RATE_LIMITED: 10, Cause.TRANSIENT: 5, Cause.UNREACHABLE: 5}
_FIRST_WAIT_S, _LONGEST_BACKOFF_S = 0.5, 30
_FAILURES_IN_A_ROW = 8
_POLL_S = 0.05
_GRACE_S = 3


@dataclass
class _Model:
    """One model's job, its client, and how its calls have gone so far."""

    job: CallJob
    client: Client
    has_replied: bool = False
    failures_in_a_row: int = 0
    paused_until: float = 0
    """The time on the monotonic clock until which a rate limit holds up all its calls."""

    def record(self, task: Task, prompt: Prompt, reply: Reply) -> None:
        """Record a finished call, with only those settings that the requests were seen to hold."""
        sent = self.client.settings_sent or ()
        sampling = {name: value for name, value in prompt.sampling.items() if name in sent}
        self.job.record(task, replace(prompt, sampling=sampling), reply)

    def give_up(self, what: str, failure: Failure) -> None:
        """End the round, saying `what` happened and with which failure."""
        fewer = Remedy("To make fewer calls at a time", "--concurrency", "N")
        self.job.fault = self.job.fault or Message(
            f"{what} ({failure.text.rstrip('.')}). {failure.advice}".strip(),
            *[fewer] if failure.cause is Cause.RATE_LIMITED else [],
        )


class Session:
    """Makes the planned calls of a round's jobs, and notes in `result` why it stopped, if it did."""

    def __init__(self, jobs: Sequence[CallJob], options: Options, result: CallResult) -> None:
        self._models = [_Model(job, Client(job.model, options)) for job in jobs if job.tasks]
        self._options, self._result = options, result
        self._stop = options.stop or Event()
        self._budget = Budget(options, result.likely_cost_usd)
        self._cancelled = False

    def run(self, progress: Progress) -> None:
        """Make the calls. A stop gives those in flight a few seconds to come back, and Ctrl-C none."""
        for model in self._models:
            model.job.journal.begin(model.job.settings())
        # In a thread of its own, since the caller's may have an event loop running, as a notebook's has.
        with ThreadPoolExecutor(1) as thread:
            running = thread.submit(asyncio.run, self._main())
            try:
                while wait([running], timeout=0.2).not_done and not self._was_stopped():
                    self._report(progress)
                wait([running], timeout=_GRACE_S)
            finally:
                self._cancelled = True
        running.result()
        self._report(progress)
        for model in self._models:
            job, sent = model.job, model.client.settings_sent
            wanted = job.prompt(job.tasks[0]).sampling
            if sent is not None and (left_out := [name for name in wanted if name not in sent]):
                self._result.warnings.append(
                    f"{job.model} does not take {', '.join(left_out)}, so the run records its calls without."
                )

    def _report(self, progress: Progress) -> None:
        tallies = [model.job.tally for model in self._models]
        failed = sum(tally.failed_calls for tally in tallies)
        pause_s = max(model.paused_until for model in self._models) - time.monotonic()
        notes = (
            self._budget.spent and f"{dollars(self._budget.spent)} spent",
            failed and f"{failed:,} failed",
            pause_s > 1 and f"told to wait {pause_s:.0f} s",
        )
        said = ", ".join(note for note in notes if isinstance(note, str))
        doing = f"Asking {count(tallies, 'model') if tallies[1:] else tallies[0].model}"
        done = failed + sum(tally.replies for tally in tallies)
        progress(f"{doing} ({said})" if said else doing, done, self._result.calls)

    async def _main(self) -> None:
        # The models take turns, so that a stop leaves them with answers to the same items.
        turns = zip_longest(*([(model, task) for task in model.job.tasks] for model in self._models))
        queue = (call for turn in turns for call in turn if call)
        async with AsyncExitStack() as connections:
            for model in self._models:
                await connections.enter_async_context(model.client.http)
                await connections.enter_async_context(model.client.model)
            workers = {asyncio.create_task(self._work(queue)) for _ in range(self._options.concurrency)}
            try:
                while workers and not self._cancelled:
                    ended, workers = await asyncio.wait(workers, timeout=_POLL_S)
                    for worker in ended:
                        worker.result()
            finally:
                for worker in workers:
                    worker.cancel()
                await asyncio.gather(*workers, return_exceptions=True)

    async def _work(self, queue: Iterator[tuple[_Model, Task]]) -> None:
        for model, task in queue:
            if self._is_over():
                return
            await self._call(model, task)

    def _was_stopped(self) -> bool:
        if asked := self._stop.is_set():
            self._result.stopped = self._result.stopped or "asked"
        return asked

    def _is_over(self) -> bool:
        return any([self._was_stopped(), self._result.stopped, *(model.job.fault for model in self._models)])

    async def _call(self, model: _Model, task: Task) -> None:
        """Make attempts until one is recorded. If the round ends first, the call is still to make."""
        job = model.job
        prompt, pages = job.prompt(task), []
        if prompt.document:
            try:
                pages = await asyncio.to_thread(pages_for_a_model, job.live.paths.folder, prompt.document)
            except DocumentUnavailable as error:
                return model.record(task, prompt, Reply(error=str(error)))
        attempt, not_before, too_few_tokens = 0, 0.0, 0
        while reserved := await self._reserve(model, not_before, prompt, len(pages), too_few_tokens):
            limit = reserved.token_limit
            sent = replace(prompt, sampling=prompt.sampling | {"max_tokens": limit}) if limit else prompt
            try:
                reply = await model.client.ask(sent, pages)
            except Failure as failure:
                self._budget.settle(job.tally, reserved, failure.billed_usd)
                attempt += 1
                # Before any reply has come, these point to a wrong key or address.
                doubtful = failure.cause in (Cause.FORBIDDEN, Cause.UNREACHABLE) and not model.has_replied
                if failure.cause is Cause.FATAL or (doubtful and not task.failed_before):
                    return model.give_up(f"{job.model} cannot be asked", failure)
                if attempt >= _ATTEMPTS.get(failure.cause, 1):
                    model.failures_in_a_row += failure.cause is not Cause.ITEM and not task.failed_before
                    if model.failures_in_a_row >= _FAILURES_IN_A_ROW:
                        model.give_up(f"{_FAILURES_IN_A_ROW} calls in a row to {job.model} failed", failure)
                    reply = Reply(error=failure.text, cost_usd=failure.billed_usd or None)
                    return model.record(task, sent, reply)
                not_before = time.monotonic() + (
                    _backoff(attempt) if failure.wait_s is None else failure.wait_s
                )
                if failure.cause is Cause.RATE_LIMITED:
                    model.paused_until = max(model.paused_until, not_before)
                continue
            self._budget.settle(job.tally, reserved, reply.cost_usd)
            model.has_replied, model.failures_in_a_row = True, 0
            # A reply that only the budget's limit cut off would cost the model its score, so it is
            # asked again.
            if not (limit and reply.cut_off and (reply.output_tokens or limit) >= limit):
                return model.record(task, sent, reply)
            too_few_tokens = limit
        return None

    async def _reserve(
        self, model: _Model, not_before: float, prompt: Prompt, pages: int, too_few_tokens: int
    ) -> Reservation | None:
        """Wait until an attempt may begin and can be afforded. Return None if the round ends first."""
        while not self._is_over():
            if time.monotonic() >= max(not_before, model.paused_until):
                if reserved := self._budget.reserve(model.job.tally, prompt, pages, too_few_tokens):
                    return reserved
                if not self._budget.in_flight:
                    self._result.stopped = "cost" if self._options.budget is None else "budget"
            await asyncio.sleep(_POLL_S)
        return None


def _backoff(attempt: int) -> float:
    """Return the seconds to wait after so many failed attempts, with jitter to keep calls apart."""
    return min(_FIRST_WAIT_S * 2.0 ** (attempt - 1), _LONGEST_BACKOFF_S) * random.uniform(0.75, 1)
