"""Folders in `.cache/`, named by a fingerprint of all that they were derived from."""

import os
import zlib
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

from review_app.store import atomic
from review_app.store.layout import visible_folders

CACHE_VERSION = 7
"""Raise it when the layout or meaning of a cached table changes."""
# A few, so that previewing a change does not evict what a running desk reads.
_KEPT = 4
_FINISHED = "finished"


def is_whole(folder: Path) -> bool:
    """Return whether a cached folder was finished, and nobody has deleted or changed a part of it since."""
    try:
        return (folder / _FINISHED).read_text() == _inventory(folder)
    except (OSError, UnicodeError):
        return False


def cached(parent: Path, fingerprint: str, build: Callable[[Path], None]) -> Path:
    """Return the folder for this fingerprint, calling `build` if it is missing. The caller holds the lock
    `sort`.
    """
    folder = parent / fingerprint[:24]
    if is_whole(folder):
        os.utime(folder)
        return folder
    atomic.remove(folder)
    atomic.sweep(parent)
    with atomic.staged(parent) as draft:
        build(draft)
        (draft / _FINISHED).write_text(_inventory(draft))
        draft.rename(folder)
    for old in recent(parent)[_KEPT:]:
        atomic.remove(old)
    return folder


def recent(parent: Path) -> list[Path]:
    """Return the cached folders in `parent`, with the most recently used first."""
    return sorted(visible_folders(parent), key=lambda folder: folder.stat().st_mtime_ns, reverse=True)


def _inventory(folder: Path) -> str:
    with os.scandir(folder) as entries:
        files = sorted(
            (file.name, file.path, file.stat()) for file in entries if file.name.endswith(".parquet")
        )
    return "".join(
        f"{name} {_checksum(path, facts.st_size, facts.st_ctime_ns, facts.st_mtime_ns)}\n"
        for name, path, facts in files
    )


@lru_cache(maxsize=4_096)
def _checksum(path: str, *_stamp: int) -> int:
    """Read again only when the file's stamp changes, since every verdict asks."""
    checksum = 0
    with Path(path).open("rb") as file:
        while block := file.read(2**20):
            checksum = zlib.crc32(block, checksum)
    return checksum
