"""Rounds of calls that a page started. They belong to the server, and so outlast the tab."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field

from review_app.calling.calls import Called
from review_app.errors import ArbiterError, Refused

Asking = Callable[..., Called]
"""`Desk.run` or `Desk.advise`, with what to ask already given."""


@dataclass(eq=False)
class Job:
    title: str
    author: str
    advises: bool
    ask: Asking
    stop: threading.Event = field(default_factory=threading.Event)
    ended: threading.Event = field(default_factory=threading.Event)
    progress: tuple[str, int, int | None] = ("Starting", 0, None)
    agreed: Called | None = None
    """The plan that was on screen. The round makes no more calls than that."""
    result: Called | None = None
    error: str | None = None

    def carry_out(self) -> None:
        try:
            self.result = self.ask(progress=self._note, stop=self.stop, agreed=self.agreed)
        except (ArbiterError, OSError) as error:
            self.error = str(error)
        finally:
            self.ended.set()

    def _note(self, doing: str, done: int, total: int | None) -> None:
        self.progress = doing, done, total


class Jobs:
    """The latest of each benchmark."""

    def __init__(self) -> None:
        self._latest: dict[str, Job] = {}
        self._lock = threading.Lock()

    def latest(self, benchmark: str) -> Job | None:
        return self._latest.get(benchmark)

    def running(self, benchmark: str) -> Job | None:
        return job if (job := self.latest(benchmark)) and not job.ended.is_set() else None

    def start(self, benchmark: str, job: Job) -> None:
        """The same job again does nothing, so that a double click is not paid for twice."""
        with self._lock:
            if job is self.latest(benchmark) or job.ended.is_set():
                return
            if other := self.running(benchmark):
                raise Refused(f"{other.author} has started a round of calls meanwhile. Wait for it to end.")
            self._latest[benchmark] = job
        threading.Thread(target=job.carry_out).start()

    def stop_all(self) -> list[Job]:
        """Returns those that are still waiting for their calls in flight."""
        running = [job for job in list(self._latest.values()) if not job.ended.is_set()]
        for job in running:
            job.stop.set()
        return running
