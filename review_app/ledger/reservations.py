"""Who holds or has skipped which case. Kept in the database so that several desks agree."""

import time
from collections import defaultdict
from collections.abc import Collection

import sqlalchemy as sa

from review_app.ledger.schema import people, reservations

HOLD_SECONDS = 300
SKIP_SECONDS = 7 * 24 * 3600
# A hold is stored under the reviewer's name and the browser tab's id, joined by this. No name contains it.
_TAB = "\n"
# Built once, since building a query takes longer than running it.
_HERE = reservations.c.benchmark == sa.bindparam("here")
_LAPSE = reservations.delete().where(reservations.c.expires <= sa.bindparam("now"))
_GIVE_BACK = reservations.delete().where(_HERE, reservations.c.reviewer == sa.bindparam("holder"))
_IS_REVOKED = sa.select(people.c.revoked).where(people.c.name == sa.bindparam("name"))
# One row for each holder, because SQLite's driver yields to other threads at every row, and writers wait.
_BY_HOLDER = (
    sa.select(
        reservations.c.reviewer, reservations.c.skipped, sa.func.aggregate_strings(reservations.c.case, " ")
    )
    .where(_HERE)
    .group_by(*reservations.c["reviewer", "skipped"])
)


class Reservations:
    """One reviewer's view of the reservations, inside a transaction."""

    def __init__(self, connection: sa.Connection, benchmark: str, reviewer: str, tab: str) -> None:
        self._connection, self._benchmark, self._reviewer = connection, benchmark, reviewer
        self._holder = reviewer + _TAB + tab
        connection.execute(_LAPSE, {"now": time.time()})
        self.skipped: set[str] = set()
        """The cases that this reviewer has skipped."""
        self.held_by_others: defaultdict[str, set[str]] = defaultdict(set)
        """The name of each other reviewer, with the cases that they hold."""
        for holder, skipped, cases in connection.execute(_BY_HOLDER, {"here": benchmark}).all():
            name = holder.partition(_TAB)[0]
            if skipped and name == reviewer:
                self.skipped.update(cases.split())
            elif not skipped and name != reviewer:
                self.held_by_others[name].update(cases.split())

    def hold_only(self, cases: Collection[str], seconds: float) -> None:
        """Hold these cases for so many `seconds`, and release any others that this tab held."""
        self._connection.execute(_GIVE_BACK, {"here": self._benchmark, "holder": self._holder})
        # A deal that was under way when its reviewer was revoked must not hold the cases anew.
        if not self._connection.scalar(_IS_REVOKED, {"name": self._reviewer}):
            self._insert(cases, self._holder, skipped=False, seconds=seconds)

    def skip(self, cases: Collection[str]) -> None:
        """Keep these cases from being dealt to the reviewer for a week."""
        self.unskip(cases)
        self._insert(cases, self._reviewer, skipped=True, seconds=SKIP_SECONDS)
        self.skipped.update(cases)

    def unskip(self, cases: Collection[str]) -> None:
        """Forget that the reviewer skipped or held these cases."""
        if cases:
            theirs = reservations.delete().where(
                _HERE, _of(self._reviewer), reservations.c.case.in_(list(cases))
            )
            self._connection.execute(theirs, {"here": self._benchmark})
            self.skipped = self.skipped.difference(cases)

    def _insert(self, cases: Collection[str], holder: str, skipped: bool, seconds: float) -> None:
        shared = {
            "benchmark": self._benchmark,
            "reviewer": holder,
            "skipped": skipped,
            "expires": time.time() + seconds,
        }
        if cases:
            self._connection.execute(reservations.insert(), [shared | {"case": case} for case in set(cases)])


def release_all(connection: sa.Connection, reviewer: str) -> None:
    """Forget all that a reviewer holds or has skipped, in every benchmark."""
    connection.execute(reservations.delete().where(_of(reviewer)))


def _of(reviewer: str) -> sa.ColumnElement[bool]:
    """Select a reviewer's rows, from any tab. LIKE would not do, since SQLite's ignores case."""
    opening = sa.func.substr(reservations.c.reviewer, 1, len(reviewer + _TAB))
    return opening.in_([reviewer, reviewer + _TAB])
