"""What every page is given, and the addresses between pages."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from urllib.parse import quote, urlencode

import streamlit as st

from review_app.desk import Desk
from review_app.errors import ArbiterError
from review_app.ledger.access import Role
from review_app.web.identity import Visitor, workspace_tag
from review_app.web.jobs import Jobs
from review_app.web.settings import ServerSettings

OUTCOME = "outcome"
"""The session's key for the tone and message of the last action, shown once."""


def address(page: str, /, **query: object) -> str:
    given = {name: value for name, value in query.items() if value is not None}
    return f"/{page}?{urlencode(given)}"


@dataclass(frozen=True)
class Visit:
    desk: Desk
    """On the chosen benchmark, signing as the visitor."""
    visitor: Visitor
    server: ServerSettings
    jobs: Jobs

    @property
    def is_owner(self) -> bool:
        return self.visitor.role == Role.OWNER

    @property
    def sender(self) -> dict[str, object]:
        """Whose outbox the browser should use."""
        name = self.visitor.name
        revocations = self.desk.access.revocations(name)
        return {"workspace": workspace_tag(self.desk), "reviewer": name, "revocations": revocations}

    @property
    def judge(self) -> dict[str, object]:
        """What the review component needs on any page."""
        return self.sender | {
            "benchmark": self.desk.benchmark,
            "guidelines": self.desk.grid.guidelines.strip(),
        }

    def address(self, page: str, **query: object) -> str:
        return address(page, b=self.desk.benchmark, **query)

    def answers_address(self, **query: object) -> str:
        return self.address("answers", **query)

    def export_address(self, file: str, **query: object) -> str:
        return address(f"api/export/{quote(self.desk.benchmark)}/{file}", **query)

    def key(self, *parts: object) -> str:
        """Binds a widget to what is shown, so that a late click cannot land on the next thing."""
        return "/".join(map(str, (self.desk.benchmark, *parts))).replace("__", "_\u200b_")


def attempt(action: Callable[[], object], success: str | Callable[[], str]) -> bool:
    """Do what a button asks, and leave word of how it went for the next run of the page."""
    # The write comes before any Streamlit call, since a rerun can end a script at any of those.
    try:
        action()
    except (ArbiterError, OSError) as error:
        st.session_state[OUTCOME] = "bad", str(error)
        return False
    st.session_state[OUTCOME] = "good", success() if callable(success) else success
    return True


def choice_in_address(
    label: str, name: str, options: Sequence[str], placeholder: str = "All", *, labelled: bool = True
) -> str | None:
    """A select box that a link can preset, and whose choice survives a reload."""
    asked = st.query_params.get(name)
    key = f"{name}:{asked}"

    def keep() -> None:
        set_in_address(name, st.session_state[key])

    known = [*options, *([asked] if asked and asked not in options else [])]
    index = known.index(asked) if asked else None
    st.selectbox(
        label,
        known,
        index,
        key=key,
        on_change=keep,
        placeholder=placeholder,
        label_visibility="visible" if labelled else "collapsed",
    )
    return asked or None


def tick_in_address(label: str, name: str) -> bool:
    """The same for a check box."""
    ticked = name in st.query_params
    st.checkbox(
        label, ticked, f"{name}:{ticked}", on_change=set_in_address, args=(name, "" if ticked else "1")
    )
    return ticked


def set_in_address(name: str, value: str | None) -> None:
    if value:
        st.query_params[name] = value
    else:
        st.query_params.pop(name, None)
