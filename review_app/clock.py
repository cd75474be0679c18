"""UTC time, as Arbiter writes it."""

from datetime import UTC, datetime


def utc_now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def folder_stamp(time: str) -> str:
    """`utc_now` without the characters that Windows refuses in a name. It sorts by time."""
    return time.replace("-", "").replace(":", "")
