"""Making the calls: several at a time, within the limits and the budget, until done or told to stop."""

import asyncio
import random
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import AsyncExitStack
from dataclasses import asdict, dataclass, field
from itertools import zip_longest
from pathlib import Path
from threading import Event
from typing import Literal

from review_app.calling.calls import ModelCalls, Options, Prompt, Reply, Task
from review_app.calling.client import Cause, Client, Failure
from review_app.calling.journal import Journal
from review_app.progress import Progress
from review_app.review.cards.pages import DocumentUnavailable, describe, page_image
from review_app.wording import count, dollars

MOST_PAGES = 100
_ATTEMPTS = {Cause.LIMITED: 10, Cause.PASSING: 5, Cause.UNREACHABLE: 5}
_FIRST_WAIT_S, _LONGEST_BACKOFF_S = 0.5, 30
_FAILURES_IN_A_ROW = 8
_GLANCE_S = 0.05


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
    dearest: float | None = field(default=None, init=False)
    in_flight: int = field(default=0, init=False)


class Session:
    def __init__(self, lines: Sequence[Line], options: Options, documents: Path, stop: Event) -> None:
        self._lines, self._options, self._documents, self._stop = lines, options, documents, stop
        self._abandoned = False
        self._spent = 0.0
        self.stopped: Literal["budget", "asked"] | None = None
        self.fault: str | None = None
        """Why there is no use in going on."""

    def run(self, progress: Progress) -> None:
        """A stop waits for the calls in flight. An exception in this thread, such as Ctrl-C, does not."""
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
            self._spent and f"{dollars(self._spent)} spent",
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
                await connections.enter_async_context(line.client.model)
            workers = {asyncio.create_task(self._work(queue)) for _ in range(self._options.concurrency)}
            try:
                while workers and not self._abandoned:
                    ended, workers = await asyncio.wait(workers, timeout=_GLANCE_S)
                    for worker in ended:
                        worker.result()
            finally:
                for worker in workers:
                    worker.cancel()
                await asyncio.gather(*workers, return_exceptions=True)

    async def _work(self, queue: Iterator[tuple[Line, Task]]) -> None:
        for line, task in queue:
            while not self._is_over() and not self._can_afford(line):
                if not any(other.in_flight for other in self._lines):
                    self.stopped = "budget"
                await asyncio.sleep(_GLANCE_S)
            if self._is_over():
                return
            line.in_flight += 1
            prompt = line.prompt_of(task)
            if reply := await self._call(line, task, prompt):
                self._record(line, task, prompt, reply)
            line.in_flight -= 1

    def _is_over(self) -> bool:
        if self._stop.is_set():
            self.stopped = self.stopped or "asked"
        return bool(self.stopped or self.fault)

    def _can_afford(self, line: Line) -> bool:
        """A call is taken to cost as much as the model's dearest so far. Its first is made alone."""
        if self._options.budget is None:
            return True
        if any(other.in_flight and other.dearest is None for other in self._lines):
            return False
        promised = sum(other.in_flight * (other.dearest or 0) for other in self._lines)
        likely = (line.tally.likely_cost_usd or 0) / line.tally.calls
        return (
            self._spent + promised + (likely if line.dearest is None else line.dearest)
            <= self._options.budget + 1e-12
        )

    async def _call(self, line: Line, task: Task, prompt: Prompt) -> Reply | None:
        """None where the round ended first: that call is still to make, and has not failed."""
        try:
            pages = await asyncio.to_thread(self._pages, prompt.document) if prompt.document else []
        except DocumentUnavailable as error:
            return Reply(error=str(error))
        attempt, not_before = 0, 0.0
        while not self._is_over():
            if time.monotonic() < max(not_before, line.quiet_until):
                await asyncio.sleep(_GLANCE_S)
                continue
            try:
                reply = await line.client.ask(prompt, pages)
            except Failure as failure:
                attempt += 1
                doubtful = failure.cause in (Cause.FORBIDDEN, Cause.UNREACHABLE) and not line.reached
                if failure.cause is Cause.HOPELESS or (doubtful and not task.failed_before):
                    self._give_up(f"{line.tally.model} cannot be asked", failure)
                elif attempt >= _ATTEMPTS.get(failure.cause, 1):
                    return self._failed(line, task, failure)
                backoff = min(_FIRST_WAIT_S * 2 ** (attempt - 1), _LONGEST_BACKOFF_S) * random.uniform(
                    0.75, 1
                )
                not_before = time.monotonic() + (backoff if failure.wait_s is None else failure.wait_s)
                if failure.cause is Cause.LIMITED:
                    line.quiet_until = max(line.quiet_until, not_before)
            else:
                line.reached, line.failures_in_a_row = True, 0
                return reply
        return None

    def _failed(self, line: Line, task: Task, failure: Failure) -> Reply:
        line.failures_in_a_row += failure.cause is not Cause.ITEM and not task.failed_before
        if line.failures_in_a_row >= _FAILURES_IN_A_ROW:
            self._give_up(f"{_FAILURES_IN_A_ROW} calls in a row to {line.tally.model} failed", failure)
        return Reply(error=str(failure))

    def _give_up(self, what: str, failure: Failure) -> None:
        self.fault = self.fault or f"{what} ({str(failure).rstrip('.')}). {failure.advice}".strip()

    def _record(self, line: Line, task: Task, prompt: Prompt, reply: Reply) -> None:
        sent = {"prompt": {name: value for name, value in asdict(prompt).items() if value}}
        line.journal.append(task.key, asdict(reply) | sent)
        tally = line.tally
        if reply.error:
            tally.failed_calls, tally.last_error = tally.failed_calls + 1, reply.error
            return
        tally.replies, tally.cut_off = tally.replies + 1, tally.cut_off + reply.cut_off
        if reply.cost_usd is not None:
            tally.cost_usd = (tally.cost_usd or 0) + reply.cost_usd
        # A server that counts no tokens must not make the budget last for ever.
        cost = (tally.likely_cost_usd or 0) / tally.calls if reply.cost_usd is None else reply.cost_usd
        self._spent, line.dearest = self._spent + cost, max(cost, line.dearest or 0)

    def _pages(self, name: str) -> list[tuple[bytes, str]]:
        document = describe(self._documents, name, lambda _: [])
        if document.problem or document.pages > MOST_PAGES:
            raise DocumentUnavailable(document.problem or f"The document has more than {MOST_PAGES} pages.")
        return [page_image(self._documents, name, page) for page in range(document.pages)]
