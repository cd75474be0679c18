"""Invitation links, and the name of someone who works alone."""

from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import quote

from pydantic import BaseModel
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from review_app.desk import Desk
from review_app.errors import ArbiterError, Refused
from review_app.ledger.access import LOGIN_SECONDS, Person
from review_app.ledger.events import person_name
from review_app.web.identity import NAME_COOKIE, Doorkeeper, login_cookie_name
from review_app.web.responses import NO_STORE, json_response, message_page

_NAME_SECONDS = 365 * 24 * 3600


class _Name(BaseModel):
    name: str


def choose_name(_desk: Desk, request: Request, body: bytes) -> Response:
    if request.scope["visitor"].logged_in:
        raise Refused("Your name comes with your login.")
    name = person_name(_Name.model_validate_json(body).name)
    response = json_response({"name": name})
    response.set_cookie(NAME_COOKIE, quote(name), _NAME_SECONDS, httponly=True, samesite="lax")
    return response


@dataclass(frozen=True)
class Invitation:
    desk: Desk
    doorkeeper: Doorkeeper
    origins: tuple[str, ...]

    def respond(self, request: Request) -> Response:
        invitation = request.path_params["token"]
        try:
            earlier = self.doorkeeper.logins(request.cookies)
            # Chat programs open a link to preview it, scripts and all, so only a click spends it.
            if request.method != "POST" and (invited := self.desk.access.invitee(invitation)):
                return message_page(_offer(invited, earlier.values()), button=f"Log in as {invited.name}")
            token = self.desk.access.redeem(invitation) if request.method == "POST" else None
        except ArbiterError:
            return message_page("The desk cannot reach its ledger just now. Open the link again later.", 503)
        if token is None:
            return message_page("This link has been used or has expired. Ask an owner for a new one.", 403)
        response = RedirectResponse("/", 303, NO_STORE)
        for name in earlier:
            response.delete_cookie(name)
        origin = request.headers.get("origin") or next(iter(self.origins), "")
        secure = origin.startswith("https:")
        response.set_cookie(
            login_cookie_name(token), token, LOGIN_SECONDS, secure=secure, httponly=True, samesite="lax"
        )
        return response


def _offer(invited: Person, logged_in: Iterable[Person]) -> str:
    offer = f"This link is for {invited.name}, as {invited.role}. It works once."
    if other := next((person.name for person in logged_in if person.name != invited.name), None):
        return f"{offer} You are logged in as {other}: using it ends that login in this browser."
    return offer
