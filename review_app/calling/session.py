"""Making the calls: several at a time, within the limits and the budget, until done or told to stop."""

import asyncio
import random
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import AsyncExitStack
from dataclasses import asdict, dataclass, field, replace
from itertools import zip_longest
from math import inf
from pathlib import Path
from threading import Event

from review_app.calling.budget import Budget, Reservation
from review_app.calling.calls import ModelCalls, Options, Prompt, Reply, Stopped, Task
from review_app.calling.client import Cause, Client, Failure
from review_app.calling.images import pages_for_a_model
from review_app.calling.journal import Journal
from review_app.progress import Progress
from review_app.review.cards.pages import DocumentUnavailable
from review_app.wording import count, dollars

_ATTEMPTS = {Cause.LIMITED: 10, Cause.PASSING: 5, Cause.UNREACHABLE: 5}
_FIRST_WAIT_S, _LONGEST_BACKOFF_S = 0.5, 30
_FAILURES_IN_A_ROW = 8
_GLANCE_S = 0.05
_GRACE_S = 3


@dataclass
class Line:
    """The calls to one model."""

    client: Client
    journal: Journal
    tasks: Sequence[Task]
    prompt_of: Callable[[Task], Prompt]
    tally: ModelCalls
    reached: bool = field(default=False, init=False)
    failures_in_a_row: int = field(default=0, init=False)
    quiet_until: float = field(default=0, init=False)


