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
from review_app.ledger.audit_log import Diverged, last_event_of, verified_log
from review_app.ledger.chain import Chain
from review_app.ledger.database import file_stamp
from review_app.ledger.events import SYSTEM_AUTHOR, Draft, derived_id
from review_app.ledger.history import Decisions, History
from review_app.ledger.payloads import Invited, KeyKept, Payload, RunAdded, SeedSet
from review_app.progress import Progress
from review_app.review.edits import item_edits, setting_values, settings_edit
from review_app.review.snapshot import Snapshot
from review_app.review.tally import Tally
from review_app.wording import count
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
        self._shared_log_seen: object = None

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
            self.follow_shared_log()
            with collector_paused():
                if self.history.catch_up():
                    return self.history
            # Another ledger was put in this one's place.
            self.history, self._snapshot, self._shared_log_seen = History(self.chain), None, None
            if self._derived_from:
                self.tally = Tally(self.board, self.history)
            return self.read_ledger()

    def follow_shared_log(self) -> None:
        """Take the new events of the log in `verdicts/`, which Git may have brought from a colleague."""
        log = self.paths.shared_log
        stamp = file_stamp(log)
        if stamp == self._shared_log_seen and self.history.head.seq:
            return
        if log.is_file() and not self.chain.holds(last_event_of(log)):
            events = verified_log(log, self.paths.name)
            if (shared := self.chain.events_in_common(events)) < min(self.chain.head().seq, len(events)):
                raise Diverged(
                    f"{log} and this workspace's ledger have diverged: "
                    f"they share {count(shared, 'event')}, and "
                    "each has gone on with its own. Neither was changed. To keep the ledger, move that file "
                    "aside. To take the file, move it aside, "
                    "save your own events with `arbiter export audit`, "
                    f"then move {self.chain.database} aside and put the file back."
                )
            self.chain.extend(events)
        self._shared_log_seen = stamp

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
        """Append to the ledger. One that does not know the settings yet first learns of them and the runs."""
        if self.history.settings is None:
            with suppress(BadInput):
                self.record_setup(SYSTEM_AUTHOR)
        return self.chain.append(drafts)

    def record_setup(self, author: str, *, only_changes: bool = False) -> None:
        """Record the runs, settings and edits that the ledger lacks, and in a new one, who has access.

        With `only_changes`, a ledger that has never recorded the settings is not told of them.
        """
        with self._lock:
            history, grid = self.read_ledger(), stored_grid(self.paths)
            runs, seed = stored_runs(self.paths, advice=True), grid.review.seed
            drafts: list[Draft[Payload]] = []
            if history.seeds[-1:] != [seed]:
                values = None if history.head.seq else setting_values(grid)
                event_id = derived_id(SeedSet.kind, len(history.seeds), seed)
                drafts.append(Draft(author, SeedSet(seed=seed, values=values), event_id))
            if history.head.seq and not (only_changes and history.settings is None):
                drafts += filter(None, [settings_edit(self.paths, grid, history, author)])
            drafts += (_run_added(run, author) for run in runs if run.name not in history.runs_added)
            drafts += item_edits(self.paths, [run for run in runs if not run.adviser], history, author)
            if not history.head.seq:
                drafts += _already_invited(Access(self.chain.database))
            self.chain.append(drafts)
            history.catch_up()

    def note_setup(self) -> None:
        """Record edits made by hand, and runs that came by other means, without sorting anything."""
        with self._lock, suppress(BadInput):
            # An empty ledger stays empty until something is written, so that `restore` can still fill it.
            if self.read_ledger().head.seq:
                self.record_setup(SYSTEM_AUTHOR, only_changes=True)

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
