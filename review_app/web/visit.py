"""What every page is given, and the helpers with which pages act and keep their state in the address."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, urlencode

import streamlit as st

from review_app.desk import Desk
from review_app.errors import ArbiterError, BadInput
from review_app.rows import without_nulls
from review_app.web.identity import Visitor, workspace_tag
from review_app.web.jobs import Jobs
from review_app.web.settings import ServerSettings

FLASH = "flash"
"""The session's key for the message and tone that the next run of the page shows, once."""


def address(page: str, /, **query: object) -> str:
    """Return the address of a `page`, with those values of the `query` that are not None."""
    given = without_nulls(query)
    return f"/{page}?{urlencode(given)}"


@dataclass(frozen=True)
class Visit:
    """One run of a page: who is looking, at which benchmark, on which server."""

    desk: Desk
    """It works on the chosen benchmark, and signs events with the visitor's name."""
    visitor: Visitor
    server: ServerSettings
    jobs: Jobs

    @property
    def outbox_data(self) -> dict[str, object]:
        """What identifies the visitor's outbox, in which the browser keeps unsent verdicts."""
        desk = self.desk
        revocations = desk.access.revocations(desk.author)
        return {"workspace": workspace_tag(desk), "reviewer": desk.author, "revocations": revocations}

    @property
    def judging_data(self) -> dict[str, object]:
        """What every component that takes verdicts needs."""
        return self.outbox_data | {
            "benchmark": self.desk.benchmark,
            "guidelines": self.desk.grid.guidelines.strip(),
        }

    def address(self, page: str, **query: object) -> str:
        """Return the address of another `page` on the same benchmark."""
        return address(page, b=self.desk.benchmark, **query)

    def answers_address(self, **query: object) -> str:
        """Return the address of the Answers page with these filters."""
        return self.address("answers", **query)

    def export_address(self, file: str, **query: object) -> str:
        """Return the address that downloads a `file` such as `audit.csv`."""
        return address(f"api/export/{quote(self.desk.benchmark)}/{file}", **query)

    def key(self, *parts: object) -> str:
        """Return a widget key that is tied to what is shown, so that a late click hits nothing else."""
        # A component's key may not contain two underscores in a row.
        return "/".join(map(str, (self.desk.benchmark, *parts))).replace("__", "_\u200b_")


def flash(message: object, tone: str = "good") -> None:
    """Show a `message` or an error at the next run of the page. The `tone` is `good`, `doubt` or `bad`."""
    st.session_state[FLASH] = message, tone


def attempt(action: Callable[[], object], success: str = "") -> bool:
    """Run an `action`, flash how it went, and return whether it worked.

    The message is the error, or else `success`, or else the text that the action returned.
    """
    # The write comes before any Streamlit call, since a rerun can end a script at any of those.
    try:
        result = action()
    except (ArbiterError, OSError) as error:
        flash(error, "bad")
        return False
    flash(success or result)
    return True


def action_button(label: str, action: Callable[[], object], success: str = "", **options: Any) -> None:
    """Draw a button that attempts an `action` and then redraws the page. `options` go to `st.button`."""
    if st.button(label, **options):
        attempt(action, success)
        st.rerun()


def in_address(name: str) -> dict[str, Any]:
    """Return the arguments that make a widget write its value to the address's parameter `name`.

    The key changes with the parameter, so a link to the same page resets the widget. Streamlit's own `bind`
    would put an option's label in the address, and keep the value on other pages.
    """
    key = f"{name}:{st.query_params.get(name)}"
    return {"key": key, "on_change": lambda: set_in_address(name, st.session_state[key])}


def set_in_address(name: str, value: object) -> None:
    """Set the address's parameter `name`, or remove it if the `value` is empty."""
    if value:
        st.query_params[name] = str(value)
    else:
        st.query_params.pop(name, None)


def choice_in_address(
    label: str, name: str, choices: Sequence[str], placeholder: str = "All", **options: Any
) -> str | None:
    """Draw a select box whose choice is the address's parameter `name`, and return that choice."""
    asked = st.query_params.get(name) or None
    if asked and asked not in choices:
        choices = [*choices, asked]
    index = choices.index(asked) if asked else None
    st.selectbox(label, choices, index, placeholder=placeholder, **in_address(name), **options)
    return asked


def tick_in_address(label: str, name: str) -> bool:
    """Draw a check box that is ticked while the address has the parameter `name`, and return its state."""
    return st.checkbox(label, name in st.query_params, **in_address(name))


def slice_in_address(visit: Visit, placeholder: str = "All the items", **options: Any) -> dict[str, str]:
    """Offer the values of the items' further columns, if there are any, and return the one that is chosen."""
    offered = {
        f"{name} = {value}": {name: value} for name, some in visit.desk.slices().items() for value in some
    }
    chosen = offered and choice_in_address("Slice", "where", [*offered], placeholder, **options)
    if chosen and chosen not in offered:
        raise BadInput(f"No item has {chosen}.")
    return offered[chosen] if chosen else {}
