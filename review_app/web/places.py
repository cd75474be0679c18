"""The owner's pages, grouped by the work."""

from collections.abc import Callable
from typing import NamedTuple

from review_app.web.pages import (
    answers,
    asking,
    audit,
    compare,
    diff,
    disputes,
    health,
    home,
    people,
    publish,
    ranking,
    references,
    review,
    reviewers,
    runs,
    settings,
    upload,
)
from review_app.web.visit import Visit


class Place(NamedTuple):
    path: str
    title: str
    show: Callable[[Visit], None]
    needs_benchmark: bool = True


HOME = Place("home", "Home", home.show_page, needs_benchmark=False)
REVIEW = Place("review", "Queue", review.show_page)
GROUPS = {
    "Home": [HOME],
    "Set up": [
        Place("add", "Add files", upload.show_page, needs_benchmark=False),
        Place("ask", "Ask a model", asking.show_page),
        Place("settings", "Settings", settings.show_page),
        Place("people", "People", people.show_page),
    ],
    "Review": [
        REVIEW,
        Place("disputes", "Disputes", disputes.show_page),
        Place("keys", "Keys", references.show_page),
        Place("reviewers", "Reviewers", reviewers.show_page),
    ],
    "Results": [
        Place("ranking", "Ranking", ranking.show_page),
        Place("answers", "Answers", answers.show_page),
        Place("compare", "Compare", compare.show_page),
        Place("diff", "Diff", diff.show_page),
        Place("health", "Health", health.show_page),
    ],
    "Record": [Place("audit", "Audit log", audit.show_page), Place("runs", "Runs", runs.show_page)],
    "Publish": [Place("publish", "Publish", publish.show_page)],
}
FOR_OWNERS = [place for places in GROUPS.values() for place in places]
FOR_REVIEWERS = [REVIEW._replace(path=path, title="Review") for path in (HOME.path, REVIEW.path)]
