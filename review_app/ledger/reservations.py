"""Who holds or has skipped which case. Kept in the database so that several desks agree."""

import time
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager

import sqlalchemy as sa

from review_app.ledger.database import Database
from review_app.ledger.schema import reservations

HOLD_SECONDS = 300
SKIP_SECONDS = 7 * 24 * 3600


class Reservations:
    """One reviewer's view of the reservations, inside a transaction."""

    def __init__(self, connection: sa.Connection, benchmark: str, reviewer: str) -> None:
        self._connection = connection
        self._owner = {"benchmark": benchmark, "reviewer": reviewer}
        self._mine = sa.and_(reservations.c.benchmark == benchmark, reservations.c.reviewer == reviewer)
        connection.execute(reservations.delete().where(reservations.c.expires <= time.time()))
        query = sa.select(*reservations.c["reviewer", "case", "skipped"]).where(
            reservations.c.benchmark == benchmark
        )
        self.skipped: set[str] = set()
        self.held_by_others: defaultdict[str, list[str]] = defaultdict(list)
        for holder, case, skipped in connection.execute(query).all():
            if skipped and holder == reviewer:
                self.skipped.add(case)
            elif not skipped and holder != reviewer:
                self.held_by_others[case].append(holder)

    def hold_only(self, cases: Collection[str]) -> None:
        self._connection.execute(reservations.delete().where(self._mine, ~reservations.c.skipped))
        self._insert(cases, skipped=False, seconds=HOLD_SECONDS)

    def skip(self, cases: Collection[str]) -> None:
        self._forget(cases)
        self._insert(cases, skipped=True, seconds=SKIP_SECONDS)
        self.skipped.update(cases)

    def unskip(self, cases: Collection[str]) -> None:
        self._forget(cases)
        self.skipped = self.skipped.difference(cases)

    def _forget(self, cases: Collection[str]) -> None:
        if cases:
            self._connection.execute(
                reservations.delete().where(self._mine, reservations.c.case.in_(list(cases)))
            )

    def _insert(self, cases: Collection[str], skipped: bool, seconds: float) -> None:
        shared = self._owner | {"skipped": skipped, "expires": time.time() + seconds}
        if cases:
            self._connection.execute(reservations.insert(), [shared | {"case": case} for case in set(cases)])


@contextmanager
def reserving(database: Database, benchmark: str, reviewer: str) -> Iterator[Reservations]:
    with database.writing() as connection:
        yield Reservations(connection, benchmark, reviewer)
