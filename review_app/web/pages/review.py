"""The review page. The card talks to the routes, so no verdict waits for a rerun."""

from review_app.ledger.access import Role
from review_app.web.components import mount
from review_app.web.visit import Visit


def show_page(visit: Visit) -> None:
    is_owner = visit.visitor.role == Role.OWNER
    links = {page: visit.address(page) for page in ("ranking", "disputes")} if is_owner else None
    mount("review", "review", visit.judge | {"links": links})
