"""The ledger's tables. Only `events` is a record; the others hold current state."""

from sqlalchemy import Boolean, Column, Double, Integer, MetaData, Table, Text, UniqueConstraint

metadata = MetaData()

about = Table("arbiter_format", metadata, Column("version", Integer, nullable=False))

events = Table(
    "events",
    metadata,
    Column("benchmark", Text, primary_key=True),
    Column("seq", Integer, primary_key=True, autoincrement=False),
    Column("id", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("time", Text, nullable=False),
    Column("author", Text, nullable=False),
    Column("case", Text),
    Column("basis", Text),
    Column("verdict", Text),
    Column("via", Text),
    Column("previous", Text, nullable=False),
    Column("hash", Text, nullable=False),
    # Every other key of the event, as JSON. Last, so that reading the rest need not pass over it.
    Column("detail", Text, nullable=False),
    UniqueConstraint("benchmark", "id"),
)

salts = Table(
    "name_salts",
    metadata,
    Column("benchmark", Text, primary_key=True),
    Column("name", Text, primary_key=True),
    Column("salt", Text, nullable=False),
)

reservations = Table(
    "reservations",
    metadata,
    Column("benchmark", Text, primary_key=True),
    Column("reviewer", Text, primary_key=True),
    Column("case", Text, primary_key=True),
    Column("skipped", Boolean, nullable=False),
    Column("expires", Double, nullable=False),
)

people = Table(
    "people",
    metadata,
    Column("name", Text, primary_key=True),
    Column("role", Text, nullable=False),
    Column("revoked", Boolean, nullable=False),
)

tokens = Table(
    "tokens",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("purpose", Text, nullable=False),
    Column("expires", Double, nullable=False),
)

_REFUSAL = "the ledger is append-only"
_ABORT = f"BEGIN SELECT RAISE(ABORT, '{_REFUSAL}'); END"

APPEND_ONLY = {
    "sqlite": [
        f"CREATE TRIGGER events_no_update BEFORE UPDATE ON events {_ABORT}",
        f"CREATE TRIGGER events_no_delete BEFORE DELETE ON events {_ABORT}",
        # INSERT OR REPLACE deletes a row without firing the delete trigger.
        f"""CREATE TRIGGER events_no_replace BEFORE INSERT ON events
            WHEN EXISTS (SELECT 1 FROM events WHERE benchmark = NEW.benchmark AND seq = NEW.seq)
              OR EXISTS (SELECT 1 FROM events WHERE benchmark = NEW.benchmark AND id = NEW.id)
            {_ABORT}""",
    ],
    "postgresql": [
        f"""CREATE FUNCTION arbiter_refuse() RETURNS trigger LANGUAGE plpgsql
            AS $$ BEGIN RAISE EXCEPTION '{_REFUSAL}'; END $$""",
        """CREATE TRIGGER events_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON events
           FOR EACH STATEMENT EXECUTE FUNCTION arbiter_refuse()""",
    ],
}
