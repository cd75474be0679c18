"""Renders templates and HTTP responses, and words an error's remedies for someone who uses a browser."""

import re
import tempfile
from pathlib import Path

import orjson
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, Response

from review_app.errors import ArbiterError, Message
from review_app.reports.html import environment

NO_STORE = {"cache-control": "no-store"}
UPLOAD_PREFIX = Path(tempfile.gettempdir(), "arbiter-upload-")
"""How the path of every temporary folder of uploaded files begins."""
_UPLOAD_FOLDER = re.compile(re.escape(str(UPLOAD_PREFIX)) + r"\w+[/\\]\w+[/\\]")

CONTROLS = {
    "--items": "add a file under Items, above",
    "--model": "use the Model box above",
    "--column": "choose the columns below",
    "--item-column": "choose the items' columns below",
    "--encoding": "name it in the Encoding box above",
    "--pass-mark": "give the pass mark",
    "--price": "use the boxes under More options",
    "--concurrency": "use the box under More options",
    "--budget": "give a budget",
}
"""What to do on a page, for each `Remedy.action`. A remedy with any other action is left out."""
PAGES = {
    "add": ("Add files", "/add"),
    "advise": ("Add files", "/add"),
    "run": ("Ask a model", "/ask"),
    "withdraw": ("Runs", "/runs"),
    "verify": ("Audit log", "/audit"),
}
"""The title and the address of the page that does what each of these commands does."""
CONTROLS |= {action: f"go to {title}" for action, (title, _) in PAGES.items()}


def worded(problem: object) -> str:
    """Return an error, a warning or any other text as a page says it.

    Remedies name controls in place of options, and an uploaded file is named without its temporary folder.
    """
    if isinstance(problem, ArbiterError):
        problem = problem.message
    message = problem if isinstance(problem, Message) else Message(str(problem))
    # Where several remedies lead to one control, it is named once, with the first.
    sentences: dict[str, str] = {}
    for purpose, action, _ in message.remedies:
        if not action:
            sentences[purpose] = purpose
        elif action in CONTROLS:
            sentences.setdefault(action, f"{purpose}, {CONTROLS[action]}.")
    return " ".join([_UPLOAD_FOLDER.sub("", message.cause), *sentences.values()])


def remedy_pages(problem: object) -> dict[str, str]:
    """Return the address of each page that `worded` names for this problem, by its title."""
    remedies = getattr(getattr(problem, "message", problem), "remedies", ())
    return dict(PAGES[remedy.action] for remedy in remedies if remedy.action in PAGES)


TEMPLATES = environment("review_app.web")
TEMPLATES.filters.update(worded=worded, remedy_pages=remedy_pages)


def render(template: str, **values: object) -> str:
    """Return the `template` filled in with these `values`, each of which is escaped."""
    return TEMPLATES.get_template(template).render(values)


def json_response(content: object, status: int = 200) -> Response:
    """Return `content` as JSON that no cache may keep."""
    return Response(orjson.dumps(content, default=list), status, NO_STORE, "application/json")


def message_page(message: str, status: int = 200, *, button: str = "", link: bool = True) -> Response:
    """Return a plain page that shows one `message`.

    Args:
        button: The label of a button that posts to the same address.
        link: Whether to link back to the desk.
    """
    return HTMLResponse(render("message.html", message=message, button=button, link=link), status, NO_STORE)


def refusal(connection: HTTPConnection, status: int, problem: object) -> Response:
    """Return an error response: a page for a browser that navigated here, and JSON for anything else."""
    if "text/html" in connection.headers.get("accept", ""):
        return message_page(worded(problem), status, link=status != 401)
    return json_response({"error": worded(problem)}, status)
