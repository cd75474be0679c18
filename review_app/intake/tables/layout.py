"""How a table of answers is laid out: long, or wide with columns for each model."""

import re
from collections import defaultdict
from collections.abc import Iterable

from review_app.intake.conversations import split_reply, turns_in, up_to_reply
from review_app.intake.files.json_text import as_text
from review_app.intake.tables.cells import clean_name, folded
from review_app.intake.tables.columns import (
    BY_FIELD,
    FIELD_SLOT,
    MODEL_SLOT,
    NO_COLUMN,
    NoReplies,
    choose,
    field_columns,
    fitting,
    listed,
    take_chosen,
    take_named,
    unclear,
)
from review_app.intake.tables.item_rows import suits_item
from review_app.intake.tables.roles import ANSWER_NAMES, ITEM_ROLES, vocabulary
from review_app.intake.tables.table import Table, header_key

_SHARED_BY_MODELS = ("item", "repeat", *ITEM_ROLES)
_OPTIONAL = ANSWER_NAMES.keys() - {
    "item",
    "model",
    "reply",
    "reference",
    "question",
    "context",
    "criteria",
    "messages",
    "passages",
    "repeat",
    "error",
}
_MAYBE_THE_REFERENCE = ("answer", "answers", "label", "solution")
_GRADES = {"pass", "passed", "fail", "failed", "correct", "incorrect", "right", "wrong", "✓", "✗", "✅", "❌"}
_MAYBE_GRADES = _GRADES | {"0", "1", "0.0", "1.0", "true", "false", "good", "bad", "ok", "partial", "unsure"}
_NO_MODEL = re.compile(
    r"(reviewer|my)?(notes?|comments?|remarks?)|tags?|source|difficulty|level|language|topic|date|reviewer|url"
)
_FEWEST_COMPARED = 5
_REPLY_WORD = r"(?:(?:full|raw)[ _]?)?(?:answer|response|reply|output|completion|prediction)"
_NAMES_A_MODEL = (rf"(.+?)[ _.:-]+{_REPLY_WORD}", rf"{_REPLY_WORD}[ _.:-]+(.+)")


def plan_layout(table: Table) -> dict[str, dict[str, str]]:
    """Give the columns of a table of answers their roles, and return the columns of each model's call.

    A long table has one set of them, under an empty name.
    """
    chosen = table.chosen
    is_wide = MODEL_SLOT in chosen.get("reply", "")
    take_chosen(table, of_answers=True)
    take_named(
        table,
        {role: ANSWER_NAMES[role] for role in _SHARED_BY_MODELS} if is_wide else ANSWER_NAMES,
        _suits,
        _OPTIONAL,
    )
    if "reply" not in table.spread:
        _require_reply(table)
    if "reference" not in (*table.columns, *chosen) and not any(
        field_columns(table, role) for role in BY_FIELD
    ):
        _consider_as_reference(table)
    table.columns = {role: table.columns[role] for role in ANSWER_NAMES if role in table.columns}
    return _columns_by_model(table) if is_wide else {"": table.columns}


def _suits(table: Table, role: str, header: str) -> bool:
    """Return whether a column's first values bear out the role that its header suggests."""
    # A pattern for fields keeps the columns that fit it, but a bare slot takes only what is left.
    for pattern in table.chosen.values():
        if FIELD_SLOT in pattern and pattern != FIELD_SLOT and header in fitting(table, pattern).values():
            return False
    texts = map(as_text, table.sampled(header))
    if role == "repeat" and header_key(header) != "repeat":
        return all(text.strip().isdecimal() for text in texts)
    if role == "error":  # It may be how far a numeric answer is off.
        return not any(re.fullmatch(r"-?\d+[.,]\d*[1-9]\d*", text) for text in texts)
    return suits_item(table, role, header)


def _wide_patterns(table: Table) -> dict[str, list[str]]:
    """Return the unused headers that may be a model's name beside a word for a reply, by their pattern."""
    patterns, used = defaultdict(list), table.used
    for header in table.headers:
        for form in _NAMES_A_MODEL:
            if header not in used and (match := re.fullmatch(form, header[:200], re.IGNORECASE)):
                patterns[header[: match.start(1)] + MODEL_SLOT + header[match.end(1) :]].append(header)
    return patterns


