"""The tabs of the Settings page. Each control notes its own change."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from functools import reduce
from typing import Any, TypeVar

import streamlit as st

from review_app.names import known_spelling
from review_app.review.fields import FoundField
from review_app.review.settings import default_of
from review_app.web.components import show
from review_app.web.visit import Visit
from scoring import FieldType, Grid
from scoring.grader import grader_of

Route = tuple[str, ...]
Row = TypeVar("Row")

_MOST_ROWS = 120
_FIELD_COLUMNS = {
    "Field": 5,
    "Type": 4,
    "Weight": 2,
    "Critical": 2,
    "Tolerance": 3,
    "Other names in replies": 5,
}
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


@dataclass
class Form:
    visit: Visit
    grid: Grid
    key: str
    changes: dict[str, Any] = field(default_factory=dict)
    other_pages: dict[str, str] = field(default_factory=dict)
    """Addresses, by label. A link does not work from inside a form."""

    def text(self, label: str, *route: str, lines: int = 1, **options: Any) -> None:
        was = self._value(route) or ""
        control: Callable[..., str] = st.text_input if lines == 1 else st.text_area
        size = {} if lines == 1 else {"height": 28 * lines}
        now = control(label, was, key=self._key(route), **size, **options)
        self._note(route, was.strip(), now.strip())

    def words(self, label: str, *route: str, **options: Any) -> None:
        was = "; ".join(self._value(route) or ())
        now = st.text_input(label, was, key=self._key(route), **options)
        if now != was:
            self.put(route, [word.strip() for word in now.split(";") if word.strip()] or None)

    def number(self, label: str, *route: str, least: Any = 0, **options: Any) -> None:
        was = self._value(route)
        was = float(was) if was is not None and isinstance(least, float) else was
        shown: dict[str, Any] = {"format": "%g"} if isinstance(least, float) else {"step": 1}
        now = st.number_input(label, least, value=was, key=self._key(route), **shown, **options)
        self._note(route, was, now)

    def percent(self, label: str, *route: str, **options: Any) -> None:
        was = None if (share := self._value(route)) is None else float(Decimal(str(share)) * 100)
        now = st.number_input(label, 0.0, 100.0, was, 1.0, "%g", self._key(route), **options)
        if now != was:
            self.put(route, None if now is None else Decimal(str(now)).scaleb(-2).normalize())

    def choice(self, label: str, titles: Mapping[Any, str], *route: str, **options: Any) -> None:
        was, values = self._value(route), list(titles)
        now = st.selectbox(label, list(titles.values()), values.index(was), key=self._key(route), **options)
        self._note(route, was, values[list(titles.values()).index(now)])

    def tick(self, label: str, *route: str, **options: Any) -> None:
        was = self._value(route)
        self._note(route, was, st.checkbox(label, was, self._key(route), **options))

    def put(self, route: Route, value: object) -> None:
        reduce(lambda section, name: section.setdefault(name, {}), route[:-1], self.changes)[route[-1]] = (
            value
        )

    def _note(self, route: Route, was: object, now: object) -> None:
        if now != was:
            self.put(route, None if now == "" else now)

    def _value(self, route: Route) -> Any:
        if route[2:]:
            section = getattr(self.grid, route[0]).get(route[1])
            return getattr(section, route[2]) if section else default_of(route)
        return reduce(getattr, route, self.grid)

    def _key(self, route: Route) -> str:
        return f"{self.key}/{route!a}"


def _question(form: Form) -> None:
    form.text("What should this benchmark tell you?", "question")
    form.text("Guidelines, shown to reviewers and advisers", "guidelines", lines=4)
    with st.container(horizontal=True):
        form.choice("What is graded", _KINDS, "kind")
        form.choice("Rank by", _RANKED_BY, "rank_by")
        form.choice("Average", _AVERAGED, "average")
    with st.container(horizontal=True):
        form.text("Locale of numbers and dates", "locale", placeholder="Such as en_US or de_DE")
        if grader_of(form.grid).compares_with_references:
            form.text("Marker before the answer", "answer_marker")
            form.words("Further ways of saying “not stated”", "abstentions", placeholder="no data; unknown")
        else:
            form.text("Locale of the replies", "reply_locale", placeholder="That of the source")


def _fields(form: Form) -> None:
    if not grader_of(form.grid).compares_with_references:
        return show("notice", "Free text has no fields to set: each figure in it is held against the source.")
    found = {each.name: each for each in form.visit.desk.fields()}
    named = [name for name in form.grid.fields if name not in found]
    show(
        "hint",
        "These are the fields that the items have. An item goes straight through when its critical fields "
        "are all correct; with none critical, when every field is.",
    )
    for column, title in zip(st.columns(list(_FIELD_COLUMNS.values())), _FIELD_COLUMNS, strict=True):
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
    for name in {*named} ^ {*kept}:
        if name not in found:
            form.put(("fields", name), None if name in named else {"type": "auto"})
    return None


def _field(form: Form, found: FoundField) -> None:
    route, said, unseen = ("fields", found.name), _plain(found.name), {"label_visibility": "collapsed"}
    name, kind, weight, critical, tolerance, aliases = st.columns(
        list(_FIELD_COLUMNS.values()), vertical_alignment="center"
    )
    with name:
        about = "a list of rows" if found.shape == "rows" else found.example
        show("field_name", found.name, about)
    if found.shape != "rows":
        types = {str(each): str(each) for each in FieldType}
        with kind:
            auto = {"auto": f"auto: reads as {found.reads_as}"} if found.reads_as else {}
            form.choice(f"Type of {said}", types | auto, *route, "type", **unseen)
        with tolerance:
            form.number(f"Tolerance of {said}", *route, "tolerance", least=0.0, placeholder="None", **unseen)
    if found.shape != "column":
        with weight:
            form.choice(f"Weight of {said}", {n: str(n) for n in (1, 2, 3)}, *route, "weight", **unseen)
    with critical:
        form.tick(f"{said} is critical", *route, "critical", **unseen)
    with aliases:
        form.words(f"Other names of {said}", *route, "aliases", placeholder="one; another", **unseen)


def _gates(form: Form) -> None:
    named = form.grid.tasks
    tasks = [*dict.fromkeys([*(known_spelling(task, named) for task in form.visit.desk.tasks()), *named])]
    if not tasks:
        return show(
            "notice",
            "A gate is the least score on a task, and no item names a task. A task column gives them one.",
        )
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
    return None


def _review(form: Form) -> None:
    show(
        "hint",
        "Every hallucination and all that the scorer cannot decide is always queued. These set the rest.",
    )
    with st.container(horizontal=True):
        form.percent("Controls, in % of the decided answers", "review", "control_rate")
        form.number("Least controls a model, of correct and of wrong", "review", "control_min")
        form.percent("A sample fails when over this % is overturned", "review", "overturn_warning")
    with st.container(horizontal=True):
        if grader_of(form.grid).compares_with_references:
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
    form.text("System prompt", "prompt", "system", lines=3, placeholder="None")
    form.text(
        "Template", "prompt", "template", lines=5, placeholder="{context}\n\n{question}\n\n{instructions}"
    )
    unset = {"placeholder": "The provider's choice"}
    with st.container(horizontal=True):
        form.number("Temperature", "prompt", "temperature", least=0.0, **unset)
        form.number("Top p", "prompt", "top_p", least=0.0, **unset)
        form.number("Most tokens a reply", "prompt", "max_tokens", least=1, **unset)
        form.choice("Thinking", _THINKING, "prompt", "thinking")


def _paged(form: Form, tab: str, rows: list[Row]) -> list[Row]:
    """Each row is several controls, and thousands would stall the browser."""
    if len(rows) <= _MOST_ROWS:
        return rows
    pages = {str(at): rows[at : at + _MOST_ROWS] for at in range(0, len(rows), _MOST_ROWS)}
    spans = {at: f"{int(at) + 1:,}–{int(at) + len(page):,}" for at, page in pages.items()}
    shown = asked if (asked := st.query_params.get("after")) in pages else "0"
    for at in (at for at in pages if at != shown):
        form.other_pages[f"{tab} {spans[at]}"] = form.visit.address("settings", tab=tab, after=at)
    show("hint", f"These are {spans[shown]} of {len(rows):,}. The buttons above lead to the others.")
    return pages[shown]


def _plain(name: str) -> str:
    """A label is read as Markdown."""
    return re.sub(r"[\W_]+", " ", name).strip()


TABS: dict[str, Callable[[Form], None]] = {
    "Question": _question,
    "Fields": _fields,
    "Gates": _gates,
    "Review": _review,
    "Prompt": _prompt,
}
