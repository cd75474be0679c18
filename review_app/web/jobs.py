"""Rounds of model calls that a page started. They run in the server, and so outlast the browser tab."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field

from review_app.calling.calls import CallResult
from review_app.errors import ArbiterError, Refused
from review_app.web.rendering import worded


@dataclass(eq=False)
class Job:
    """One round of calls, from its plan to its result."""

    title: str
    author: str
    advises: bool
    budget: float | None
    ask: Callable[..., CallResult]
    """`Desk.run` or `Desk.advise`, with the model and the options already given."""
    plan: CallResult
    """The plan that is on screen. The round makes no more calls than that."""
    stop: threading.Event = field(default_factory=threading.Event)
    ended: threading.Event = field(default_factory=threading.Event)
    progress: tuple[object, ...] = ("Starting", 0, None)
    """What is being done, how many calls are done, and their total."""
    result: CallResult | str = "It ended on a fault of the desk, which its terminal shows."
    """Once it has ended, what came of the calls, or else why they failed."""

    def run(self) -> None:
        """Make the calls, and keep the result."""
        try:
            self.result = self.ask(progress=self._note, stop=self.stop, agreed=self.plan)
        except (ArbiterError, OSError) as error:
            # Only the text is kept. The error's traceback would keep the round's connections and threads.
            self.result = worded(error)
        finally:
            self.ended.set()

    def _note(self, *progress: object) -> None:
        self.progress = progress


class Jobs:
    """The latest job of each benchmark. Each runs in a thread that ends with it."""

    def __init__(self) -> None:
        self.latest: dict[str, Job] = {}
        self._lock = threading.Lock()

    def running(self, benchmark: str) -> Job | None:
        """Return the `benchmark`'s job, if one is under way."""
        return job if (job := self.latest.get(benchmark)) and not job.ended.is_set() else None

    def start(self, benchmark: str, job: Job) -> None:
        """Start a `job`. Starting it again does nothing, so that a double click is not paid for twice."""
        with self._lock:
            if job is self.latest.get(benchmark) or job.ended.is_set():
                return
            if other := self.running(benchmark):
                raise Refused(f"{other.author} has started a round of calls meanwhile. Wait for it to end.")
            self.latest[benchmark] = job
        threading.Thread(target=job.run).start()

    def stop_all(self) -> list[Job]:
        """Tell every running job to stop, and return those jobs. They still wait for calls in flight."""
        running = list(filter(None, map(self.running, list(self.latest))))
        for job in running:
            job.stop.set()
        return running
