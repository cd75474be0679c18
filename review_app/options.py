"""Checking the options that a command or a program gives."""

from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from review_app.errors import BadInput


class CheckedOptions(BaseModel, extra="forbid", frozen=True):
    """A set of options. One that is unknown or out of range is refused under its name on the command line."""

    def __init__(self, **given: Any) -> None:
        try:
            super().__init__(**given)
        except ValidationError as error:
            problem = error.errors()[0]
            raise BadInput(f"--{str(problem['loc'][0]).replace('_', '-')}: {plain_cause(problem)}.") from None


def plain_cause(problem: ErrorDetails) -> str:
    """Return what pydantic says of a problem, in words that can follow the name of the faulty value."""
    return problem["msg"].removeprefix("Value error, ").replace("Input should", "it should")
