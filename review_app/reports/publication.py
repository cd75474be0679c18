"""A publication is a folder that never changes, with the ranking, its method and its evidence."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import version
from itertools import islice
from pathlib import Path

from review_app.board.live import LiveBenchmark
from review_app.board.snapshot import Snapshot
from review_app.errors import Refused, Remedy
from review_app.formats import PUBLICATION_FORMAT, folder_stamp, utc_now
from review_app.ledger.audit_log import closing_line
from review_app.ledger.events import Draft, Event
from review_app.ledger.identity import fingerprint
from review_app.ledger.payloads import Published
from review_app.ranking.advisers import adviser_reports
from review_app.ranking.caveats import blocked
from review_app.ranking.order import findings, rank
from review_app.reports.published import folder as files
from review_app.reports.published import signing
from review_app.reports.published.privacy import Privacy
from review_app.reports.ranking_tables import ranking_json
from review_app.reports.verification import evidence_faults
from review_app.reports.writing import jsonl_lines
from review_app.review.decisions import list_runs
from review_app.review.team import team_report
from review_app.store import atomic
from review_app.store.layout import BenchmarkPaths, visible_folders
from review_app.store.manifest import DamagedManifest, read_manifest, write_manifest
from review_app.wording import count

_AS_PROVISIONAL = Remedy("To publish it as work in progress", "--provisional")


@dataclass(frozen=True)
class Publication:
    """A published folder, with the facts from its manifest that say whether it is up to date."""

    folder: Path
    time: str
    status: str
    ledger_count: int
    inputs: str


def publications(paths: BenchmarkPaths) -> list[Publication]:
    """Return the benchmark's publications, oldest first. A damaged one is left for `verify` to name."""
    found = []
    for folder in visible_folders(paths.published):
        with suppress(DamagedManifest, KeyError):
            facts = read_manifest(folder, PUBLICATION_FORMAT)
            found.append(
                Publication(folder, facts["time"], facts["status"], facts["ledger_count"], facts["inputs"])
            )

    return found


def inputs_fingerprint(paths: BenchmarkPaths) -> str:
    """Return a hash of the settings and the items, which changes when either file does."""
    return fingerprint(atomic.hash_if_present(paths.grid), atomic.hash_if_present(paths.items))


def publish(
    live: LiveBenchmark,
    author: str,
    *,
    provisional: bool,
    estimate: bool,
    pseudonyms: bool,
    withhold: bool,
    sign: Path | None,
) -> Path:
    """Write a publication, record it in the ledger, and return its folder.

    Args:
        live: The benchmark.
        author: Who publishes it.
        provisional: Whether to publish although cases are open, as work in progress.
        estimate: Whether to publish although cases are open, with the estimates as the result.
        pseudonyms: Whether people appear under pseudonyms.
        withhold: Whether questions, references, replies and notes are left out.
        sign: An OpenSSH key to sign it with.
    """
    # These are slow to import, and listing the publications does not need them.
    from review_app.reports.published.evidence import evidence_lines
    from review_app.reports.published.pages import draw_pages

    paths = live.paths
    with paths.lock("publish"):
        live.notice_changes()
        live.record_changes(author)
        snapshot = live.snapshot()
        ranking = rank(snapshot)
        estimate &= ranking.status == "provisional"
        _refuse_unless_ready(snapshot, provisional, estimate)
        if faults := evidence_faults(live, [*snapshot.board.runs, *snapshot.board.advice]):
            raise Refused("Publication is blocked: the evidence does not verify.\n" + "\n".join(faults))
        people = [*live.chain.names(), author] if pseudonyms else []
        privacy = Privacy(people, withhold, _system_names(live, snapshot))
        method = _method(live, snapshot, pseudonyms, withhold)
        method.advisers, method.as_estimate = privacy.without_paths(method.advisers), estimate
        target = paths.published / folder_stamp(method.time)
        atomic.sweep(paths.published)
        with atomic.staged(paths.published) as folder, atomic.staged(paths.published) as apart:
            log = apart / files.AUDIT_FILE
            _append(log, map(privacy.event, islice(live.chain.events(), snapshot.head.seq)))
            with (folder / files.EVIDENCE_FILE).open("wb") as file:
                file.writelines(evidence_lines(snapshot, privacy))
            (folder / files.RANKING_FILE).write_bytes(ranking_json(privacy.ranking(ranking)).encode())
            (folder / files.METHOD_FILE).write_bytes(method.model_dump_json(indent=2).encode() + b"\n")
            settings = paths.grid.read_bytes() if paths.grid.is_file() else b""
            (folder / files.GRID_FILE).write_bytes(privacy.settings(snapshot.grid, settings))
            draw_pages(folder, log)
            manifest = files.Manifest(
                format=PUBLICATION_FORMAT,
                benchmark=paths.name,
                time=method.time,
                status=method.status_of(ranking),
                inputs=inputs_fingerprint(paths),
                ledger_count=snapshot.head.seq,
                ledger_head=snapshot.head.hash,
                log_hash=files.log_hash(log, snapshot.head.seq),
                withheld=withhold,
            )
            sealed = write_manifest(folder, manifest.model_dump())
            if sign:
                signing.sign(folder, sign)
            # It is recorded before it is moved into place, so that the ledger has every folder on show.
            draft = Draft(
                author, Published(publication=target.name, publication_hash=sealed, status=manifest.status)
            )
            live.record_drafts([draft])
            since = list(live.chain.events(after=snapshot.head.seq))
            [last] = (event for event in since if event["id"] == draft.id)
            _append(log, (privacy.event(event) for event in since if event["seq"] <= last["seq"]))
            _append(log, [closing_line(paths.name, last["seq"], last["hash"])])
            log.rename(folder / files.AUDIT_FILE)
            atomic.seal(folder, target)
    return target


