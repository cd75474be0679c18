"""The Home page: the benchmark's stage and next steps, the other benchmarks, and a form to start one."""

from collections.abc import Iterator
from typing import NamedTuple

import streamlit as st

from review_app.ranking.results import Ranking
from review_app.reports.catalogue import STAGES, BenchmarkStatus
from review_app.web.components import DESTINATION, show
from review_app.web.visit import Visit, address, attempt
from review_app.wording import count


class Step(NamedTuple):
    """Something that an owner can do next: the reason, the label of a link, and its address."""

    why: str
    action: str
    href: str


def show_page(visit: Visit) -> None:
    """Draw the Home page, or a welcome if the workspace has no benchmark."""
    desk = visit.desk
    benchmarks = {name: desk.using(name).status()[0] for name in desk.benchmarks()}
    if not benchmarks:
        show(
            "heading",
            "Welcome to Arbiter",
            "Name a benchmark and bring a spreadsheet or a harness's log. The scorer sorts the answers, "
            "people judge the doubtful ones, and their verdict prevails.",
        )
        with st.container(border=True, width=720):
            _show_start_form(visit)
            return
    status = benchmarks.pop(desk.benchmark)
    ranking = desk.rank() if status.answers else None
    first, *others = _steps(visit, status, ranking)
    show("standing", status, STAGES, first, others, ranking, visit.address)
    if (
        ranking
        and ranking.open_cases > ranking.awaiting_ruling
        and any(model.score is not None for model in ranking.models)
    ):
        show("review_plan", desk.plan())
    if benchmarks:
        show("subheading", "Other benchmarks")
        show("catalogue", benchmarks.values(), STAGES, address)
    with st.expander("Start a benchmark", width=720):
        _show_start_form(visit)


def _steps(visit: Visit, status: BenchmarkStatus, ranking: Ranking | None) -> Iterator[Step]:
    """Yield everything that waits to be done, the most pressing first."""
    desk, to = visit.desk, visit.address
    if status.problem:
        mend = ("Mend the settings", to("settings")) if status.problem_in_grid else ("Reload", to(""))
        yield Step(status.problem, *mend)
        return
    if job := visit.jobs.running(status.benchmark):
        yield Step(f"{job.title}, started by {job.author}, is under way.", "Follow it", to("ask"))
    if not status.items:
        why = "Bring a spreadsheet or a harness's log of model answers, or only the questions and references."
        yield Step(why, "Add files", to("add"))
    elif ranking is None:
        yield Step(f"No model has answered the {count(status.items, 'item')} yet.", "Ask a model", to("ask"))
        yield Step("You may have their answers in a file.", "Add answers", to("add"))
    else:
        yield from _steps_with_answers(visit, status, ranking)
        if suspects := len(desk.suspect_keys()):
            yield Step(
                f"{count(suspects, 'reference is', 'references are')} in doubt.", "Decide", to("references")
            )
        if ranking.warnings:
            why = f"The ranking has {count(ranking.warnings, 'warning')}."
            yield Step(why, "See Health", to("health"))


def _steps_with_answers(visit: Visit, status: BenchmarkStatus, ranking: Ranking) -> Iterator[Step]:
    to, grid = visit.address, visit.desk.grid
    if ranking.blocked:
        yield Step(visit.desk.blockers()[0].cause, "See what blocks publication", to("publish"))
    criteria = {each.criterion for each in ranking.criteria}
    fields = len({field for model in ranking.models for field in model.fields} - criteria)
    if fields > 1 and not (grid.fields or status.judged_cases or ranking.reads_figures) and status.open_cases:
        why = f"All {fields} fields count the same. Set types and weights first: they bear on what is queued."
        yield Step(why, "Set up the fields", to("settings", tab="Fields"))
    if is_published := status.stage == STAGES[-1]:
        yield Step(
            "This ranking is published, and nothing has changed since.", "See the publication", to("publish")
        )
    yield from review_steps(visit, ranking)
    if is_published or ranking.blocked:
        return
    if not status.open_cases:
        yield Step("The queue is done, so the ranking is final.", "Publish the ranking", to("publish"))
    elif not ranking.why_no_estimate:
        yield Step("Enough is judged to stop here.", "Publish the estimates", to("publish"))


def review_steps(visit: Visit, ranking: Ranking) -> Iterator[Step]:
    """Yield what this owner can do about the open cases."""
    to, judged = visit.address, visit.desk.awaiting_others()
    if to_judge := ranking.open_cases - ranking.awaiting_ruling - judged:
        why = "The ranking is provisional until people have judged the queue."
        yield Step(why, f"Review {count(to_judge, 'case')}", to("review"))
    if ranking.awaiting_ruling:
        why = "Reviewers differ, are unsure or doubt the reference."
        yield Step(why, f"Rule on {count(ranking.awaiting_ruling, 'case')}", to("disputes"))
    if judged:
        waiting = count(judged, "case that you judged waits", "cases that you judged wait")
        why = f"{waiting} for a second opinion. A colleague gives it in the queue, or you can rule."
        yield Step(why, "Rule without a second opinion", to("answers", only="second_opinion"))


def _show_start_form(visit: Visit) -> None:
    with st.form("start", border=False):
        name = "-".join(st.text_input("Name", placeholder="invoices", width=320).split()) or "main"
        question = st.text_input("What should it tell you, in one sentence?")
        if st.form_submit_button("Start", type="primary"):
            if attempt(lambda: visit.desk.using(name).init(question.strip()), f"You are now in {name}."):
                st.session_state[DESTINATION] = address("add", b=name)
            st.rerun()


def show_no_answers(visit: Visit) -> None:
    """Draw what any page of results shows while the benchmark has no answers."""
    text = "Add a file of model answers, and the scorer sorts them at once."
    show("empty", "No answers yet", text, visit.address("add"), "Add answers")
