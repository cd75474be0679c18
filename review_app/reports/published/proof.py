"""A published folder is checked on its own, and the reader is told what that proves and what it does not."""

import csv
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import duckdb
from jinja2 import TemplateError

from review_app.errors import BadInput, Message, Remedy
from review_app.ledger.audit_log import MOST_FAULTS, ChainCheck, read_log
from review_app.migrations import old_publications
from review_app.reports.published import pages, signing
from review_app.reports.published.contents import Contents
from review_app.reports.published.folder import (
    AUDIT_FILE,
    RANKING_FILE,
    SIGNATURE_FILE,
    Manifest,
    file_faults,
    program_fingerprint,
    read_json,
    stated_facts,
)
from review_app.reports.verification import Verification
from review_app.store.manifest import MANIFEST
from review_app.wording import count

# Reading a folder raises these when its files are well formed and make no sense together.
_NEVER_WRITTEN = (
    LookupError,
    TypeError,
    ValueError,
    ArithmeticError,
    RecursionError,
    csv.Error,
    duckdb.Error,
    TemplateError,
)
_TO_SHOW_ORIGIN = (
    Remedy("If you have the publisher's key", "--signer", "KEY.pub"),
    Remedy("If you have the head that they announced", "--head", "HASH"),
)


def prove(folder: Path, heads: dict[str, str], signer: Path | None) -> Verification:
    """Check a published folder, and return its faults, or else what it proves and what it does not.

    Args:
        folder: The published folder.
        heads: Hashes that its log must hold, each with where it is known from.
        signer: A file of OpenSSH public keys, one of which must have signed it.
    """
    chain = ChainCheck(dict(heads))
    faults = file_faults(folder, chain)
    proof = Verification(
        str(folder),
        chain.count,
        chain.head,
        faults,
        publications=1,
        pseudonyms=chain.pseudonyms,
        publication_format=stated_facts(folder).get("format"),
    )
    if proof.publication_format == 1:
        proof.proved.append(old_publications.FORMAT_1_PROVES)
        proof.unproved.append(old_publications.FORMAT_1_LEAVES_OPEN)
    elif not proof.faults:
        try:
            _check_contents(folder, proof, chain.withheld)
        except BadInput as error:
            proof.faults.append(str(error))
        except FileNotFoundError as error:
            proof.faults.append(f"{error.filename} was removed")
        except _NEVER_WRITTEN as error:
            proof.faults.append(f"{folder} holds what Arbiter never writes: {error!r}")
    _check_origin(folder, proof, heads, signer, chain.withheld)
    proof.unproved.append(
        "That the scorer's outcomes or people's verdicts are right, or who gave them, or when."
    )
    if proof.faults:
        proof.faults, proof.proved, proof.unproved = proof.faults[:MOST_FAULTS], [], []
    return proof


def _check_contents(folder: Path, proof: Verification, withheld_events: int) -> None:
    """Recompute the ranking. If this same program drew the pages, draw them again and compare the bytes."""
    manifest = read_json(Manifest, folder / MANIFEST)
    contents = Contents(
        folder, islice(read_log(folder / AUDIT_FILE, ChainCheck()), manifest.ledger_count), manifest.format
    )
    ranking, method = contents.ranking, contents.method
    proof.faults += contents.faults()
    stated = manifest.benchmark, manifest.status, manifest.ledger_head, manifest.time, manifest.withheld
    if stated != (
        ranking.benchmark,
        method.status_of(ranking),
        ranking.ledger_head,
        method.time,
        method.withheld,
    ):
        proof.faults.append(f"{folder / MANIFEST} does not describe the ranking in {RANKING_FILE}")
    if proof.faults:
        return
    proof.faults += [f"{folder / pages.TABLE}: {fault}" for fault in pages.table_faults(folder)]
    differing = [name for name, text in pages.drawn(contents).items() if (folder / name).read_bytes() != text]
    if method.drawn_by == program_fingerprint() and not proof.faults:
        proof.faults += [
            f"{folder / name} is not what the ranking and its evidence give" for name in differing
        ]
    proof.proved += [
        "The head covers every file, and the log is an unbroken chain.",
        f"Each of {count(contents.recount.sorted_as.total(), 'outcome')} follows the log's verdicts, or else "
        "the scorer, and has the weight that benchmark.toml gives it.",
        f"The scores, gates, costs and order of {count(ranking.models, 'model')} follow from those.",
        f"The figures in {pages.TABLE} are the ranking's."
        if differing
        else f"The pages and {pages.TABLE} are exactly what those figures give.",
    ]
    if differing:
        proof.unproved.append(
            "That the pages show those figures: they say that another Arbiter "
            f"({method.arbiter_version}) drew them, so only their hashes were checked. "
            f"Compare them with {pages.TABLE}."
        )
    proof.unproved += _taken_on_trust(contents, withheld_events)


def _taken_on_trust(contents: Contents, withheld_events: int) -> Iterator[str]:
    ranking, recount = contents.ranking, contents.recount
    yield (
        "The estimates and their intervals, the ranges of ranks, the warnings, "
        "and which cases were queued: they are the publisher's word."
    )
    if ranking.status == "provisional":
        status = contents.method.status_of(ranking)
        yield f"The order, as far as it rests on those estimates: the ranking is {status}."
    yield "That the evidence is true to the runs: the log has only their hashes and sizes."
    uses = [
        use
        for name, run in recount.runs.items()
        if (use := contents.method.runs.get(name))
        and not (run.adviser or name in recount.history.decisions.withdrawn)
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
    if withheld_events:
        yield (
            f"The hashes of {count(withheld_events, 'event')} whose texts are withheld. The head covers "
            "what is shown of them; only the full log shows that this is what the ledger holds."
        )


def _check_origin(
    folder: Path, proof: Verification, heads: dict[str, str], signer: Path | None, withheld_events: int
) -> None:
    """Check whose folder it is. Anyone can write one anew, so only the reader's key or head can tell."""
    trusted = signing.fingerprints(signer) if signer else set()
    signature = folder / SIGNATURE_FILE
    covers_files = (proof.publication_format or 1) > 1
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
    if covers_files and proof.head in heads:
        proof.proved.append("It is the very publication whose head was given.")
    elif not signer:
        but = ", and not the withheld ones" * bool(withheld_events)
        earlier = f"The head that was given holds only the events up to it{but}. " if heads else ""
        signed = f"It is signed by {proof.signer or 'someone'}. " if signature.is_file() else ""
        cause = f"Who made it: anyone can write a folder and its log anew. {earlier}{signed}".strip()
        proof.unproved.insert(0, Message(cause, *_TO_SHOW_ORIGIN * covers_files))
