"""How a table of answers is laid out: long, or wide with columns for each model."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from review_app.intake.files.json_text import as_text
from review_app.intake.tables import cells
from review_app.intake.tables.columns import (
    BY_FIELD,
    FIELD_SLOT,
    MODEL_SLOT,
    NO_COLUMN,
    ColumnsUnclear,
    candidates,
    chosen_header,
    field_columns,
    fitting,
    listed,
    option,
    unclear,
)
from review_app.intake.tables.item_rows import ITEM_ROLES, suits_item
from review_app.intake.tables.roles import ANSWER_NAMES, vocabulary
from review_app.intake.tables.table import Table, header_key

_MUST_BE_SURE = ("item", "model", "reply", "reference", "question", "context", "repeat", "error")
_SHARED_BY_MODELS = ("item", "repeat", *ITEM_ROLES)
_MAYBE_THE_KEY = ("answer", "answers", "label", "solution")
_GRADES = {"pass", "passed", "fail", "failed", "correct", "incorrect", "right", "wrong", "✓", "✗", "✅", "❌"}
_MAYBE_GRADES = _GRADES | {"0", "1", "0.0", "1.0", "true", "false", "good", "bad", "ok", "partial", "unsure"}
_NO_MODEL = re.compile(
    r"(reviewer|my)?(notes?|comments?|remarks?)|tags?|source|difficulty|level|language|topic|date|reviewer|url"
)
_FEWEST_COMPARED = 5
_REPLY_WORD = r"(?:(?:full|raw)[ _]?)?(?:answer|response|reply|output|completion|prediction)"
_NAMES_A_MODEL = (
    (re.compile(rf".+?([ _.:-]+{_REPLY_WORD})", re.IGNORECASE), "{{model}}{}"),
    (re.compile(rf"({_REPLY_WORD}[ _.:-]+).+", re.IGNORECASE), "{}{{model}}"),
)


class NoReplies(ColumnsUnclear):
    """No column looks like a reply. In a folder, such a table is passed over."""


@dataclass
class Layout:
    columns: dict[str, str] = field(default_factory=dict)
    """The header or pattern of each role, as `--column` would give it."""
    key: list[str] = field(default_factory=list)
    """The columns that together are the item's id."""
    naming: list[str] = field(default_factory=list)
    """The columns that together name a row's model, or in a wide table the columns that are models."""
    models: dict[str | None, dict[str, str]] = field(default_factory=dict)
    """The columns of each model's call. A long table has one set, under None."""
    fields: set[str] = field(default_factory=set)
    """The columns that each hold a field of the reply or the reference."""

    def used(self) -> set[str]:
        per_model = (header for columns in self.models.values() for header in columns.values())
        return {*self.columns.values(), *self.key, *self.naming, *self.fields, *per_model}


def layout_of(table: Table, chosen: Mapping[str, str]) -> Layout:
    layout = Layout()
    _take_chosen(table, chosen, layout)
    wide = MODEL_SLOT in layout.columns.get("reply", "")
    open_roles = {
        role: tiers
        for role, tiers in ANSWER_NAMES.items()
        if role not in chosen and (not wide or role in _SHARED_BY_MODELS)
    }
    # A bare slot takes only what is left.
    patterns = (wanted for wanted in chosen.values() if FIELD_SLOT in wanted and wanted != FIELD_SLOT)
    used = layout.used().union(*(fitting(table, pattern).values() for pattern in patterns))
    found = candidates(table, open_roles, used, lambda role, header: _suits(table, role, header))
    layout.columns |= {role: headers[0] for role, headers in found.items() if len(headers) == 1}
    _settle_ties(table, layout, found)
    layout.key = layout.key or ([layout.columns["item"]] if "item" in layout.columns else [])
    if "reply" not in chosen or "reply" not in layout.columns:
        _require_reply(table, layout)
    layout.fields = {h for role in BY_FIELD for h in field_columns(table, layout.columns, role).values()}
    if "reference" not in layout.columns and "reference" not in chosen and not layout.fields:
        _consider_answer_as_key(table, layout, chosen)
    _spread(table, layout)
    layout.columns = {role: layout.columns[role] for role in ANSWER_NAMES if role in layout.columns}
    return layout


