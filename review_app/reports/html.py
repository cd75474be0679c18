"""HTML from templates, with every value escaped."""

from functools import cache

import jinja2

from review_app import wording
from review_app.reports import plots, ranking_tables


def render(template: str, **facts: object) -> str:
    return _environment().get_template(template).render(**facts)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("review_app.reports"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "percent": wording.percent,
        "dollars": wording.dollars,
        "thousands": "{:,}".format,
    }
    environment.globals |= {"count": wording.count, "percent_range": wording.percent_range}
    environment.globals |= {"tables": ranking_tables, "plots": plots}
    return environment
