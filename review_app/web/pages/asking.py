"""The Ask a model page: a form, then the likely cost, then the progress and the result."""

import os
from contextlib import suppress
from functools import partial
from typing import Any

import streamlit as st

from review_app.calling.calls import SystemUnclear
from review_app.errors import ArbiterError, BadInput, Refused
from review_app.web.components import row, show
from review_app.web.jobs import Job
from review_app.web.rendering import worded
from review_app.web.visit import Visit, action_button, flash
from review_app.wording import count, dollars

_PROVIDERS = {"openai": "OpenAI", "anthropic": "Anthropic", "google": "Google"}
_API_KEYS = {name: f"{name.upper()}_API_KEY" for name in _PROVIDERS}
_PURPOSES = {
    "answers": "Answers, to be ranked",
    "advice": "Advice: it grades the other models' answers, and decides nothing",
    "checkers": "A vote on the references, not ranked",
}

_OPEN_OPTIONS = "open_more_options"
_STARTED = "Started. You may close this tab."


def show_page(visit: Visit) -> None:
    """Draw the running job, or the plan that waits for consent, or else the last result and the form."""
    if not visit.desk.items(limit=1):
        text = "A model is asked the benchmark's questions, so add those first."
        show("empty", "No items yet", text, visit.address("add"), "Add files")
        return
    show(
        "heading",
        "Ask a model",
        "Only for the replies that it lacks. You see the likely cost before any call.",
    )
    if job := visit.jobs.running(visit.desk.benchmark):
        _follow(job)
        return
    if job := st.session_state.get(plan_key := visit.key("plan")):
        _show_plan(visit, job, plan_key)
        return
    if job := visit.jobs.latest.get(visit.desk.benchmark):
        _show_result(visit, job)
        if isinstance(job.result, str) or job.result.shortfall:
            with suppress(ArbiterError):  # The form below then leads to the cause.
                _offer_to_resume(visit, job)
    # An API key goes with each call, so only whoever starts the server decides where calls may go.
    hosts = [*(name for name, key in _API_KEYS.items() if os.environ.get(key)), *visit.server.model_servers]
    if not hosts:
        show("no_provider", _API_KEYS.values())
        return
    try:
        if job := _show_form(visit, hosts):
            st.session_state[plan_key] = job
            st.rerun()
    except SystemUnclear as error:
        remedy = "Under More options, rank it under another name, ask anew, or say that it is the same."
        flash(f"{error.message.cause} {remedy}", "doubt")
        st.session_state[_OPEN_OPTIONS] = True
        st.rerun()
    except ArbiterError as error:
        show("notice", error, "bad")


def _show_form(visit: Visit, hosts: list[str]) -> Job | None:
    """Draw the form, and return the planned job once it is sent. `hosts` are providers and servers."""

    def kept(name: str) -> dict[str, Any]:
        """Make a control open as it was last sent, so that asking for the rest takes two clicks."""
        return {"key": visit.key(name), "persist_state": "session"}

    _fill_in_from_link(visit, hosts)
    with st.form("ask", width=860):
        with row():
            host = st.selectbox(
                "Provider", hosts, 0, lambda h: _PROVIDERS.get(h, h), width=320, **kept("host")
            )
            model = st.text_input("Model, as the provider names it", **kept("model")).strip()
        purpose = st.radio("Ask it for", _PURPOSES, format_func=_PURPOSES.get, **kept("purpose"))
        with row():
            budget = st.number_input(
                "Budget, in dollars", 0.0, value=None, placeholder="No limit", **kept("budget")
            )
            limit = st.number_input(
                "Only the first items or cases", 1, value=None, placeholder="All", **kept("limit")
            )
        judged = st.checkbox("For advice: try it only on the cases that people have judged", **kept("judged"))
        with st.expander("More options", st.session_state.pop(_OPEN_OPTIONS, False)):
            with row():
                repeats = st.number_input("Answers an item", 1, 1000, **kept("repeats"))
                concurrency = st.number_input("Calls at a time", 1, 256, 8, **kept("concurrency"))
            with row():
                price = [
                    st.number_input(
                        f"Dollars a million tokens {way}",
                        0.0,
                        value=None,
                        format="%g",
                        placeholder="List price",
                        **kept(way),
                    )
                    for way in ("in", "out")
                ]
            name = st.text_input(
                "Name it, in the ranking or as an adviser", placeholder="The model's name", **kept("name")
            ).strip()
            again = st.checkbox("Ask anew, even for what it has answered", **kept("again"))
            same = st.checkbox(
                "It is the same system as before, though the server or prompt differs", **kept("same")
            )
        if not st.form_submit_button("Show the cost", type="primary"):
            return None
    if not model:
        raise BadInput("Name the model.")
    if price.count(None) == 1:
        raise BadInput("Give both prices, or neither.")
    model, base_url = (f"{host}:{model}", None) if host in _PROVIDERS else (model, host)
    desk, advises = visit.desk, purpose == "advice"
    ask = partial(
        partial(desk.advise, model=model, name=name or None, judged=judged)
        if advises
        else partial(
            desk.run,
            model,
            repeats=repeats,
            checkers=purpose == "checkers",
            name=name or None,
            treat_as=("repeat" if again else "retry") if same else None,
        ),
        base_url=base_url,
        budget=budget,
        limit=limit,
        concurrency=concurrency,
        again=again,
        price=None if None in price else price,
    )
    with st.spinner("Working out the cost"):
        return Job(
            f"Asking {model}{' for advice' * advises}", desk.author, advises, budget, ask, ask(dry_run=True)
        )


