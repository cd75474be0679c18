"""The select boxes in which an owner says which column of an uploaded table holds what."""

import re
from collections import Counter
from collections.abc import Sequence

import streamlit as st

from review_app.intake.records import FileReading
from review_app.intake.tables.columns import BY_FIELD, FIELD_SLOT, MODEL_SLOT, NO_COLUMN, TableFault
from review_app.intake.tables.roles import ANSWER_NAMES, ITEM_NAMES
from review_app.web.components import row, show

_MAIN_ROLES = ("item", "id", "model", "reply", "reference", "question")
_SHARED_PARTS = (
    (re.compile(r".+?([ _.:-]+[^ _.:-]+)"), "{0}{1}"),
    (re.compile(r"([^ _.:-]+[ _.:-]+).+"), "{1}{0}"),
)
_TITLES = {"cost_usd": "cost in dollars", "latency_s": "latency", "harness_score": "harness's score"}
_LONGEST_HEADER = 200


def show_mapping(key: str, table: FileReading | TableFault, *, of_items: bool = False) -> None:
    """Draw a select box for each role that a column of the `table` can have.

    The choices go to the session under `key`, in the form that `Desk.add` takes as `columns`.
    """
    chosen: dict[str, str] = st.session_state[key]
    shown, roles = table.columns | chosen, ITEM_NAMES if of_items else ANSWER_NAMES

    def choose(role: str, widget: str) -> None:
        # Merely forgetting the choice would let the column be detected again.
        chosen[role] = st.session_state[widget] or NO_COLUMN

    def offer(role: str) -> None:
        slots = [MODEL_SLOT] * (role == "reply") + [FIELD_SLOT] * (role in BY_FIELD)
        wide = [pattern for slot in slots for pattern in _patterns(table.headers, slot)]
        title = _TITLES.get(role, role.replace("_", " "))
        options = list(dict.fromkeys([NO_COLUMN, *table.headers, *wide, shown.get(role, NO_COLUMN)]))
        widget = f"{key}/{role}/{shown.get(role)}"
        st.selectbox(
            f"Items: {title}" if of_items else title.capitalize(),
            options,
            options.index(shown[role]) if role in shown else None,
            _label,
            key=widget,
            width=290 if role in BY_FIELD else 200,
            placeholder="Not found",
            accept_new_options=True,
            on_change=choose,
            args=(role, widget),
        )

    usual = [role for role in roles if role in _MAIN_ROLES or role in shown]
    with row():
        for role in usual:
            offer(role)
    if not (of_items or "reply" in shown):
        show(
            "hint", "Where each model or each field has a column, choose that at the end of the reply's list."
        )
    with st.expander("Further columns" + " of the items" * of_items), row():
        for role in roles:
            if role not in usual:
                offer(role)


def _patterns(headers: Sequence[str], slot: str) -> list[str]:
    """Return patterns such as `reply_{model}`, from each first or last word that several headers share."""
    found = Counter(
        pattern.format(slot, match[1])
        for header in headers
        for form, pattern in _SHARED_PARTS
        if (match := form.fullmatch(header[:_LONGEST_HEADER]))
    )
    return [*(pattern for pattern, times in found.items() if times > 1), slot]


def _label(option: str) -> str:
    if option == NO_COLUMN:
        return "No column"
    for slot in (MODEL_SLOT, FIELD_SLOT):
        if slot in option:
            named = ", under its name" if option == slot else f": {option.replace(slot, '…')}"
            return f"One for each {slot.strip('{}')}{named}"
    return option
