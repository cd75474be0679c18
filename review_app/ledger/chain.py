"""One benchmark's chain of events: appending to it and reading it."""

import secrets
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import orjson
import sqlalchemy as sa

from review_app.formats import utc_now
from review_app.ledger.database import Database
from review_app.ledger.events import (
    GENESIS,
    JUDGEMENTS,
    PEOPLE,
    Draft,
    Event,
    event_hash,
    parse_object,
    salted,
)
from review_app.ledger.payloads import AboutPerson, Payload
from review_app.ledger.schema import events, salts
from review_app.migrations import figure_verdicts
from review_app.rows import Row, without, without_nulls

_COLUMNS = [str(column.name) for column in events.columns if column.name != "detail"]
# A reader holds off SQLite's writers, so long reads go a page at a time.
_PAGE = 5_000
_SHORT_PAGE = 1_000


class Diverged(Exception):
    """A log and the chain have each gone on with events of their own."""


class Head(NamedTuple):
    """The sequence number and hash of an event, which stand for the whole chain up to it."""

    seq: int
    hash: str


EMPTY = Head(0, GENESIS)


class Chain:
    """The events of one benchmark. Each holds the hash of the one before it."""

    def __init__(self, database: Database, benchmark: str) -> None:
        self.database = database
        self.benchmark = benchmark
        self._ours = events.c.benchmark == benchmark
        # Built once: building a query takes longer than running it, and every verdict runs these.
        self._heads = sa.select(events.c.seq, events.c.hash).where(self._ours)
        self._newest = self._heads.order_by(events.c.seq.desc()).limit(1)
        self._known_ids = sa.select(events.c.id).where(self._ours, events.c.id.in_(sa.bindparam("ids")))
        self._all_salts = sa.select(salts.c.name, salts.c.salt).filter_by(benchmark=benchmark)
        self._summaries = self._page(
            *events.c["seq", "hash", "id", "kind", "author", "case", "basis", "verdict", "via"],
            sa.case((events.c.verdict.is_(None) | figure_verdicts.MAY_BE_OLD, events.c.detail)),
        )

    def append(self, drafts: Sequence[Draft[Payload]]) -> int:
        """Store all the drafts or none, and return how many were new. A known id is a retry."""
        if not drafts:
            return 0
        with self.database.writing() as connection:
            seen: set[str] = set()
            for ids in _batches([draft.id for draft in drafts]):
                seen.update(connection.scalars(self._known_ids, {"ids": ids}))
            head = self._head(connection)
            salt_of = self._salts(connection, {name for draft in drafts for name in _people(draft).values()})
            time, rows = utc_now(), []
            for draft in drafts:
                if draft.id not in seen:
                    seen.add(draft.id)
                    event = self._event_after(head, draft, time, salt_of)
                    head = Head(event["seq"], event["hash"])
                    rows.append(_as_row(event))
            if rows:
                connection.execute(events.insert(), rows)
        return len(rows)

    def extend(self, log: Sequence[Event]) -> int:
        """Store the events of a verified log that this chain lacks, unchanged, and return their number."""
        with self.database.writing() as connection:
            length = self._head(connection).seq
            shared = min(length, len(log))
            stored = sa.select(events.c.hash).where(self._ours, events.c.seq == shared)
            if shared and connection.scalar(stored) != log[shared - 1]["hash"]:
                raise Diverged
            if missing := log[length:]:
                connection.execute(events.insert(), [_as_row(event) for event in missing])
                named = {
                    e[role]: e[f"{role}_salt"] for e in missing for role in PEOPLE if f"{role}_salt" in e
                }
                self._salts(connection, named, proposed=named)
        return len(missing)

    def holds(self, head: Head) -> bool:
        """Return whether the chain has this hash at this place, and so every event up to it."""
        return head == EMPTY or head in self.database.rows(self._heads.filter_by(seq=head.seq))

    def names(self) -> list[str]:
        """Return everyone who has signed an event, or been its subject."""
        return [row.name for row in self.database.rows(self._all_salts)]

    def others(self) -> list["Chain"]:
        """Return the chains of the database's other benchmarks."""
        firsts = self.database.rows(events.select().where(~self._ours, events.c.seq == 1))
        return [Chain(self.database, row.benchmark) for row in firsts]

    def events(self, after: int = 0) -> Iterator[Event]:
        """Return the events in order, from the one that follows the place `after`."""
        return map(_as_event, self._rows(self._page(events), after))

    def events_backwards(self) -> Iterator[Event]:
        """Yield every event, newest first."""
        newest_first = events.select().where(self._ours).order_by(events.c.seq.desc()).limit(_SHORT_PAGE)
        page = newest_first
        while rows := self.database.rows(page):
            yield from map(_as_event, rows)
            page = newest_first.where(events.c.seq < rows[-1].seq)

    def events_at(self, places: Sequence[int]) -> list[Event]:
        """Return the events that have these sequence numbers, in the same order."""
        found = {
            row.seq: row
            for batch in _batches(places)
            for row in self.database.rows(events.select().where(self._ours, events.c.seq.in_(batch)))
        }
        return [_as_event(found[seq]) for seq in places]

    def summaries(self, after: int) -> Iterator[Sequence[Any]]:
        """Yield the columns that `History` needs of each later event. A verdict's detail is left out."""
        return self._rows(self._summaries, after)

    def _page(self, *columns: Any) -> sa.Select[Any]:
        later = events.c.seq > sa.bindparam("after")
        return sa.select(*columns).where(self._ours, later).order_by(events.c.seq).limit(_PAGE)

    def _rows(self, page: sa.Select[Any], after: int) -> Iterator[sa.Row[Any]]:
        while len(rows := self.database.rows(page, after=after)) == _PAGE:
            yield from rows
            after = rows[-1].seq
        yield from rows

    def _head(self, connection: sa.Connection) -> Head:
        return Head(*connection.execute(self._newest).first() or EMPTY)

    def _salts(
        self, connection: sa.Connection, names: Iterable[str], proposed: dict[str, str] | None = None
    ) -> dict[str, str]:
        """Return each person's salt, storing one for new `names`, so that a pseudonym never changes."""
        known: dict[str, str] = dict(map(tuple, connection.execute(self._all_salts).all()))
        for name in set(names) - known.keys():
            known[name] = proposed[name] if proposed else secrets.token_hex(16)
            connection.execute(salts.insert().values(benchmark=self.benchmark, name=name, salt=known[name]))
        return known

    def _event_after(self, head: Head, draft: Draft[Payload], time: str, salt_of: dict[str, str]) -> Event:
        """Return the draft as the event that follows `head`. The order of its members is stored too."""
        event = without(draft.payload.members(), PEOPLE)
        event |= {
            "benchmark": self.benchmark,
            "seq": head.seq + 1,
            "id": draft.id,
            "kind": draft.payload.kind,
            "time": time,
            "previous": head.hash,
        }
        for role, name in _people(draft).items():
            event |= salted(role, name, salt_of[name])
        if event.get("note"):
            event |= salted("note", event["note"], secrets.token_hex(16))
        else:
            event.pop("note", None)
        return event | {"hash": event_hash(event)}


def _batches(values: Sequence[object]) -> Iterator[Sequence[object]]:
    """Split values into batches, since a statement can take only so many parameters."""
    return (values[start : start + _PAGE] for start in range(0, len(values), _PAGE))


def _people(draft: Draft[Payload]) -> dict[str, str]:
    subject = {"subject": draft.payload.subject} if isinstance(draft.payload, AboutPerson) else {}
    return {"author": draft.author} | subject


def _as_row(event: Event) -> Row:
    detail = without(event, (*_COLUMNS, "reviewer"))
    return {name: event.get(name) for name in _COLUMNS} | {"detail": orjson.dumps(detail).decode()}


def _as_event(row: sa.Row[Any]) -> Event:
    columns = without_nulls(dict(zip(_COLUMNS, row, strict=False)))
    links = {name: columns.pop(name) for name in ("previous", "hash")}
    if row.kind in JUDGEMENTS:
        columns["reviewer"] = row.author
    # The columns win, since the state is derived from them and `verify` must see what it sees.
    # A detail that was tampered with is left out, and `verify` then names the event by its hash.
    detail = without(parse_object(row.detail), _COLUMNS)
    return columns | detail | links
