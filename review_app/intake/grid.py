"""`benchmark.toml`, with errors that say what to write instead."""

import re
import tomllib
from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from review_app import limits
from review_app.errors import BadInput
from review_app.intake.files.source import Source
from review_app.wording import did_you_mean
from scoring.grid import FieldSpec, Grid, ReviewSpec, TaskSpec
from scoring.prompt import PromptSpec

_MOST_PROBLEMS = 10
_SECTIONS: dict[str, type[BaseModel]] = {
    "at the top, before any [section]": Grid,
    "under [fields.NAME]": FieldSpec,
    "under [tasks.NAME]": TaskSpec,
    "under [review]": ReviewSpec,
    "under [prompt]": PromptSpec,
}
_SLIPS = (
    (r"=\s*[“”‘’„]", "Use straight quotes."),
    (r"[\xa0\u202f\u3000]", "The line has a no-break space: type an ordinary one."),
    (r"=\s*\d+,\d", "Write decimals with a point."),
    (r"=\s*\d[\d.]*\s*%", "Write a share, such as 0.1 for 10%."),
    (r"=\s*(True|False|TRUE|FALSE)\b", "Write true or false in small letters."),
    (r'=\s*".*\\', "Put text with a backslash in single quotes."),
    (r"=\s*[^\W\d]", "Put text in quotes."),
)


class BadGrid(BadInput):
    """The text is no grid, which Settings can mend."""


def grid_text(path: Path) -> str:
    """The file as it is stored: UTF-8, with plain line ends."""
    source = Source(path)
    source.require_size(limits.MAX_GRID_BYTES, "a grid", "Is it the right file?")
    if source.is_archive or source.is_parquet:
        raise source.error("a grid is a TOML text file")
    return re.sub(r"\r\n?", "\n", source.head)


def read_grid(path: Path) -> Grid:
    return parse_grid(grid_text(path), path)


def parse_grid(text: str, file: object) -> Grid:
    try:
        return Grid.model_validate(tomllib.loads(text, parse_float=Decimal))
    except ValidationError as error:
        cause = "\n  ".join(_explained(problem) for problem in error.errors()[:_MOST_PROBLEMS])
    except RecursionError:
        cause = "it is nested too deeply to be a grid"
    except (ValueError, ArithmeticError) as error:
        cause = f"it is not valid TOML: {error}.{_advice(text, str(error))}"
    raise BadGrid.at(file, None, cause)


def _advice(text: str, message: str) -> str:
    place = re.search(r"at line (\d+)", message)
    line = text.rstrip("\n").split("\n")[-1] if place is None else text.split("\n")[int(place[1]) - 1]
    return next((f" {advice}" for slip, advice in _SLIPS if re.search(slip, line)), "")


def _explained(problem: ErrorDetails) -> str:
    place = [str(step) for step in problem["loc"]]
    name, given = ".".join(place), problem["input"]
    if problem["type"] == "extra_forbidden":
        return f"unknown key {name!r}.{_where_it_belongs(place)}"
    if problem["type"] in ("model_type", "dict_type"):
        return f"{name} is a section: write [{name}] and its keys below it."
    cause = problem["msg"].removeprefix("Value error, ").replace("Input should", "it should")
    if problem["type"] == "value_error":
        return f"{name}: {cause}."
    choices = re.findall(r"'(\w+)'", str(problem.get("ctx", {}).get("expected", "")))
    advice = did_you_mean(given.lower(), choices) if isinstance(given, str) else ""
    shown = repr(given) if isinstance(given, str) else str(given)
    return f"{name} is {shown[:60]}, but {cause.replace('valid tuple', 'list, in brackets')}.{advice}"


def _where_it_belongs(place: Sequence[str]) -> str:
    key = place[-1]
    for where, section in _SECTIONS.items():
        if key in section.model_fields:
            return f" It belongs {where}."
    keys = list(_section_at(place[:-1]).model_fields)
    return did_you_mean(key.lower(), keys) or f" The keys here are {', '.join(keys)}."


def _section_at(place: Sequence[str]) -> Any:
    if not place:
        return Grid
    annotation = Grid.model_fields[place[0]].annotation
    return get_args(annotation)[1] if place[1:] else annotation
