"""The Compare page, which shows the source and every model's reply to one item side by side."""

from urllib.parse import quote

from review_app.ranking.answers import AnswerFilter
from review_app.web.components import show
from review_app.web.pages.home import show_no_answers
from review_app.web.pages.item_picker import pick_item
from review_app.web.visit import Visit
from review_app.wording import reference_text
from scoring import NO_REFERENCE


def show_page(visit: Visit) -> None:
    """Draw the choice of item, and the replies to the chosen one."""
    desk = visit.desk
    if not desk.items(limit=1):
        show_no_answers(visit)
        return
    show("heading", "Compare")
    if (item := pick_item(visit, browsing=True)) is None:
        show("empty", "No item matches", "The search looks in ids, questions and replies.")
        return
    compared = desk.compare(item)
    references = {
        field: reference_text(reference)
        for field, reference in compared.item.references(desk.grid).items()
        if reference is not NO_REFERENCE
    }
    for name, criterion in compared.item.criteria_in(desk.grid).items():
        references[name] = f"{criterion.text} (weight {criterion.weight:g})"
    cases = desk.answers(AnswerFilter(item=item), limit=1).rows["case"] if compared.item.document else []
    picture = next((f"/api/review/{quote(desk.benchmark)}/documents/{case}/0" for case in cases), None)
    show("comparison", compared, references, picture, not desk.has_references, visit.answers_address)
