"""Files and folders that appear whole or not at all."""

import hashlib
import os
import shutil
import stat
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

UNFINISHED = ".unfinished-"
_WRITABLE = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


def write_file(path: Path, content: bytes) -> None:
    """Replace a file's content, so that a crash leaves either the old or the new."""
    with staged(path.parent) as folder:
        draft = folder / path.name
        draft.write_bytes(content)
        _flush(draft)
        draft.replace(path)
    _flush(path.parent)


@contextmanager
def staged(parent: Path) -> Iterator[Path]:
    """Yield a hidden folder in `parent`. It is removed afterwards, unless the caller has moved it."""
    folder = parent / f"{UNFINISHED}{uuid.uuid4().hex}"
    folder.mkdir(parents=True)
    try:
        yield folder
    finally:
        remove(folder)


def seal(folder: Path, target: Path) -> None:
    """Move a staged folder into use, on disk for certain and read-only."""
    for path in [*folder.rglob("*"), folder]:
        _flush(path)
    make_read_only(folder)
    folder.rename(target)
    _flush(target.parent)


def make_read_only(folder: Path) -> None:
    """Take away the permission to write to each file in the folder."""
    # Files only: read-only folders would defeat `rm -r`, `git clean` and moving the workspace.
    for path in folder.rglob("*"):
        if path.is_file():
            path.chmod(path.stat().st_mode & ~_WRITABLE)


def sweep(parent: Path) -> None:
    """Remove what a killed process left. Call it under the lock that writers to `parent` hold."""
    for folder in parent.glob(f"{UNFINISHED}*"):
        remove(folder)


def remove(folder: Path) -> None:
    """Remove a folder with all that it holds, if it exists."""
    shutil.rmtree(folder, ignore_errors=True)


def file_hash(path: Path) -> str:
    """Return the SHA-256 of a file, in hexadecimal."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def hash_if_present(path: Path) -> str | None:
    """Return the file's SHA-256, or None if there is no such file."""
    return file_hash(path) if path.is_file() else None


def _flush(path: Path) -> None:
    if os.name == "nt" and path.is_dir():
        return
    descriptor = os.open(path, os.O_RDWR if os.name == "nt" else os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
