"""The public names, a line each. At a release: `python -m tests.released.surface`, which only ever adds."""

import dataclasses
import inspect
from pathlib import Path

import review_app
import scoring
from review_app.commands import arbiter
from review_app.reports import audit, rows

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
                    if place:
                        yield f"{name}.{member}({position}{parameter.name}{optional})"


def promised():
    return set(PROMISED.read_text().splitlines()) if PROMISED.exists() else set()


if __name__ == "__main__":
    PROMISED.write_text("".join(f"{line}\n" for line in sorted(promised() | set(surface()))))
