"""Verdicts on figures, as the first release stored them: the figure's text is beside the basis, not in it."""

from collections.abc import Mapping
from typing import Any

from review_app.ledger.schema import events
from review_app.names import text_hash

MAY_BE_OLD = events.c.basis.startswith("b") & events.c.detail.contains('"field":"figure@')
"""Selects the events whose basis cannot be worked out without their detail."""


def judged_basis(verdict: Mapping[str, Any]) -> str:
    """Return a verdict's basis as this release would have recorded it."""
    basis = str(verdict["basis"])
    if basis.startswith("b") and str(verdict.get("field")).startswith("figure@"):
        # As `board.sql` has it.
        return "f" + text_hash(f"{basis}:{verdict.get('answer', '')}")[:15]
    return basis


def current_basis(sent: str | None, basis: str, reference_basis: str) -> str:
    """Return the basis to record for a case.

    A queue file of that release gives only its `reference_basis`.
    """
    return sent if sent and sent != reference_basis else basis
