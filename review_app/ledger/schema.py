"""The ledger's tables. Only `events` is a record; the others hold current state."""

from functools import partial

from sqlalchemy import Boolean, Column, Double, Integer, MetaData, Table, Text, UniqueConstraint

_text = partial(Column, type_=Text, nullable=False)
_primary_text = partial(Column, type_=Text, primary_key=True)

metadata = MetaData()

about = Table("arbiter_format", metadata, Column("version", Integer, nullable=False))

events = Table(
    "events",
    metadata,
    _primary_text("benchmark"),
    Column("seq", Integer, primary_key=True, autoincrement=False),
    _text("id"),
    _text("kind"),
    _text("time"),
    _text("author"),
    Column("case", Text),
    Column("basis", Text),
    Column("verdict", Text),
    Column("via", Text),
    _text("previous"),
    _text("hash"),
    # Every other key of the event, as JSON. Last, so that reading the rest need not pass over it.
    _text("detail"),
    UniqueConstraint("benchmark", "id"),
)

salts = Table(
    "name_salts",
    metadata,
    _primary_text("benchmark"),
    _primary_text("name"),
    _text("salt"),
)

reservations = Table(
    "reservations",
    metadata,
    _primary_text("benchmark"),
    _primary_text("reviewer"),
    _primary_text("case"),
    Column("skipped", Boolean, nullable=False),
    Column("expires", Double, nullable=False),
)

people = Table(
    "people",
    metadata,
    _primary_text("name"),
    _text("role"),
    Column("revoked", Boolean, nullable=False),
)

tokens = Table(
    "tokens",
    metadata,
    _primary_text("digest"),
    _text("name"),
    _text("purpose"),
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
