"""What the routes answer with."""

import orjson
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, Response

from review_app.reports.html import environment

NO_STORE = {"cache-control": "no-store"}


def render(template: str, **facts: object) -> str:
    return environment("review_app.web").get_template(template).render(**facts)


def json_response(content: object, status: int = 200) -> Response:
    return Response(orjson.dumps(content, default=list), status, NO_STORE, "application/json")


def message_page(message: str, status: int = 200, *, button: str = "", link: bool = True) -> Response:
    page = render("message.html", message=message, button=button, link=link and status != 401)
    return HTMLResponse(page, status, NO_STORE)


def refusal(connection: HTTPConnection, status: int, message: str) -> Response:
    if "text/html" in connection.headers.get("accept", ""):
        return message_page(message, status)
    return json_response({"error": message}, status)
