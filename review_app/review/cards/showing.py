"""Looking up cards and documents by the ids of their cases."""

from collections.abc import Sequence
from pathlib import Path

from review_app.board.snapshot import Snapshot
from review_app.review.cards.card import Card, card_of
from review_app.review.cards.pages import DocumentUnavailable, page_image


def cards(snapshot: Snapshot, folder: Path, case_ids: Sequence[str], *, whole: bool) -> list[Card]:
    """Return the card of each of these cases that is on the board. `folder` has the documents."""
    shown = []
    for case in snapshot.board.cases([*snapshot.board.numbered(case_ids).values()]):
        # The owner's reason is left out, since it may name a model or a verdict.
        is_kept = (case.item.id, case.reference_basis) in snapshot.history.kept_references
        notice = "An owner has checked this reference and kept it." if is_kept else None
        shown.append(card_of(case, snapshot.grid, folder, notice=notice, whole=whole))
    return shown


def document_page(snapshot: Snapshot, folder: Path, case_id: str, page: int) -> tuple[bytes, str]:
    """Return a page of a case's document. The browser names a case, and never a path."""
    for case in snapshot.board.cases([*snapshot.board.numbered([case_id]).values()]):
        if case.item.document:
            return page_image(folder, case.item.document, page)
    raise DocumentUnavailable("This case has no document.")
