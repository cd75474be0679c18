"""The list of pages, grouped as the header shows them. A new page is added here."""

from collections.abc import Callable
from typing import NamedTuple

from review_app.web.pages import (
    answers,
    asking,
    audit,
    classes,
    compare,
    diff,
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


class Page(NamedTuple):
    """One page of the desk."""

    path: str
    title: str
    show: Callable[[Visit], None]
    needs_benchmark: bool = True


GROUPS = {
    "Home": [Page("", "Home", home.show_page, needs_benchmark=False)],
    "Set up": [
        Page("add", "Add files", upload.show_page, needs_benchmark=False),
        Page("ask", "Ask a model", asking.show_page),
        Page("settings", "Settings", settings.show_page),
        Page("people", "People", people.show_page),
    ],
    "Review": [
        Page("review", "Queue", review.show_queue),
        Page("disputes", "Disputes", review.show_disputes),
        Page("references", "References", references.show_page),
        Page("reviewers", "Reviewers", reviewers.show_page),
    ],
    "Results": [
        Page("ranking", "Ranking", ranking.show_page),
        Page("answers", "Answers", answers.show_page),
        Page("compare", "Compare", compare.show_page),
        Page("diff", "Diff", diff.show_page),
        Page("classes", "Classes", classes.show_page),
        Page("health", "Health", health.show_page),
    ],
    "Record": [Page("audit", "Audit log", audit.show_page), Page("runs", "Runs", runs.show_page)],
    "Publish": [Page("publish", "Publish", publish.show_page)],
}
REVIEWERS_GROUPS = {"Review": [Page(path, "Review", review.show_queue) for path in ("", "review")]}
"""Reviewers get the queue at both addresses, and no other page."""
