"""Who holds or has skipped which case. Kept in the database so that several desks agree."""

import time
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager

import sqlalchemy as sa

from review_app.ledger.database import Database
from review_app.ledger.schema import people, reservations

HOLD_SECONDS = 300
SKIP_SECONDS = 7 * 24 * 3600
# A hold is stored under its reviewer's name, this, and the tab's. No name can hold it.
_TAB = "\n"


class Reservations:
    """One reviewer's view of the reservations, inside a transaction."""

    def __init__(self, connection: sa.Connection, benchmark: str, reviewer: str, tab: str) -> None:
        self._connection, self._benchmark, self._reviewer = connection, benchmark, reviewer
        self._holder = reviewer + _TAB + tab
        self._here = reservations.c.benchmark == benchmark
        connection.execute(reservations.delete().where(reservations.c.expires <= time.time()))
        query = sa.select(*reservations.c["reviewer", "case", "skipped"]).where(self._here)
        self.skipped: set[str] = set()
        self.held_by_others: defaultdict[str, set[str]] = defaultdict(set)
        for holder, case, skipped in connection.execute(query).all():
            name = holder.partition(_TAB)[0]
            if skipped and name == reviewer:
                self.skipped.add(case)
            elif not skipped and name != reviewer:
                self.held_by_others[case].add(name)

    def hold_only(self, cases: Collection[str], seconds: float) -> None:
        self._connection.execute(
            reservations.delete().where(self._here, reservations.c.reviewer == self._holder)
        )
        # A deal that was under way when its reviewer was revoked must not hold the cases anew.
        if not self._connection.scalar(sa.select(people.c.revoked).where(people.c.name == self._reviewer)):
            self._insert(cases, self._holder, skipped=False, seconds=seconds)

    def skip(self, cases: Collection[str]) -> None:
        self._forget(cases)
        self._insert(cases, self._reviewer, skipped=True, seconds=SKIP_SECONDS)
        self.skipped.update(cases)

    def unskip(self, cases: Collection[str]) -> None:
        self._forget(cases)
        self.skipped = self.skipped.difference(cases)

    def _forget(self, cases: Collection[str]) -> None:
        if cases:
            theirs = _of(self._reviewer), reservations.c.case.in_(list(cases))
            self._connection.execute(reservations.delete().where(self._here, *theirs))

    def _insert(self, cases: Collection[str], holder: str, skipped: bool, seconds: float) -> None:
        shared = {
            "benchmark": self._benchmark,
            "reviewer": holder,
            "skipped": skipped,
            "expires": time.time() + seconds,
        }
        if cases:
            self._connection.execute(reservations.insert(), [shared | {"case": case} for case in set(cases)])


@contextmanager
def reserving(database: Database, benchmark: str, reviewer: str, tab: str) -> Iterator[Reservations]:
    with database.writing() as connection:
        yield Reservations(connection, benchmark, reviewer, tab)


def release_all(connection: sa.Connection, reviewer: str) -> None:
    connection.execute(reservations.delete().where(_of(reviewer)))


def _of(reviewer: str) -> sa.ColumnElement[bool]:
    """In any tab. Not by LIKE, which SQLite reads without regard to case."""
    opening = sa.func.substr(reservations.c.reviewer, 1, len(reviewer + _TAB))
    return opening.in_([reviewer, reviewer + _TAB])
