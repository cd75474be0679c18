"""What a published folder proves with nothing else to hand, and what it does not."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from jinja2 import TemplateError

from review_app.errors import BadInput
from review_app.formats import PUBLICATION_FORMAT
from review_app.ledger.audit_log import MOST_FAULTS, ChainCheck, read_log
from review_app.ledger.events import Event
from review_app.ledger.payloads import Published
from review_app.reports.published import pages, signing
from review_app.reports.published.contents import Contents, read_json
from review_app.reports.published.folder import (
    AFTER_MANIFEST,
    AUDIT_FILE,
    RANKING_FILE,
    SIGNATURE_FILE,
    Manifest,
    log_hash,
)
from review_app.store.atomic import file_hash
from review_app.store.manifest import MANIFEST, DamagedManifest, altered_files, read_manifest
from review_app.wording import count

# What reading a folder raises when its parts are well formed and make no sense together.
_NEVER_WRITTEN = (
    LookupError,
    TypeError,
    ValueError,
    ArithmeticError,
    RecursionError,
    csv.Error,
    TemplateError,
)


@dataclass
class Proof:
    chain: ChainCheck
    faults: list[str] = field(default_factory=list)
    proved: list[str] = field(default_factory=list)
    unproved: list[str] = field(default_factory=list)
    format: int | None = None
    signer: str | None = None


def stated_facts(folder: Path) -> dict[str, object]:
    """The manifest as it is, or nothing where it is damaged."""
    try:
        return read_manifest(folder, PUBLICATION_FORMAT)
    except DamagedManifest:
        return {}


def check_files(folder: Path, chain: ChainCheck) -> Proof:
    """Whether the files, the log and the manifest belong together."""
    facts, log = stated_facts(folder), folder / AUDIT_FILE
    weaker = facts.get("format") == 1
    proof = Proof(chain, altered_files(folder, PUBLICATION_FORMAT, apart=() if weaker else AFTER_MANIFEST))
    if not log.is_file():
        proof.faults += [] if weaker and proof.faults else [f"{log} was removed"]
    if not (facts and log.is_file()):
        return proof
    proof.format = int(str(facts["format"]))
    # From format 3, an event that holds a local path is withheld even where texts are quoted.
    chain.may_withhold = proof.format > 2 or (not weaker and facts.get("withheld") is True)
    last: Event = {}
    for last in read_log(log, chain):  # noqa: B007
        pass
    proof.faults += chain.faults
    if weaker and facts.get("ledger_head") != chain.head:
        proof.faults.append(f"{log} does not end at the head that the ranking was made from")
    elif not weaker and not chain.faults:
        proof.faults += _seal_faults(folder, last)
    return proof


def _seal_faults(folder: Path, last: Event) -> Iterator[str]:
    recorded = (
        last.get("kind") == Published.kind and not last.get("withheld") and last.get("publication_hash")
    )
    if recorded != file_hash(folder / MANIFEST):
        yield f"{folder / MANIFEST} is not the one that the log's last event records: it was altered"
        return
    try:
        manifest = read_json(Manifest, folder / MANIFEST)
    except BadInput as error:
        yield str(error)
        return
    if log_hash(folder / AUDIT_FILE, manifest.ledger_count) != manifest.log_hash:
        yield f"{folder / AUDIT_FILE} was altered"


def prove(folder: Path, heads: dict[str, str], signer: Path | None) -> Proof:
    proof = check_files(folder, ChainCheck(dict(heads)))
    if proof.format == 1:
        proof.proved.append("The files match their manifest, and the log is an unbroken chain.")
        proof.unproved.append(
            "Any figure. This publication is of format 1, the weaker kind: it holds no evidence to recompute "
            "them from, and its head does not cover its files, so one may have been changed with its hash."
        )
    elif not proof.faults:
        try:
            _check_contents(folder, proof)
        except BadInput as error:
            proof.faults.append(str(error))
        except FileNotFoundError as error:
            proof.faults.append(f"{error.filename} was removed")
        except _NEVER_WRITTEN as error:
            proof.faults.append(f"{folder} holds what Arbiter never writes: {error!r}")
    _check_origin(folder, proof, heads, signer)
    proof.unproved.append(
        "That the scorer's outcomes or people's verdicts are right, or who gave them, or when."
    )
    if proof.faults:
        proof.faults, proof.proved, proof.unproved = proof.faults[:MOST_FAULTS], [], []
    return proof


def _check_contents(folder: Path, proof: Proof) -> None:
    manifest = read_json(Manifest, folder / MANIFEST)
    contents = Contents.read(
        folder, islice(read_log(folder / AUDIT_FILE, ChainCheck()), manifest.ledger_count), manifest.format
    )
    ranking, method, recount = contents.ranking, contents.method, contents.recount
    proof.faults += contents.faults()
    stated = manifest.benchmark, manifest.status, manifest.ledger_head, manifest.time, manifest.withheld
    if stated != (ranking.benchmark, ranking.status, ranking.ledger_head, method.time, method.withheld):
        proof.faults.append(f"{folder / MANIFEST} does not describe the ranking in {RANKING_FILE}")
    if proof.faults:
        return
    proof.faults += pages.misread_figures(contents)
    differing = [name for name, text in pages.drawn(contents).items() if (folder / name).read_bytes() != text]
    if method.drawn_by == pages.program_fingerprint() and not proof.faults:
        proof.faults += [
            f"{folder / name} is not what the ranking and its evidence give" for name in differing
        ]
    proof.proved += [
        "The head covers every file, and the log is an unbroken chain.",
        f"Each of {count(recount.sorted_as.total(), 'outcome')} is what the log's standing verdicts make it, "
        "or else the scorer's, and has the stake that benchmark.toml gives it.",
        f"The scores, gates, costs and order of {count(len(ranking.models), 'model')} follow from those.",
        f"The order and percentages in {pages.INDEX} and {pages.TABLE} are the ranking's."
        if differing
        else f"The pages and {pages.TABLE} are exactly what those figures give.",
    ]
    if differing:
        proof.unproved.append(
            "The charts, wording and layout of the pages: they say that another Arbiter "
            f"({method.arbiter_version}) drew them, so they were read and not drawn again."
        )
    proof.unproved += _taken_on_trust(contents, proof.chain)


def _taken_on_trust(contents: Contents, chain: ChainCheck) -> Iterator[str]:
    ranking, recount = contents.ranking, contents.recount
    yield (
        "The estimates and their intervals, what is called settled or too close to call, the warnings, "
        "and the draw of the queue: they are the publisher's word."
    )
    if ranking.status == "provisional":
        yield "The order, as far as it rests on those estimates: the ranking is provisional."
    yield "That the evidence is true to the runs: the log has only their hashes and sizes."
    uses = [
        use for run, use in contents.method.runs.items() if run not in recount.history.decisions.withdrawn
    ]
    if left_out := sum(use.left_out for use in uses if not use.checkers):
        yield f"That it was right to leave out {count(left_out, 'call')}, as replaced or on a dropped item."
    if checkers := sum(use.checkers for use in uses):
        yield f"That it was right to leave out {count(checkers, 'run')}, as only a vote on the references."
    if recount.judged_and_gone:
        yield (
            f"Why the evidence lacks {count(recount.judged_and_gone, 'case')} that had a verdict. "
            "A withdrawn run, a newer version or a dropped item does that."
        )
    if chain.withheld:
        yield (
            f"The hashes of {count(chain.withheld, 'event')} whose texts are withheld. The head covers "
            "what is shown of them; only the full log shows that this is what the ledger holds."
        )


def _check_origin(folder: Path, proof: Proof, heads: dict[str, str], signer: Path | None) -> None:
    """Anyone can make a whole folder anew, so only what the reader brings can say whose it is."""
    trusted = signing.fingerprints(signer) if signer else set()
    signature = folder / SIGNATURE_FILE
    covers_files = (proof.format or 1) > 1
    if covers_files and signature.is_file() and signing.is_available():
        proof.signer = signing.signed_by(folder)
        if proof.signer is None:
            proof.faults.append(f"{signature} is not a signature of this {MANIFEST}")
            return
    if proof.signer in trusted:
        proof.proved.append(f"It was signed with the key in {signer}, {proof.signer}.")
    elif signer:
        how = f"signed by {proof.signer}, which is not in {signer}" if proof.signer else "not signed"
        proof.faults.append(f"{folder} is {how}")
    if covers_files and proof.chain.head in heads:
        proof.proved.append("It is the very publication whose head was given.")
    elif not signer:
        but = ", and not the withheld ones" * bool(proof.chain.withheld)
        earlier = f"The head that was given holds only the events up to it{but}. " if heads else ""
        signed = f"It is signed by {proof.signer or 'someone'}. " if signature.is_file() else ""
        way = "Give the publisher's key with --signer, or the head that they announced with --head."
        proof.unproved.insert(
            0,
            f"Who made it: anyone can write a folder and its log anew. {earlier}{signed}"
            f"{way if covers_files else ''}".strip(),
        )
