"""HTML from templates, with every value escaped."""

from functools import cache

import jinja2

from review_app import wording
from review_app.reports import plots, ranking_tables


def render(template: str, **facts: object) -> str:
    return environment().get_template(template).render(**facts)


@cache
def environment(*packages: str) -> jinja2.Environment:
    """Finds the templates of these packages, and the reports' own."""
    made = jinja2.Environment(
        loader=jinja2.ChoiceLoader([jinja2.PackageLoader(p) for p in (*packages, "review_app.reports")]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    made.filters |= {"percent": wording.percent, "dollars": wording.dollars, "thousands": "{:,}".format}
    made.globals |= {"count": wording.count, "percent_range": wording.percent_range}
    made.globals |= {"tables": ranking_tables, "plots": plots}
    return made
