"""An item with the ledger's corrections of its key laid over it."""

from collections import defaultdict

from review_app.intake.same_item import comparable
from review_app.ledger.history import Amendment, Decisions
from review_app.ledger.identity import key_fingerprint
from scoring import PLAIN_FIELD, Grid, Item, Key
from scoring.grader import grader_of


class Amendments:
    def __init__(self, decisions: Decisions, grid: Grid) -> None:
        self._grid, self._grader = grid, grader_of(grid)
        self.by_item: dict[str, list[Amendment]] = defaultdict(list)
        for amendment in decisions.amendments.values():
            self.by_item[amendment.item].append(amendment)

    def fingerprints(self, item: Item) -> dict[str, str]:
        """Of what an amendment lies over. For a cell that is its row, since rows can be renumbered."""
        grounds = self._grader.references(item) | item.row_grounds()
        return {field: key_fingerprint(key) for field, key in grounds.items()}

    def standing(self, item: Item) -> dict[str, Amendment]:
        """By field. An amendment lapses when the key under it changes."""
        if item.id not in self.by_item:
            return {}
        keys = self.fingerprints(item)
        return {a.field: a for a in self.by_item[item.id] if keys.get(a.field) == a.over}

    def applied(self, item: Item) -> Item:
        changes = {field: amendment.reference for field, amendment in self.standing(item).items()}
        if not changes:
            return item
        if isinstance(item.reference, dict) or item.lists():
            return item.with_keys(changes)
        if len(self._grader.references(item)) > 1:
            return item  # Without a reference of its own, one amended field would hide the others.
        [(field, reference)] = changes.items()
        named = field != PLAIN_FIELD and self._grader.compares_with_references
        return item.model_copy(update={"reference": changes if named else reference})

    def allow(self, known: Item, given: Item) -> bool:
        """Whether each field of `given` has the corrected key, or still the old one."""
        if not given.has_reference or not self.standing(known):
            return False
        old, new, keys = (item.keys(self._grid) for item in (known, self.applied(known), given))
        return keys.keys() == new.keys() and all(
            _accepted(key) == _accepted(old.get(field, key)) or _accepted(key) <= _accepted(new[field])
            for field, key in keys.items()
        )


def _accepted(key: Key) -> set[object]:
    return set(map(comparable, key)) if isinstance(key, tuple) else {key}
