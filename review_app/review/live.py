"""A benchmark as it is now: follows the files and the ledger, and derives only what changed."""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from review_app.board import cache
from review_app.board.board import Board
from review_app.board.build import load_board
from review_app.bulk import collector_paused
from review_app.errors import ArbiterError, BadInput
from review_app.intake.delivery import stored_grid
from review_app.intake.store.documents import documents_signature
from review_app.intake.store.layout import BenchmarkPaths, visible_folders
from review_app.intake.store.runs import Run, stored_runs
from review_app.ledger.access import Access
from review_app.ledger.audit_log import verified_log
from review_app.ledger.chain import Chain
from review_app.ledger.database import file_stamp
from review_app.ledger.events import SYSTEM_AUTHOR, Draft, derived_id
from review_app.ledger.history import Decisions, History
from review_app.ledger.payloads import Invited, KeyKept, Payload, RunAdded, SeedSet
from review_app.progress import Progress
from review_app.review.snapshot import Snapshot
from review_app.review.tally import Tally
from scoring import Grid

# Looking at every document takes long in a big benchmark, so it may use this share of the time.
_DOCUMENT_CHECK_SHARE = 0.02
_FEW_DOCUMENTS = 30


class Live:
    """Read `grid`, `history` and `tally` only inside `current()`."""

    grid: Grid
    tally: Tally

    def __init__(self, paths: BenchmarkPaths, chain: Chain, progress: Progress) -> None:
        self.paths, self.chain, self._progress = paths, chain, progress
        self.history = History(chain)
        self._lock = threading.RLock()
        self._derived_from: object = None
        self._documents: tuple[float, Sequence[object]] = (0.0, ())
        self._snapshot: Snapshot | None = None

    @property
    def board(self) -> Board:
        return self.tally.board

    @contextmanager
    def current(self, *, tolerant: bool = False) -> Iterator[None]:
        """With `tolerant`, a file that an owner has just broken leaves the last good state in use."""
        with self._lock:
            self.read_ledger()
            try:
                self._follow_files()
            except ArbiterError:
                if not tolerant or self._derived_from is None:
                    raise
            self.tally.catch_up()
            yield

    def read_ledger(self) -> History:
        with self._lock:
            if not self.history.head.seq:
                self.start_from_log()
            with collector_paused():
                if self.history.catch_up():
                    return self.history
            # Another ledger was put in this one's place.
            self.history, self._snapshot = History(self.chain), None
            if self._derived_from:
                self.tally = Tally(self.board, self.history)
            return self.read_ledger()

    def start_from_log(self) -> None:
        if self.paths.starting_log.is_file() and not self.chain.head().seq:
            self.chain.extend(verified_log(self.paths.starting_log, self.paths.name))

    def snapshot(self) -> Snapshot:
        with self.current():
            if self._snapshot is None or self._snapshot.head != self.history.head:
                self._snapshot = Snapshot.of(self.grid, self.history, self.tally, self.history.decisions)
            return self._snapshot

    def snapshot_after(self, drafts: Sequence[Draft[Payload]] = (), grid: Grid | None = None) -> Snapshot:
        """What the benchmark would be with these owners' decisions or this grid. Nothing is stored."""
        with self.current():
            grid, decisions = grid or self.grid, self.history.decisions
        for draft in drafts:
            decisions = decisions.after(draft.payload)
        board = self._load(grid, decisions)
        with self._lock:
            kept = (draft.payload for draft in drafts if isinstance(draft.payload, KeyKept))
            history = self.history.reopening(case for key in kept for case in key.reopens)
            tally = Tally(board, history)
            tally.catch_up()
            return Snapshot.of(grid, history, tally, decisions)

    def record(self, drafts: Sequence[Draft[Payload]]) -> int:
        """Append to the ledger. One that is still empty first learns of the seed and the runs."""
        if not self.history.head.seq:
            self.record_setup(SYSTEM_AUTHOR)
        return self.chain.append(drafts)

    def record_setup(self, author: str) -> None:
        """Tell the ledger of the seed and the runs that it does not know; a new one, of who has access."""
        with self._lock:
            history, seed = self.read_ledger(), stored_grid(self.paths).review.seed
            drafts: list[Draft[Payload]] = [
                _run_added(run, author)
                for run in stored_runs(self.paths, advice=True)
                if run.name not in history.run_hashes
            ]
            if history.seeds[-1:] != [seed]:
                event_id = derived_id(SeedSet.kind, len(history.seeds), seed)
                drafts.insert(0, Draft(author, SeedSet(seed=seed), event_id))
            if not history.head.seq:
                drafts += _already_invited(Access(self.chain.database))
            self.chain.append(drafts)
            history.catch_up()

    def note_setup(self) -> None:
        """Record a changed seed, or a run that came by other means, without sorting anything."""
        with self._lock, suppress(BadInput):
            # An empty ledger stays empty until something is written, so that `restore` can still fill it.
            if self.read_ledger().head.seq:
                self.record_setup(SYSTEM_AUTHOR)

    def _follow_files(self) -> None:
        signature = (
            file_stamp(self.paths.grid),
            file_stamp(self.paths.items),
            visible_folders(self.paths.runs),
            self._documents_signature(),
            self.history.decisions,
        )
        if signature == self._derived_from and cache.is_whole(self.board.folder):
            return
        grid = stored_grid(self.paths)
        self.note_setup()
        self.tally = Tally(self._load(grid, self.history.decisions), self.history)
        self.grid, self._derived_from, self._snapshot = grid, signature, None

    def _load(self, grid: Grid, decisions: Decisions) -> Board:
        return load_board(self.paths, grid, decisions, self._progress)

    def _documents_signature(self) -> object:
        due, signature = self._documents
        if (started := time.monotonic()) >= due or len(signature) <= _FEW_DOCUMENTS:
            signature = documents_signature(self.paths)
            self._documents = (started + (time.monotonic() - started) / _DOCUMENT_CHECK_SHARE, signature)
        return signature


def _already_invited(access: Access) -> Iterator[Draft[Payload]]:
    for place, person in enumerate(person for person in access.people() if not person.revoked):
        # Not from the name, which a publication may withhold and which could be guessed from its hash.
        event_id = derived_id(Invited.kind, place)
        yield Draft(SYSTEM_AUTHOR, Invited(subject=person.name, role=str(person.role)), event_id)


def _run_added(run: Run, author: str) -> Draft[RunAdded]:
    added = RunAdded(run=run.name, run_hash=run.hash, models=run.models, calls=run.calls, adviser=run.adviser)
    return Draft(author, added, derived_id(added.kind, run.name))
