"""The public API. Commands and pages call these methods, and nothing below them."""

import copy
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from threading import Event
from types import TracebackType
from typing import Any, Self

from review_app.calling import advising, replies
from review_app.calling.advice_file import Advised
from review_app.calling.calls import Called, Options, RunOptions
from review_app.intake import read_verdicts
from review_app.intake.delivery import Added, Delivery
from review_app.intake.grid_edit import Changes
from review_app.intake.item_file import stored_items
from review_app.intake.store.runs import TreatAs
from review_app.ledger.access import Access, Person
from review_app.ledger.database import URL_VARIABLE
from review_app.ledger.events import person_name
from review_app.progress import Progress, silent
from review_app.ranking import answers, caveats, comparison, health
from review_app.ranking.diff import Diff, diff
from review_app.ranking.order import findings, rank
from review_app.ranking.results import Ranking
from review_app.ranking.settings_effect import SettingsEffect, effect_of_settings
from review_app.ranking.version_scores import VersionScore, version_scores
from review_app.reports import catalogue, exporting, publication, rows, verification
from review_app.reports.audit import AuditFilter, latest_events
from review_app.review import adding, counting, dealing, decisions, judging, keys, people, settings, team
from review_app.review.cards import showing
from review_app.review.cards.card import Card
from review_app.review.disputes import Dispute, Standing, disputes, standings
from review_app.review.fields import FoundField, found_fields
from review_app.review.live import Live
from review_app.review.past_verdicts import PastVerdict, past_verdicts
from review_app.review.verdict_rows import given_rows
from review_app.review.versions import open_between
from review_app.workspace import Workspace, login_name
from scoring import Grid

PathName = str | os.PathLike[str]


