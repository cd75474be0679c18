"""One description of a table serves the terminal, Markdown and HTML."""

import re

from review_app.ranking.health import HarnessGap
from review_app.reports.html import environment
from review_app.reports.listings import HARNESS_GAPS
from review_app.reports.tables import Column, Table, markdown_table
from review_app.wording import percent

TABLE = Table(
    [
        Column("Model", "model", text=True),
        Column("Calls in all", "calls", short="Calls"),
        Column("Score", "score", percent),
        Column("Cost", "cost", optional=True),
    ],
    [{"model": "<b>ash", "calls": 1200, "score": 0.5}],
)


def macros(template):
    return environment("review_app.web").get_template(template).module


def cells(html):
    return [cell.strip() for cell in re.findall(r"<t[hd][^>]*>(.*?)</t[hd]>", html, re.DOTALL)]


def test_every_renderer_draws_the_same_cells_and_leaves_out_an_empty_optional_column():
    assert list(TABLE) == [["Model", "Calls", "Score"], ["<b>ash", "1,200", "50.0%"]]
    assert markdown_table(TABLE).endswith("| \\<b\\>ash | 1,200 | 50.0% |\n")
    drawn = cells(macros("table.html").draw(TABLE))
    assert drawn == ["Model", "Calls in all", "Score", "&lt;b&gt;ash", "1,200", "50.0%"]


def test_a_page_can_add_links_and_the_cells_stay_escaped():
    gap = HarnessGap(
        model="<b>ash", harness_score=0, score=1, answers=1, failed_right=1, passed_wrong=0, undecided=0
    )
    drawn = macros("parts/results.html").harness_gaps(Table(HARNESS_GAPS, [gap]), lambda **_: "/answers")
    link = '<a href="/answers">See the replies</a>'
    assert cells(drawn)[7:] == ["&lt;b&gt;ash", "0.0%", "100.0%", "1", "0", "0", link]
