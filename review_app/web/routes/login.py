"""Logging in and out, and the name of someone who works alone."""

from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import quote

from pydantic import BaseModel
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from review_app.desk import Desk
from review_app.errors import ArbiterError, Refused
from review_app.ledger.access import LOGIN_SECONDS, Person, Role
from review_app.ledger.events import person_name
from review_app.web.identity import NAME_COOKIE, Authenticator, Visitor, login_cookie_name
from review_app.web.responses import NO_STORE, json_response, message_page

_NAME_SECONDS = 365 * 24 * 3600
_SPENT = "This link has been used or has expired. Ask an owner for a new one."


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
class Door:
    desk: Desk
    authenticator: Authenticator
    origins: tuple[str, ...]

    def accept_invitation(self, request: Request) -> Response:
        invitation = request.path_params["token"]
        try:
            if request.method == "POST":
                return self._log_in(request, invitation, "/")
            # Chat programs open a link to preview it, scripts and all, so only a click spends it.
            if invited := self.desk.access.invitee(invitation):
                earlier = self.authenticator.logins(request.cookies).values()
                return message_page(
                    _offer(invited, earlier), button=f"Log in as {invited.name}", link=bool(earlier)
                )
        except ArbiterError:
            return message_page("The desk cannot reach its ledger just now. Open the link again later.", 503)
        return message_page(_SPENT, 403)

    def turn_on_logins(self, request: Request) -> Response:
        """The first invitation locks everyone out, so it goes to whoever asks, and is used at once."""
        back = f"/people?{request.query_params}"
        if (visitor := request.scope["visitor"]).logged_in:
            return RedirectResponse(back, 303, NO_STORE)
        try:
            invitation = self.desk.using(author=visitor.name).invite(visitor.name, Role.OWNER)
            return self._log_in(request, invitation, back)
        except ArbiterError as error:
            return message_page(str(error), 503)

    def log_out(self, request: Request) -> Response:
        try:
            if not (logins := self.authenticator.logins(request.cookies)):
                return message_page("This browser has no login of the desk's own to end.")
            if request.method != "POST":
                return message_page(_farewell(request.scope["visitor"], self.desk.people()), button="Log out")
            response = message_page(
                "You are logged out. A new invitation link logs you in again.", link=False
            )
            for name in logins:
                self.desk.access.log_out(request.cookies[name])
                response.delete_cookie(name)
        except ArbiterError as error:
            return message_page(str(error), 503)
        return response

    def _log_in(self, request: Request, invitation: str, then: str) -> Response:
        earlier = self.authenticator.logins(request.cookies)
        if (token := self.desk.access.redeem(invitation)) is None:
            return message_page(_SPENT, 403)
        response = RedirectResponse(then, 303, NO_STORE)
        for name in earlier:
            response.delete_cookie(name)
        origin = request.headers.get("origin") or next(iter(self.origins), "")
        secure = origin.startswith("https:")
        response.set_cookie(
            login_cookie_name(token), token, LOGIN_SECONDS, secure=secure, httponly=True, samesite="lax"
        )
        return response


def _farewell(visitor: Visitor, people: Iterable[Person]) -> str:
    owners = [person.name for person in people if person.role == Role.OWNER and not person.revoked]
    if owners == [visitor.name]:
        return (
            "You are the only owner, and logging in again takes a new link. Make yourself one on the People "
            "page first, or later with `arbiter invite` where the desk runs."
        )
    return f"You are logged in as {visitor.name}. To log in again you will need a new link from an owner."


def _offer(invited: Person, logged_in: Iterable[Person]) -> str:
    offer = f"This link is for {invited.name}, as {invited.role}. It works once."
    if other := next((person.name for person in logged_in if person.name != invited.name), None):
        return f"{offer} You are logged in as {other}: using it ends that login in this browser."
    return offer
