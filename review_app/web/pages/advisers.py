"""The Health page's section on advisers: how far to trust another grader."""

from collections.abc import Sequence

from review_app.ranking.advisers import AdviserReport
from review_app.web.components import show
from review_app.web.visit import Visit


def show_advisers(visit: Visit, advisers: Sequence[AdviserReport]) -> None:
    hint = (
        "Other graders, held against people. Their opinions decide nothing, and reviewers never see them."
        if advisers
        else "Have a model as a judge? Ask it for advice, to see how far to trust it."
    )
    show("subheading", "Advisers", hint)
    if not advisers:
        show("links", {"Ask for advice": visit.address("ask", **{"for": "advice"})})
    for adviser in advisers:
        show("adviser", adviser, visit.answers_address)
