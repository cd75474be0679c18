"""The version of everything that Arbiter stores or exports, and how it writes times."""

from datetime import UTC, datetime

from review_app.errors import BadInput

FORMAT_VERSION = 1
RUN_FORMAT = 2
"""A run of format 1 does not say where its calls count, so `migrations/run_slots.py` works that out."""
PUBLICATION_FORMAT = 3
"""Format 1 holds no evidence, and its log does not cover its files. Format 2 has no ties on common items."""


def require_known_format(found: object, what: object, newest: int = FORMAT_VERSION) -> None:
    """Refuse the version `found` unless it is from 1 to `newest`. `what` names the file in the message."""
    if type(found) is not int or found < 1:
        raise BadInput(f"{what} has no valid format version")
    if found > newest:
        raise BadInput(
            f"{what} has format version {found}, and this Arbiter reads up to {newest}. "
            "Upgrade arbiter-desk to open it."
        )


def utc_now() -> str:
    """Return the time as it is stored, such as `2031-04-01T09:30:00.000Z`."""
    return datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def folder_stamp(time: str) -> str:
    """Return a `time` from `utc_now` as a folder's name, which is valid on Windows and sorts by time."""
    return time.replace("-", "").replace(":", "")