def _take_chosen(table: Table, chosen: Mapping[str, str], layout: Layout) -> None:
    for role, wanted in chosen.items():
        if wanted == NO_COLUMN:
            continue
        if MODEL_SLOT in wanted and FIELD_SLOT not in wanted:
            if role in ("item", "model", *ITEM_ROLES) or MODEL_SLOT not in chosen.get("reply", ""):
                cause = f"{MODEL_SLOT} is for the reply's column, and with it for those of the same call."
                raise unclear(table, layout.columns, f"{option(role, wanted)}: {cause}")
            layout.columns[role] = wanted
            continue
        parts = wanted.split("+") if role in ("item", "model") and wanted not in table.headers else [wanted]
        try:
            headers = [chosen_header(table, role, part.strip(), layout.columns) for part in parts]
        except ColumnsUnclear as error:
            raise (_no_replies(error) if role == "reply" else error) from None
        layout.columns[role] = "+".join(headers)
        layout.key = headers if role == "item" else layout.key
        layout.naming = headers if role == "model" else layout.naming


def _suits(table: Table, role: str, header: str) -> bool:
    """Whether the first values bear out what a header suggests."""
    values, key = table.sampled(header), header_key(header)
    if role == "repeat" and key != "repeat":
        return all(as_text(value).strip().isdecimal() for value in values)
    if role == "error":  # It may be how far a numeric answer is off.
        return not any(re.fullmatch(r"-?\d+[.,]\d*[1-9]\d*", as_text(value)) for value in values)
    return suits_item(table, role, header)


def _settle_ties(table: Table, layout: Layout, found: Mapping[str, list[str]]) -> None:
    ties = {role: headers for role, headers in found.items() if headers[1:]}
    questions = [
        f"the {role} could be any of the columns {listed(headers)}. "
        f"Say which, as in {option(role, headers[-1])}."
        for role, headers in ties.items()
        if role in _MUST_BE_SURE
    ]
    if questions:
        raise unclear(table, layout.columns, " Also, ".join(questions))
    for role, headers in ties.items():
        table.note(f"No {role} was taken: it could be {listed(headers)}. Say {option(role, headers[0])}.")


def _wide_patterns(table: Table, layout: Layout) -> dict[str, list[str]]:
    """The unused headers that may be a model's name beside a word for a reply."""
    patterns: dict[str, list[str]] = defaultdict(list)
    used = layout.used()
    for header in table.headers:
        for form, pattern in _NAMES_A_MODEL:
            if header not in used and (match := form.fullmatch(header[:200])):
                patterns[pattern.format(match[1])].append(header)
    return patterns


def _require_reply(table: Table, layout: Layout) -> None:
    patterns = _wide_patterns(table, layout)
    if reply := layout.columns.get("reply"):
        # Beside `ash_answer` and `elm_answer`, a bare `answer` is more likely the key.
        rivals = any(pattern.startswith(MODEL_SLOT) for pattern in patterns)
        if not rivals or header_key(reply) != "answer" or layout.columns.keys() & {"model", "reference"}:
            return
        patterns[reply] = [layout.columns.pop("reply")]
    elif table.typed and all(row.get(layout.columns.get("error", "")) for row in table.sample):
        layout.columns["reply"] = "reply"  # Failed calls need none.
        return
    if patterns:
        likely = [pattern if headers[1:] else headers[0] for pattern, headers in patterns.items()]
        options = " or ".join(option("reply", pattern) for pattern in likely[:5])
        raise unclear(table, layout.columns, f"it is unclear which columns are replies. Say {options}.")
    cause = (
        f"none of its columns is named as a reply: {listed(table.headers)}. Say --column reply=HEADER, or "
        f"{option('reply', MODEL_SLOT)} where each model has a column under its name, "
        f"or {option('reply', FIELD_SLOT)} where each field has."
    )
    raise _no_replies(unclear(table, layout.columns, cause))


def _no_replies(error: ColumnsUnclear) -> NoReplies:
    return NoReplies(*error.args).about(error.file, error.headers, error.columns)


