"""A diff of two models in words and tables, for the terminal, a pull request and the page."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from review_app.reports.listings import FIELD, ITEM
from review_app.reports.tables import Column, Table, markdown_table, markdown_text
from review_app.wording import count, dollars

if TYPE_CHECKING:
    from review_app.ranking.diff import Change, Diff

_MOST_LISTED = 25
_LONGEST_ANSWER = 80
_COUNTS = (
    Column("By", "by", text=True),
    Column("Name", "name", text=True),
    Column("Broken", "broken"),
    Column("Fixed", "fixed"),
    Column("Undecided", "undecided"),
)


def changes_by_kind(diff: "Diff") -> dict[str, list["Change"]]:
    """Return the changes under the name of their kind."""
    return {"broken": diff.broken, "fixed": diff.fixed, "undecided": diff.undecided}


def summary(diff: "Diff") -> list[str]:
    """Return a sentence on the gap in score, followed by what a reader must know about it."""
    items, undecided = count(diff.items, "item"), f"the {len(diff.undecided):,} undecided"
    extremes = f"between {_points(diff.gap_min)} and {_points(diff.gap_max)} points"
    changes = (
        f"Answer by answer: {len(diff.broken):,} broken, {len(diff.fixed):,} fixed, "
        f"{len(diff.undecided):,} undecided, {diff.unchanged:,} unchanged."
    )
    if diff.lacks_verdicts:
        lines = [f"{diff.b} against {diff.a}: {extremes} on {items}, depending on {undecided}.", changes]
    else:
        interval = f"95% interval {_points(diff.gap_low)} to {_points(diff.gap_high)}"
        lines = [f"{diff.b} against {diff.a}: {_points(diff.gap)} points on {items} ({interval}).", changes]
        if diff.undecided:
            lines.append(f"That is an estimate. Depending on {undecided}, the gap here is {extremes}.")
        if diff.gap_low <= 0 <= diff.gap_high:
            lines.append("The interval includes zero, so other items like these might show no difference.")
    if diff.unpaired_items:
        lines.append(f"Left out, since only one of them has an answer: {count(diff.unpaired_items, 'item')}.")
    if diff.cost_a is not None and diff.cost_b is not None:
        change = f" ({diff.cost_b / diff.cost_a - 1:+.0%})" if diff.cost_a else ""
        lines.append(f"A call costs {dollars(diff.cost_b)}, against {dollars(diff.cost_a)}{change}.")
    return lines


def gate_sentence(diff: "Diff") -> str:
    """Return a sentence on what the gate of `--max-drop` found, or nothing where there is no gate."""
    if (gate := diff.gate) is None:
        return ""
    low, high = _points(gate.gap_low), _points(gate.gap_high)
    finding = {"pass": "passes", "fail": "fails", "undecided": "cannot tell yet"}[gate.outcome]
    gap = low if low == high else f"between {low} and {high}"
    return (
        f"The gate {finding}: {diff.b} against {diff.a} is {gap} points, "
        f"and a drop of {100 * gate.max_drop:g} points is allowed."
    )


def counts_table(diff: "Diff") -> Table | None:
    """Return the number of changes in each task and each field, where there are several of those."""
    groups = Counter(row.by for row in diff.counts)
    rows = [row for row in diff.counts if groups[row.by] > 1]
    return Table(_COUNTS, rows) if rows else None


def titled_tables(diff: "Diff") -> Iterator[tuple[str, Table]]:
    """Yield each table with its title: the counts, which have none, then the first changes of each kind."""
    if counts := counts_table(diff):
        yield "", counts
    columns = (
        ITEM,
        FIELD,
        Column("Criterion", "criterion", optional=True),
        Column(diff.a, lambda change: change.answer_a or change.reply_a, _ending),
        Column(diff.b, lambda change: change.answer_b or change.reply_b, _ending),
    )
    for kind, changes in changes_by_kind(diff).items():
        if changes:
            cut = f", of which the first {_MOST_LISTED}" if len(changes) > _MOST_LISTED else ""
            yield f"{kind.title()}: {len(changes):,}{cut}", Table(columns, changes[:_MOST_LISTED])


def diff_markdown(diff: "Diff") -> str:
    """Return the diff as Markdown, for a pull request."""
    first, *rest = map(markdown_text, filter(None, [gate_sentence(diff), *summary(diff)]))
    parts = [f"**{first}**\n", "".join(map("- {}\n".format, rest))]
    parts += ((title and f"### {title}\n\n") + markdown_table(table) for title, table in titled_tables(diff))
    return "\n".join(parts)


def _points(share: float) -> str:
    return f"{100 * share:+.1f}"


def _ending(text: str) -> str:
    """Cut a long reply to its end, which is where its answer is."""
    return text if len(text) <= _LONGEST_ANSWER else f"…{text[1 - _LONGEST_ANSWER :]}"