def _refuse_unless_ready(snapshot: Snapshot, provisional: bool, estimate: bool) -> None:
    ranking, _, blockers = findings(snapshot)
    if messages := blocked(blockers):
        causes = "".join(f"\n{message.cause}" for message in messages)
        remedies = dict.fromkeys(remedy for message in messages for remedy in message.remedies)
        raise Refused(f"Publication is blocked.{causes}", *remedies)
    if estimate and (lack := ranking.why_no_estimate):
        raise Refused(f"The ranking cannot be published as an estimate: {lack}.", _AS_PROVISIONAL)
    if ranking.status == "provisional" and not (provisional or estimate):
        reading = sum(row.open for row in ranking.queue if row.reason == "reading")
        among = f", {reading:,} of them replies to read" if reading else ""
        raise Refused(
            f"The ranking is not final: {count(ranking.open_cases, 'case')} open{among}. Judge them first.",
            *[Remedy("To stop here, and publish the estimates", "--estimate")]
            * (not ranking.why_no_estimate),
            _AS_PROVISIONAL,
        )


def _method(live: LiveBenchmark, snapshot: Snapshot, pseudonyms: bool, withhold: bool) -> files.Method:
    counted = {row["run"]: row["calls"] for row in snapshot.rows("publication.counted_calls")}
    team = team_report(snapshot)
    return files.Method(
        time=utc_now(),
        arbiter_version=version("arbiter-desk"),
        drawn_by=files.program_fingerprint(),
        pseudonyms=pseudonyms,
        withheld=withhold,
        items_hash=atomic.hash_if_present(live.paths.items),
        amended_items=len(snapshot.rows("references.amended_items")),
        alpha=team.alpha,
        shared_cases=team.shared_cases,
        advisers=[" ".join(adviser.findings) for adviser in adviser_reports(snapshot, rank(snapshot))],
        runs={
            run.run: files.RunUse(
                failed_calls=run.failed_calls,
                checkers=run.checkers,
                left_out=run.calls - counted.get(run.run, 0),
            )
            for run in list_runs(live)
        },
    )


def _system_names(live: LiveBenchmark, snapshot: Snapshot) -> list[str]:
    """Return the name of every model, version and adviser that the ledger or the evidence can hold."""
    added = live.history().runs_added.values()
    named = [name for run in added for name in (*run.models, run.adviser)]
    return [name for name in (*named, *snapshot.names("model"), *snapshot.names("version")) if name]


def _append(log: Path, events: Iterable[Event]) -> None:
    with log.open("a", encoding="utf-8", newline="") as file:
        file.writelines(jsonl_lines(events))