def _consider_answer_as_key(table: Table, layout: Layout, chosen: Mapping[str, str]) -> None:
    """Beside a reply, `answer` or `label` is the reference, a grade, or what was extracted from the reply."""
    reply = layout.columns["reply"]
    if not layout.columns.keys() & {"question", "context"} and MODEL_SLOT not in reply:
        return
    free = {header_key(header): header for header in table.headers if header not in layout.used()}
    header = next((free[key] for key in _MAYBE_THE_KEY if key in free), None)
    if header is None or not (rows := [row for row in table.sample if row.get(header)]):
        return
    words = {cells.word(row[header]) for row in rows}
    said = [set(re.findall(r"\w+", cells.word(row.get(reply)))) for row in rows]
    # Where the replies use these words too, they are the classes of a classification.
    is_grade = (
        header_key(header) == "label"
        and reply in table.headers
        and 2 * sum(bool(words & some) for some in said) < len(rows)
    )
    if is_grade and words <= _GRADES:
        if "harness_score" not in chosen:
            layout.columns.setdefault("harness_score", header)
        return
    echoed = sum(cells.word(row[header]) in cells.word(row.get(reply)) for row in rows)
    if echoed >= 0.95 * len(rows) or (is_grade and words <= _MAYBE_GRADES):
        other = "what was extracted from" if echoed >= 0.95 * len(rows) else "a grade of"
        cause = (
            f"the column {header!r} may be the reference, or {other} {reply!r}. "
            f"Say {option('reference', header)} or {option('reference', NO_COLUMN)}."
        )
        raise unclear(table, layout.columns, cause)
    layout.columns["reference"] = header


def _spread(table: Table, layout: Layout) -> None:
    of_call = {role: h for role, h in layout.columns.items() if role not in ("item", *ITEM_ROLES)}
    if MODEL_SLOT not in of_call["reply"]:
        layout.models[None] = of_call
        return
    plain = {role: header for role, header in of_call.items() if MODEL_SLOT not in header}
    by_model = {role: fitting(table, pattern) for role, pattern in of_call.items() if role not in plain}
    if of_call["reply"] == MODEL_SLOT and layout.naming:
        by_model["reply"] = {header: header for header in layout.naming}
        plain.pop("model")
    elsewhere = layout.used() - {*by_model["reply"].values()} if layout.naming else layout.used()
    elsewhere |= {header for role in by_model if role != "reply" for header in by_model[role].values()}
    replies = {model: header for model, header in by_model["reply"].items() if header not in elsewhere}
    if of_call["reply"] == MODEL_SLOT and not layout.naming:
        replies = _only_models(table, layout, replies)
    for model in replies:
        own = {role: headers[model] for role, headers in by_model.items() if model in headers}
        layout.models[cells.name(model)] = plain | own
    for role in by_model:
        if not any(role in columns for columns in layout.models.values()):
            cause = f"no column fits {of_call[role]!r}. It has {listed(table.headers)}."
            error = unclear(table, {r: h for r, h in layout.columns.items() if r != role}, cause)
            raise _no_replies(error) if role == "reply" else error


def _only_models(table: Table, layout: Layout, columns: Mapping[str, str]) -> dict[str, str]:
    """Leave out the columns that are named as something else, and stop at one that is unlike the others."""
    known = vocabulary(ANSWER_NAMES)
    kept = {
        name: h
        for name, h in columns.items()
        if (key := header_key(h)) not in known and not _NO_MODEL.fullmatch(key)
    }
    reference = layout.columns.get("reference", "")
    rows = [row for row in table.sample if row.get(reference)]

    def is_like_replies(header: str) -> bool:
        pairs = [(cells.word(row[reference]), cells.word(row.get(header))) for row in rows]
        numbers = sum(all(re.search(r"\d", text) for text in pair) for pair in pairs)
        resembles = any(key in reply for key, reply in pairs) or 2 * numbers > len(pairs)
        return 2 * len(table.sampled(header)) > len(table.sample) and (
            resembles or len(rows) < _FEWEST_COMPARED
        )

    likely = list(filter(is_like_replies, kept.values()))
    if likely and (doubtful := [header for header in kept.values() if header not in likely]):
        cause = (
            f"{listed(doubtful)} may not be a model's replies. Give the models' columns as the model, joined "
            f"by +. Say {option('model', '+'.join(likely))}, with any other that is a model."
        )
        raise unclear(table, layout.columns, cause)
    return kept
