"""An owner's corrections of references and questions are in the ledger. `items.jsonl` is not changed."""

from review_app.ledger.history import Decisions
from review_app.ledger.identity import reference_fingerprint
from scoring import PLAIN_FIELD, Grid
from scoring.grader import grader_of
from scoring.item import FieldReference, Item


def reference_fingerprints(item: Item, grid: Grid) -> dict[str, str]:
    """Return a hash of each field's reference. For a cell it covers the row, since rows can be renumbered."""
    references = grader_of(grid).references(item) | item.row_basis()
    return {field: reference_fingerprint(reference) for field, reference in references.items()}


def standing_corrections(item: Item, decisions: Decisions, grid: Grid) -> dict[str, FieldReference]:
    """Return the corrected references by field. A correction lapses when the file's reference is edited."""
    amendments = decisions.amendments.get(item.id, {})
    in_file = reference_fingerprints(item, grid) if amendments else {}
    return {field: each.reference for field, each in amendments.items() if in_file.get(field) == each.over}


def corrected(item: Item, decisions: Decisions, grid: Grid) -> Item:
    """Return the item with its standing corrections applied."""
    changes, grader = standing_corrections(item, decisions, grid), grader_of(grid)
    if (rewording := decisions.rewordings.get(item.id)) and rewording.over == item.question:
        item = item.model_copy(update={"question": rewording.question})
    if texts := {name: changes.pop(name) for name in item.criteria_in(grid).keys() & changes.keys()}:
        item = item.with_criteria_reworded(
            {name: " ".join(map(str, text or ())) for name, text in texts.items()}, grid
        )
    if changes and (isinstance(item.reference, dict) or item.lists()):
        return item.with_references(changes)
    # Without a reference of its own, one corrected field would hide the item's others.
    if not changes or (grader.compares_with_references and len(item.references(grid)) > 1):
        return item
    [(field, reference)] = changes.items()
    named = field != PLAIN_FIELD and grader.compares_with_references
    return item.model_copy(update={"reference": changes if named else reference})
