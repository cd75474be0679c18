"""Lists and objects in a cell, as JSON or Python writes them."""

import ast
import re
import warnings
from contextlib import suppress
from typing import Any

from review_app.intake.files.json_text import NotJson, as_text, parse

_LONGEST_PYTHON = 100_000


def literal(text: str) -> Any:
    """Return the value that the text writes, or else the text itself."""
    with suppress(NotJson):
        return parse(text)
    with (
        suppress(ValueError, SyntaxError, RecursionError, MemoryError),
        warnings.catch_warnings(action="ignore"),
    ):
        if len(text) <= _LONGEST_PYTHON:
            value = _from_python(ast.parse(text, mode="eval").body, text)
            as_text(value).encode()  # A lone surrogate could not be stored.
            return value
    return text


def _from_python(node: Any, text: str) -> Any:
    """Return the value of a Python literal. Unlike `ast.literal_eval`, this keeps numbers as typed."""
    match node:
        case ast.List(members):
            return [_from_python(member, text) for member in members]
        case ast.Dict(keys, values):
            pairs = zip(keys, values, strict=True)
            return {as_text(_from_python(key, text)): _from_python(value, text) for key, value in pairs}
        case ast.Constant(str() | bool() | None as value):
            return value
    if re.fullmatch(r"-?[\d.]+", number := ast.get_source_segment(text, node) or ""):
        return number
    raise ValueError("not a literal")
