"""A diff says what broke and what was fixed between two models, or two versions of one."""

from collections import Counter
from typing import Literal, get_args

import numpy as np
import pandas as pd
from pydantic import BaseModel, Field

from review_app.board.snapshot import Snapshot
from review_app.errors import CannotTell, Refused
from review_app.formats import FORMAT_VERSION
from review_app.ranking.claims import FEWEST_SAMPLED
from review_app.ranking.estimate.arrays import TOLERANCE
from review_app.ranking.estimate.gap import paired_gap
from review_app.ranking.gate import gate
from review_app.ranking.results import NO_TASK, Gate
from review_app.review.references import accepted_answers
from review_app.review.versions import cases_between, find_pair, open_between, pair_table
from scoring.graded import CRITERION
from scoring.nesting import heading_of

ChangeKind = Literal["broken", "fixed", "undecided"]
KINDS = get_args(ChangeKind)


class Change(BaseModel):
    """One field of one item. With repeats, the answers are those that show the change best."""

    item: str
    field: str
    task: str
    question: str | None
    criterion: str | None = None
    """The text of the field, if it is a criterion. The answers are then the passages nearest to it."""
    heading: str = Field(default="", exclude=True)
    reference: list[str] | None
    """These are the accepted answers. It is None for "not stated", and empty where there is no reference."""
    answer_a: str
    answer_b: str
    reply_a: str
    reply_b: str


class ChangeCount(BaseModel):
    """The number of changes of each kind in one task or one field."""

    by: Literal["task", "field"]
    name: str
    broken: int
    fixed: int
    undecided: int


class Diff(BaseModel):
    """The comparison of B with A on the items that both have answered, with the verdict prevailing."""

    format: int = FORMAT_VERSION
    a: str
    b: str
    items: int
    unpaired_items: int
    """These items are left out, since only one of the two answered them."""
    gap: float
    """This is B's score less A's. An undecided case counts at the chance that people accept it."""
    gap_low: float
    gap_high: float
    """The 95% interval allows for other draws of items, and for how the undecided cases may turn out."""
    gap_min: float
    gap_max: float
    """However the undecided cases turn out, the gap lies between `gap_min` and `gap_max`."""
    lacks_verdicts: bool
    """Too few verdicts are in to estimate the undecided cases, so go by `gap_min` and `gap_max`."""
    open_cases: int
    """`queue --between` would serve this many: the unjudged cases on which the two replies differ."""
    cost_a: float | None
    cost_b: float | None
    """Each cost is the mean of a call."""
    broken: list[Change]
    fixed: list[Change]
    undecided: list[Change]
    unchanged: int
    """This many further fields have the same outcome for both."""
    counts: list[ChangeCount]
    gate: Gate | None = None
    """There is a gate only where a `max_drop` was given."""


def diff(snapshot: Snapshot, a: str, b: str, max_drop: float | None = None) -> Diff:
    """Return the comparison of `b` with `a`, each of which is a model or `MODEL@VERSION`.

    With `max_drop`, a share, the result also has a gate on whether B is lower than A by more than that.
    """
    pair = find_pair(snapshot, a, b)
    between, unjudged = cases_between(snapshot, pair), open_between(snapshot, a, b)
    all_terms, lacking = (
        snapshot.table(name, pair=pair_table(pair), none=NO_TASK).to_pandas()
        for name in ("versions.terms", "versions.lacking")
    )
    undecided = all_terms["final"] == "undecided"
    all_terms["open"] = undecided & (all_terms["case_no"].isin(between) | ~all_terms["paired"])
    # An undecided case that both share moves both alike, so it counts as known, at half its worth.
    all_terms["known"] = (all_terms["final"] == "correct") + 0.5 * (undecided & ~all_terms["open"])
    terms = all_terms[all_terms["paired"]].reset_index(drop=True)
    if terms["side"].nunique() < 2:
        raise (Refused if max_drop is None else CannotTell)(f"{a} and {b} have no graded item in common.")
    of_a, of_b = snapshot.rows("versions.calls", pair=pair_table(pair))
    changes = _changes(snapshot, terms)
    fields = len(terms.drop_duplicates(["item_no", "field"]))
    judged = snapshot.with_final("correct") | snapshot.with_final("wrong")
    doubtful = ~(snapshot.board.sorted_as["correct"] | snapshot.board.sorted_as["wrong"])
    gap = paired_gap(snapshot, terms, between)
    return Diff(
        a=a,
        b=b,
        items=of_a["items"],
        unpaired_items=of_a["alone"] + of_b["alone"],
        lacks_verdicts=bool(changes["undecided"]) and np.count_nonzero(judged & doubtful) < FEWEST_SAMPLED,
        open_cases=len(unjudged),
        gate=None if max_drop is None else gate(snapshot, all_terms, lacking, between, unjudged, max_drop),
        cost_a=of_a["cost"],
        cost_b=of_b["cost"],
        unchanged=fields - sum(map(len, changes.values())),
        counts=_counts(changes),
        **gap._asdict(),
        **changes,
    )


