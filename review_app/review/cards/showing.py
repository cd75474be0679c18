"""Cards and documents by case id."""

from collections.abc import Sequence

from review_app.review.cards.card import Card, card_of
from review_app.review.cards.pages import DocumentUnavailable, page_image
from review_app.review.live import Live


def cards(live: Live, case_ids: Sequence[str], *, whole: bool) -> list[Card]:
    with live.current(tolerant=True):
        board, grid, kept = live.board, live.grid, set(live.history.kept_keys)
    shown = []
    for case in board.cases([number for number in board.numbers_of(case_ids) if number >= 0]):
        # The owner's reason is for the audit log, and may name a model or a verdict.
        notice = (
            "An owner has checked this reference and kept it."
            if (case.item.id, case.key_basis) in kept
            else None
        )
        shown.append(card_of(case, grid, live.paths.folder, notice=notice, whole=whole))
    return shown


def document_page(live: Live, case_id: str, page: int) -> tuple[bytes, str]:
    """The browser names a case, never a path."""
    with live.current(tolerant=True):
        board = live.board
    [number] = board.numbers_of([case_id])
    name = board.cases([number])[0].item.document if number >= 0 else None
    if name is None:
        raise DocumentUnavailable("This case has no document.")
    return page_image(live.paths.folder, name, page)
