"""The most that Arbiter reads. Each limit is well above what real benchmarks hold."""

_MIB = 2**20
_GIB = 2**30

MAX_FILE_BYTES = 4 * _GIB
"""A file that is read a row at a time: JSONL, CSV, TSV, Inspect's `.eval`; Parquet, also unpacked."""

MAX_PARQUET_ROWS = 50_000_000
"""A few bytes can stand for any number of equal rows."""

MAX_WHOLE_FILE_BYTES = 256 * _MIB
"""What has to be held in memory at once: a `.json` file, a workbook, one member of an archive."""

MAX_UNPACKED_BYTES = 8 * _GIB
"""All the members of an Inspect archive together."""

MAX_WORKBOOK_UNPACKED_BYTES = 512 * _MIB

MAX_LINE_BYTES = 64 * _MIB
"""One line of JSONL or CSV, or a row of Parquet. A harness's line can hold long prompts and images."""

MAX_REPLY_CHARACTERS = 4_000_000

MAX_JSON_VALUES = 10_000_000
"""The values in one JSON document: a short one takes fifty times its size once parsed."""

MAX_NESTING = 100
"""Levels of JSON arrays and objects."""

MAX_COLUMNS = 16_384

MAX_GRID_BYTES = 1 * _MIB

MAX_DOCUMENT_BYTES = 100 * _MIB
"""An item's image or PDF."""

MAX_IMAGE_PIXELS = 80_000_000


def in_words(size: int) -> str:
    """Return a `size` in bytes as a message gives it, such as "4 GiB"."""
    for unit, name in ((_GIB, "GiB"), (_MIB, "MiB")):
        if size >= unit:
            return f"{size / unit:g} {name}"
    return f"{size:,} bytes"
