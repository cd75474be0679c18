"""Makes HTML from templates, with every value escaped."""

from functools import cache

import jinja2

from review_app.reports import plots, ranking_tables
from review_app.wording import count, dollars, first_few, percent, percent_range


@cache
def environment(*packages: str) -> jinja2.Environment:
    """Return a Jinja environment that finds the templates of these `packages`, then the reports' own."""
    made = jinja2.Environment(
        loader=jinja2.ChoiceLoader([jinja2.PackageLoader(p) for p in (*packages, "review_app.reports")]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    made.filters.update(percent=percent, dollars=dollars, thousands="{:,}".format)
    made.globals.update(
        count=count, first_few=first_few, percent_range=percent_range, tables=ranking_tables, plots=plots
    )
    return made
