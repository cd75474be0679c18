"""What long jobs share: reporting their progress, and pausing the garbage collector."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager

Progress = Callable[[str, int, int | None], None]
"""Called with what is being done, how much is done, and the total where it is known."""


def silent(doing: str, done: int, total: int | None) -> None:
    """Report nothing."""


@contextmanager
def collector_paused() -> Iterator[None]:
    """Pause Python's cycle collector, which would walk a long job's objects again and again and free none."""
    was_running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_running:
            gc.enable()
