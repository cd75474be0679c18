"""The desk's own Streamlit components. Each is a JavaScript module in `static/`, with no build step."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import streamlit as st

from review_app.web.rendering import TEMPLATES, render

DESTINATION = "destination"
"""The session's key for an address that a link asked for. The app goes there at its next run."""
PARTS_SHOWN = "parts_shown"
"""The session's key for the number of parts drawn in this run, which gives each a key of its own."""

_MACROS = {
    name: macro
    for file in TEMPLATES.list_templates()
    if file.startswith("parts/")
    for name, macro in vars(TEMPLATES.get_template(file).module).items()
}

row = partial(st.container, horizontal=True, vertical_alignment="bottom")
"""Return a container that puts its controls side by side."""


def mount(module: str, data: dict[str, Any], key: str = "", **options: Any) -> None:
    """Draw the component `static/MODULE.js` with this `data`. Give a `key` if a page has several of it."""
    key = key or module

    def follow_link() -> None:
        st.session_state[DESTINATION] = st.session_state[key].get("go")

    _component(module)(key=key, data=data, on_go_change=follow_link, **options)


def show(part: str, *arguments: object, key: str = "", **options: object) -> None:
    """Draw the macro named `part`, from any template in `templates/parts`, with these arguments.

    In a fragment or a dialog, which reruns alone, give a `key`.
    """
    st.session_state[PARTS_SHOWN] += 1
    html = _MACROS[part](*arguments, **options)
    mount("panel", {"html": str(html)}, key or f"{part}-{st.session_state[PARTS_SHOWN]}")


@cache
def _component(module: str) -> Callable[..., object]:
    return st.components.v2.component(
        f"arbiter_{module}", css=render(f"{module}.css"), js=render("loader.js", module=module)
    )


def choose_page(total: int, size: int, **options: Any) -> int:
    """Offer `total` rows in pages of this `size`, and return the first row of the chosen page."""
    first: int = st.selectbox(
        "Rows",
        range(0, total, size),
        format_func=lambda first: f"{first + 1:,}–{min(first + size, total):,}",
        label_visibility="collapsed",
        **options,
    )
    return first
