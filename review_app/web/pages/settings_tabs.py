"""The tabs of the Settings page. A new setting gets a control by one call of a `Form` method."""

import re
from collections.abc import Callable
from typing import Any, TypeVar

import streamlit as st

from review_app.names import known_spelling
from review_app.ranking.answers import AnswerFilter
from review_app.review.fields import FoundField
from review_app.web.components import row, show
from review_app.web.pages.settings_form import Form
from scoring import FieldType

Row = TypeVar("Row")

_MOST_ROWS = 120
_FIELD_TITLES = ("Field", "Type", "Weight", "Critical", "Tolerance", "Other names in replies")
_FIELD_WIDTHS = (5, 4, 2, 2, 3, 5)
_CRITERION_TITLES = ("Id", "Statement about the reply", "Weight", "Critical")
_CRITERION_WIDTHS = (3, 12, 3, 2)
_KINDS = {"answers": "Answers, against references", "fidelity": "Free text, against its source"}
_RANKED_BY = {
    "score": "Score",
    "straight_through": "Straight-through rate",
    "hallucination_rate": "Hallucination rate",
}
_AVERAGED = {"items": "Every item counts the same", "tasks": "Every task counts the same"}
_THINKING = {None: "The provider's choice", False: "Off", True: "On"} | {
    level: level.capitalize() for level in ("minimal", "low", "medium", "high")
}


def _question(form: Form) -> None:
    form.text("What should this benchmark tell you?", "question")
    form.text("Guidelines, shown to reviewers and advisers", "guidelines", height=112)
    with row():
        form.choice("What is graded", _KINDS, "kind")
        form.choice("Rank by", _RANKED_BY, "rank_by")
        form.choice("Average", _AVERAGED, "average")
    with row():
        form.text("Locale of numbers and dates", "locale", placeholder="Such as en_US or de_DE")
        if form.visit.desk.has_references:
            form.text("Marker before the answer", "answer_marker")
            form.words("Further ways of saying “not stated”", "abstentions", placeholder="no data; unknown")
        else:
            form.text("Locale of the replies", "reply_locale", placeholder="That of the source")


def _fields(form: Form) -> None:
    if not form.visit.desk.has_references:
        show("notice", "Free text has no fields to set: each figure in it is checked against the source.")
        return
    found = {each.name: each for each in form.visit.desk.fields()}
    named = [name for name in form.grid.fields if name not in found]
    show(
        "hint",
        "These are the fields that the items have. An item goes straight through when its critical fields "
        "are all correct; with none critical, when every field is.",
    )
    for column, title in zip(st.columns(_FIELD_WIDTHS), _FIELD_TITLES, strict=True):
        column.markdown(f"**{title}**")
    rows = [*found.values(), *(FoundField(name, "value", None, None) for name in named)]
    for each in _paged(form, "Fields", rows):
        _field(form, each)
    kept = st.multiselect(
        "Fields that no reference has",
        named,
        named,
        key=f"{form.key}/named",
        placeholder="Type a name to add one",
        accept_new_options=True,
    )
    for name in ({*named} ^ {*kept}) - {*found}:
        form.put(("fields", name), None if name in named else {"type": "auto"})


