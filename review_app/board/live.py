"""The one owner of a benchmark's derived state. It alone decides when that is out of date."""

import threading
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import reduce

from review_app.board.build import load_board
from review_app.board.edits import unrecorded_changes
from review_app.board.snapshot import Snapshot
from review_app.errors import ArbiterError, BadInput
from review_app.ledger.audit_log import import_log
from review_app.ledger.chain import Chain
from review_app.ledger.database import LedgerUnavailable, file_stamp
from review_app.ledger.events import SYSTEM_AUTHOR, Draft
from review_app.ledger.history import Decisions, History
from review_app.ledger.payloads import Payload, ReferenceKept
from review_app.progress import Progress, collector_paused
from review_app.store import cache
from review_app.store.documents import documents_signature
from review_app.store.layout import BenchmarkPaths, visible_folders
from review_app.store.settings import stored_grid
from scoring import Grid

# Looking at every document takes long in a big benchmark, so it may use this share of the time.
_DOCUMENT_CHECK_SHARE = 0.02
_FEW_DOCUMENTS = 30


class LiveBenchmark:
    """Follows a benchmark's files and its ledger, and hands out a `Snapshot` of them.

    The board is built again when the settings, items, documents, runs or owners' decisions change. Any other
    event only advances the snapshot.
    """

    def __init__(self, paths: BenchmarkPaths, chain: Chain, progress: Progress) -> None:
        self.paths, self.chain, self.progress = paths, chain, progress
        self.lock = threading.RLock()
        """Whoever needs both this lock and the ledger's takes this one first."""
        self._history = History(chain)
        self._snapshot: Snapshot | None = None
        self._built_from: object = None
        self._shared_log_seen: object = None
        self._documents: tuple[float, Sequence[object]] = (0.0, ())

    def snapshot(self, *, tolerant: bool = False) -> Snapshot:
        """Return the benchmark as it is now.

        With `tolerant`, a file that an owner has just broken leaves the last good board in use.
        """
        with self.lock:
            self.history()
            try:
                self._follow_files()
            except ArbiterError:
                if not (tolerant and self._snapshot):
                    raise
            return self._advanced()

    def with_new_verdicts(self) -> Snapshot:
        """Return the last snapshot with the events since. It writes nothing, so the ledger may be locked."""
        with self.lock:
            self._history.catch_up()
            return self._advanced()

    def snapshot_after(
        self, payloads: Sequence[Payload] = (), grid: Grid | None = None, without: Iterable[str] = ()
    ) -> Snapshot:
        """Return the benchmark after these decisions or settings, `without` some items. Nothing is stored."""
        now = self.snapshot()
        grid, decisions = grid or now.grid, reduce(Decisions.after, payloads, now.decisions)
        decisions = replace(decisions, dropped=decisions.dropped | dict.fromkeys(without, ""))
        board = load_board(self.paths, grid, decisions, self.progress)
        reopened = (case for kept in payloads if isinstance(kept, ReferenceKept) for case in kept.reopens)
        with self.lock:
            return Snapshot(grid, board, self._history.reopening(reopened), decisions).advanced()

    def history(self) -> History:
        """Return what the ledger says now, without reading or sorting any run."""
        with self.lock, collector_paused():
            self.follow_shared_log()
            if self._history.catch_up():
                return self._history
            # Another ledger was put in this one's place.
            self._history, self._snapshot, self._shared_log_seen = History(self.chain), None, None
            return self.history()

    def withdrawn_runs(self) -> dict[str, str]:
        """Return the name of each withdrawn run, with the reason that the owner gave."""
        return self.history().decisions.withdrawn

    def follow_shared_log(self) -> None:
        """Take the new events of the log in `verdicts/`, which Git may have brought from a colleague."""
        stamp = file_stamp(self.paths.shared_log)
        if stamp and (stamp != self._shared_log_seen or not self._history.head.seq):
            import_log(self.paths.shared_log, self.chain)
        self._shared_log_seen = stamp

    def record(self, author: str, payloads: Iterable[Payload]) -> int:
        """Append these events to the ledger under one author's name."""
        return self.record_drafts([Draft(author, payload) for payload in payloads])

    def record_drafts(self, drafts: Sequence[Draft[Payload]]) -> int:
        """Append events that have their own authors and ids, and return how many were new."""
        self.chain.database.require_lasting()
        if drafts and self._history.settings is None:
            with suppress(BadInput):
                self.record_changes(SYSTEM_AUTHOR)
        return self.chain.append(drafts)

    def record_changes(self, author: str, *, writing: bool = True) -> None:
        """Record the runs, settings and edits that the ledger lacks. See `unrecorded_changes`."""
        with self.lock:
            history = self.history()
            self.chain.append(unrecorded_changes(self.paths, history, author, writing=writing))
            history.catch_up()

    def notice_changes(self) -> None:
        """Record what was changed by hand. A broken file or a read-only ledger does not stop a reader."""
        with suppress(BadInput, LedgerUnavailable):
            self.record_changes(SYSTEM_AUTHOR, writing=False)

    def _advanced(self) -> Snapshot:
        assert self._snapshot
        self._snapshot = self._snapshot.advanced()
        return self._snapshot

    def _follow_files(self) -> None:
        paths, decisions = self.paths, self._history.decisions
        files = file_stamp(paths.grid), file_stamp(paths.items), visible_folders(paths.runs)
        inputs = *files, self._documents_signature(), decisions
        if not (
            self._snapshot and inputs == self._built_from and cache.is_whole(self._snapshot.board.folder)
        ):
            grid = stored_grid(paths)
            self.notice_changes()
            board = load_board(paths, grid, decisions, self.progress)
            self._snapshot, self._built_from = Snapshot(grid, board, self._history, decisions), inputs

    def _documents_signature(self) -> object:
        due, signature = self._documents
        if (started := time.monotonic()) >= due or len(signature) <= _FEW_DOCUMENTS:
            signature = documents_signature(self.paths)
            self._documents = (started + (time.monotonic() - started) / _DOCUMENT_CHECK_SHARE, signature)
        return signature
