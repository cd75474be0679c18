"""Publications of formats 1 and 2 are verified by the rules under which they were written."""

from pathlib import Path
from typing import Any

from review_app.formats import PUBLICATION_FORMAT
from review_app.ledger.audit_log import ChainCheck, read_log
from review_app.store.manifest import altered_files

FORMAT_1_PROVES = "The files match their manifest, and the log is an unbroken chain."
FORMAT_1_LEAVES_OPEN = (
    "Any figure. This publication is of format 1, the weaker kind: it holds no evidence to recompute "
    "them from, and its head does not cover its files, so one may have been changed with its hash."
)


def format_1_faults(log: Path, manifest: dict[str, Any], chain: ChainCheck) -> list[str]:
    """Return what was altered in the publication of format 1 that holds this log.

    Its manifest has the hash of the log, and the log ends at the head at which the ranking was made.
    """
    faults = altered_files(log.parent, PUBLICATION_FORMAT)
    if not log.is_file():
        return faults or [f"{log} was removed"]
    for _ in read_log(log, chain):
        pass
    faults += chain.faults
    if manifest.get("ledger_head") != chain.head:
        faults.append(f"{log} does not end at the head that the ranking was made from")
    return faults


def may_withhold_events(manifest: dict[str, Any]) -> bool:
    """Return whether the log may hold withheld events. Format 2 had none if it quoted the texts."""
    return manifest["format"] != 2 or manifest.get("withheld") is True


def has_common_item_ties(format: int) -> bool:
    """Return whether models were tied if their order differed on the items that both had answered."""
    return format > 2
