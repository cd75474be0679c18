"""The names that the docs show, a line each.

At a release, `python -m tests.released.surface` adds the new ones.
"""

import ast
import dataclasses
import inspect
import re
import typing
from functools import cache, cached_property
from pathlib import Path
from unittest.mock import Mock

import review_app
import scoring
from review_app.commands import arbiter
from review_app.reports import audit, rows
from review_app.web.routes import routes
from tests.support import REPOSITORY

PROMISED = Path(__file__).with_name("surface.txt")
FROM_SCORING = ("Grid", "FieldSpec", "ReviewSpec", "TaskSpec", "Item", "ItemScorer", "Sorted")


def surface():
    for command in arbiter.commands.values():
        yield f"arbiter {command.name}"
        for parameter in command.params:
            for flag in (*parameter.opts, *parameter.secondary_opts):
                for choice in getattr(parameter.type, "choices", [""]):
                    yield f"arbiter {command.name} {flag} {choice}".strip()
    for package, names in ((review_app, review_app.__all__), (scoring, FROM_SCORING)):
        for name in names:
            yield from _members(name, getattr(package, name))
    exports = {"answers": rows.ANSWER_COLUMNS, "outcomes": rows.OUTCOME_COLUMNS, "audit": audit.AUDIT_COLUMNS}
    for table, columns in (exports | {"queue": rows.QUEUE_COLUMNS}).items():
        yield from (f"column {table}.{column}" for column in columns)
    for route in routes(Mock(), Mock(), ()):
        for method in getattr(route, "methods", None) or ():
            yield f"route {method} {re.sub(r'{.*?}', '*', route.path)}"
    for name, returned in _attributes(review_app.Desk, methods=True).items():
        yield from _results(f"result {name}", returned, within=(review_app.Desk,))


def _results(path, hint, within):
    """Attributes are named by the way to them, so that their class may move or change its name."""
    for part in typing.get_args(hint):
        yield from _results(path, part, within)
    if inspect.isclass(hint) and hint.__module__.startswith(("review_app", "scoring")) and hint not in within:
        for name, inner in _attributes(hint).items():
            yield f"{path}.{name}"
            yield from _results(f"{path}.{name}", inner, (*within, hint))


def _attributes(kind, methods=False):
    """The type of each public field and property; with `methods`, what each of those returns too."""
    if fields := getattr(kind, "model_fields", None):
        found = {name: field.annotation for name, field in fields.items()}
    else:
        found = _hints(kind)
    for base in kind.__mro__:
        for name, value in (
            vars(base).items() if base.__module__.startswith(("review_app", "scoring")) else ()
        ):
            value = value.__func__ if isinstance(value, staticmethod) else value
            if isinstance(value, property | cached_property) or (methods and inspect.isfunction(value)):
                function = getattr(value, "fget", None) or getattr(value, "func", value)
                found[name] = _hints(function).get("return")
    return {name: hint for name, hint in found.items() if not name.startswith("_")}


def _hints(annotated):
    return typing.get_type_hints(annotated, localns=_imported_for_typing(inspect.getmodule(annotated)))


@cache
def _imported_for_typing(module):
    """The names that a module imports under `if TYPE_CHECKING`, which its annotations need."""
    names = {}
    for statement in ast.parse(inspect.getsource(module)).body:
        if isinstance(statement, ast.If) and ast.unparse(statement.test) == "TYPE_CHECKING":
            exec(ast.unparse(statement.body), {}, names)
    return names


def _members(name, kind):
    yield name
    fields = [field.name for field in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else []
    if fields := fields or getattr(kind, "model_fields", None) or getattr(kind, "_fields", None):
        yield from (f"{name}.{field}" for field in fields)
        return
    for member, value in vars(kind).items():
        if member == "__init__" or not member.startswith("_"):
            yield f"{name}.{member}"
            if inspect.isfunction(value):
                for place, parameter in enumerate(inspect.signature(value).parameters.values()):
                    position = "" if parameter.kind is parameter.KEYWORD_ONLY else f"{place}: "
                    optional = "" if parameter.default is parameter.empty else "="
                    if place and parameter.kind is not parameter.VAR_KEYWORD:
                        yield f"{name}.{member}({position}{parameter.name}{optional})"


def documented():
    """The lines of `surface` in which every name is one that the manual shows as code."""
    manual = "".join(page.read_text(encoding="utf-8") for page in (REPOSITORY / "docs").glob("*.md"))
    shown = set(re.findall(r"[\w-]+", " ".join(re.findall(r"```.*?```|`[^`]+`", manual, re.DOTALL))))
    for line in surface():
        is_named = (
            line.startswith(("arbiter", "route")) or {*re.findall(r"(?<=[.(: ])[a-z_]+", line)} <= shown
        )
        # Of what results hold, the manual shows the ranking's figures and the first level of the rest.
        if is_named and (
            line.count(".") < 2 or not line.startswith("result") or line.startswith("result rank.models")
        ):
            yield line


def promised():
    return set(PROMISED.read_text().splitlines()) if PROMISED.exists() else set()


if __name__ == "__main__":
    PROMISED.write_text("".join(f"{line}\n" for line in sorted(promised() | set(documented()))))
