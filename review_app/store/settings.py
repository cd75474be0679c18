"""Reads and writes `benchmark.toml`, with errors that say what to write instead."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any, get_args

import orjson
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from review_app import limits
from review_app.errors import BadInput
from review_app.intake.files.source import Source
from review_app.options import plain_cause
from review_app.store import atomic
from review_app.store.layout import BenchmarkPaths
from review_app.wording import did_you_mean
from scoring.grid import FieldSpec, Grid, ReviewSpec, TaskSpec
from scoring.prompt import PromptSpec

Changes = Mapping[str, Any]
"""Nested as the file is. None takes a setting or a section out, so that the default holds."""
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
    """The text cannot be read as settings. The Settings page can mend it."""


def grid_text(path: Path) -> str:
    """Return the text of a settings file, with plain line ends."""
    source = Source(path)
    source.require_size(limits.MAX_GRID_BYTES, "a settings file", "Is it the right file?")
    if source.is_archive or source.is_parquet:
        raise source.error("the settings must be a TOML text file")
    return re.sub(r"\r\n?", "\n", source.head)


def read_grid(path: Path) -> Grid:
    return parse_grid(grid_text(path), path)


def parse_grid(text: str, file: object) -> Grid:
    """Return the settings in this text. An error names `file`, and explains each problem."""
    try:
        return Grid.model_validate(tomllib.loads(text, parse_float=Decimal))
    except ValidationError as error:
        cause = "\n  ".join(_explained(problem) for problem in error.errors()[:_MOST_PROBLEMS])
    except RecursionError:
        cause = "it is nested too deeply to be a settings file"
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
    cause = plain_cause(problem)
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


_BODY = """
# Every key is optional. What follows shows the defaults, or an example where there is none.

# kind = "answers"          # or "fidelity": free text checked against its source
# locale = "en_US"          # how numbers and dates are written; an item's or a field's own wins
# blank_references = "not-stated"  # or "not-scored": a blank among an item's references in a sheet
# answer_marker = "ANSWER:"
# abstentions = ["no data"] # further ways of saying "not stated"
# average = "items"         # or "tasks"
# rank_by = "score"         # or "straight_through", "hallucination_rate"
# guidelines = "Shown to reviewers."

# [fields.total]            # a plain question has one field, named answer
# type = "amount"           # auto, number, amount, date, time, ratio, identifier, text, choice, boolean,
#                           # formula, open
# weight = 3                # 1 to 3, default 1
# critical = true           # an item goes straight through when these are all correct
# aliases = ["gross_total"] # other keys under which replies give it

# [tasks.lookup]
# gate = 1.0                # the least score on this task that passes

# [review]
# control_rate = 0.1        # the share of decided answers that people check
# control_min = 20          # at least this many a model, of correct and of wrong
# reviewers_per_case = 1
# double_check_rate = 0.0   # the share of cases that get a second opinion
# seed = 1

# [prompt]                  # how models are asked
# system = "You are a careful analyst."
# max_tokens = 1000
"""


def starter_grid(question: str = "") -> str:
    """Return the text of a new settings file, in which every key is explained and none is set."""
    if question:
        # A JSON string is a TOML string, but for DEL.
        return f"question = {orjson.dumps(question.replace(chr(0x7F), '')).decode()}\n{_BODY}"
    return f'# question = "In one sentence, what should this benchmark tell you?"\n{_BODY}'


def stored_grid(paths: BenchmarkPaths) -> Grid:
    """Return the benchmark's settings, or the defaults if it has no settings file."""
    return read_grid(paths.grid) if paths.grid.is_file() else Grid()


def incoming_settings(paths: BenchmarkPaths, file: Path | None, changes: Changes) -> tuple[str, Grid]:
    """Return the settings in `file`, or else the stored ones, after `changes`: as text, and as values."""
    text = grid_text(file or paths.grid) if file or paths.grid.is_file() else starter_grid()
    if changes:
        text = changed_text(text, changes, file or paths.grid)
    return text, parse_grid(text, file or paths.grid)


def changed_text(text: str, changes: Changes, file: object) -> str:
    """Return the settings' text with some values changed, and its comments kept."""
    from review_app.store.settings_edit import edited  # tomlkit is slow to import.

    parse_grid(text, file)
    try:
        return edited(text, changes)
    except ValueError as error:
        raise BadInput.at(file, None, f"{error}.") from None


def store_settings(paths: BenchmarkPaths, text: str, *, keep_previous: bool) -> Path | None:
    """Write the settings if they differ. With `keep_previous`, return the file that now has the old ones."""
    kept = None
    if paths.grid.exists():
        if grid_text(paths.grid) == text:
            return None
        if keep_previous:
            atomic.write_file(kept := paths.grid.with_suffix(".previous.toml"), paths.grid.read_bytes())
    atomic.write_file(paths.grid, text.encode())
    return kept