def _fill_in_from_link(visit: Visit, hosts: list[str]) -> None:
    """Move the model and the purpose that a link names from the address to the form."""
    if model := st.query_params.pop("model", ""):
        provider = model.partition(":")[0]
        host = st.session_state[visit.key("host")] = provider if provider in hosts else hosts[0]
        st.session_state[visit.key("model")] = model.removeprefix(f"{host}:")
    if st.query_params.pop("for", None) == "advice":
        st.session_state[visit.key("purpose")] = "advice"


def _start(visit: Visit, job: Job, plan_key: str) -> None:
    # The plan may have lain open while items were added or the prompt was changed.
    if (now := job.ask(dry_run=True)).exceeds(job.plan):
        job.plan = now
        raise Refused("The benchmark changed meanwhile, so no call was made. This is the cost now.")
    visit.jobs.start(visit.desk.benchmark, job)
    st.session_state.pop(plan_key, None)


def _show_plan(visit: Visit, job: Job, plan_key: str) -> None:
    plan = job.plan
    show("plan", job, visit.address("settings", tab="Prompt"))
    for warning in plan.warnings:
        show("notice", warning, "doubt")
    with row():
        if plan.calls or any(model.kept for model in plan.models):
            label = f"Make {count(plan.calls, 'call')}" if plan.calls else "Store the kept replies"
            action_button(label, partial(_start, visit, job, plan_key), _STARTED, type="primary")
        st.button("Back", on_click=st.session_state.pop, args=(plan_key, None))


@st.fragment(run_every=1)
def _follow(job: Job) -> None:
    if job.ended.is_set():
        st.rerun()
    show("job_progress", job, key="progress")
    st.button("Stop", on_click=job.stop.set, disabled=job.stop.is_set())


def _show_result(visit: Visit, job: Job) -> None:
    if isinstance(called := job.result, str):
        show("notice", f"{job.title} stopped. {called}", "bad")
        return
    [model] = called.models
    lines = model.sentences
    if left := called.shortfall:
        lines.append(left)
    page, action = ("health", "See how far to trust it") if job.advises else ("", "See what is next")
    text = " ".join(map(worded, lines + called.taken_as + called.warnings))
    show("notice", text, "doubt" if left or called.warnings else "good", visit.address(page), action)


def _offer_to_resume(visit: Visit, ended: Job) -> None:
    """Draw a button that makes the calls which the job did not, beside their cost."""
    key = visit.key("rest", id(ended))
    if key not in st.session_state:
        plan = ended.ask(dry_run=True)
        st.session_state[key] = Job(
            ended.title, visit.desk.author, ended.advises, ended.budget, ended.ask, plan
        )
    if (job := st.session_state[key]).plan.calls:
        budget = "" if job.budget is None else f" It spends no more than a further {dollars(job.budget)}."
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            action_button(
                "Resume", partial(_start, visit, job, key), _STARTED, type="primary", key=f"{key}/go"
            )
            calls, cost = count(job.plan.calls, "call"), dollars(job.plan.likely_cost_usd)
            show("hint", f"That makes the {calls} still wanted. The likely cost is {cost}.{budget}")
