"""The errors and warnings that a user can act on. Each carries its cause and its remedies as data."""

from typing import NamedTuple, Self


class Remedy(NamedTuple):
    """One thing that a user can do. The command names an option for it, and a page names a control.

    For example, `Remedy("To average them", "--treat-as", "repeat")` reads on the command line as
    "To average them, say --treat-as repeat."
    """

    purpose: str
    action: str = ""
    """This is an option such as `--column`, or a command such as `withdraw`. Without it, `purpose` is all."""
    value: str = ""

    def __str__(self) -> str:
        if not (typed := f"{self.action} {self.value}".strip()):
            return self.purpose
        return (
            f"{self.purpose}, say {typed}." if typed[0] == "-" else f"{self.purpose}, run `arbiter {typed}`."
        )


class Message(str):
    """A cause with its remedies. As a string it is worded for the command line."""

    cause: str
    remedies: tuple[Remedy, ...]

    def __new__(cls, cause: str, *remedies: Remedy) -> Self:
        if isinstance(cause, Message):
            remedies, cause = (*cause.remedies, *remedies), cause.cause
        message = super().__new__(cls, " ".join([cause, *map(str, remedies)]))
        message.cause, message.remedies = cause, remedies
        return message

    def at(self, file: object, row: int | None = None) -> "Message":
        """Return the same message, beginning with the file and row that it is about."""
        return Message(f"{file}{'' if row is None else f', row {row}'}: {self.cause}", *self.remedies)


class ArbiterError(Exception):
    """The base of every error that Arbiter raises on purpose. Commands print it without a traceback."""

    exit_code = 1

    def __init__(self, cause: str, *remedies: Remedy) -> None:
        self.message = Message(cause, *remedies)
        super().__init__(self.message)


class Refused(ArbiterError):
    """The request is understood, and the workspace's state or rules do not allow it."""


class CannotTell(Refused):
    """Undecided or missing answers could still change the result."""

    exit_code = 3


class BadInput(ArbiterError):
    """A file or argument cannot be read as given. Nothing was changed."""

    exit_code = 2

    @classmethod
    def at(cls, file: object, row: int | None, cause: str, *remedies: Remedy) -> Self:
        """Return the error for a fault in this file and row."""
        return cls(Message(cause, *remedies).at(file, row))
