"""The errors that a user can act on. Commands print them without a traceback."""

from typing import Self


class ArbiterError(Exception):
    """The base of every error that Arbiter raises on purpose."""

    exit_code = 1


class Refused(ArbiterError):
    """The request is understood, and the workspace's state or rules do not allow it."""


class CannotTell(Refused):
    """Undecided or missing answers could still change the result."""

    exit_code = 3


class BadInput(ArbiterError):
    """A file or argument cannot be read as given. Nothing was changed."""

    exit_code = 2

    @classmethod
    def at(cls, file: object, row: int | None, cause: str) -> Self:
        return cls(f"{file}: {cause}" if row is None else f"{file}, row {row}: {cause}")
