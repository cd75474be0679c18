"""Checking the options that a command or a program gives."""

from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from review_app.errors import BadInput


class CheckedOptions(BaseModel):
    """A set of options. One that is unknown or out of range is refused under its name on the command line."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    def __init__(self, **given: Any) -> None:
        try:
            super().__init__(**given)
        except ValidationError as error:
            problem = error.errors()[0]
            cause = problem["msg"].removeprefix("Value error, ").replace("Input should", "it should")
            raise BadInput(f"--{str(problem['loc'][0]).replace('_', '-')}: {cause}.") from None
