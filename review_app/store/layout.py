"""Where things are in a workspace."""

import os
import re
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import BaseFileLock, FileLock

from review_app.errors import BadInput

_NAME = re.compile(r"\w[\w.-]{0,79}")


def scratch_of(workspace: Path) -> Path:
    """Return where the cache and the locks go: the workspace, or a temporary folder if that is read-only."""
    read_only = workspace.exists() and not os.access(workspace, os.W_OK)
    return Path(_temporary_folder(workspace).name) if read_only else workspace


@cache
def _temporary_folder(_workspace: Path) -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix="arbiter-")


def benchmark_names(workspace: Path) -> list[str]:
    """Return the names of the workspace's benchmarks."""
    return [
        folder.name
        for folder in visible_folders(workspace / "benchmarks")
        if _NAME.fullmatch(folder.name) and BenchmarkPaths(workspace, folder.name).exists
    ]


def visible_folders(parent: Path) -> list[Path]:
    """Return the folders in `parent`, except hidden ones, which are still being written or were abandoned."""
    if not parent.is_dir():
        return []
    return sorted(path for path in parent.iterdir() if not path.name.startswith(".") and path.is_dir())


class BenchmarkPaths:
    """The files and folders of one benchmark."""

    def __init__(self, workspace: Path, name: str) -> None:
        if not _NAME.fullmatch(name):
            raise BadInput(f"{name!r} cannot name a benchmark: use letters, digits, '-', '_' and '.'")
        self.workspace, self.name = workspace, name
        self.folder = workspace / "benchmarks" / name
        """The folder with its settings, items and documents."""
        self.grid = self.folder / "benchmark.toml"
        self.items = self.folder / "items.jsonl"
        self.owners_items = self.folder / "owners-items.json"
        """The record of which items the owner gave too, so that withdrawing a run does not remove them."""
        self.runs = workspace / "runs" / name
        """The folder that holds a folder for each run."""
        self.shared_log = workspace / "verdicts" / f"{name}.audit.jsonl"
        """The audit log by which verdicts travel in version control. The ledger takes its new events."""
        self.published = workspace / "published" / name
        """The folder that holds a folder for each publication."""

    @property
    def exists(self) -> bool:
        """Whether the benchmark has settings or items."""
        return self.grid.is_file() or self.items.is_file()

    @property
    def cache(self) -> Path:
        """The folder for derived data, which is safe to delete."""
        return scratch_of(self.workspace) / ".cache" / self.name

    def lock(self, purpose: str) -> BaseFileLock:
        """Return a lock between processes, which the system releases when its holder dies.

        Locks are not in the cache, since deleting that must not let two rounds pay for the same calls.
        """
        scratch = scratch_of(self.workspace)
        for folder in (scratch / ".cache", locks := scratch / ".locks"):
            if not (ignore := folder / ".gitignore").exists():
                folder.mkdir(parents=True, exist_ok=True)
                ignore.write_text("*\n")
        return FileLock(locks / f"{self.name}.{purpose}.lock")


_RULES = [f"/{folder}/** -text".encode() for folder in ("benchmarks", "runs", "verdicts", "published")]


def keep_bytes_in_git(workspace: Path) -> None:
    """Add rules to `.gitattributes` so that Git does not change line ends, which would break the hashes."""
    path = workspace / ".gitattributes"
    present = path.read_bytes() if path.exists() else b""
    if lacking := [rule for rule in _RULES if rule not in present.splitlines()]:
        with path.open("ab") as file:
            file.write(b"\n" if present else b"")
            file.write(b"\n".join([b"# Arbiter checks these files by hash.", *lacking, b""]))
