"""The public API. Commands and pages call these methods, and nothing below them.

Each method imports what it calls, so that a command loads only the code for its own work. The imports at the
top of this file are for type annotations only.
"""

from __future__ import annotations

import copy
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import deepcopy
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from review_app.errors import BadInput
from review_app.progress import Progress, silent

if TYPE_CHECKING:
    from review_app.board.live import LiveBenchmark
    from review_app.board.snapshot import Snapshot
    from review_app.calling.advice_file import Advice, Advised
    from review_app.calling.calls import CallResult
    from review_app.checking import Checked
    from review_app.ledger.access import Access, Person
    from review_app.ledger.payloads import Payload
    from review_app.ranking.answers import AnswerFilter, AnswerPage, Comparison
    from review_app.ranking.caveats import Blocker
    from review_app.ranking.classes import Classes
    from review_app.ranking.diff import Diff
    from review_app.ranking.health import Health
    from review_app.ranking.planning import Plan
    from review_app.ranking.results import Ranking
    from review_app.ranking.scores import VersionScore
    from review_app.ranking.settings_effect import SettingsEffect
    from review_app.reports.audit import AuditFilter
    from review_app.reports.catalogue import BenchmarkStatus
    from review_app.reports.publication import Publication
    from review_app.reports.verification import Verification
    from review_app.review.adding import Added
    from review_app.review.cards.card import Card
    from review_app.review.counting import ReviewCounts, Uncounted
    from review_app.review.dealing import DealRequest, Hand
    from review_app.review.decisions import RunSummary
    from review_app.review.disputes import Dispute, Standing
    from review_app.review.fields import FoundField
    from review_app.review.judging import Judged, Submission
    from review_app.review.past_verdicts import PastVerdict
    from review_app.review.references import KeyChange, SuspectReference
    from review_app.review.team import Team
    from review_app.rows import Row
    from review_app.store.layout import BenchmarkPaths
    from review_app.store.settings import Changes
    from scoring import Grid, Steps

PathName = str | os.PathLike[str]


