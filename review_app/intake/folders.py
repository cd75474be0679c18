"""The files that the arguments of `add` stand for."""

import filecmp
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from review_app.errors import BadInput

_SUFFIXES = (
    ".jsonl",
    ".ndjson",
    ".json",
    ".csv",
    ".tsv",
    ".xlsx",
    ".xlsm",
    ".xls",
    ".ods",
    ".eval",
    ".parquet",
)
_DEEPEVAL_RUN = ".latest_test_run.json"
_HIDDEN = (".", "~$", "__MACOSX", "__pycache__", "node_modules")


def files_among(paths: Sequence[Path], besides: Path | None) -> dict[Path, bool]:
    """Return each file once, in order, with whether it was named itself and not just found in a folder.

    The file `besides` is left out where a folder holds it.
    """
    files: dict[Path, tuple[Path, bool]] = {}
    for path in paths:
        if not path.is_dir():
            files[path.resolve()] = path, True
            continue
        if not (found := list(_walk(path))):
            raise BadInput.at(
                path, None, "the folder has no JSONL, JSON, CSV, TSV, xlsx, Parquet or .eval file"
            )
        for file in found:
            if besides is None or file.resolve() != besides.resolve():
                files.setdefault(file.resolve(), (file, False))
    return dict(files.values())


def copies_among(files: Iterable[Path]) -> dict[Path, Path]:
    """Return each file that has the same bytes as an earlier one, with that one."""
    originals: dict[int, list[Path]] = defaultdict(list)
    copies = {}
    for file in files:
        with suppress(OSError):  # Reading the file will say what is wrong.
            alike = originals[file.stat().st_size]
            if twin := next((other for other in alike if filecmp.cmp(other, file, shallow=False)), None):
                copies[file] = twin
            else:
                alike.append(file)
    return copies


def _walk(top: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise BadInput.at(error.filename, None, f"it cannot be read: {error.strerror}")

    for folder, folders, names in os.walk(top, onerror=refuse):
        folders[:] = sorted(
            name for name in folders if not name.startswith(_HIDDEN) and not _is_own(Path(folder, name))
        )
        for name in sorted(names):
            if name.lower().endswith(_SUFFIXES) and (name == _DEEPEVAL_RUN or not name.startswith(_HIDDEN)):
                yield Path(folder, name)


def _is_own(folder: Path) -> bool:
    """Return whether a folder is one that a workspace stores, which `add .` must not take in again."""
    if (folder / "answers.parquet").exists() and (folder / "imported").is_dir():
        return True
    in_workspace = any((folder.parent / "benchmarks").glob("*/benchmark.toml"))
    return in_workspace and folder.name in ("benchmarks", "verdicts", "published")
