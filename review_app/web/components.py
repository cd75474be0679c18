"""The desk's own Streamlit components: plain JavaScript modules in `static/`, with no build step."""

from collections.abc import Callable
from functools import cache
from typing import Any

import streamlit as st
from jinja2.runtime import Macro

from review_app.reports.html import environment
from review_app.web.responses import render

DESTINATION = "destination"
"""The session's key for an address that a link asked for. The app goes there at its next run."""
PARTS_SHOWN = "parts_shown"


def mount(module: str, key: str, data: dict[str, Any], width: Any = "stretch") -> None:
    def remember_link() -> None:
        go_to(st.session_state[key].get("go"))

    _component(module)(key=key, data=data, width=width, on_go_change=remember_link)


def go_to(address: str) -> None:
    st.session_state[DESTINATION] = address


def show(part: str, *arguments: object, key: str | None = None, **options: object) -> None:
    """Draw a macro of any template in `templates/parts`. In a fragment, which reruns alone, give a `key`."""
    macro = _macros()[part]
    st.session_state[PARTS_SHOWN] = number = st.session_state.get(PARTS_SHOWN, 0) + 1
    mount("panel", key or f"{part}-{number}", {"html": str(macro(*arguments, **options))})


@cache
def _macros() -> dict[str, Macro]:
    templates = environment("review_app.web")
    files = templates.list_templates(filter_func=lambda name: name.startswith("parts/"))
    exported = (vars(templates.get_template(file).module) for file in files)
    return {name: part for parts in exported for name, part in parts.items() if isinstance(part, Macro)}


@cache
def _component(module: str) -> Callable[..., object]:
    return st.components.v2.component(
        f"arbiter_{module}", css=render(f"{module}.css"), js=render("loader.js", module=module)
    )
