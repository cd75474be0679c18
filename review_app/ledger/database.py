"""The connection to the ledger's database: SQLite in the workspace, or PostgreSQL by URL."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from review_app.errors import BadInput, Refused
from review_app.formats import FORMAT_VERSION, require_known_format
from review_app.ledger import schema

URL_VARIABLE = "ARBITER_LEDGER_URL"
_POSTGRES_WRITE_LOCK = 0x41524254
_BUSY_SECONDS = 60


class LedgerUnavailable(Refused):
    """The database could not be read or written just now. Trying again is safe."""


class Database:
    """The database that holds a workspace's ledger. It is created when it is first written to.

    Args:
        file: The SQLite file, which is used unless there is a `url`.
        url: The address of a PostgreSQL database.
        temporary: True if the file only stands in for the ledger of a read-only workspace.
    """

    def __init__(self, file: Path, url: str | None = None, temporary: bool = False) -> None:
        self._temporary = temporary
        self._file = None if url else file
        self._engine = _postgres_engine(url) if url else _sqlite_engine(file)
        self._writer = threading.RLock()
        self._prepared_for: object = ()

    def __str__(self) -> str:
        return str(self._file or self._engine.url.render_as_string(hide_password=True))

    def rows(self, query: sa.Executable, **parameters: object) -> Sequence[sa.Row[*tuple[Any, ...]]]:
        """Return the rows of a query. A file that is not there has none, and reading does not create it."""
        if self._file and not self._file.exists():
            return []
        with self._prepared(), self._engine.connect() as connection:
            return connection.execute(query, parameters).all()

    @contextmanager
    def writing(self) -> Iterator[sa.Connection]:
        """Open a transaction that no other writer, in any process, overlaps."""
        with self._prepared(), self._exclusive() as connection:
            yield connection
        self._prepared_for = self._stamp()

    def require_lasting(self) -> None:
        """Refuse a write that would be lost, as this ledger only stands in for a read-only workspace's."""
        if self._temporary:
            raise Refused("The workspace is read-only, so nothing can be recorded in it.")

    def close(self) -> None:
        """Close the connections that are not in use."""
        self._engine.dispose()

    @contextmanager
    def _exclusive(self) -> Iterator[sa.Connection]:
        # Threads queue on our own lock, since SQLite's busy handler sleeps and is not fair.
        with self._writer, self._engine.begin() as connection:
            if self._file:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_POSTGRES_WRITE_LOCK)))
            yield connection

    @contextmanager
    def _prepared(self) -> Iterator[None]:
        """Make sure that the tables exist, and turn the driver's errors into `LedgerUnavailable`."""
        try:
            if (stamp := self._stamp()) != self._prepared_for or stamp == ():
                self._create_or_check()
                self._prepared_for = stamp
            yield
        except sa.exc.DBAPIError as error:
            cause = str(error.orig).strip().partition("\n")[0]
            raise LedgerUnavailable(f"The ledger {self} cannot be used: {cause}") from error

    def _create_or_check(self) -> None:
        if self._file:
            # Someone else wrote to the file or put another in its place, which an open connection may miss.
            self._engine.dispose()
            self._file.parent.mkdir(parents=True, exist_ok=True)
        with self._engine.connect() as connection:
            version = _stored_version(connection)
        if version is None:
            with self._exclusive() as connection:
                version = _stored_version(connection) or _create(connection)
        require_known_format(version, f"The ledger {self}")

    def _stamp(self) -> tuple[int, ...] | None:
        """Return the file's stamp, which is empty if it is missing, or None for PostgreSQL."""
        return file_stamp(self._file) if self._file else None


def file_stamp(path: Path) -> tuple[int, ...]:
    """Return a value that changes whenever the file does. It is empty if there is no such file."""
    try:
        facts = path.stat()
    except FileNotFoundError:
        return ()
    return facts.st_ino, facts.st_size, facts.st_mtime_ns


def _stored_version(connection: sa.Connection) -> int | None:
    if not sa.inspect(connection).has_table(schema.about.name):
        return None
    version: int | None = connection.scalar(sa.select(schema.about.c.version))
    return version


def _create(connection: sa.Connection) -> int:
    schema.metadata.create_all(connection, checkfirst=False)
    for statement in schema.APPEND_ONLY[connection.dialect.name]:
        connection.exec_driver_sql(statement)
    connection.execute(schema.about.insert().values(version=FORMAT_VERSION))
    return FORMAT_VERSION


def _sqlite_engine(file: Path) -> sa.Engine:
    engine = sa.create_engine(
        sa.URL.create("sqlite", database=str(file)),
        connect_args={"timeout": _BUSY_SECONDS, "isolation_level": None},
        max_overflow=-1,
    )

    @sa.event.listens_for(engine, "connect")
    def make_durable(connection: Any, _record: object) -> None:
        # The rollback journal, not WAL: before SQLite 3.51.3 a WAL checkpoint can lose commits.
        connection.execute("PRAGMA synchronous = EXTRA")

    return engine


def _postgres_engine(text: str) -> sa.Engine:
    try:
        url = sa.make_url(text)
    except (sa.exc.ArgumentError, ValueError):
        url = None
    if url is None or url.get_backend_name() not in ("postgres", "postgresql"):
        raise BadInput(f"{URL_VARIABLE} should look like postgresql://USER:PASSWORD@HOST/DATABASE")
    try:
        return sa.create_engine(
            url.set(drivername="postgresql+psycopg"),
            connect_args={"connect_timeout": 10},
            # Whatever the server's default, a writer must see what was committed while it waited.
            isolation_level="READ COMMITTED",
            pool_pre_ping=True,
            pool_size=10,
        )
    except ImportError:
        raise BadInput("PostgreSQL needs its driver: install Arbiter with the [postgres] extra.") from None
