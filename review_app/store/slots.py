"""Where each call of a run counts: its model's version, its repeat number, and the question it was asked.

The slots are decided when the run is added and are stored with it, so nothing is guessed later.
"""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import orjson
import pyarrow as pa

from review_app.intake.item_identity import comparable
from review_app.names import text_hash
from review_app.store.atomic import file_hash
from review_app.wording import count
from scoring import Item

ABSENT = ""
"""The digest of a question, source or document that the item does not have."""


class Asked(NamedTuple):
    """Digests of what a model was asked. None stands for a part that is not known, and matches anything."""

    question: str | None = None
    context: str | None = None
    document: str | None = None

    def as_far_as_known(self) -> "Asked":
        """Return the digests for an imported reply, whose item may be described more fully later."""
        return Asked(*(digest or None for digest in self))

    def holds_for(self, now: "Asked") -> bool:
        """Return whether the item, which has the digests `now`, still asks the same."""
        return all(None in pair or pair[0] == pair[1] for pair in zip(self, now, strict=True))


ASKED_SCHEMA = pa.schema(dict.fromkeys(Asked._fields, pa.string()))
SLOT_SCHEMA = pa.schema(
    [
        ("spelling", pa.string()),
        ("version", pa.string()),
        ("since", pa.string()),
        ("slot", pa.int32()),
        *ASKED_SCHEMA,
    ]
)
"""A row for each row of the run's answers.

`spelling` is the model's name as the file wrote it. `version` identifies one of the model's versions, and
`since` puts the versions in order. `slot` is the repeat number under which the call counts, or null if it
never does. Of the calls that share a version, an item and a slot, the first successful one is graded.
"""


class Taken(NamedTuple):
    """What some calls of a run are to the same model's earlier calls. The run's manifest keeps it."""

    model: str
    taken_as: str
    """One of `first`, `addition`, `retry`, `repeat` and `version`."""
    version: str
    """The `model_version` of the calls, or an empty string."""
    calls: int
    counted: int
    """How many of the calls fill a slot that had no reply."""
    newest: bool
    last_repeat: int

    @property
    def sentence(self) -> str:
        """The same in words, for the command and the page."""
        how = {
            "addition": "answers to further items",
            "retry": f"a retry, which only fills gaps. Filled: {self.counted:,}",
            "repeat": "a further repeat",
            "version": f"the new version {self.version}".strip() + ". The one before is kept as history",
        }[self.taken_as]
        history = (
            "" if self.newest else " They belong to an older version, so the model's row stays as it is."
        )
        return f"{self.model}: {count(self.calls, 'call')} taken as {how}.{history}"


def asked_of(item: Item, document: Path | None, hash_of: Callable[[Path], str] = file_hash) -> Asked:
    """Return the digests of an item. `document` is the file that it names, if that is there."""
    asked = orjson.dumps([item.messages, item.question]).decode() if item.messages else item.question
    question, context = (
        text_hash(comparable(text))[:16] if text else ABSENT for text in (asked, item.context)
    )
    return Asked(question, context, hash_of(document)[:16] if document else None if item.document else ABSENT)


def with_asked(calls: pa.Table, asked: Sequence[Asked], places: pa.Array | None = None) -> pa.Table:
    """Add the columns of digests to the calls. `places` says which of `asked` is each call's own."""
    for part, name in enumerate(Asked._fields):
        column = pa.array([digests[part] for digests in asked], pa.string())
        calls = calls.append_column(name, column if places is None else column.take(places))
    return calls


def sentences_on(taken: Iterable[Taken]) -> list[str]:
    """Say what calls were taken as, unless they are a model's first."""
    return [each.sentence for each in taken if each.taken_as != "first"]