def _field(form: Form, found: FoundField) -> None:
    setting, label, hidden = ("fields", found.name), _plain(found.name), {"label_visibility": "collapsed"}
    name, kind, weight, critical, tolerance, aliases = st.columns(_FIELD_WIDTHS, vertical_alignment="center")
    with name:
        show("field_name", found.name, "a list of rows" if found.shape == "rows" else found.example)
    if found.shape != "rows":
        types = {str(each): str(each) for each in FieldType}
        with kind:
            auto = {"auto": f"auto: reads as {found.reads_as}"} if found.reads_as else {}
            form.choice(f"Type of {label}", types | auto, *setting, "type", **hidden)
        with tolerance:
            form.decimal(f"Tolerance of {label}", *setting, "tolerance", placeholder="None", **hidden)
    if found.shape != "column":
        with weight:
            form.choice(f"Weight of {label}", {n: str(n) for n in (1, 2, 3)}, *setting, "weight", **hidden)
    with critical:
        form.tick(f"{label} is critical", *setting, "critical", **hidden)
    with aliases:
        form.words(f"Other names of {label}", *setting, "aliases", placeholder="one; another", **hidden)
    if found.labels:
        show(
            "hint",
            f"Its references form a closed set of {len(found.labels)} labels: {', '.join(found.labels)}.",
        )
    if found.labels or form.grid.spec_of(found.name).type is FieldType.LABEL:
        form.words(
            f"Labels of {label}, if not those of the references",
            *setting,
            "labels",
            placeholder="one; another",
        )


def _criteria(form: Form) -> None:
    if not form.visit.desk.has_references:
        show("notice", "Criteria need a benchmark of answers. This one checks the figures in free text.")
        return
    show(
        "hint",
        "Every reply is graded on these, besides its item's own criteria. A negative weight is a penalty. "
        "A new weight costs no verdict. A new text sends that criterion back to review, and an empty one "
        "removes it.",
    )
    hidden: dict[str, Any] = {"label_visibility": "collapsed"}
    for column, title in zip(st.columns(_CRITERION_WIDTHS), _CRITERION_TITLES, strict=True):
        column.markdown(f"**{title}**")
    for name in form.grid.criteria:
        setting, label = ("criteria", name), _plain(name)
        title_cell, text, weight, critical = st.columns(_CRITERION_WIDTHS, vertical_alignment="center")
        with title_cell:
            show("field_name", name, None)
        with text:
            form.text(f"Text of {label}", *setting, "text", **hidden)
        with weight:
            form.number(f"Weight of {label}", *setting, "weight", least=-1e6, format="%g", step=1.0, **hidden)
        with critical:
            form.tick(f"{label} is critical", *setting, "critical", **hidden)
        if form.changes.get("criteria", {}).get(name, {}).get("text", "") is None:
            form.put(setting, None)
    cells, key = st.columns(_CRITERION_WIDTHS, vertical_alignment="center"), f"{form.key}/new-criterion"
    name = (
        cells[0].text_input("Id of a new criterion", placeholder="polite", key=f"{key}/id", **hidden).strip()
    )
    new = {
        "text": cells[1].text_input(
            "Text of a new criterion", placeholder="The reply is polite.", key=f"{key}/text", **hidden
        ),
        "weight": cells[2].number_input(
            "Weight of a new criterion", value=1.0, step=1.0, format="%g", key=f"{key}/weight", **hidden
        ),
        "critical": cells[3].checkbox("A new criterion is critical", key=f"{key}/critical", **hidden),
    }
    if name or new["text"]:
        form.put(("criteria", name or "-".join(re.findall(r"\w+", str(new["text"]).lower())[:4])), new)


def _judge(form: Form) -> None:
    desk, chosen = form.visit.desk, form.grid.judge.examples
    advisers = sorted({run.adviser for run in desk.runs() if run.adviser and not run.withdrawn})
    show(
        "hint",
        "The sorter decides what the rules cannot. People check a random sample of its passes and its fails "
        "for every model, and judge more where it proves wrong.",
    )
    named = {name: name for name in (*advisers, form.grid.review.sorter) if name}
    form.choice("Sorter", {None: "None: people judge those cases"} | named, "review", "sorter", width=420)
    form.text(
        "What a model judge is told to do", "judge", "prompt", height=140, placeholder="Arbiter's own words"
    )
    titles = {case: case for case in chosen}
    for adviser in advisers:
        missed = desk.answers(AnswerFilter(adviser=adviser, contradicts="people"), limit=_MOST_ROWS).rows
        titles |= {
            row.case: f"{row.item} · {row.field} · {row.model}: {row.verdict}" for row in missed.itertuples()
        }
    examples = st.multiselect(
        "Examples to show it, from the cases that a judge got wrong. They never count towards its agreement.",
        titles,
        chosen,
        lambda case: titles[case],
        key=f"{form.key}/examples",
    )
    if tuple(examples) != chosen:
        form.put(("judge", "examples"), examples or None)


