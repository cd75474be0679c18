"""The queries in `sql/`. Each follows a line `-- name: NAME`, and is known as `FILE.NAME`."""

import re
from functools import cache
from pathlib import Path

_FOLDER = Path(__file__).with_name("sql")


@cache
def query(name: str) -> str:
    file, _, part = name.partition(".")
    whole = (_FOLDER / f"{file}.sql").read_text(encoding="utf-8")
    if not part:
        return whole
    _, *named = re.split(r"^-- name: (\w+)\n", whole, flags=re.MULTILINE)
    return str(dict(zip(named[::2], named[1::2], strict=True))[part])
