"""Removing the texts of a private test set from an audit log."""

from collections import defaultdict

from review_app.ledger.events import SALT_KEYS, WITHHELD, Event
from review_app.migrations.figure_verdicts import judged_basis
from review_app.rows import without

# What is not named here is blanked, so that a member which a later release adds cannot leak.
_KEPT = {
    *("benchmark", "seq", "kind", "time", "author", "reviewer", "previous", "hash", "verdict", "via", "ms"),
    *("stale", "ruling", "models", "machine", "rule", "flagged", "reason"),
}
_NUMBERED_AS = {"item": "item", "case": "case", "basis": "basis", "id": "event", "undoes": "event"}


class Withholder:
    """Blanks the texts of events, and replaces their ids with serial numbers.

    The ids are hashes of the texts, and a short reply is soon guessed from its hash.
    """

    def __init__(self) -> None:
        self._numbers: defaultdict[str, dict[str, int]] = defaultdict(dict)

    def alias(self, noun: str, name: str) -> str:
        """Return the stand-in for an id, such as `item-3`. The same id always gets the same one."""
        numbers = self._numbers[noun]
        return f"{noun}-{numbers.setdefault(name, len(numbers) + 1)}"

    def event(self, event: Event) -> Event:
        """Return an event without its texts.

        One about an item keeps its hash, which covers those texts and so can no longer be checked.
        """
        if "item" not in event and "case" not in event:
            without_note = without(event, {"note_salt"})
            return without_note | {"note": WITHHELD} if "note" in event else event
        if "basis" in event:
            event = event | {"basis": judged_basis(event)}
        shown = {key: value if key in _KEPT else None for key, value in event.items() if key not in SALT_KEYS}
        shown |= {key: self.alias(noun, event[key]) for key, noun in _NUMBERED_AS.items() if key in event}
        if "reopens" in event:
            shown["reopens"] = [self.alias("case", case) for case in event["reopens"]]
        return shown | {"withheld": True}
