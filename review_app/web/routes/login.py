"""The routes that log people in and out, and that set the name of someone who works alone."""

from dataclasses import dataclass
from urllib.parse import quote

from pydantic import BaseModel
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from review_app.desk import Desk
from review_app.errors import ArbiterError, Refused
from review_app.ledger.access import LOGIN_SECONDS, Role
from review_app.web.identity import NAME_COOKIE, Authenticator, login_cookie_name
from review_app.web.rendering import NO_STORE, json_response, message_page
from review_app.web.routes.endpoint import json_body

_NAME_SECONDS = 365 * 24 * 3600
_SPENT = "This link has been used or has expired. Ask an owner for a new one."


class _Name(BaseModel):
    name: str


def choose_name(desk: Desk, request: Request) -> Response:
    """Keep, in a cookie, the name that signs the events of someone who has no login."""
    if request.user.logged_in:
        raise Refused("Your name comes with your login.")
    name = desk.person_name(json_body(request, _Name).name)
    response = json_response({"name": name})
    response.set_cookie(NAME_COOKIE, quote(name), _NAME_SECONDS, httponly=True, samesite="lax")
    return response


@dataclass(frozen=True)
class LoginRoutes:
    """The routes that start and end a login. `origins` are the desk's public addresses."""

    desk: Desk
    authenticator: Authenticator
    origins: tuple[str, ...]

    def accept_invitation(self, request: Request) -> Response:
        """Show whom an invitation link is for, and on a POST log them in. Anyone can reach this."""
        invitation = request.path_params["token"]
        try:
            # Chat programs open a link to preview it, scripts and all, so only a click spends it.
            if request.method == "POST":
                return self._log_in(request, invitation, "/")
            if not (invited := self.desk.access.invitee(invitation)):
                return message_page(_SPENT, 403)
            logged_in = self.authenticator.logins(request).values()
        except ArbiterError:
            return message_page("The desk cannot reach its ledger just now. Open the link again later.", 503)
        offer = f"This link is for {invited.name}, as {invited.role}. It works once."
        if others := [person.name for person in logged_in if person.name != invited.name]:
            offer += f" You are logged in as {others[0]}: using it ends that login in this browser."
        return message_page(offer, button=f"Log in as {invited.name}", link=bool(logged_in))

    def turn_on_logins(self, desk: Desk, request: Request) -> Response:
        """Invite the visitor as an owner and log them in, since the first invitation locks everyone out."""
        back = f"/people?{request.query_params}"
        if request.user.logged_in:
            return RedirectResponse(back, 303, NO_STORE)
        return self._log_in(request, desk.invite(desk.author, Role.OWNER), back)

    def log_out(self, desk: Desk, request: Request) -> Response:
        """Ask whether to log out, and on a POST end this browser's logins."""
        if not (logins := self.authenticator.logins(request)):
            return message_page("This browser has no login of the desk's own to end.")
        if request.method != "POST":
            return message_page(_logout_warning(desk), button="Log out")
        response = message_page("You are logged out. A new invitation link logs you in again.", link=False)
        for name in logins:
            desk.access.log_out(request.cookies[name])
            response.delete_cookie(name)
        return response

    def _log_in(self, request: Request, invitation: str, destination: str) -> Response:
        response = RedirectResponse(destination, 303, NO_STORE)
        for name in self.authenticator.logins(request):
            response.delete_cookie(name)
        if (token := self.desk.access.redeem(invitation)) is None:
            return message_page(_SPENT, 403)
        secure = (request.headers.get("origin") or next(iter(self.origins), "")).startswith("https:")
        response.set_cookie(
            login_cookie_name(token), token, LOGIN_SECONDS, secure=secure, httponly=True, samesite="lax"
        )
        return response


def _logout_warning(desk: Desk) -> str:
    owners = [person.name for person in desk.people() if person.role == Role.OWNER and not person.revoked]
    if owners == [desk.author]:
        return (
            "You are the only owner, and logging in again takes a new link. Make yourself one on the People "
            "page first, or later with `arbiter invite` where the desk runs."
        )
    return f"You are logged in as {desk.author}. To log in again you will need a new link from an owner."