class Desk:
    """One benchmark of a workspace, as one person works on it.

    It is safe to share between threads, and every method sees the files and the ledger as they are at the
    time. Methods raise `BadInput` for a file or argument that cannot be read, and `Refused` for what the
    rules do not allow. Neither changes anything.

    Args:
        workspace: The folder that holds the benchmarks. It is created when something is first stored.
        benchmark: The benchmark's name. It may be left out where there is only one.
        author: Who signs the ledger's events. By default it is the login name.
        ledger_url: The address of a PostgreSQL ledger. By default it is `ARBITER_LEDGER_URL`, if that is set.
        progress: Called during long jobs with what is being done, how much is done, and the total.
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
        from review_app.ledger.events import person_name
        from review_app.workspace import Workspace, login_name

        self._workspace = Workspace(Path(workspace), ledger_url, progress)
        self._benchmark = benchmark
        self.author = person_name(login_name() if author is None else author)

    def using(self, benchmark: str | None = None, *, author: str | None = None) -> Self:
        """Return this desk on another `benchmark` or for another `author`, sharing its connections."""
        from review_app.ledger.events import person_name

        other = copy.copy(self)
        other._benchmark = benchmark or self._benchmark
        other.author = self.author if author is None else person_name(author)
        return other

    def close(self) -> None:
        """Close the connections to the ledger."""
        self._workspace.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    # The workspace

    @property
    def workspace(self) -> Path:
        """The workspace's folder."""
        return self._workspace.root

    @property
    def benchmark(self) -> str:
        """The name of the benchmark that this desk works on."""
        return self._paths.name

    @property
    def named_benchmark(self) -> str | None:
        """The benchmark that this desk was opened on, if one was named. An unknown name is refused."""
        return self._benchmark and self.benchmark

    @property
    def grid(self) -> Grid:
        """The benchmark's settings."""
        from review_app.store.settings import stored_grid

        return stored_grid(self._paths)

    @property
    def has_references(self) -> bool:
        """Whether answers are compared with references. If not, free text is checked against its source."""
        from scoring.grader import grader_of

        return grader_of(self.grid).compares_with_references

    def benchmarks(self) -> list[str]:
        """Return the names of the workspace's benchmarks."""
        from review_app.store.layout import benchmark_names

        return benchmark_names(self.workspace)

    def status(self) -> list[BenchmarkStatus]:
        """Return the stage of this desk's benchmark, or of every one where none was named."""
        from review_app.reports.catalogue import status_of

        return [status_of(desk._live) for desk in self._each()]

    def init(self, question: str = "") -> Path:
        """Start a benchmark that is to answer `question`, and return the path of its settings file."""
        return self._workspace.start(self._benchmark, question)

    @staticmethod
    def copy_example(folder: PathName) -> bool:
        """Copy the example workspace into a new or empty `folder`. Return False if it is there already."""
        from review_app.example import copy_example

        return copy_example(Path(folder))

    # Settings

    def settings(self) -> str:
        """Return the text of `benchmark.toml`, whether or not it is valid."""
        from review_app.review.settings import settings_text

        return settings_text(self._paths)

    @staticmethod
    def parse_settings(text: str) -> Grid:
        """Return the settings that this `text` of a `benchmark.toml` gives. Nothing is stored."""
        from review_app.store.settings import parse_grid

        return parse_grid(text, "benchmark.toml")

    @staticmethod
    def read_settings(file: PathName) -> Grid:
        """Return the settings in this `file`, which need not belong to a benchmark."""
        from review_app.store.settings import read_grid

        return read_grid(Path(file))

    def fields(self) -> list[FoundField]:
        """Return the fields that the items have, whether or not the settings name them."""
        from review_app.review.fields import found_fields

        return found_fields(self._now)

    def tasks(self) -> list[str]:
        """Return the names of the items' tasks."""
        return self._now.names("task")

    def preview_settings(self, changes: Changes | str) -> SettingsEffect:
        """Return what `change_settings` would do with these `changes`. Nothing is stored."""
        from review_app.ranking.settings_effect import effect_of_settings

        return effect_of_settings(self._live, changes)

    def change_settings(self, changes: Changes | str, reason: str = "", *, over: str | None = None) -> None:
        """Change the settings, and record that in the ledger.

        Args:
            changes: The new values, nested as in the file, with None for a default; or the file's whole text.
            reason: Why, for the audit log.
            over: The text that you read. The change is refused if the file is no longer that.
        """
        from review_app.review.settings import change

        change(self._live, changes, over, self.author, reason)

    # Runs

    def add(self, *files: PathName, **options: Any) -> Added:
        """Store the answers in these files as one run, and sort them. The first call creates the benchmark.

        Args:
            files: Tables, harness logs, or folders of them.
            items: A file of questions and references.
            grid: A file to use as the benchmark's settings.
            model: The model's name, where the files do not give it.
            columns: The header of each role that a table leaves unclear, such as `{"reply": "full_text"}`.
            item_columns: The same for the file of items.
            checkers: True if these models only vote on the references, and are not ranked.
            treat_as: `retry`, `repeat` or `version`: what these answers are to the model's earlier ones.
            replaces: The runs that these files correct. They are withdrawn.
            encoding: The encoding of text that is not Unicode.
            documents: Scans and PDFs, which are matched to the items by file name.
            locale: How a sheet's references write numbers. It is kept as a setting.
            blank_references: `not-stated` or `not-scored`: what a blank reference means. It is kept too.
            pass_mark: The least rating that passes, where a judge's ratings come with the answers.
            dry_run: True to read and check the files, and store nothing.
        """
        from review_app.review.adding import AddRequest, add

        request = AddRequest(files=files, **options)
        live = self._workspace.live(self._workspace.choose(self._benchmark, may_be_new=True))
        return add(live, request, self.author)

    def run(self, *models: str, **options: Any) -> CallResult:
        """Ask models for the replies that they lack, and store those as runs.

        Args:
            models: Each is `PROVIDER:MODEL` or, with `base_url`, the server's own name for it.
            dry_run: True to return the plan and its likely cost, and make no call.
            progress: Called as the replies arrive, in place of the desk's own.
            stop: Setting this event ends the calls. The replies so far are kept.
            agreed: A plan that someone has seen. A large spend needs this, a `budget`, or `yes=True`.
            options: The options of `arbiter run`, such as `base_url`, `budget` and `repeats`.
        """
        from review_app.calling.calls import RunOptions
        from review_app.calling.replies import ask_for_replies

        return ask_for_replies(self._live, models, RunOptions(**options), self.author)

    def advise(
        self,
        advice: Advice | None = None,
        *,
        name: str | None = None,
        model: str | None = None,
        **options: Any,
    ) -> Advised:
        """Store another grader's opinions. They decide nothing, unless `review.sorter` names the adviser.

        Args:
            advice: A file or rows with the columns of a verdict file.
            name: What to call the adviser.
            model: In place of `advice`, a model to ask about each case. The other arguments are as for `run`.
            pass_mark: The least rating that passes, where the file has ratings.
            judged: True to ask the model only about the cases that people have decided.
        """
        from review_app.calling.advising import advise
        from review_app.calling.calls import AdviceOptions

        return advise(self._live, advice, name, model, AdviceOptions(**options), self.author)

    def runs(self) -> list[RunSummary]:
        """Return every run, advisers' too, oldest first."""
        from review_app.review.decisions import list_runs

        return list_runs(self._live)

    def withdraw(self, run: str, reason: str, *, undo: bool = False) -> str:
        """Take a run out of the ranking, or with `undo` put it back, and return its full name.

        `run` is its name, or a part that no other has. The `reason` goes in the audit log.
        """
        from review_app.review.decisions import withdrawal

        event = withdrawal(self._live, run, reason, undo=undo)
        self._record(event)
        return event.run

    # Review

    def queue(
        self, limit: int | None = None, *, reviewer: str | None = None, between: tuple[str, str] | None = None
    ) -> Iterator[Row]:
        """Yield the open cases in serving order, with only what a reviewer sees.

        Args:
            limit: The most cases to yield.
            reviewer: Leave out the cases that this person has judged, and add those that want a second look.
            between: Two models or versions. In place of the queue, yield the cases on which they could
                differ.
        """
        from review_app.ledger.events import person_name
        from review_app.reports.rows import queue_rows
        from review_app.review.versions import open_between

        now = self._now
        wanted = (now.wanted > 0) | now.second_look & bool(reviewer)
        cases = (
            open_between(now, *between)
            if between
            else now.in_serving_order(wanted & now.unjudged_by(reviewer and person_name(reviewer)))
        )
        return queue_rows(now, cases[:limit].tolist())

    def widened_cases(self) -> int:
        """Return how many of the open cases are queued because a control sample failed."""
        now = self._now
        return int(now.widened[now.open_cases].sum())

    def awaiting_others(self) -> int:
        """Return how many of the open cases the author has judged, so that they wait for a second opinion."""
        now = self._now
        return int((~now.unjudged_by(self.author)[now.open_cases]).sum())

    def judge(
        self,
        verdicts: PathName | Iterable[Mapping[str, Any]],
        *,
        ruling: bool = False,
        columns: Mapping[str, str] | None = None,
        model: str | None = None,
        pass_mark: float | None = None,
    ) -> Judged:
        """Record verdicts, all or none.

        Args:
            verdicts: A verdict file, or rows with its columns, such as `case` and `verdict`.
            ruling: True if these are an owner's rulings, which settle their cases.
            columns: The header of each role that the file leaves unclear.
            model: The model whose answers these are, where the file does not say.
            pass_mark: The least rating that passes, where the file has ratings.
        """
        from review_app.review.judging import judge_rows
        from review_app.review.verdict_rows import given_rows, rows_in_file

        live, notes = self._live, list[str]()
        if isinstance(verdicts, str | os.PathLike):
            read = rows_in_file(
                live, Path(verdicts), notes, columns=columns, model=model, pass_mark=pass_mark
            )
        else:
            read, verdicts = given_rows(verdicts, "verdicts"), "verdicts"
        judged = judge_rows(live, read, verdicts, self.author, ruling=ruling)
        judged.warnings += notes
        return judged

    @staticmethod
    def holds_verdicts(file: PathName) -> bool:
        """Return whether this `file` has verdicts filled in, so that overwriting it would lose work."""
        from review_app.intake.verdicts import read_verdicts

        try:
            return Path(file).is_file() and bool(read_verdicts(Path(file)))
        except BadInput:
            return False

    def deal(self, request: DealRequest | None = None) -> Hand:
        """Reserve the next few cases for the author, as the `request` asks."""
        from review_app.review.dealing import DealRequest, deal

        return deal(self._live, self.author, request or DealRequest())

    def cards(self, cases: Sequence[str], *, whole: bool = False) -> list[Card]:
        """Return the evidence on each of these `cases`. With `whole`, long texts are not cut to excerpts."""
        from review_app.review.cards.card import cards

        return cards(self._last_good, self._paths.folder, cases, whole=whole)

    def document_page(self, case: str, page: int = 0) -> tuple[bytes, str]:
        """Return a `page` of the `case`'s document as an image, with its media type. Pages count from 0."""
        from review_app.review.cards.card import document_page

        return document_page(self._last_good, self._paths.folder, case, page)

    def submit(self, submissions: Sequence[Submission]) -> Judged:
        """Record verdicts and undoings. `submissions` carry their own ids, so a retry is harmless."""
        from review_app.review.judging import submit

        return submit(self._live, self.author, submissions)

    def my_verdicts(self, limit: int = 50, offset: int = 0) -> list[PastVerdict]:
        """Return up to `limit` of the author's own verdicts, newest first, past the first `offset`."""
        from review_app.review.past_verdicts import past_verdicts

        return past_verdicts(self._last_good, self.author, limit, offset)

    # Results

    def rank(self, *, where: Mapping[str, str] | None = None) -> Ranking:
        """Return the models in order, with their scores, their estimates and any warnings.

        With `where`, such as `{"customer": "north"}`, only the items that have those values count.
        """
        from review_app.ranking.order import rank
        from review_app.ranking.slices import rank_slice

        return rank_slice(self._live, where) if where else rank(self._now).model_copy(deep=True)

    def plan(self, **goal: float | None) -> Plan:
        """Return what more review would buy. The `goal` is one of `verdicts`, `minutes` and `within`."""
        from review_app.ranking.planning import Goal, plan

        return plan(self._now, Goal(**goal))

    def slices(self) -> dict[str, list[str]]:
        """Return the values of each column of the items that has a few, as `rank` takes them in `where`."""
        from review_app.ranking.slices import slices

        return deepcopy(slices(self._now))

    def label_fields(self) -> list[str]:
        """Return the fields whose answer is one of a closed set of labels."""
        from review_app.ranking.classes import label_fields

        return sorted(label_fields(self._now))

    def classes(self, field: str | None = None) -> Classes:
        """Return each model's confusion matrix, precision and recall on a label field, or on the only one."""
        from review_app.ranking.classes import classes

        return classes(self._now, field)

    def diff(
        self, a: str, b: str, *, max_drop: float | None = None, where: Mapping[str, str] | None = None
    ) -> Diff:
        """List what broke and what was fixed from `a` to `b`. Each is MODEL or MODEL@VERSION.

        With `max_drop`, a share such as 0.02, the result's `gate` says whether `b` is lower by more.
        `where` is as for `rank`.
        """
        from review_app.ranking.diff import diff
        from review_app.ranking.slices import sliced

        return diff(sliced(self._live, where) if where else self._now, a, b, max_drop)

    def versions(self) -> list[VersionScore]:
        """Return the scores of each model that has several versions, oldest first."""
        from review_app.ranking.scores import version_scores

        return version_scores(self._now)

    def answers(
        self, only: AnswerFilter | None = None, *, limit: int = 200, offset: int = 0, sort: str = ""
    ) -> AnswerPage:
        """Return up to `limit` of the graded answers that match `only`, past the first `offset`.

        `sort` names a column, with a minus before it for the highest first.
        """
        from review_app.ranking.answers import AnswerFilter, find_answers

        return find_answers(self._now, only or AnswerFilter(), limit, offset, sort)

    def answer_choices(self) -> dict[str, list[str]]:
        """Return the models, tasks, fields, rules and reasons that `answers` can filter by."""
        from review_app.ranking.answers import filter_choices

        return filter_choices(self._now)

    def items(
        self, text: str = "", *, limit: int = 500, differing: bool = False
    ) -> list[tuple[str, str | None]]:
        """Return the id and question of up to `limit` items that have `text` in either, or in a reply.

        With `differing`, return only items on which the models' results differ.
        """
        from review_app.ranking.answers import find_items

        return find_items(self._now, text, limit, differing=differing)

    def compare(self, item: str) -> Comparison:
        """Return every model's reply to one `item`, with its outcomes."""
        from review_app.ranking.answers import compare

        return compare(self._now, item)

    def health(self) -> Health:
        """Return how often people overturned the scorer, and what looks like a fault."""
        from review_app.ranking.health import grader_health

        return grader_health(self._now)

    def review_counts(self) -> ReviewCounts:
        """Return how many cases people have overturned, and how many verdicts are stale."""
        from review_app.review.counting import review_counts

        return review_counts(self._now)

    def queue_rule(self, rule: str, reason: str = "") -> None:
        """Send everything that one `rule` of the scorer decided to review. The `reason` goes in the log."""
        from review_app.review.decisions import rule_queueing

        self._record(rule_queueing(self._now, rule, reason))

    # References

    def suspect_keys(self) -> list[SuspectReference]:
        """Return the references that reviewers, models or checkers call into doubt."""
        from review_app.review.references import suspect_references

        return suspect_references(self._now)

    def keys_of(self, item: str) -> list[SuspectReference]:
        """Return one `item`'s references as they now stand, corrections included."""
        from review_app.review.references import references_of

        return references_of(self._now, item)

    def unasked_items(self) -> list[str]:
        """Return the items on which no ranked model has a call."""
        from review_app.ranking.caveats import unasked_items

        return unasked_items(self._now)

    def dropped_items(self) -> dict[str, str]:
        """Return each dropped item's id, with the reason that the owner gave."""
        return dict(self._live.history().decisions.dropped)

    def preview_keys(self, changes: Sequence[KeyChange]) -> Ranking:
        """Return the ranking as it would be after these `changes`. Nothing is recorded."""
        from review_app.ranking.order import rank

        return rank(self._after(changes))

    def preview_review(self, changes: Sequence[KeyChange]) -> list[str]:
        """Say how many verdicts these `changes` would stop counting, and how many cases they would open."""
        from review_app.review.counting import effect_on_review

        return effect_on_review(self._now, self._after(changes))

    def change_keys(self, changes: Sequence[KeyChange], reason: str) -> None:
        """Record `changes` to references, questions or which items count. The `reason` goes in the log."""
        from review_app.review.decisions import required_reason
        from review_app.review.references import reference_events

        self._record(*reference_events(self._now, changes, required_reason(reason)))

    # The team

    def disputes(self) -> list[Dispute]:
        """Return the cases that wait for a ruling. Give it with `judge(..., ruling=True)`."""
        from review_app.review.disputes import disputes

        return disputes(self._now)

    def standings(self, cases: Sequence[str]) -> list[Standing]:
        """Return what people have said of each of these `cases`, and what that comes to."""
        from review_app.review.disputes import standings

        return standings(self._last_good, self.author, cases)

    def uncounted(self, cases: Sequence[str]) -> dict[str, list[Uncounted]]:
        """Return, for each of these `cases`, the verdicts that do not count now and why."""
        from review_app.review.counting import uncounted

        return uncounted(self._last_good, cases)

    def reviewers(self) -> Team:
        """Return each reviewer's count of verdicts, pace and agreement."""
        from review_app.review.team import team_report

        return team_report(self._now)

    def set_aside(self, reviewer: str, reason: str, *, undo: bool = False) -> None:
        """Stop counting a `reviewer`'s verdicts in this benchmark, or with `undo` count them again."""
        from review_app.review.decisions import setting_aside

        self._record(setting_aside(self._live.history(), reviewer, reason, undo=undo))

    def invite(self, name: str, role: str | None = None, *, hours: float = 72) -> str:
        """Return a token that logs someone in once. The link is the desk's address, `/invite/`, and this.

        Args:
            name: The name that will sign their verdicts.
            role: `reviewer` or `owner`. By default they keep the role that they have, or are a reviewer.
            hours: How long the link lasts.
        """
        from review_app.review.people import invite

        return invite(self.access, self._all_live(), self.author, name, role, hours)

    def revoke(self, name: str) -> None:
        """End the access of the person with this `name` at once. Their verdicts stay."""
        from review_app.review.people import revoke

        revoke(self.access, self._all_live(), self.author, name)

    @staticmethod
    def person_name(name: str) -> str:
        """Return a person's `name` as it would sign their events. A name that cannot do so is refused."""
        from review_app.ledger.events import person_name

        return person_name(name)

    def people(self) -> list[Person]:
        """Return everyone who has been given access."""
        return self.access.people()

    @cached_property
    def access(self) -> Access:
        """What a server needs to check logins."""
        from review_app.ledger.access import Access

        return Access(self._workspace.database)

    # The record

    def export(self, what: str, only: AuditFilter | None = None) -> Iterator[Row]:
        """Yield the rows of `what`: `answers`, `outcomes`, `audit` or `cases`.

        `only` filters the audit log.
        """
        from review_app.reports.exporting import export_rows

        return export_rows(self._live, what, only)

    def export_text(self, what: str, format: str = "jsonl", only: AuditFilter | None = None) -> Iterator[str]:
        """Yield the same as `export`, as the lines of a file in the `format` `jsonl` or `csv`."""
        from review_app.reports.exporting import export_lines

        return export_lines(self._live, what, format, only)

    def audit(self, only: AuditFilter | None = None, *, limit: int = 500) -> list[Row]:
        """Return up to `limit` of the events that match `only`, as readable rows, newest first."""
        from review_app.reports.audit import AuditFilter, latest_events

        return list(islice(latest_events(self._live, only or AuditFilter()), limit))

    def blockers(self) -> list[Blocker]:
        """Return what blocks publication, each with its kind and subject."""
        from review_app.ranking.order import findings

        return list(findings(self._now).blockers)

    def publish(
        self,
        *,
        provisional: bool = False,
        estimate: bool = False,
        pseudonyms: bool = True,
        withhold: bool = True,
        sign: PathName | None = None,
    ) -> Path:
        """Write a publication, and return its folder.

        Args:
            provisional: Publish although cases are open, as work in progress.
            estimate: Publish although cases are open, with the estimates and their intervals as the result.
            pseudonyms: False shows the names of those who judged.
            withhold: False quotes questions, references, replies and notes.
            sign: The file of an OpenSSH key.
        """
        from review_app.reports.publication import publish

        return publish(
            self._live,
            self.author,
            provisional=provisional,
            estimate=estimate,
            pseudonyms=pseudonyms,
            withhold=withhold,
            sign=None if sign is None else Path(sign),
        )

    @staticmethod
    def visible_to_readers(*, pseudonyms: bool = True, withhold: bool = True) -> list[str]:
        """List what a reader could see in a publication made with these options of `publish`."""
        from review_app.reports.published.privacy import visible_to_readers

        return visible_to_readers(pseudonyms=pseudonyms, withhold=withhold)

    def publications(self) -> list[Publication]:
        """Return the benchmark's publications, oldest first."""
        from review_app.reports.publication import publications

        return publications(self._paths)

    @staticmethod
    def read_publication(folder: Path) -> tuple[Ranking, str | None]:
        """Return the ranking in a published `folder`, and the head that it claims, both unverified."""
        from review_app.ranking.results import Ranking
        from review_app.reports.published.folder import RANKING_FILE, closing_head, read_json

        return read_json(Ranking, folder / RANKING_FILE), closing_head(folder)

    def verify(
        self, path: PathName | None = None, *, head: str | None = None, signer: PathName | None = None
    ) -> list[Verification]:
        """Check that nothing has been altered, and return a result for each thing checked.

        Args:
            path: An exported log or a published folder. Without it, each benchmark of the workspace is
                checked.
            head: A head hash that you noted earlier, which the chain must still contain.
            signer: The OpenSSH public key that must have signed the folder.
        """
        from review_app.reports.verification import refuse_signer, verify_benchmark, verify_path

        if path is not None:
            return [verify_path(Path(path), head, None if signer is None else Path(signer))]
        refuse_signer(signer)
        desks = [self] if head else self._each() or [self]
        return [verify_benchmark(desk._live, head) for desk in desks]

    def restore(self, log: PathName) -> int:
        """Rebuild a benchmark's ledger from `log`, a full export, and return how many events it lacked."""
        return self._workspace.restore(Path(log), self._benchmark)

    # The scorer alone

    @staticmethod
    def check(file: PathName, grid: Grid | None = None) -> list[Checked]:
        """Run the scorer on a JSONL `file` of cases. What `grid` sets prevails over the cases' options."""
        from review_app.checking import check_file

        return check_file(Path(file), grid)

    @staticmethod
    def explain(case: Mapping[str, Any], grid: Grid | None = None) -> list[Steps]:
        """Return the scorer's steps for one `case`, a row as for `check`. Its options prevail over `grid`."""
        from review_app.checking import explain_row

        return explain_row(case, grid)

    @property
    def _paths(self) -> BenchmarkPaths:
        return self._workspace.choose(self._benchmark)

    @property
    def _live(self) -> LiveBenchmark:
        return self._workspace.live(self._paths)

    @property
    def _now(self) -> Snapshot:
        return self._live.snapshot()

    @property
    def _last_good(self) -> Snapshot:
        """The latest state that could be read, so that reviewers go on while an owner mends a file."""
        return self._live.snapshot(tolerant=True)

    def _after(self, changes: Sequence[KeyChange]) -> Snapshot:
        from review_app.review.references import reference_events

        return self._live.snapshot_after(reference_events(self._now, changes, ""))

    def _record(self, *events: Payload) -> None:
        self._live.record(self.author, events)

    def _all_live(self) -> list[LiveBenchmark]:
        return [self.using(name)._live for name in self.benchmarks()]

    def _each(self) -> list[Self]:
        return [self] if self._benchmark else [self.using(name) for name in self.benchmarks()]
