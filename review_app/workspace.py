"""A workspace is a folder of benchmarks, with the ledger that they share."""

import getpass
import os
import threading
from pathlib import Path

from review_app.board.live import LiveBenchmark
from review_app.errors import BadInput, Refused, Remedy
from review_app.ledger.audit_log import import_log, verified_log
from review_app.ledger.chain import Chain
from review_app.ledger.database import URL_VARIABLE, Database
from review_app.names import known_spelling
from review_app.progress import Progress
from review_app.store import atomic
from review_app.store.layout import BenchmarkPaths, benchmark_names, keep_bytes_in_git, scratch_of
from review_app.store.settings import starter_grid
from review_app.wording import did_you_mean

FIRST_BENCHMARK = "main"
_CHOOSE = Remedy("To choose one", "-b", "NAME")


def login_name() -> str:
    """Return the name under which this process runs, or "owner" where it has none."""
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "owner"


class Workspace:
    """Finds a workspace's benchmarks by name, and keeps one `LiveBenchmark` for each.

    Args:
        root: The workspace's folder, which need not exist yet.
        ledger_url: The address of a PostgreSQL ledger. By default it is `ARBITER_LEDGER_URL`, if that is set.
        progress: Called during long jobs.
    """

    def __init__(self, root: Path, ledger_url: str | None, progress: Progress) -> None:
        if root.exists() and not root.is_dir():
            raise BadInput(f"{root} is a file, and a workspace is a folder.")
        self.root = root.resolve()
        ledger_url = ledger_url or os.environ.get(URL_VARIABLE)
        ledger = self.root / "verdicts" / "ledger.sqlite"
        # A read-only clone has only its logs, which need a ledger to be read into.
        temporary = not (ledger_url or ledger.exists()) and scratch_of(self.root) != self.root
        self.database = Database(
            scratch_of(self.root) / ledger.name if temporary else ledger, ledger_url, temporary
        )
        self.progress = progress
        self._live: dict[str, LiveBenchmark] = {}
        self._lock = threading.Lock()

    def choose(self, name: str | None, *, may_be_new: bool = False) -> BenchmarkPaths:
        """Return the paths of the benchmark with this `name`, or of the only one where `name` is None.

        With `may_be_new`, the benchmark need not exist yet.
        """
        names = benchmark_names(self.root)
        if name is not None and ((paths := self._paths(name, names)).exists or may_be_new):
            return paths
        if not names and not may_be_new:
            raise BadInput(
                f"{self.root} has no benchmark.",
                Remedy("To start one", "add", "FILE"),
                Remedy("To use another workspace", "-w", "PATH"),
                Remedy("To see an example", "demo"),
            )
        if name is not None:
            others = did_you_mean(name, names) or f" This workspace has: {', '.join(names)}."
            raise BadInput(f"There is no benchmark {name!r}.{others}", _CHOOSE)
        if len(names) > 1:
            raise BadInput(f"This workspace has several benchmarks: {', '.join(names)}.", _CHOOSE)
        return BenchmarkPaths(self.root, names[0] if names else FIRST_BENCHMARK)

    def live(self, paths: BenchmarkPaths) -> LiveBenchmark:
        """Return the object that keeps this benchmark's derived state, which all threads share."""
        with self._lock:
            if paths.name not in self._live:
                self._live[paths.name] = LiveBenchmark(paths, Chain(self.database, paths.name), self.progress)
            return self._live[paths.name]

    def start(self, name: str | None, question: str) -> Path:
        """Write the settings file of a new benchmark that is to answer `question`, and return its path."""
        paths = self._paths(name or FIRST_BENCHMARK, benchmark_names(self.root))
        if paths.exists:
            raise Refused(f"The benchmark {paths.name!r} exists already, in {paths.folder}.")
        atomic.write_file(paths.grid, starter_grid(question).encode())
        keep_bytes_in_git(self.root)
        return paths.grid

    def restore(self, log: Path, name: str | None) -> int:
        """Add the events of an exported `log` that the ledger lacks, and return how many there were.

        With a `name`, the log must be that benchmark's.
        """
        self.database.require_lasting()
        first = next(iter(verified_log(log, name)), None)
        return (
            import_log(log, Chain(self.database, BenchmarkPaths(self.root, first["benchmark"]).name))
            if first
            else 0
        )

    def _paths(self, name: str, names: list[str]) -> BenchmarkPaths:
        """Use the folder's own spelling, since the ledger does, although some disks would accept any."""
        return BenchmarkPaths(self.root, known_spelling(name, names))
