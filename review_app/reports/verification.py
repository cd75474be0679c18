"""`verify` checks whether a workspace, an exported log or a publication was altered after it was written."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from review_app.board.live import LiveBenchmark
from review_app.errors import BadInput, Refused, Remedy
from review_app.ledger.audit_log import ChainCheck, read_log
from review_app.ledger.events import JUDGEMENTS
from review_app.ledger.payloads import Published, RunAdded
from review_app.reports.published.folder import AUDIT_FILE, file_faults, stated_facts
from review_app.store.atomic import file_hash
from review_app.store.layout import benchmark_names, visible_folders
from review_app.store.manifest import MANIFEST, altered_files
from review_app.store.runs import Run, name_matches_manifest
from review_app.wording import count

_HASH = re.compile(r"[0-9a-f]{64}")


@dataclass
class Verification:
    """The result of checking one benchmark, exported log or published folder."""

    subject: str
    events: int
    head: str
    faults: list[str] = field(default_factory=list)
    """There is a sentence for each thing that was altered."""
    runs: int = 0
    publications: int = 0
    pseudonyms: bool = False
    """The log withholds people's names."""
    proved: list[str] = field(default_factory=list)
    unproved: list[str] = field(default_factory=list)
    """This and `proved` say what the reader of an intact result may and may not conclude."""
    publication_format: int | None = None
    """A published folder has a format. 1 is the weaker kind, whose figures cannot be recomputed."""
    signer: str | None = None
    """This is the fingerprint of the key that signed a published folder."""

    @property
    def ok(self) -> bool:
        """Whether nothing was found to be altered."""
        return not self.faults


def verify_path(path: Path, head: str | None, signer: Path | None) -> Verification:
    """Check an exported log or a published folder, without any workspace.

    Args:
        path: The log or the folder.
        head: The hash of an event that the log must hold.
        signer: A file of OpenSSH public keys, one of which must have signed the folder.
    """
    if not path.is_dir():
        refuse_signer(signer)
        check = ChainCheck(_expecting(head))
        for _ in read_log(path, check):
            pass
        return Verification(str(path), check.count, check.head, check.faults, pseudonyms=check.pseudonyms)
    if "ledger_head" not in stated_facts(path) and not (path / AUDIT_FILE).exists():
        raise BadInput(
            f"{path} is not a published folder.", Remedy("To check a workspace", "--workspace", "FOLDER")
        )
    # Recomputing a publication needs much that no other command does.
    from review_app.reports.published.proof import prove

    return prove(path, _expecting(head), signer)


def refuse_signer(signer: object) -> None:
    """Raise `BadInput` if a signer was given for something that is not a publication."""
    if signer is not None:
        raise BadInput(
            "Only a publication is signed.", Remedy("To name its folder", "verify", "FOLDER --signer KEY.pub")
        )


def verify_benchmark(live: LiveBenchmark, head: str | None) -> Verification:
    """Check a benchmark's ledger, runs and publications. The ledger must hold `head`, if that is given."""
    runs, published = visible_folders(live.paths.runs), visible_folders(live.paths.published)
    result = _verify(live, head, runs, published)
    result.faults += _left_under_another_name(live, {folder.name for folder in runs})
    return result


def _left_under_another_name(live: LiveBenchmark, runs: set[str]) -> Iterator[str]:
    """Name the verdicts that a renamed benchmark left behind. A case's identity holds the old name."""
    paths = live.paths
    logs = {
        file.name.removesuffix(".audit.jsonl"): read_log(file, ChainCheck())
        for file in paths.shared_log.parent.glob("*.audit.jsonl")
    } | {chain.benchmark: chain.events() for chain in live.chain.others()}
    for name in sorted(logs.keys() - set(benchmark_names(paths.workspace))):
        events = [(event.get("kind"), event.get("run")) for event in logs[name]]
        if any(run in runs for _, run in events):
            verdicts = count(sum(kind in JUDGEMENTS for kind, _ in events), "verdict")
            yield (
                f"{paths.runs} holds runs that the ledger knows under the name {name!r}, with {verdicts} "
                f"that cannot count under another. Give it that name again, in benchmarks/ and runs/."
            )


def evidence_faults(live: LiveBenchmark, runs: Collection[Run]) -> list[str]:
    """Return what was altered in the ledger, or in these runs that a ranking is made from."""
    return _verify(live, None, [run.folder for run in runs], [], every_run=False).faults


def _verify(
    live: LiveBenchmark, head: str | None, runs: list[Path], published: list[Path], *, every_run: bool = True
) -> Verification:
    paths, chain = live.paths, live.chain
    ledger, diverged = f"The ledger {chain.database}", []
    try:
        live.follow_shared_log()
    except Refused as error:
        diverged.append(str(error))
    known_heads = {
        str(found): f"published in {folder}"
        for folder in published
        if (found := stated_facts(folder).get("ledger_head"))
    }
    check = ChainCheck(known_heads | _expecting(head))
    recorded: dict[Path, str] = {}
    for event in chain.events():
        check.follow(event, ledger)
        if event["kind"] == RunAdded.kind:
            recorded[paths.runs / str(event.get("run"))] = str(event.get("run_hash"))
        elif event["kind"] == Published.kind:
            recorded[paths.published / str(event.get("publication"))] = str(event.get("publication_hash"))
    check.finish(ledger)
    if check.masked:
        check.fault(f"{ledger}: a name or note was taken out of {count(check.masked, 'event')}")
    faults = [
        *diverged,
        *check.faults,
        *(fault for folder in runs for fault in _run_faults(folder, recorded)),
        *(fault for folder in published for fault in _publication_faults(folder, recorded)),
        # A publication may be moved to where it is served, but the ranking stands on its runs.
        *(
            f"{folder} was removed"
            for folder in recorded
            if every_run and folder.parent == paths.runs and not folder.is_dir()
        ),
    ]
    result = Verification(paths.name, check.count, check.head, faults, len(runs), len(published))
    if unknown := sum(folder not in recorded for folder in runs):
        result.unproved.append(
            f"That {count(unknown, 'run')} came from this workspace: the ledger has no record."
        )
    return result


def _run_faults(folder: Path, recorded: dict[Path, str]) -> Iterator[str]:
    yield from altered_files(folder)
    if (folder / MANIFEST).is_file() and not (
        name_matches_manifest(folder) and _as_recorded(folder, recorded)
    ):
        yield f"{folder / MANIFEST} was altered"


def _publication_faults(folder: Path, recorded: dict[Path, str]) -> Iterator[str]:
    yield from file_faults(folder, ChainCheck())
    if folder not in recorded:
        yield f"{folder} is not a publication that the ledger records. Move it out of {folder.parent}."
    elif (folder / MANIFEST).is_file() and not _as_recorded(folder, recorded):
        yield f"{folder / MANIFEST} was altered"


def _as_recorded(folder: Path, recorded: dict[Path, str]) -> bool:
    return recorded.get(folder) in (None, file_hash(folder / MANIFEST))


def _expecting(head: str | None) -> dict[str, str]:
    if head is None:
        return {}
    if not _HASH.fullmatch(head := head.strip().lower()):
        raise BadInput(f"{head[:70]!r} is not a head hash: give all its 64 characters.")
    return {head: "given as the head"}