def _changes(snapshot: Snapshot, terms: pd.DataFrame) -> dict[ChangeKind, list[Change]]:
    """Return the fields that were broken, were fixed or are undecided, each with the answers that show it."""
    unit = ["item_no", "field"]
    terms = terms.assign(right=terms["final"] == "correct")
    shares = terms.groupby([*unit, "side"])[["right", "open"]].mean().unstack("side")
    # A field that one lacks is a row or a figure that the other made up: lacking it is right.
    gain, is_open = (
        shares["right"][1].fillna(1) - shares["right"][0].fillna(1),
        shares["open"].sum(axis=1) > 0,
    )
    # The undecided fields are exactly those that open the range of the gap.
    kinds = {
        "broken": ~is_open & (gain < -TOLERANCE),
        "fixed": ~is_open & (gain > TOLERANCE),
        "undecided": is_open,
    }
    changes: dict[ChangeKind, list[Change]] = {}
    for kind in KINDS:
        rows = terms.join(kinds[kind].rename("chosen"), on=unit).query("chosen")
        worse_side = (rows["side"] == 1) == (kind == "broken")
        telling = rows["open"] if kind == "undecided" else rows["right"] != worse_side
        shown = rows.assign(telling=telling).sort_values(
            [*unit, "telling"], ascending=[True, True, False], kind="stable"
        )
        changes[kind] = _described(snapshot, shown.drop_duplicates([*unit, "side"]), terms)
    return changes


def _described(snapshot: Snapshot, shown: pd.DataFrame, terms: pd.DataFrame) -> list[Change]:
    """Return a change for each field in `shown`. A side that lacks the field shows any of its replies."""
    any_call = terms.groupby(["item_no", "side"])["call_id"].first().to_dict()
    rows = {(row.item_no, row.field, row.side): row for row in shown.itertuples()}
    one_of = {(item_no, field): row for (item_no, field, _), row in rows.items()}
    calls = {
        (*unit, side): divmod(int(call), 2**32)
        for unit in one_of
        for side in (0, 1)
        if (call := getattr(rows.get((*unit, side)), "call_id", any_call.get((unit[0], side)))) is not None
    }
    reply_of = dict(zip(calls, snapshot.board.replies(calls.values()), strict=True))
    on_board = [row.case_no for row in one_of.values() if row.case_no >= 0]
    accepted = {case.number: accepted_answers(case.reference) for case in snapshot.board.cases(on_board)}
    return [
        Change(
            item=row.item,
            field=row.field,
            task=row.task,
            question=snapshot.board.item(row.item_no).question,
            criterion=texts[0] if (texts := accepted.get(row.case_no)) and row.asks == CRITERION else None,
            heading=row.heading if row.asks == CRITERION else heading_of(row.field),
            reference=[] if row.asks == CRITERION else accepted.get(row.case_no, []),
            answer_a=getattr(rows.get((*unit, 0)), "answer", ""),
            answer_b=getattr(rows.get((*unit, 1)), "answer", ""),
            reply_a=reply_of.get((*unit, 0), ""),
            reply_b=reply_of.get((*unit, 1), ""),
        )
        for unit, row in one_of.items()
    ]


def _counts(changes: dict[ChangeKind, list[Change]]) -> list[ChangeCount]:
    """Return the number of changes of each kind, first by task and then by field."""
    counts = []
    for by, name_of in (
        ("task", lambda change: change.task),
        ("field", lambda change: change.heading),
    ):
        tally = {kind: Counter(map(name_of, changes[kind])) for kind in KINDS}
        for name in sorted(set().union(*tally.values())):
            counts.append(ChangeCount(by=by, name=name, **{kind: tally[kind][name] for kind in KINDS}))
    return counts
