"""A workspace: its benchmarks, and the ledger that they share."""

import getpass
import threading
from pathlib import Path

from review_app.board.live import LiveBenchmark
from review_app.errors import BadInput, Refused
from review_app.ledger.audit_log import take_log, verified_log
from review_app.ledger.chain import Chain
from review_app.ledger.database import Database
from review_app.names import known_spelling
from review_app.progress import Progress
from review_app.store import atomic
from review_app.store.layout import BenchmarkPaths, benchmark_names, keep_bytes_in_git, scratch_of
from review_app.store.settings import starter_grid
from review_app.wording import did_you_mean

FIRST_BENCHMARK = "main"


def login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "owner"


class Workspace:
    def __init__(self, root: Path, ledger_url: str | None, progress: Progress) -> None:
        if root.exists() and not root.is_dir():
            raise BadInput(f"{root} is a file, and a workspace is a folder.")
        self.root = root.resolve()
        ledger = self.root / "verdicts" / "ledger.sqlite"
        # A read-only clone has only its logs, which need a ledger to be read into.
        temporary = not (ledger_url or ledger.exists()) and scratch_of(self.root) != self.root
        self.database = Database(
            scratch_of(self.root) / ledger.name if temporary else ledger, ledger_url, temporary
        )
        self.progress = progress
        self._live: dict[str, LiveBenchmark] = {}
        self._lock = threading.Lock()

    def names(self) -> list[str]:
        return benchmark_names(self.root)

    def choose(self, name: str | None, *, may_be_new: bool = False) -> BenchmarkPaths:
        """The benchmark of that name, or the only one."""
        names = self.names()
        if name is not None and ((paths := self._paths(name, names)).exists or may_be_new):
            return paths
        if not names and not may_be_new:
            raise BadInput(
                f"{self.root} has no benchmark. Start one with `arbiter add FILE`, name a workspace "
                "with -w, or try `arbiter demo`."
            )
        if name is not None:
            raise BadInput(f"There is no benchmark {name!r}.{did_you_mean(name, names) or _choice(names)}")
        if len(names) > 1:
            raise BadInput(f"This workspace has several benchmarks.{_choice(names)}")
        return BenchmarkPaths(self.root, names[0] if names else FIRST_BENCHMARK)

    def live(self, paths: BenchmarkPaths) -> LiveBenchmark:
        with self._lock:
            if paths.name not in self._live:
                self._live[paths.name] = LiveBenchmark(paths, Chain(self.database, paths.name), self.progress)
            return self._live[paths.name]

    def start(self, name: str | None, question: str) -> Path:
        paths = self._paths(name or FIRST_BENCHMARK, self.names())
        if paths.exists:
            raise Refused(f"The benchmark {paths.name!r} exists already, in {paths.folder}.")
        atomic.write_file(paths.grid, starter_grid(question).encode())
        keep_bytes_in_git(self.root)
        return paths.grid

    def restore(self, log: Path, name: str | None) -> int:
        self.database.require_lasting()
        first = next(iter(verified_log(log, name)), None)
        return (
            take_log(log, Chain(self.database, BenchmarkPaths(self.root, first["benchmark"]).name))
            if first
            else 0
        )

    def _paths(self, name: str, names: list[str]) -> BenchmarkPaths:
        """The ledger knows a benchmark by its folder's spelling, and some disks find a folder by any."""
        return BenchmarkPaths(self.root, known_spelling(name, names))


def _choice(names: list[str]) -> str:
    return f" Choose one with -b: {', '.join(names)}."
