"""Gives and ends access. Access covers the whole workspace, so every benchmark's log records it."""

from review_app.board.live import LiveBenchmark
from review_app.errors import BadInput
from review_app.ledger.access import Access, Role
from review_app.ledger.events import person_name
from review_app.ledger.payloads import AccessRevoked, Invited, Payload, RoleChanged
from review_app.names import known_spelling, name_key


def invite(
    access: Access, logs: list[LiveBenchmark], author: str, name: str, role: str | None, hours: float
) -> str:
    """Return a login token. With no `role`, someone who has access keeps theirs, and anyone else is a
    reviewer.
    """
    if role not in (None, *Role):
        raise BadInput(f"{role!r} is not a role: choose reviewer or owner.")
    name, known = person_name(name), {person.name: person for person in access.people()}
    # Not taken to be the same person: the link would then log a namesake in as them.
    if name not in known and (alike := [other for other in known if name_key(other) == name_key(name)]):
        raise BadInput(
            f"{alike[0]!r} has been invited already. Write it so for the same person, "
            "or choose a name that tells the two apart."
        )
    held = known[name].role if name in known and not known[name].revoked else None
    given = Role(role or held or Role.REVIEWER)
    token = access.invite(name, given, hours)
    changed = (
        [RoleChanged(subject=name, role=str(given), former_role=str(held))]
        if held not in (None, given)
        else []
    )
    _record(logs, author, [*changed, Invited(subject=name, role=str(given))])
    return token


def revoke(access: Access, logs: list[LiveBenchmark], author: str, name: str) -> None:
    """End a person's access, and record that."""
    name = known_spelling(person_name(name), (person.name for person in access.people()))
    access.revoke(name)
    _record(logs, author, [AccessRevoked(subject=name)])


def _record(logs: list[LiveBenchmark], author: str, payloads: list[Payload]) -> None:
    for live in logs:
        # An empty ledger stays empty, so that `restore` can still fill it.
        if live.history().head.seq:
            live.record(author, payloads)
