"""Asking a model for answers or advice: the cost first, then the progress."""

import os
from functools import partial
from typing import Any, NamedTuple

import streamlit as st

from review_app.calling.calls import Called, SystemUnclear
from review_app.errors import ArbiterError, BadInput
from review_app.web.components import show
from review_app.web.jobs import Job
from review_app.web.page_words import in_page_words
from review_app.web.visit import OUTCOME, Visit, attempt, set_in_address
from review_app.wording import count, dollars

_PROVIDERS = {
    "openai": ("OpenAI", "OPENAI_API_KEY"),
    "anthropic": ("Anthropic", "ANTHROPIC_API_KEY"),
    "google": ("Google", "GOOGLE_API_KEY"),
}
_PURPOSES = {
    "answers": "Answers, to be ranked",
    "advice": "Advice: it grades the other models' answers, and decides nothing",
    "checkers": "A vote on the references, not ranked",
}


class _Host(NamedTuple):
    """Where a page may send calls. A key goes with them, so only whoever starts the server decides."""

    title: str
    prefix: str = ""
    base_url: str | None = None


class _Plan(NamedTuple):
    job: Job
    called: Called
    budget: float | None


def show_page(visit: Visit) -> None:
    if not visit.desk.items(limit=1):
        text = "A model is asked the benchmark's questions, so add those first."
        return show("empty", "No items yet", text, visit.address("add"), "Add files")
    show(
        "heading",
        "Ask a model",
        "Only for the replies that it lacks. You see the likely cost before any call.",
    )
    if job := visit.jobs.running(visit.desk.benchmark):
        return _follow(job)
    plan_key = visit.key("plan")
    if plan := st.session_state.get(plan_key):
        return _show_plan(visit, plan, plan_key)
    if job := visit.jobs.latest(visit.desk.benchmark):
        _show_result(visit, job)
    hosts = [_Host(title, f"{name}:") for name, (title, key) in _PROVIDERS.items() if os.environ.get(key)]
    hosts += [_Host(url, base_url=url) for url in visit.server.model_servers]
    if not hosts:
        return show("no_provider", [key for _, key in _PROVIDERS.values()])
    return _show_form(visit, hosts, plan_key)


def _show_form(visit: Visit, hosts: list[_Host], plan_key: str) -> None:
    """It opens as it was last sent, so that asking for the rest is two clicks."""
    wanted = st.query_params.get("model", "")
    host = next((host for host in hosts if host.prefix and wanted.startswith(host.prefix)), hosts[0])
    linked = {"host": host, "model": wanted.removeprefix(host.prefix)} if wanted else {}
    purpose = "advice" if st.query_params.get("for") == "advice" else None
    last: dict[str, Any] = st.session_state.get(visit.key("asked"), {}) | linked
    with st.form(visit.key("ask"), width=860):
        with st.container(horizontal=True):
            host = st.selectbox(
                "Provider", hosts, hosts.index(last.get("host", host)), lambda h: h.title, width=320
            )
            model = st.text_input("Model, as the provider names it", last.get("model", "")).strip()
        purpose = st.radio(
            "Ask it for",
            _PURPOSES,
            list(_PURPOSES).index(purpose or last.get("purpose", "answers")),
            _PURPOSES.__getitem__,
        )
        with st.container(horizontal=True):
            options: dict[str, Any] = {
                "budget": st.number_input(
                    "Budget, in dollars", 0.0, value=last.get("budget"), placeholder="No limit"
                ),
                "limit": st.number_input(
                    "Only the first items or cases", 1, value=last.get("limit"), placeholder="All"
                ),
            }
        with st.expander("More options", last.get("unclear", False)):
            with st.container(horizontal=True):
                repeats = st.number_input("Answers an item", 1, 1000, last.get("repeats", 1))
                options["concurrency"] = st.number_input(
                    "Calls at a time", 1, 256, last.get("concurrency", 8)
                )
            with st.container(horizontal=True):
                price = [
                    st.number_input(
                        f"Dollars a million tokens {way}",
                        0.0,
                        value=given,
                        format="%g",
                        placeholder="List price",
                    )
                    for way, given in zip(("in", "out"), last.get("price") or (None, None), strict=True)
                ]
            name = st.text_input("Rank it as", last.get("name", ""), placeholder="The model's name").strip()
            options["again"] = st.checkbox(
                "Ask anew, even for what it has answered", last.get("again", False)
            )
            same = st.checkbox(
                "It is the same system as before, though the server or prompt differs",
                last.get("same", False),
            )
        pressed = st.form_submit_button("Show the cost", type="primary")
    if pressed:
        asked = options | {
            "host": host,
            "model": model,
            "purpose": purpose,
            "repeats": repeats,
            "price": price,
            "name": name,
            "same": same,
        }
        st.session_state[visit.key("asked")] = asked
        try:
            with st.spinner("Working out the cost"):
                st.session_state[plan_key] = _plan(visit, asked)
        except SystemUnclear as error:
            remedy = "Under More options, rank it under another name, ask anew, or say that it is the same."
            st.session_state[OUTCOME] = ("doubt", f"{in_page_words(str(error))} {remedy}")
            asked["unclear"] = True
            st.rerun()
        except ArbiterError as error:
            show("notice", in_page_words(str(error)), "bad")
        else:
            set_in_address("model", None)
            set_in_address("for", None)
            st.rerun()