def _gates(form: Form) -> None:
    named = form.grid.tasks
    tasks = [*dict.fromkeys([*(known_spelling(task, named) for task in form.visit.desk.tasks()), *named])]
    if not tasks:
        show(
            "notice",
            "A gate is the least score on a task, and no item names a task. A task column gives them one.",
        )
        return
    show(
        "hint",
        "A gate is the least score on a task, in percent. A model that misses one ranks after all that pass.",
    )
    for task in _paged(form, "Gates", tasks):
        name, gate, _ = st.columns([2, 1, 2], vertical_alignment="center")
        with name:
            show("field_name", task, None)
        with gate:
            form.percent(
                f"Gate of {_plain(task)}",
                "tasks",
                task,
                "gate",
                placeholder="No gate",
                label_visibility="collapsed",
            )


def _review(form: Form) -> None:
    show(
        "hint",
        "Every hallucination and all that the scorer cannot decide is always queued. These set the rest.",
    )
    with row():
        form.percent("Controls, in % of the decided answers", "review", "control_rate")
        form.number("Least controls a model, of correct and of wrong", "review", "control_min")
        form.percent("A sample fails when over this % is overturned", "review", "overturn_warning")
    with row():
        if form.visit.desk.has_references:
            form.percent("Reworded answers queued, in %", "review", "reworded_rate")
        else:
            form.number("Whole replies read for each model", "review", "reading_sample")
        form.number("Reviewers a case", "review", "reviewers_per_case", least=1)
        form.percent("Second opinions, in % of the cases", "review", "double_check_rate")
    form.tick("Widen a control sample that fails", "review", "widen")


def _prompt(form: Form) -> None:
    show(
        "hint",
        "How Ask a model asks. {question}, {context} and {instructions} are filled in; a reference never is.",
    )
    form.text("System prompt", "prompt", "system", height=84, placeholder="None")
    form.text(
        "Template", "prompt", "template", height=140, placeholder="{context}\n\n{question}\n\n{instructions}"
    )
    unset = {"placeholder": "The provider's choice"}
    with row():
        form.decimal("Temperature", "prompt", "temperature", **unset)
        form.decimal("Top p", "prompt", "top_p", **unset)
        form.number("Most tokens a reply", "prompt", "max_tokens", least=1, **unset)
        form.choice("Thinking", _THINKING, "prompt", "thinking")


def _paged(form: Form, tab: str, rows: list[Row]) -> list[Row]:
    """Return the page of `rows` that the address asks for. Thousands of controls would stall the browser."""
    if len(rows) <= _MOST_ROWS:
        return rows
    spans = {
        str(at): f"{at + 1:,}–{min(at + _MOST_ROWS, len(rows)):,}" for at in range(0, len(rows), _MOST_ROWS)
    }
    shown = asked if (asked := st.query_params.get("after")) in spans else "0"
    show("hint", f"These are {spans.pop(shown)} of {len(rows):,}. The buttons above lead to the others.")
    for at, span in spans.items():
        form.other_pages[f"{tab} {span}"] = form.visit.address("settings", tab=tab, after=at)
    return rows[int(shown) :][:_MOST_ROWS]


def _plain(name: str) -> str:
    """Return the `name` without punctuation, since Streamlit reads a label as Markdown."""
    return re.sub(r"[\W_]+", " ", name).strip()


TABS: dict[str, Callable[[Form], None]] = {
    "Question": _question,
    "Fields": _fields,
    "Criteria": _criteria,
    "Gates": _gates,
    "Review": _review,
    "Prompt": _prompt,
    "Judge": _judge,
}
