"""Publishing: an immutable folder with the ranking, its method and its evidence."""

import re
from collections import Counter
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from review_app.clock import folder_stamp, utc_now
from review_app.errors import Refused
from review_app.intake.store import atomic
from review_app.intake.store.layout import BenchmarkPaths, visible_folders
from review_app.intake.store.manifest import DamagedManifest, read_manifest, write_manifest
from review_app.ledger.audit_log import closed_log
from review_app.ledger.events import WITHHELD, Draft, mentions_of, with_pseudonyms
from review_app.ledger.identity import fingerprint
from review_app.ledger.payloads import Published
from review_app.ranking.health import wilson_interval
from review_app.ranking.order import rank
from review_app.ranking.results import Ranking
from review_app.reports.html import render
from review_app.reports.ranking_tables import ranking_csv, ranking_json
from review_app.reports.verification import AUDIT_FILE, evidence_faults
from review_app.reports.writing import BYTE_ORDER_MARK, jsonl_lines
from review_app.review.decisions import list_runs
from review_app.review.live import Live
from review_app.review.snapshot import Snapshot
from review_app.review.team import team_report
from review_app.wording import count

RANKING_FILE = "ranking.json"


@dataclass(frozen=True)
class Publication:
    folder: Path
    time: str
    status: str
    ledger_count: int
    inputs: str


def publications(paths: BenchmarkPaths) -> list[Publication]:
    """Oldest first. A damaged one is left to `verify`."""
    found = []
    for folder in visible_folders(paths.published):
        try:
            facts = read_manifest(folder)
            found.append(
                Publication(folder, *(facts[key] for key in ("time", "status", "ledger_count", "inputs")))
            )
        except (DamagedManifest, KeyError):
            continue
    return found


def inputs_fingerprint(paths: BenchmarkPaths) -> str:
    return fingerprint(_hash_of(paths.grid), _hash_of(paths.items))


def publish(live: Live, author: str, *, provisional: bool, pseudonyms: bool) -> Path:
    paths = live.paths
    with paths.lock("publish"):
        live.record_setup(author)
        snapshot = live.snapshot()
        ranking, time = rank(snapshot), utc_now()
        _refuse_unless_ready(ranking, provisional)
        if faults := evidence_faults(live, snapshot.board.runs):
            raise Refused("Publication is blocked: the evidence does not verify.\n" + "\n".join(faults))
        target = paths.published / folder_stamp(time)
        atomic.sweep(paths.published)
        with atomic.staged(paths.published) as folder:
            mentions = mentions_of(live.chain.names()) if pseudonyms else None
            _write_evidence(folder, live, snapshot, ranking, mentions)
            facts = _facts(live, snapshot, ranking)
            facts |= {"time": time, "pseudonyms": pseudonyms}
            for run in facts["runs"]:
                if mentions and mentions.search(run["withdrawn"] or ""):
                    run["withdrawn"] = WITHHELD
            for page in ("index", "methodology"):
                (folder / f"{page}.html").write_text(render(f"{page}.html", **facts), encoding="utf-8")
            about = {
                "benchmark": paths.name,
                "time": time,
                "status": ranking.status,
                "inputs": inputs_fingerprint(paths),
            }
            sealed = write_manifest(
                folder, about | {"ledger_count": snapshot.head.seq, "ledger_head": snapshot.head.hash}
            )
            # Recorded first, so that no folder is ever on show that the ledger does not know.
            published = Published(publication=target.name, publication_hash=sealed, status=ranking.status)
            live.record([Draft(author, published)])
            atomic.seal(folder, target)
    return target


def _refuse_unless_ready(ranking: Ranking, provisional: bool) -> None:
    if ranking.blocked:
        raise Refused("Publication is blocked.\n" + "\n".join(ranking.blocked))
    if ranking.status == "provisional" and not provisional:
        reading = sum(row.open for row in ranking.queue if row.reason == "reading")
        among = f", {reading:,} of them replies to read" if reading else ""
        raise Refused(
            f"The ranking is not final: {count(ranking.open_cases, 'case')} open{among}. Judge them, "
            "or publish with --provisional, and the page will say that arbitration is incomplete."
        )


def _write_evidence(
    folder: Path, live: Live, snapshot: Snapshot, ranking: Ranking, mentions: re.Pattern[str] | None
) -> None:
    (folder / RANKING_FILE).write_bytes(ranking_json(ranking).encode())
    (folder / "ranking.csv").write_bytes((BYTE_ORDER_MARK + ranking_csv(ranking)).encode())
    (folder / "benchmark.toml").write_bytes(
        live.paths.grid.read_bytes() if live.paths.grid.is_file() else b""
    )
    events = live.chain.events(until=snapshot.head.seq)
    if mentions:
        events = (with_pseudonyms(event, mentions) for event in events)
    log = closed_log(snapshot.benchmark, events)
    with (folder / AUDIT_FILE).open("w", encoding="utf-8", newline="") as file:
        file.writelines(jsonl_lines(log))


def _facts(live: Live, snapshot: Snapshot, ranking: Ranking) -> dict[str, Any]:
    [cases] = snapshot.rows("publication.cases")
    sorted_as = snapshot.rows("publication.sorted_as")
    with live.current():
        seeds = list(live.history.seeds)
    team = team_report(live)
    return {
        "ranking": ranking,
        "grid": snapshot.grid,
        "grader": snapshot.grader,
        "fields": {field: snapshot.grid.spec_of(field) for field in snapshot.names("field")},
        "cases": cases,
        "control_interval": wilson_interval(cases["controls_overturned"], cases["controls"]),
        "sorted_as": Counter({row["machine"]: row["fields"] for row in sorted_as}),
        "rulings": sum(consensus.ruling is not None for consensus in snapshot.consensus.values()),
        "reviewers": sum(not reviewer.set_aside for reviewer in team.reviewers),
        "set_aside": sum(reviewer.set_aside for reviewer in team.reviewers),
        "team": team,
        "runs": [asdict(run) for run in list_runs(live)],
        "seeds": seeds,
        "amended": len(snapshot.rows("keys.amended_items")),
        "dropped": len(snapshot.decisions.dropped),
        "queued_rules": sorted(snapshot.decisions.queued_rules),
        "head": snapshot.head,
        "items_hash": _hash_of(live.paths.items),
        "arbiter_version": version("arbiter-desk"),
    }


def _hash_of(path: Path) -> str | None:
    return atomic.file_hash(path) if path.is_file() else None
