"""The controls of the Settings page, which collect what the owner has edited."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from functools import reduce
from typing import Any

import streamlit as st

from review_app.web.visit import Visit
from scoring import FieldSpec, Grid, TaskSpec

Setting = tuple[str, ...]
"""The path to a setting in the file, such as `("review", "control_rate")`."""


@dataclass
class Form:
    """Draws a control for a setting, and collects in `changes` each value that the owner has edited.

    Each method takes a label, then the path to the setting, then any options of Streamlit's widget.
    """

    visit: Visit
    grid: Grid
    key: str
    changes: dict[str, Any] = field(default_factory=dict)
    other_pages: dict[str, str] = field(default_factory=dict)
    """The addresses of a long list's other pages, by label. A link does not work from inside a form."""

    def text(self, label: str, *setting: str, **options: Any) -> None:
        """Draw a text box. With a `height` it takes several lines."""
        widget: Callable[..., str] = st.text_area if "height" in options else st.text_input
        was = self._value(setting) or ""
        if (now := widget(label, was, key=self._key(setting), **options).strip()) != was.strip():
            self.put(setting, now or None)

    def words(self, label: str, *setting: str, **options: Any) -> None:
        """Draw a text box for a list, with semicolons between its entries."""
        was = "; ".join(self._value(setting) or ())
        if (now := st.text_input(label, was, key=self._key(setting), **options)) != was:
            self.put(setting, [word.strip() for word in now.split(";") if word.strip()] or None)

    def number(self, label: str, *setting: str, least: Any = 0, **options: Any) -> None:
        """Draw a box for a number from `least` up, of the same type as `least`."""
        if (was := self._value(setting)) is not None:
            was = type(least)(was)
        if (now := self._number_box(label, setting, was, min_value=least, **options)) != was:
            self.put(setting, now)

    def decimal(self, label: str, *setting: str, **options: Any) -> None:
        """Draw a box for a decimal number that is not negative."""
        self.number(label, *setting, least=0.0, format="%g", **options)

    def percent(self, label: str, *setting: str, **options: Any) -> None:
        """Draw a box for a percentage, which the file holds as a share."""
        was = None if (share := self._value(setting)) is None else float(Decimal(str(share)) * 100)
        options |= {"min_value": 0.0, "max_value": 100.0, "step": 1.0, "format": "%g"}
        if (now := self._number_box(label, setting, was, **options)) != was:
            self.put(setting, None if now is None else Decimal(str(now)).scaleb(-2).normalize())

    def choice(self, label: str, titles: Mapping[Any, str], *setting: str, **options: Any) -> None:
        """Draw a select box. `titles` has the text to show for each value."""
        was, values = self._value(setting), {title: value for value, title in titles.items()}
        title = st.selectbox(label, values, list(titles).index(was), key=self._key(setting), **options)
        if values[title] != was:
            self.put(setting, values[title])

    def tick(self, label: str, *setting: str, **options: Any) -> None:
        """Draw a check box."""
        was = self._value(setting)
        if st.checkbox(label, was, self._key(setting), **options) != was:
            self.put(setting, not was)

    def put(self, setting: Setting, value: object) -> None:
        """Note a new `value` of the `setting`. None restores its default."""
        section = self.changes
        for name in setting[:-1]:
            section = section.setdefault(name, {})
        section[setting[-1]] = value

    def _number_box(self, label: str, setting: Setting, was: float | None, **options: Any) -> Any:
        # Streamlit lets a box be emptied only if its own value is None, so the session gives the number.
        st.session_state.setdefault(key := self._key(setting), was)
        return st.number_input(label, value=None, key=key, **options)

    def _value(self, setting: Setting) -> Any:
        match setting:
            case ["fields", name, attribute]:
                return getattr(self.grid.fields.get(name, FieldSpec()), attribute)
            case ["tasks", name, attribute]:
                return getattr(self.grid.tasks.get(name, TaskSpec()), attribute)
            case ["criteria", name, attribute]:
                return getattr(self.grid.criteria[name], attribute)
        return reduce(getattr, setting, self.grid)

    def _key(self, setting: Setting) -> str:
        return f"{self.key}/{setting!a}"
