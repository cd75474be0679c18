"""Items as the first release stored them."""

from collections.abc import Mapping
from typing import Any

from review_app.intake.files.json_text import as_rows
from scoring.nesting import leaves


def with_flat_names(reference: Mapping[str, Any]) -> dict[str, Any]:
    """Return a reference in a form in which old and new copies are equal.

    The first release kept a sheet's nested fields under flat names, and its rows as text.
    """
    return {
        ".".join(route): as_rows(value) if isinstance(value, str) else value
        for route, value in leaves(reference)
    }