class Session:
    def __init__(
        self, lines: Sequence[Line], options: Options, budget: Budget, documents: Path, stop: Event
    ) -> None:
        self._lines, self._options, self._documents, self._stop = lines, options, documents, stop
        self._abandoned = False
        self._budget = budget
        self.stopped: Stopped | None = None
        self.fault: str | None = None
        """Why there is no use in going on."""

    def run(self, progress: Progress) -> None:
        """Make the calls. A stop gives those in flight a few seconds to come back, and Ctrl-C none."""
        # In a thread of its own, since the caller's may have an event loop running, as a notebook's has.
        with ThreadPoolExecutor(1) as thread:
            running = thread.submit(lambda: asyncio.run(self._main()))
            try:
                while wait([running], timeout=0.2).not_done:
                    self._report(progress)
                self._report(progress)
            finally:
                self._abandoned = True
        running.result()

    def _report(self, progress: Progress) -> None:
        tallies = [line.tally for line in self._lines]
        failed = sum(tally.failed_calls for tally in tallies)
        quiet_s = max(line.quiet_until for line in self._lines) - time.monotonic()
        notes = (
            self._budget.spent and f"{dollars(self._budget.spent)} spent",
            failed and f"{failed:,} failed",
            quiet_s > 1 and f"told to wait {quiet_s:.0f} s",
        )
        said = ", ".join(note for note in notes if isinstance(note, str))
        doing = f"Asking {count(len(tallies), 'model') if tallies[1:] else tallies[0].model}"
        done = failed + sum(tally.replies for tally in tallies)
        progress(f"{doing} ({said})" if said else doing, done, sum(tally.calls for tally in tallies))

    async def _main(self) -> None:
        # The models take turns, so that a stop leaves them with answers to the same items.
        turns = zip_longest(*([(line, task) for task in line.tasks] for line in self._lines))
        queue = (call for turn in turns for call in turn if call)
        async with AsyncExitStack() as connections:
            for line in self._lines:
                await connections.enter_async_context(line.client.connection.http)
                await connections.enter_async_context(line.client.model)
            workers = {asyncio.create_task(self._work(queue)) for _ in range(self._options.concurrency)}
            deadline = inf
            try:
                while workers and not self._abandoned and time.monotonic() < deadline:
                    if self._stop.is_set():
                        self.stopped = self.stopped or "asked"
                        deadline = min(deadline, time.monotonic() + _GRACE_S)
                    ended, workers = await asyncio.wait(workers, timeout=_GLANCE_S)
                    for worker in ended:
                        worker.result()
            finally:
                for worker in workers:
                    worker.cancel()
                await asyncio.gather(*workers, return_exceptions=True)

    async def _work(self, queue: Iterator[tuple[Line, Task]]) -> None:
        for line, task in queue:
            if self._is_over():
                return
            await self._call(line, task, line.prompt_of(task))

    def _is_over(self) -> bool:
        if self._stop.is_set():
            self.stopped = self.stopped or "asked"
        return bool(self.stopped or self.fault)

    async def _call(self, line: Line, task: Task, prompt: Prompt) -> None:
        """Make attempts until one is recorded. If the round ends first, the call is still to make."""
        try:
            pages = (
                await asyncio.to_thread(pages_for_a_model, self._documents, prompt.document)
                if prompt.document
                else []
            )
        except DocumentUnavailable as error:
            return self._record(line, task, prompt, Reply(error=str(error)))
        attempt, not_before, too_few_tokens = 0, 0.0, 0
        while reserved := await self._turn(line, not_before, prompt, len(pages), too_few_tokens):
            limit = reserved.token_limit
            sent = replace(prompt, sampling=prompt.sampling | {"max_tokens": limit}) if limit else prompt
            try:
                reply = await line.client.ask(sent, pages)
            except Failure as failure:
                self._pay(line, reserved, failure.billed_usd)
                attempt += 1
                doubtful = failure.cause in (Cause.FORBIDDEN, Cause.UNREACHABLE) and not line.reached
                if failure.cause is Cause.HOPELESS or (doubtful and not task.failed_before):
                    self._give_up(f"{line.tally.model} cannot be asked", failure)
                elif attempt >= _ATTEMPTS.get(failure.cause, 1):
                    return self._record(line, task, sent, self._failed(line, task, failure))
                backoff = min(_FIRST_WAIT_S * 2 ** (attempt - 1), _LONGEST_BACKOFF_S) * random.uniform(
                    0.75, 1
                )
                not_before = time.monotonic() + (backoff if failure.wait_s is None else failure.wait_s)
                if failure.cause is Cause.LIMITED:
                    line.quiet_until = max(line.quiet_until, not_before)
                continue
            self._pay(line, reserved, reply.cost_usd)
            line.reached, line.failures_in_a_row = True, 0
            # A reply that only the budget's limit cut off would cost the model its score, so it is
            # asked again.
            if not (limit and reply.cut_off and (reply.output_tokens or limit) >= limit):
                return self._record(line, task, sent, reply)
            too_few_tokens = limit
        return None

    async def _turn(
        self, line: Line, not_before: float, prompt: Prompt, pages: int, too_few_tokens: int
    ) -> Reservation | None:
        """Wait until an attempt may begin and can be afforded. Return None if the round ends first."""
        while not self._is_over():
            if time.monotonic() >= max(not_before, line.quiet_until):
                if reserved := self._budget.reserve(line.tally, prompt, pages, too_few_tokens):
                    return reserved
                if not self._budget.has_calls_in_flight:
                    self.stopped = "cost" if self._options.budget is None else "budget"
            await asyncio.sleep(_GLANCE_S)
        return None

    def _pay(self, line: Line, reserved: Reservation, billed_usd: float | None) -> None:
        self._budget.settle(reserved, billed_usd)
        if billed_usd:
            line.tally.cost_usd = (line.tally.cost_usd or 0) + billed_usd

    def _failed(self, line: Line, task: Task, failure: Failure) -> Reply:
        line.failures_in_a_row += failure.cause is not Cause.ITEM and not task.failed_before
        if line.failures_in_a_row >= _FAILURES_IN_A_ROW:
            self._give_up(f"{_FAILURES_IN_A_ROW} calls in a row to {line.tally.model} failed", failure)
        return Reply(error=str(failure), cost_usd=failure.billed_usd or None)

    def _give_up(self, what: str, failure: Failure) -> None:
        self.fault = self.fault or f"{what} ({str(failure).rstrip('.')}). {failure.advice}".strip()

    def _record(self, line: Line, task: Task, prompt: Prompt, reply: Reply) -> None:
        names = line.client.connection.settings_sent or ()
        sent = replace(
            prompt, sampling={name: value for name, value in prompt.sampling.items() if name in names}
        )
        entry = {"prompt": {name: value for name, value in asdict(sent).items() if value}}
        line.journal.append(task.key, asdict(reply) | entry | {"asked": task.asked and list(task.asked)})
        tally = line.tally
        if reply.error:
            tally.failed_calls, tally.last_error = tally.failed_calls + 1, reply.error
        else:
            tally.replies, tally.cut_off = tally.replies + 1, tally.cut_off + reply.cut_off
