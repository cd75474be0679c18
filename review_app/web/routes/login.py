"""Invitation links, and the name of someone who works alone."""

from dataclasses import dataclass
from urllib.parse import quote

from pydantic import BaseModel
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from review_app.desk import Desk
from review_app.errors import ArbiterError, Refused
from review_app.ledger.access import LOGIN_SECONDS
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
        # Chat programs fetch a link to preview it, so only the page's own POST spends it.
        if request.method != "POST":
            return message_page("You are invited to this review desk.", logs_in=True)
        try:
            earlier = self.doorkeeper.logins(request.cookies)
            token = self.desk.access.redeem(request.path_params["token"])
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
