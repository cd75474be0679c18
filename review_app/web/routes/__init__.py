"""The routes beside Streamlit's own. `guard` decides who reaches which."""

from pathlib import Path

from starlette.responses import Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from review_app.desk import Desk
from review_app.web.identity import Authenticator
from review_app.web.routes import cases, downloads, login, review
from review_app.web.routes.endpoint import endpoint

STATIC = Path(__file__).parent.parent / "static"


class _Scripts(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        # Revalidated at each load, so that an upgrade never leaves old scripts in a browser.
        response.headers["cache-control"] = "no-cache"
        if path.endswith(".js"):
            # Windows' registry often calls these text/plain, which browsers refuse as a module.
            response.headers["content-type"] = "text/javascript; charset=utf-8"
        return response


def routes(desk: Desk, authenticator: Authenticator, origins: tuple[str, ...]) -> list[BaseRoute]:
    table = [
        ("POST", "/api/review/{benchmark}/deal", review.deal),
        ("POST", "/api/review/{benchmark}/verdicts", review.verdicts),
        ("GET", "/api/review/{benchmark}/elsewhere", review.elsewhere),
        ("GET", "/api/review/{benchmark}/history", review.history),
        ("GET", "/api/review/{benchmark}/cards/{case}", review.card),
        ("GET", "/api/review/{benchmark}/documents/{case}/{page:int}", review.document),
        ("POST", "/api/cases/{benchmark}/standings", cases.standings),
        ("GET", "/api/cases/{benchmark}/disputes", cases.disputes),
        ("GET", "/api/export/{benchmark}/{what}.{format}", downloads.export),
        ("GET", "/published/{benchmark}/{publication}.zip", downloads.published_zip),
        ("GET", "/published/{benchmark}/{publication}/{file}", downloads.published),
        ("POST", "/api/name", login.choose_name),
    ]
    door = login.Door(desk, authenticator, origins)
    return [
        *(
            Route(path, endpoint(desk, handler, writes=method == "POST"), methods=[method])
            for method, path, handler in table
        ),
        Route("/invite/{token}", door.accept_invitation, methods=["GET", "POST"]),
        Route("/login", door.turn_on_logins, methods=["POST"]),
        Route("/logout", door.log_out, methods=["GET", "POST"]),
        Mount("/desk", _Scripts(directory=STATIC)),
    ]
