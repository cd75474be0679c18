"""A diff in words and tables, for the terminal, a pull request and the page."""

from review_app.ranking.diff import KINDS, Change, Diff
from review_app.reports.ranking_tables import markdown_table, markdown_text
from review_app.wording import count, dollars

MOST_LISTED = 25
_LONGEST_ANSWER = 80


def summary(diff: Diff) -> list[str]:
    """The gap first, then what a reader must know of it."""
    gap = f"{diff.b} against {diff.a}: {_points(diff.gap)} points on {count(diff.items, 'item')}"
    lines = [f"{gap} (95% interval {_points(diff.gap_low)} to {_points(diff.gap_high)})."]
    if diff.gap_low <= 0 <= diff.gap_high:
        lines.append("The interval holds zero, so this does not show that either is better.")
    lines.append(", ".join(f"{len(getattr(diff, kind)):,} {kind}" for kind in KINDS) + ".")
    if diff.gap_min < diff.gap_max:
        lines.append(
            f"Review could put the gap anywhere from {_points(diff.gap_min)} to {_points(diff.gap_max)}."
        )
    if diff.open_cases:
        lines.append(f"The two could differ on {count(diff.open_cases, 'case')} that nobody has judged.")
    if diff.unpaired_items:
        lines.append(f"Left out, since only one of them has an answer: {count(diff.unpaired_items, 'item')}.")
    if diff.cost_a is not None and diff.cost_b is not None:
        change = f" ({diff.cost_b / diff.cost_a - 1:+.0%})" if diff.cost_a else ""
        lines.append(f"A call costs {dollars(diff.cost_b)}, against {dollars(diff.cost_a)}{change}.")
    return lines


def gate_sentence(diff: Diff) -> str:
    """Say what the gate found, and on what range."""
    assert diff.gate
    low, high = _points(diff.gate.gap_low), _points(diff.gate.gap_high)
    finding = {"pass": "passes", "fail": "fails", "undecided": "cannot tell yet"}[diff.gate.outcome]
    gap = low if low == high else f"between {low} and {high}"
    return (
        f"The gate {finding}: {diff.b} against {diff.a} is {gap} points, "
        f"and a drop of {100 * diff.gate.max_drop:g} is allowed."
    )


def count_cells(diff: Diff) -> list[list[str]]:
    """By task and by field, where there is more than one. Empty where there is not."""
    rows = [row for row in diff.counts if sum(other.by == row.by for other in diff.counts) > 1]
    cells = [[row.by, row.name, *(f"{getattr(row, kind):,}" for kind in KINDS)] for row in rows]
    return [["By", "Name", *(kind.title() for kind in KINDS)], *cells] if cells else []


def change_cells(diff: Diff, changes: list[Change]) -> list[list[str]]:
    rows = [
        [c.item, c.field, _brief(c.answer_a or c.reply_a), _brief(c.answer_b or c.reply_b)]
        for c in changes[:MOST_LISTED]
    ]
    return [["Item", "Field", diff.a, diff.b], *rows]


def title(kind: str, changes: list[Change]) -> str:
    return f"{kind.title()}: {len(changes):,}" + f", of which the first {MOST_LISTED}" * (
        len(changes) > MOST_LISTED
    )


def diff_markdown(diff: Diff) -> str:
    gap, *rest = map(markdown_text, [*([gate_sentence(diff)] if diff.gate else []), *summary(diff)])
    parts = [f"**{gap}**\n", "".join(f"- {line}\n" for line in rest)]
    parts += [markdown_table(cells)] if (cells := count_cells(diff)) else []
    for kind in KINDS:
        if changes := getattr(diff, kind):
            parts += [f"### {title(kind, changes)}\n", markdown_table(change_cells(diff, changes))]
    return "\n".join(parts)


def _points(share: float) -> str:
    return f"{100 * share:+.1f}"


def _brief(text: str) -> str:
    """A long reply's answer is at its end."""
    return text if len(text) <= _LONGEST_ANSWER else f"…{text[1 - _LONGEST_ANSWER :]}"