def _plan(visit: Visit, asked: dict[str, Any]) -> _Plan:
    if not asked["model"]:
        raise BadInput("Name the model.")
    if asked["price"].count(None) == 1:
        raise BadInput("Give both prices, or neither.")
    desk, host, purpose = visit.desk, asked["host"], asked["purpose"]
    name = host.prefix + asked["model"]
    options = {option: asked[option] for option in ("budget", "limit", "concurrency", "again")}
    options |= {"base_url": host.base_url, "price": None if None in asked["price"] else asked["price"]}
    if purpose == "advice":
        job = Job(f"Asking {name} for advice", desk.author, True, partial(desk.advise, model=name, **options))
    else:
        options["name"] = asked["name"] or None
        options["treat_as"] = ("repeat" if asked["again"] else "retry") if asked["same"] else None
        ask = partial(desk.run, name, repeats=asked["repeats"], checkers=purpose == "checkers", **options)
        job = Job(f"Asking {name}", desk.author, False, ask)
    return _Plan(job, job.ask(dry_run=True), asked["budget"])


def _show_plan(visit: Visit, plan: _Plan, key: str) -> None:
    called = plan.called
    show(
        "plan", plan.job.title, called, plan.budget, visit.address("settings", tab="Prompt"), plan.job.advises
    )
    for warning in called.warnings:
        show("notice", in_page_words(warning), "doubt")
    kept = any(model.kept for model in called.models)
    with st.container(horizontal=True):
        label = f"Make {count(called.calls, 'call')}" if called.calls else "Store the kept replies"
        if (called.calls or kept) and st.button(label, type="primary"):
            _start(visit, plan, key)
            st.rerun()
        st.button("Back", on_click=st.session_state.pop, args=(key, None))


def _start(visit: Visit, plan: _Plan, key: str) -> None:
    """A plan may have lain open while items were added or the prompt was changed."""
    try:
        now = plan.job.ask(dry_run=True)
    except ArbiterError as error:
        st.session_state.pop(key, None)
        st.session_state[OUTCOME] = ("bad", in_page_words(str(error)))
        return
    if now.exceeds(plan.called):
        st.session_state[key] = plan._replace(called=now)
        st.session_state[OUTCOME] = (
            "bad",
            "The benchmark changed meanwhile, so no call was made. This is the cost now.",
        )
    else:
        plan.job.agreed = plan.called
        attempt(lambda: visit.jobs.start(visit.desk.benchmark, plan.job), "Started. You may close this tab.")
        st.session_state.pop(key, None)


@st.fragment(run_every=1)
def _follow(job: Job) -> None:
    if job.ended.is_set():
        st.rerun()
    show("job_progress", job.title, job.author, *job.progress, job.stop.is_set(), key="progress")
    st.button("Stop", on_click=job.stop.set, disabled=job.stop.is_set())


def _show_result(visit: Visit, job: Job) -> None:
    if (called := job.result) is None:
        cause = in_page_words(job.error or "It ended on a fault of the desk, which its terminal shows.")
        return show("notice", f"{job.title} stopped. {cause}", "bad")
    lines = []
    for model in called.models:
        cost = "" if model.cost_usd is None else f", costing {dollars(model.cost_usd)}"
        lines.append(f"{model.model} gave {count(model.replies, 'reply', 'replies')}{cost}.")
        lines += [f"{model.cut_off:,} of them were cut off."] * bool(model.cut_off)
        lines += [f"{count(model.failed_calls, 'call')} failed, the last with: {model.last_error}"] * bool(
            model.failed_calls
        )
    if left := called.calls - sum(model.replies for model in called.models):
        why = {
            "budget": "It stopped at the budget. ",
            "cost": "It paused, since the calls cost far more than was likely. ",
            "asked": "It was stopped. ",
        }.get(called.stopped or "", "")
        lines.append(f"{why}Still wanted: {count(left, 'call')}. Asking again makes only those.")
    page, action = ("health", "See how far to trust it") if job.advises else ("", "See what is next")
    text = " ".join([*lines, *called.taken_as, *map(in_page_words, called.warnings)])
    return show("notice", text, "doubt" if left or called.warnings else "good", visit.address(page), action)
