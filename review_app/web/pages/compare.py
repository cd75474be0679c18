"""The source and every model's reply to one item, side by side."""

from urllib.parse import quote

from review_app.ranking.answers import AnswerFilter
from review_app.reports.audit import reference_text
from review_app.web.components import show
from review_app.web.pages.finding import chosen_item
from review_app.web.pages.home import show_no_answers
from review_app.web.visit import Visit
from scoring import NO_REFERENCE
from scoring.grader import grader_of


def show_page(visit: Visit) -> None:
    desk = visit.desk
    if not desk.items(limit=1):
        return show_no_answers(visit)
    show("heading", "Compare")
    if (item := chosen_item(visit, browsing=True)) is None:
        return show("empty", "No item matches", "The search looks in ids and questions.")
    compared, grid = desk.compare(item), desk.grid
    references = {
        field: reference_text(None if key is None else list(key))
        for field, key in compared.item.references(grid).items()
        if key is not NO_REFERENCE
    }
    cases = desk.answers(AnswerFilter(item=item), limit=1).rows["case"] if compared.item.document else []
    picture = next((f"/api/review/{quote(desk.benchmark)}/documents/{case}/0" for case in cases), None)
    free_text = not grader_of(grid).compares_with_references
    return show("comparison", compared, references, picture, free_text, visit.answers_address)
