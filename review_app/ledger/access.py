"""Who may use a shared desk. Only hashes of tokens are stored."""

import hashlib
import math
import secrets
import time
from enum import StrEnum
from typing import NamedTuple

import sqlalchemy as sa

from review_app.errors import BadInput
from review_app.ledger.database import Database
from review_app.ledger.events import person_name
from review_app.ledger.reservations import release_all
from review_app.ledger.schema import people, tokens
from review_app.wording import did_you_mean

LOGIN_SECONDS = 30 * 24 * 3600
_INVITE, _LOGIN, _REVOCATION = "invite", "login", "revocation"
_WORDS = {
    (_LOGIN, True): "logged in",
    (_INVITE, True): "link not used yet",
    (_INVITE, False): "link expired",
    (_LOGIN, False): "login expired",
}
"""For a token's purpose and whether it is still valid. The first that fits is said."""
_VALID = sa.and_(
    tokens.c.digest == sa.bindparam("presented"),
    tokens.c.purpose == sa.bindparam("wanted"),
    tokens.c.expires > sa.bindparam("now"),
)
_HOLDER = sa.select(people).join(tokens, tokens.c.name == people.c.name).where(_VALID)


class Role(StrEnum):
    REVIEWER = "reviewer"
    OWNER = "owner"


class Person(NamedTuple):
    name: str
    role: Role
    revoked: bool = False


class Access:
    def __init__(self, database: Database) -> None:
        self._database = database

    def invite(self, name: str, role: Role, hours: float) -> str:
        """Give `name` this role, and return a token that logs them in once."""
        name = person_name(name)
        if not 0 < hours < math.inf:
            raise BadInput(f"An invitation cannot last {hours:g} hours.")
        with self._database.writing() as connection:
            _store(connection, Person(name, role))
            # A link that went astray must not work beside its replacement, still less in a new role.
            connection.execute(tokens.delete().where(tokens.c.name == name, tokens.c.purpose == _INVITE))
            return _issue(connection, name, _INVITE, hours * 3600)

    def redeem(self, invitation: str) -> str | None:
        """Spend an invitation on a login token."""
        with self._database.writing() as connection:
            spend = tokens.delete().where(_VALID).returning(tokens.c.name)
            name = connection.scalar(spend, _presented(invitation, _INVITE))
            return None if name is None else _issue(connection, name, _LOGIN, LOGIN_SECONDS)

    def log_out(self, login: str) -> None:
        with self._database.writing() as connection:
            connection.execute(tokens.delete().where(_VALID), _presented(login, _LOGIN))

    def revoke(self, name: str) -> None:
        known = {person.name: person for person in self.people()}
        name = person_name(name)
        if name not in known:
            raise BadInput(f"Nobody named {name!r} has access.{did_you_mean(name, known)}")
        with self._database.writing() as connection:
            _store(connection, known[name]._replace(revoked=True))
            connection.execute(tokens.delete().where(tokens.c.name == name, tokens.c.purpose != _REVOCATION))
            # A token that opens nothing, and is there to be counted.
            _issue(connection, name, _REVOCATION, 0)
            release_all(connection, name)

    def revocations(self, name: str) -> int:
        """How often their access has been ended. A verdict that waited in a browser across one is void."""
        if not self._database.exists:
            return 0
        query = sa.select(sa.func.count()).where(tokens.c.name == name, tokens.c.purpose == _REVOCATION)
        with self._database.reading() as connection:
            return connection.scalar(query) or 0

    def holder(self, login: str) -> Person | None:
        return next(iter(self._select(_HOLDER, **_presented(login, _LOGIN))), None)

    def invitee(self, invitation: str) -> Person | None:
        """Whom this invitation would log in. It is not spent."""
        return next(iter(self._select(_HOLDER, **_presented(invitation, _INVITE))), None)

    def in_words(self) -> dict[str, str]:
        """By name, whether each person can get in."""
        if not (everyone := self.people()):
            return {}
        query = sa.select(tokens.c.name, tokens.c.purpose, tokens.c.expires > time.time())
        with self._database.reading() as connection:
            held = {(name, purpose, bool(valid)) for name, purpose, valid in connection.execute(query)}

        def words(name: str) -> str:
            return next(
                (text for token, text in _WORDS.items() if (name, *token) in held), "by single sign-on"
            )

        return {person.name: "revoked" if person.revoked else words(person.name) for person in everyone}

    def admit(self, name: str) -> Person:
        """The person whom a trusted proxy vouches for: a reviewer, unless an owner said otherwise."""
        name = person_name(name)
        query = sa.select(people).where(people.c.name == name)
        if not (found := self._select(query)):
            with self._database.writing() as connection:
                if connection.execute(query).first() is None:
                    _store(connection, Person(name, Role.REVIEWER))
            found = self._select(query)
        return found[0]

    def people(self) -> list[Person]:
        return self._select(sa.select(people).order_by(people.c.name))

    def _select(self, query: sa.Executable, **parameters: object) -> list[Person]:
        if not self._database.exists:
            return []
        with self._database.reading() as connection:
            rows = connection.execute(query, parameters).all()
        return [Person(name, Role(role), revoked) for name, role, revoked in rows]


def _store(connection: sa.Connection, person: Person) -> None:
    connection.execute(people.delete().where(people.c.name == person.name))
    connection.execute(
        people.insert().values(name=person.name, role=str(person.role), revoked=person.revoked)
    )


def _issue(connection: sa.Connection, name: str, purpose: str, seconds: float) -> str:
    token = secrets.token_urlsafe(32)
    expires = time.time() + seconds
    connection.execute(
        tokens.insert().values(digest=_digest(token), name=name, purpose=purpose, expires=expires)
    )
    return token


def _presented(token: str, purpose: str) -> dict[str, object]:
    return {"presented": _digest(token), "wanted": purpose, "now": time.time()}


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