def _require_reply(table: Table) -> None:
    columns, patterns = table.columns, _wide_patterns(table)
    if reply := columns.get("reply"):
        # Beside `ash_answer` and `elm_answer`, a bare `answer` is more likely the reference.
        has_rivals = any(pattern.startswith(MODEL_SLOT) for pattern in patterns)
        if not has_rivals or header_key(reply) != "answer" or columns.keys() & {"model", "reference"}:
            return
        patterns[reply] = [columns.pop("reply")]
    elif not patterns and any(map(_ends_in_a_reply, table.sampled(columns.get("messages", "")))):
        columns["reply"] = columns["messages"]
        return
    elif table.typed and len(table.sampled(columns.get("error", ""))) == len(table.sample):
        columns["reply"] = "reply"  # Failed calls need none.
        return
    if patterns:
        remedies = [
            choose(table, f"To take {listed(headers[:3])}", "reply", pattern if headers[1:] else headers[0])
            for pattern, headers in patterns.items()
        ]
        raise unclear(table, "it is unclear which columns are replies.", *remedies[:5])
    raise unclear(
        table,
        f"none of its columns is named as a reply: {listed(table.headers)}.",
        choose(table, "To name one", "reply"),
        choose(table, "If each model has a column under its name", "reply", MODEL_SLOT),
        choose(table, "If each field has", "reply", FIELD_SLOT),
        kind=NoReplies,
    )


def _ends_in_a_reply(conversation: object) -> bool:
    return split_reply(up_to_reply(turns_in(conversation)))[1] is not None


def _consider_as_reference(table: Table) -> None:
    """Decide whether a column such as `answer` is the reference, a grade, or an extract from the reply."""
    columns, reply = table.columns, table.columns["reply"]
    used = table.used
    free = {header_key(header): header for header in table.headers if header not in used}
    header = next((free[key] for key in _MAYBE_THE_REFERENCE if key in free), "")
    pairs = [
        (folded(row[header]), folded(row.get(reply))) for row in table.sample if header and row.get(header)
    ]
    if not pairs or not (columns.keys() & {"question", "context"} or MODEL_SLOT in reply):
        return
    words = {word for word, _ in pairs}
    # Where the replies use these words too, they are the classes of a classification.
    using = sum(not words.isdisjoint(re.findall(r"\w+", text)) for _, text in pairs)
    is_grade = header_key(header) == "label" and reply in table.headers and 2 * using < len(pairs)
    is_extract = sum(word in text for word, text in pairs) >= 0.95 * len(pairs)
    if is_grade and words <= _GRADES:
        if "harness_score" not in table.chosen:
            columns.setdefault("harness_score", header)
    elif is_extract or (is_grade and words <= _MAYBE_GRADES):
        other = "what was extracted from" if is_extract else "a grade of"
        raise unclear(
            table,
            f"the column {header!r} may be the reference, or {other} {reply!r}.",
            choose(table, "If it is the reference", "reference", header),
            choose(table, "If not", "reference", NO_COLUMN),
        )
    else:
        columns["reference"] = header


def _columns_by_model(table: Table) -> dict[str, dict[str, str]]:
    """Return the columns of each model's call in a wide table."""
    pattern = table.columns["reply"]
    shared = {role: header for role, header in table.columns.items() if MODEL_SLOT not in header}
    by_model = {role: fitting(table, header) for role, header in table.columns.items() if role not in shared}
    replies = by_model.pop("reply")
    elsewhere = table.used.union(*map(dict.values, (*by_model.values(), field_columns(table, "reference"))))
    replies = {model: header for model, header in replies.items() if header not in elsewhere}
    if pattern == MODEL_SLOT:
        replies = {header: header for header in table.spread.get("model") or _models(table, replies.values())}
    if not replies:
        del table.columns["reply"]
        raise unclear(table, f"every column that fits {pattern!r} has another role.", kind=NoReplies)
    for role, own in by_model.items():
        if own.keys().isdisjoint(replies):
            raise unclear(
                table, f"no column of the models {listed(replies)} fits {table.columns.pop(role)!r}."
            )
    return {
        clean_name(model): shared
        | {role: own[model] for role, own in by_model.items() if model in own}
        | {"reply": header}
        for model, header in replies.items()
    }


def _models(table: Table, headers: Iterable[str]) -> list[str]:
    """Leave out the columns that are named as something else, and stop at one that is unlike the others."""
    known, reference = vocabulary(ANSWER_NAMES), table.columns.get("reference", "")
    kept = [
        header
        for header in headers
        if (key := header_key(header)) not in known and not _NO_MODEL.fullmatch(key)
    ]

    def is_like_replies(header: str) -> bool:
        pairs = [
            (folded(row[reference]), folded(row.get(header))) for row in table.sample if row.get(reference)
        ]
        numbers = sum(all(re.search(r"\d", text) for text in pair) for pair in pairs)
        resembles = any(right in reply for right, reply in pairs) or 2 * numbers > len(pairs)
        is_filled = 2 * len(table.sampled(header)) > len(table.sample)
        return is_filled and (resembles or len(pairs) < _FEWEST_COMPARED)

    likely = list(filter(is_like_replies, kept))
    if likely and (doubtful := [header for header in kept if header not in likely]):
        raise unclear(
            table,
            f"{listed(doubtful)} may not be a model's replies. "
            "Give the models' columns as the model, joined by +.",
            choose(table, "To take only the others", "model", "+".join(likely)),
        )
    return kept
