"""One benchmark's chain of events: appending to it and reading it."""

import secrets
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import orjson
import sqlalchemy as sa

from review_app.formats import utc_now
from review_app.ledger.database import Database
from review_app.ledger.events import GENESIS, JUDGEMENTS, PEOPLE, Draft, Event, event_hash, salted
from review_app.ledger.payloads import AboutPerson, Payload
from review_app.ledger.schema import events, salts
from review_app.migrations import figure_verdicts

_COLUMNS = [str(column.name) for column in events.columns if column.name != "detail"]
# A reader holds off SQLite's writers, so long reads go a page at a time.
_PAGE = 5_000
_SHORT_PAGE = 1_000


class Diverged(Exception):
    """A log and the chain have each gone on with events of their own."""


class Head(NamedTuple):
    seq: int
    hash: str


EMPTY = Head(0, GENESIS)


class Chain:
    def __init__(self, database: Database, benchmark: str) -> None:
        self.database = database
        self.benchmark = benchmark
        self._ours = events.c.benchmark == benchmark
        # Built once: building a query takes longer than running it, and every verdict runs these.
        self._newest = (
            sa.select(events.c.seq, events.c.hash).where(self._ours).order_by(events.c.seq.desc()).limit(1)
        )
        self._known_ids = sa.select(events.c.id).where(self._ours, events.c.id.in_(sa.bindparam("ids")))
        self._all_salts = sa.select(salts.c.name, salts.c.salt).where(salts.c.benchmark == benchmark)
        self._briefs = self._page(
            *events.c["seq", "hash", "id", "kind", "author", "case", "basis", "verdict", "via"],
            sa.case((events.c.verdict.is_(None) | figure_verdicts.MAY_BE_OLD, events.c.detail)),
        )

    def append(self, drafts: Sequence[Draft[Payload]]) -> int:
        """Store all the drafts or none, and say how many were new: a known id is a retry."""
        if not drafts:
            return 0
        with self.database.writing() as connection:
            seen = self._stored_ids(connection, [draft.id for draft in drafts])
            head = self._head(connection)
            salt_of = self._salts(connection, {name for draft in drafts for name in _people(draft).values()})
            time, rows = utc_now(), []
            for draft in drafts:
                if draft.id not in seen:
                    seen.add(draft.id)
                    event = self._sealed(draft, head, time, salt_of)
                    head = Head(event["seq"], event["hash"])
                    rows.append(_as_row(event))
            if rows:
                connection.execute(events.insert(), rows)
        return len(rows)

    def extend(self, log: Sequence[Event]) -> int:
        """Store the events of a verified log that this chain lacks, hashes and all."""
        with self.database.writing() as connection:
            head = self._head(connection)
            shared = min(head.seq, len(log))
            stored = sa.select(events.c.hash).where(self._ours, events.c.seq == shared)
            if shared and connection.scalar(stored) != log[shared - 1]["hash"]:
                raise Diverged
            missing = log[head.seq :]
            if missing:
                connection.execute(events.insert(), [_as_row(event) for event in missing])
                named = {
                    e[role]: e[f"{role}_salt"] for e in missing for role in PEOPLE if f"{role}_salt" in e
                }
                self._salts(connection, named, proposed=named)
        return len(missing)

    def holds(self, event: Head | None) -> bool:
        """Return whether the chain has this hash at this place, and so every event up to it."""
        if event is None or not event.seq or event.seq > self.head().seq:
            return event == EMPTY
        return bool(self.events_at([event.seq])[0]["hash"] == event.hash)

    def names(self) -> list[str]:
        """Everyone who has signed an event, or been its subject."""
        with self.database.reading() as connection:
            return list(self._salts(connection, ()))

    def others(self) -> list["Chain"]:
        """The chains of the database's other benchmarks."""
        if not self.database.exists:
            return []
        with self.database.reading() as connection:
            names = connection.scalars(sa.select(events.c.benchmark).where(~self._ours, events.c.seq == 1))
            return [Chain(self.database, name) for name in names]

    def head(self) -> Head:
        if not self.database.exists:
            return EMPTY
        with self.database.reading() as connection:
            return self._head(connection)

    def events(self, until: int | None = None, after: int = 0) -> Iterator[Event]:
        for row in self._rows(self._page(*events.columns), after):
            if until is not None and row.seq > until:
                return
            yield _as_event(row)

    def events_backwards(self) -> Iterator[Event]:
        for newest in range(self.head().seq, 0, -_SHORT_PAGE):
            query = sa.select(events).where(
                self._ours, events.c.seq.between(newest - _SHORT_PAGE + 1, newest)
            )
            with self.database.reading() as connection:
                rows = connection.execute(query.order_by(events.c.seq.desc())).all()
            yield from map(_as_event, rows)

    def events_at(self, places: Sequence[int]) -> list[Event]:
        found: dict[int, Event] = {}
        for start in range(0, len(places), _PAGE):
            query = sa.select(events).where(self._ours, events.c.seq.in_(places[start : start + _PAGE]))
            with self.database.reading() as connection:
                found.update((row.seq, _as_event(row)) for row in connection.execute(query))
        return [found[seq] for seq in places]

    def briefs(self, after: int) -> Iterator[Sequence[Any]]:
        """What deriving the state needs of each later event: for a verdict, all but its detail."""
        return self._rows(self._briefs, after)

    def _page(self, *columns: Any) -> sa.Select[Any]:
        later = events.c.seq > sa.bindparam("after")
        return sa.select(*columns).where(self._ours, later).order_by(events.c.seq).limit(_PAGE)

    def _rows(self, page: sa.Select[Any], after: int) -> Iterator[sa.Row[Any]]:
        while self.database.exists:
            with self.database.reading() as connection:
                rows = connection.execute(page, {"after": after}).all()
            yield from rows
            if len(rows) < _PAGE:
                return
            after = rows[-1].seq

    def _head(self, connection: sa.Connection) -> Head:
        row = connection.execute(self._newest).first()
        return Head(*row) if row else EMPTY

    def _stored_ids(self, connection: sa.Connection, ids: Sequence[str]) -> set[str]:
        stored: set[str] = set()
        for start in range(0, len(ids), _PAGE):
            stored.update(connection.scalars(self._known_ids, {"ids": ids[start : start + _PAGE]}))
        return stored

    def _salts(
        self, connection: sa.Connection, names: Iterable[str], proposed: dict[str, str] | None = None
    ) -> dict[str, str]:
        """One salt a person, so that their pseudonym is the same throughout the log."""
        known: dict[str, str] = dict(map(tuple, connection.execute(self._all_salts).all()))
        for name in set(names) - known.keys():
            known[name] = proposed[name] if proposed else secrets.token_hex(16)
            connection.execute(salts.insert().values(benchmark=self.benchmark, name=name, salt=known[name]))
        return known

    def _sealed(self, draft: Draft[Payload], head: Head, time: str, salt_of: dict[str, str]) -> Event:
        event = {key: value for key, value in draft.payload.members().items() if key not in PEOPLE}
        event |= {"benchmark": self.benchmark, "seq": head.seq + 1, "id": draft.id}
        event |= {"kind": draft.payload.kind, "time": time, "previous": head.hash}
        for role, name in _people(draft).items():
            event |= salted(role, name, salt_of[name])
        if event.get("note"):
            event |= salted("note", event["note"], secrets.token_hex(16))
        else:
            event.pop("note", None)
        return event | {"hash": event_hash(event)}


def _people(draft: Draft[Payload]) -> dict[str, str]:
    subject = {"subject": draft.payload.subject} if isinstance(draft.payload, AboutPerson) else {}
    return {"author": draft.author} | subject


def _as_row(event: Event) -> dict[str, Any]:
    detail = {key: value for key, value in event.items() if key not in _COLUMNS and key != "reviewer"}
    return {name: event.get(name) for name in _COLUMNS} | {"detail": orjson.dumps(detail).decode()}


def _as_event(row: sa.Row[Any]) -> Event:
    columns = {name: value for name, value in zip(_COLUMNS, row, strict=False) if value is not None}
    links = {name: columns.pop(name) for name in ("previous", "hash")}
    if row.kind in JUDGEMENTS:
        columns["reviewer"] = row.author
    # The columns win, since the state is derived from them and `verify` must see what it sees.
    detail = {key: value for key, value in parse_detail(row.detail).items() if key not in _COLUMNS}
    return columns | detail | links


def parse_detail(text: str) -> dict[str, Any]:
    """Empty where the text was tampered with: `verify` then names the event by its hash."""
    try:
        detail = orjson.loads(text)
    except orjson.JSONDecodeError:
        return {}
    return detail if isinstance(detail, dict) else {}
