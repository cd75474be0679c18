"""The cases that wait for an owner's ruling. The component follows them itself, so nothing reruns."""

from review_app.web.components import mount
from review_app.web.visit import Visit

_COLUMNS = {"item": "Item", "field": "Field", "answer": "Answer", "said": "Reviewers", "ruling": "Ruling"}


def show_page(visit: Visit) -> None:
    listed = {"list": "disputes", "columns": list(_COLUMNS.items()), "keys": visit.address("keys")}
    mount("cases", "cases", visit.judge | listed)
