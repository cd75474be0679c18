"""The version of everything that Arbiter stores or exports, and how it writes times."""

from datetime import UTC, datetime

from review_app.errors import BadInput

FORMAT_VERSION = 1
RUN_FORMAT = 2
"""A run of format 1 does not say where its calls count, so `migrations/run_slots.py` works that out."""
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


def utc_now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def folder_stamp(time: str) -> str:
    """`utc_now` without the characters that Windows refuses in a name. It sorts by time."""
    return time.replace("-", "").replace(":", "")
