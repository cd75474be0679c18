"""The routes beside Streamlit's own. `guard` decides who reaches which."""

from starlette.responses import Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from review_app.desk import Desk
from review_app.web.identity import Authenticator
from review_app.web.routes import downloads, review
from review_app.web.routes.endpoint import endpoint
from review_app.web.routes.login import LoginRoutes, choose_name

_LARGEST_BODY = 8 * 2**20


class _Scripts(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        # Scripts are revalidated at each load, so that an upgrade never leaves old ones in a browser.
        # Windows' registry often calls them text/plain, which browsers refuse as a module.
        response.headers.update(
            {"cache-control": "no-cache", "content-type": "text/javascript; charset=utf-8"}
        )
        return response


def routes(desk: Desk, authenticator: Authenticator, origins: tuple[str, ...]) -> list[BaseRoute]:
    """Return every route of the desk. `origins` are its public addresses."""
    login = LoginRoutes(desk, authenticator, origins)
    table = [
        ("POST", "/api/review/{benchmark}/deal", review.deal),
        ("POST", "/api/review/{benchmark}/verdicts", review.verdicts),
        ("GET", "/api/review/{benchmark}/elsewhere", review.elsewhere),
        ("GET", "/api/review/{benchmark}/history", review.history),
        ("GET", "/api/review/{benchmark}/cards/{case}", review.card),
        ("GET", "/api/review/{benchmark}/documents/{case}/{page:int}", review.document),
        ("POST", "/api/cases/{benchmark}/standings", review.standings),
        ("GET", "/api/cases/{benchmark}/disputes", review.disputes),
        ("GET", "/api/export/{benchmark}/{what}.{format}", downloads.export),
        ("GET", "/published/{benchmark}/{publication}.zip", downloads.published_zip),
        ("GET", "/published/{benchmark}/{publication}/{file}", downloads.published),
        ("POST", "/api/name", choose_name),
        ("POST", "/login", login.turn_on_logins),
        ("GET", "/logout", login.log_out),
        ("POST", "/logout", login.log_out),
    ]
    return [
        *(
            Route(path, endpoint(desk, handler), methods=[method], max_body_size=_LARGEST_BODY)
            for method, path, handler in table
        ),
        Route("/invite/{token}", login.accept_invitation, methods=["GET", "POST"]),
        Mount("/desk", _Scripts(packages=[("review_app.web", "static")])),
    ]