class Desk:
    """One benchmark of a workspace, as one person works on it. Safe to share between threads.

    `benchmark` may be left out where there is only one. `author` signs the ledger's events, and is
    the login name by default. Every method sees the files and the ledger as they are at the time.
    """

    def __init__(
        self,
        workspace: PathName = ".",
        benchmark: str | None = None,
        *,
        author: str | None = None,
        ledger_url: str | None = None,
        progress: Progress = silent,
    ) -> None:
        self._workspace = Workspace(Path(workspace), ledger_url or os.environ.get(URL_VARIABLE), progress)
        self._benchmark = benchmark
        self.author = person_name(login_name() if author is None else author)

    def using(self, benchmark: str | None = None, *, author: str | None = None) -> Self:
        """This desk on another benchmark or for another person, sharing its connections and caches."""
        other = copy.copy(self)
        other._benchmark = benchmark or self._benchmark
        other.author = self.author if author is None else person_name(author)
        return other

    def close(self) -> None:
        self._workspace.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.close()

    # The workspace

    @property
    def workspace(self) -> Path:
        return self._workspace.root

    @property
    def benchmark(self) -> str:
        return self._live.paths.name

    @property
    def named_benchmark(self) -> str | None:
        """The benchmark that this desk was opened on, if one was named. Refuses a name that is not there."""
        return self._benchmark and self.benchmark

    @property
    def grid(self) -> Grid:
        with (live := self._live).current():
            return live.grid

    def benchmarks(self) -> list[str]:
        return self._workspace.names()

    def status(self) -> list[catalogue.BenchmarkStatus]:
        """The stage of this desk's benchmark, or of every one where none was named."""
        return [catalogue.status_of(desk._live) for desk in self._each()]

    def init(self, question: str = "") -> Path:
        """Start a benchmark with a commented grid, and return the grid's path."""
        return self._workspace.start(self._benchmark, question)

    # Settings

    def settings(self) -> str:
        """The text of `benchmark.toml`, readable as a grid or not."""
        return settings.settings_text(self._live.paths)

    def fields(self) -> list[FoundField]:
        """The fields that the items have, whether or not the grid names them."""
        return found_fields(self._live.snapshot())

    def tasks(self) -> list[str]:
        return self._live.snapshot().names("task")

    def preview_settings(self, changes: Changes | str) -> SettingsEffect:
        """What `change_settings` would do. Stores nothing."""
        return effect_of_settings(self._live, changes)

    def change_settings(self, changes: Changes | str, reason: str = "", *, over: str | None = None) -> None:
        """Change the settings named, nested as in the file, or the whole text, and record it.

        With `over`, refuse unless the file's text is still that.
        """
        settings.change(self._live, changes, over, self.author, reason)

    # Runs

    def add(
        self,
        *files: PathName,
        items: PathName | None = None,
        grid: PathName | None = None,
        model: str | None = None,
        columns: Mapping[str, str] | None = None,
        checkers: bool = False,
        dry_run: bool = False,
        treat_as: TreatAs | None = None,
        encoding: str | None = None,
        documents: Iterable[PathName] = (),
        replaces: Sequence[str] = (),
        item_columns: Mapping[str, str] | None = None,
        locale: str | None = None,
        blank_references: str | None = None,
    ) -> Added:
        """Store the files as one run, and sort it. Creates workspace and benchmark on first use.

        `documents` are matched to the items by file name. The runs that this `replaces` are withdrawn.
        `locale` and `blank_references` say how to read a sheet's references, and are kept as settings.
        """
        items_file, grid_file = (None if path is None else Path(path) for path in (items, grid))
        delivery = Delivery(
            [*map(Path, files)],
            items_file,
            grid_file,
            model,
            columns or {},
            checkers,
            treat_as,
            encoding,
            [*map(Path, documents)],
            item_columns or {},
            {
                name: value
                for name, value in (("locale", locale), ("blank_references", blank_references))
                if value
            },
        )
        live = self._workspace.live(self._workspace.choose(self._benchmark, may_be_new=True))
        return adding.add(
            live, delivery, replaces, self.author, dry_run=dry_run, progress=self._workspace.progress
        )

    def run(
        self,
        *models: str,
        dry_run: bool = False,
        progress: Progress | None = None,
        stop: Event | None = None,
        agreed: Called | None = None,
        **options: Any,
    ) -> Called:
        """Ask models for the replies that they lack. `options` are the command's; setting `stop` ends it.

        A large spend needs `yes=True`, a `budget`, or `agreed`, which is a dry run that someone has seen.
        """
        progress = progress or self._workspace.progress
        return replies.ask_for_replies(
            self._live,
            models,
            RunOptions(**options),
            self.author,
            dry_run=dry_run,
            progress=progress,
            stop=stop,
            agreed=agreed,
        )

    def advise(
        self,
        advice: advising.Advice | None = None,
        *,
        name: str | None = None,
        model: str | None = None,
        dry_run: bool = False,
        progress: Progress | None = None,
        stop: Event | None = None,
        agreed: Called | None = None,
        **options: Any,
    ) -> Advised:
        """Store another grader's opinions: a file or rows like verdicts, or a model's, asked as by `run`."""
        progress = progress or self._workspace.progress
        return advising.advise(
            self._live,
            advice,
            name,
            model,
            Options(**options),
            self.author,
            dry_run=dry_run,
            progress=progress,
            stop=stop,
            agreed=agreed,
        )

    def runs(self) -> list[decisions.RunSummary]:
        return decisions.list_runs(self._live)

    def withdraw(self, run: str, reason: str, *, undo: bool = False) -> str:
        """Take a run out of the ranking, or put it back. It stays on disk. Returns its full name."""
        draft = decisions.withdrawal(self._live, run, self.author, reason, undo=undo)
        self._live.record([draft])
        return draft.payload.run

    # Review

    def queue(
        self, limit: int | None = None, *, reviewer: str | None = None, between: tuple[str, str] | None = None
    ) -> Iterator[dict[str, Any]]:
        """The open cases in serving order, with only what a reviewer sees; less those `reviewer` judged.

        With `between`, every unjudged case on which those two could differ, queued or not.
        """
        snapshot = self._live.snapshot()
        cases = (
            open_between(snapshot, *between)
            if between
            else snapshot.open_for(reviewer and person_name(reviewer))
        )
        return rows.queue_rows(snapshot, cases[:limit].tolist())

    def widened_cases(self) -> int:
        """How many of the open cases are queued because a control sample failed."""
        snapshot = self._live.snapshot()
        return int((snapshot.wanted[snapshot.widened] > 0).sum())

    def awaiting_others(self) -> int:
        """How many of the open cases the author has judged, so that they wait for a second opinion."""
        return self._live.snapshot().awaiting_others(self.author)

    def judge(
        self,
        verdicts: PathName | Iterable[Mapping[str, Any]],
        *,
        ruling: bool = False,
        columns: Mapping[str, str] | None = None,
        model: str | None = None,
    ) -> judging.Judged:
        """Record a verdict file, or rows with its columns: all or none."""
        if isinstance(verdicts, str | os.PathLike):
            notes: list[str] = []
            read = read_verdicts(
                Path(verdicts),
                notes,
                columns=columns,
                model=model,
                known_items=lambda: stored_items(self._live.paths),
            )
            judged = judging.judge_rows(self._live, read, verdicts, self.author, ruling=ruling)
            judged.warnings += notes
            return judged
        given = given_rows(verdicts, "verdicts")
        return judging.judge_rows(self._live, given, "verdicts", self.author, ruling=ruling)

    def deal(self, request: dealing.DealRequest | None = None) -> dealing.Hand:
        """Reserve the next few cases for the author."""
        return dealing.deal(self._live, self.author, request or dealing.DealRequest())

    def cards(self, cases: Sequence[str], *, whole: bool = False) -> list[Card]:
        """The evidence on each of these cases that is still on the board."""
        return showing.cards(self._live, cases, whole=whole)

    def document_page(self, case: str, page: int = 0) -> tuple[bytes, str]:
        """A page of the case's document as an image, with its media type."""
        return showing.document_page(self._live, case, page)

    def submit(self, submissions: Sequence[judging.Submission]) -> judging.Judged:
        """Record verdicts and undoings that carry their sender's ids, so that a retry is harmless."""
        return judging.submit(self._live, self.author, submissions)

    def my_verdicts(self, limit: int = 50, offset: int = 0) -> list[PastVerdict]:
        return past_verdicts(self._live, self.author, limit, offset)

    # Results

    def rank(self) -> Ranking:
        return rank(self._live.snapshot()).model_copy(deep=True)

    def diff(self, a: str, b: str, *, max_drop: float | None = None) -> Diff:
        """List what broke and what was fixed from `a` to `b`. Each is MODEL or MODEL@VERSION.

        With `max_drop`, a share such as 0.02, the result's `gate` says whether `b` is lower by more.
        """
        return diff(self._live.snapshot(), a, b, max_drop)

    def versions(self) -> list[VersionScore]:
        """The scores of each model that has several versions, oldest first."""
        return version_scores(self._live.snapshot())

    def answers(
        self, only: answers.AnswerFilter | None = None, *, limit: int = 200, offset: int = 0, sort: str = ""
    ) -> answers.AnswerPage:
        """`sort` names a column, with a minus before it for the highest first."""
        return answers.find_answers(
            self._live.snapshot(), only or answers.AnswerFilter(), limit, offset, sort
        )

    def answer_choices(self) -> dict[str, list[str]]:
        """The models, tasks, fields, rules and reasons that `answers` can filter by."""
        return answers.filter_choices(self._live.snapshot())

    def items(
        self, text: str = "", *, limit: int = 500, differing: bool = False
    ) -> list[tuple[str, str | None]]:
        """The id and question of items that contain `text` in either; or only those where models differ."""
        snapshot = self._live.snapshot()
        if not differing:
            return answers.find_items(snapshot, text, limit)
        found = snapshot.rows("finding.items_where_models_differ", text=text, limit=limit)
        return [(row["item"], row["question"]) for row in found]

    def compare(self, item: str) -> comparison.Comparison:
        return comparison.compare(self._live.snapshot(), item)

    def health(self) -> health.Health:
        return health.grader_health(self._live.snapshot())

    def queue_rule(self, rule: str, reason: str = "") -> None:
        """Send everything that this rule of the scorer decided to review."""
        self._live.record([decisions.rule_queueing(self._live.snapshot(), rule, self.author, reason)])

    # Keys

    def suspect_keys(self) -> list[keys.SuspectKey]:
        return keys.suspect_keys(self._live.snapshot())

    def keys_of(self, item: str) -> list[keys.SuspectKey]:
        """One item's references as they now stand, corrections included."""
        return keys.keys_of(self._live.snapshot(), item)

    def unasked_items(self) -> list[str]:
        """The items that no ranked model has a call on."""
        return caveats.unasked_items(self._live.snapshot())

    def dropped_items(self) -> dict[str, str]:
        """The reason, by item."""
        return dict(self._live.read_ledger().decisions.dropped)

    def preview_keys(self, changes: Sequence[keys.KeyChange]) -> Ranking:
        """The ranking as it would be after `change_keys`. Records nothing."""
        return rank(
            self._live.snapshot_after(keys.key_drafts(self._live.snapshot(), changes, self.author, ""))
        )

    def preview_review(self, changes: Sequence[keys.KeyChange]) -> list[str]:
        """Sentences on the verdicts that `change_keys` would stop counting, and the cases it would open."""
        before = self._live.snapshot()
        after = self._live.snapshot_after(keys.key_drafts(before, changes, self.author, ""))
        return counting.effect_on_review(before, after)

    def change_keys(self, changes: Sequence[keys.KeyChange], reason: str) -> None:
        self._live.record(
            keys.key_drafts(self._live.snapshot(), changes, self.author, decisions.required_reason(reason))
        )

    # The team

    def disputes(self) -> list[Dispute]:
        """The cases that wait for a ruling: give it with `judge(..., ruling=True)`."""
        return disputes(self._live.snapshot())

    def standings(self, cases: Sequence[str]) -> list[Standing]:
        """What people have said of each of these cases, and what that comes to."""
        return standings(self._live, self.author, cases)

    def uncounted(self, cases: Sequence[str]) -> dict[str, list[counting.Uncounted]]:
        """By case, the verdicts that do not count now, each with why."""
        return counting.uncounted(self._live, cases)

    def reviewers(self) -> team.Team:
        return team.team_report(self._live)

    def set_aside(self, reviewer: str, reason: str, *, undo: bool = False) -> None:
        """Stop counting all of one reviewer's verdicts in this benchmark, or count them again."""
        self._live.record([decisions.setting_aside(self._live, reviewer, self.author, reason, undo=undo)])

    def invite(self, name: str, role: str | None = None, *, hours: float = 72) -> str:
        """A one-time token: the link is the desk's address, then `/invite/`, then this.

        With no `role`, someone who has access keeps theirs, and anyone else is a reviewer.
        """
        return people.invite(self.access, self._all_live(), self.author, name, role, hours)

    def revoke(self, name: str) -> None:
        people.revoke(self.access, self._all_live(), self.author, name)

    def people(self) -> list[Person]:
        return self.access.people()

    @cached_property
    def access(self) -> Access:
        """What a server needs to check logins."""
        return Access(self._workspace.database)

    # The record

    def export(self, what: str, only: AuditFilter | None = None) -> Iterator[dict[str, Any]]:
        """The rows of `answers`, `outcomes`, `audit` or `cases`."""
        return exporting.export_rows(self._live, what, only)

    def export_text(self, what: str, format: str = "jsonl", only: AuditFilter | None = None) -> Iterator[str]:
        """The same as the lines of a `jsonl` or `csv` file."""
        return exporting.export_lines(self._live, what, format, only)

    def audit(self, only: AuditFilter | None = None, *, limit: int = 500) -> list[dict[str, Any]]:
        """The latest events as readable rows, newest first."""
        return list(islice(latest_events(self._live, only or AuditFilter()), limit))

    def blockers(self) -> list[caveats.Blocker]:
        """What `rank().blocked` says, each with its kind and subject."""
        return list(findings(self._live.snapshot()).blockers)

    def publish(
        self,
        *,
        provisional: bool = False,
        pseudonyms: bool = True,
        withhold: bool = True,
        sign: PathName | None = None,
    ) -> Path:
        """Write a publication, and return its folder.

        Args:
            provisional: Publish although cases are open.
            pseudonyms: False shows the names of those who judged.
            withhold: False quotes questions, references, replies and notes.
            sign: The file of an OpenSSH key.
        """
        key = None if sign is None else Path(sign)
        return publication.publish(
            self._live,
            self.author,
            provisional=provisional,
            pseudonyms=pseudonyms,
            withhold=withhold,
            sign=key,
        )

    def publications(self) -> list[publication.Publication]:
        return publication.publications(self._live.paths)

    def verify(
        self, path: PathName | None = None, *, head: str | None = None, signer: PathName | None = None
    ) -> list[verification.Verification]:
        """Check an exported log or a published folder; or else the workspace, a result a benchmark."""
        if path is not None:
            return [verification.verify_path(Path(path), head, None if signer is None else Path(signer))]
        verification.refuse_signer(signer)
        desks = [self] if head else self._each() or [self]
        return [verification.verify_benchmark(desk._live, head) for desk in desks]

    def restore(self, log: PathName) -> int:
        """Rebuild a benchmark's ledger from a full export, and return how many events it lacked."""
        return self._workspace.restore(Path(log), self._benchmark)

    @property
    def _live(self) -> Live:
        return self._workspace.live(self._workspace.choose(self._benchmark))

    def _all_live(self) -> list[Live]:
        return [self.using(name)._live for name in self.benchmarks()]

    def _each(self) -> list[Self]:
        return [self] if self._benchmark else [self.using(name) for name in self.benchmarks()]
