"""How long jobs report on themselves."""

from collections.abc import Callable

Progress = Callable[[str, int, int | None], None]
"""Called with what is being done, how much is done, and the total where it is known."""


def silent(doing: str, done: int, total: int | None) -> None:
    """Report nothing."""
