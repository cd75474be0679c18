"""The version of everything that Arbiter stores or exports."""

from review_app.errors import BadInput

FORMAT_VERSION = 1
RUN_FORMAT = 2
"""A run of format 1 does not say where its calls count, so `board/migrations.py` works that out."""
PUBLICATION_FORMAT = 3
"""Format 1 holds no evidence, and its log does not cover its files. Format 2 has no ties on common items."""


def require_known_format(found: object, what: object, newest: int = FORMAT_VERSION) -> None:
    if not isinstance(found, int) or isinstance(found, bool) or found < 1:
        raise BadInput(f"{what} has no valid format version")
    if found > newest:
        raise BadInput(
            f"{what} has format version {found}, and this Arbiter reads up to {newest}. "
            "Upgrade arbiter-desk to open it."
        )
