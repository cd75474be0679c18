"""The cases that wait for an owner's ruling."""

import pandas as pd
from streamlit.column_config import TextColumn

from review_app.web.components import show
from review_app.web.visit import Visit
from review_app.web.widgets import chosen_row, show_case
from review_app.wording import count

_COLUMNS = {"item": "Item", "field": "Field", "answer": TextColumn("Answer", width=380), "said": "Verdicts"}


def show_page(visit: Visit) -> None:
    disputes = visit.desk.disputes()
    waiting = count(len(disputes), "case") if disputes else ""
    show(
        "heading",
        "Disputes",
        "Reviewers differ, are unsure, or doubt the key. Your ruling settles each.",
        waiting,
        "doubt",
    )
    if not disputes:
        return show("empty", "No case waits for a ruling", "Disagreements and unsure verdicts come here.")
    rows = pd.DataFrame(
        {
            "item": d.item,
            "field": d.field,
            "answer": d.answer,
            "said": ", ".join(o.verdict for o in d.opinions),
        }
        for d in disputes
    )
    dispute = disputes[chosen_row(rows, _COLUMNS, visit.key("disputes", len(rows)), rows=3)]
    show("opinions", dispute.opinions)
    if any(opinion.verdict == "bad-key" for opinion in dispute.opinions):
        show(
            "notice", "If the key is wrong, mend it for every model.", "", visit.address("keys"), "Go to Keys"
        )
    return show_case(visit, dispute.case, ruling=True)
