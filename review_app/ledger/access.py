"""Who may use a shared desk. Only hashes of tokens are stored."""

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
from review_app.names import text_hash
from review_app.wording import did_you_mean

LOGIN_SECONDS = 30 * 24 * 3600
_INVITE, _LOGIN, _REVOCATION, _SIGN_ON = "invite", "login", "revocation", "sign-on"
_STATES = {
    (_LOGIN, True): "logged in",
    (_SIGN_ON, False): "by single sign-on",
    (_INVITE, True): "link not used yet",
    (_INVITE, False): "link expired",
    (_LOGIN, False): "login expired",
}
"""A person's state, by a token's purpose and whether it is still valid. The first that fits applies."""


class Role(StrEnum):
    """What a person may do at a shared desk."""

    REVIEWER = "reviewer"
    OWNER = "owner"


class Person(NamedTuple):
    """Someone who has, or once had, access to a shared desk."""

    name: str
    role: Role
    revoked: bool = False


class Access:
    """The people of a shared desk, with their invitations and logins."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def invite(self, name: str, role: Role, hours: float) -> str:
        """Give `name` this role, and return a token that logs them in once, within `hours`."""
        if not 0 < hours < math.inf:
            raise BadInput(f"An invitation cannot last {hours:g} hours.")
        with self._database.writing() as connection:
            connection.execute(people.delete().filter_by(name=name))
            connection.execute(people.insert().values(Person(name, role)))
            # A link that went astray must not work beside its replacement, still less in a new role.
            connection.execute(tokens.delete().filter_by(name=name, purpose=_INVITE))
            return _issue(connection, name, _INVITE, hours * 3600)

    def redeem(self, invitation: str) -> str | None:
        """Exchange an invitation for a login token. Return None if it is unknown, used or expired."""
        with self._database.writing() as connection:
            name = connection.scalar(
                tokens.delete().where(_is_valid(invitation, _INVITE)).returning(tokens.c.name)
            )
            return None if name is None else _issue(connection, name, _LOGIN, LOGIN_SECONDS)

    def log_out(self, login: str) -> None:
        """End the login that has this token."""
        with self._database.writing() as connection:
            connection.execute(tokens.delete().where(_is_valid(login, _LOGIN)))

    def revoke(self, name: str) -> None:
        """End a person's logins and invitations, and release the cases that they hold."""
        known = [person.name for person in self.people()]
        if name not in known:
            raise BadInput(f"Nobody named {name!r} has access.{did_you_mean(name, known)}")
        with self._database.writing() as connection:
            connection.execute(people.update().filter_by(name=name).values(revoked=True))
            connection.execute(tokens.delete().where(tokens.c.name == name, tokens.c.purpose != _REVOCATION))
            # This token opens nothing. It is stored so that `revocations` can count it.
            _issue(connection, name, _REVOCATION, 0)
            release_all(connection, name)

    def revocations(self, name: str) -> int:
        """Return how often a person was revoked. A verdict that waited in a browser meanwhile is void."""
        return len(self._database.rows(tokens.select().filter_by(name=name, purpose=_REVOCATION)))

    def holder(self, login: str) -> Person | None:
        """Return the person whom this login token belongs to, if it is valid."""
        return self._owner_of(login, _LOGIN)

    def invitee(self, invitation: str) -> Person | None:
        """Return the person whom this invitation would log in, without using it up."""
        return self._owner_of(invitation, _INVITE)

    def in_words(self) -> dict[str, str]:
        """Return each person's name with a phrase that says whether they can get in."""
        query = sa.select(tokens.c.name, tokens.c.purpose, tokens.c.expires > time.time())
        held = set(self._database.rows(query))

        def state(name: str) -> str:
            return next((text for token, text in _STATES.items() if (name, *token) in held), "logged out")

        return {person.name: "revoked" if person.revoked else state(person.name) for person in self.people()}

    def admit(self, name: str) -> Person:
        """Return the person whom a trusted proxy vouches for. Someone who is new becomes a reviewer."""
        name = person_name(name)
        query = people.select().filter_by(name=name)
        while not (found := self._select(query)):
            with self._database.writing() as connection:
                if connection.scalar(query) is None:
                    connection.execute(people.insert().values(Person(name, Role.REVIEWER)))
        if not (
            found[0].revoked or self._database.rows(tokens.select().filter_by(name=name, purpose=_SIGN_ON))
        ):
            with self._database.writing() as connection:
                _issue(connection, name, _SIGN_ON, 0)  # It opens nothing, and only records how they got in.
        return found[0]

    def people(self) -> list[Person]:
        """Return everyone who has or had access, in the order of their names."""
        return self._select(people.select().order_by(people.c.name))

    def _owner_of(self, token: str, purpose: str) -> Person | None:
        query = people.select().where(people.c.name == tokens.c.name, _is_valid(token, purpose))
        return next(iter(self._select(query)), None)

    def _select(self, query: sa.Executable) -> list[Person]:
        return [Person(name, Role(role), revoked) for name, role, revoked in self._database.rows(query)]


def _issue(connection: sa.Connection, name: str, purpose: str, seconds: float) -> str:
    token = secrets.token_urlsafe(32)
    connection.execute(
        tokens.insert().values(
            digest=text_hash(token), name=name, purpose=purpose, expires=time.time() + seconds
        )
    )
    return token


def _is_valid(token: str, purpose: str) -> sa.ColumnElement[bool]:
    return sa.and_(
        tokens.c.digest == text_hash(token), tokens.c.purpose == purpose, tokens.c.expires > time.time()
    )
