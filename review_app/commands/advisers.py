"""The part of `health` that is about advisers."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from review_app.commands import shared
from review_app.wording import percent, percent_range

if TYPE_CHECKING:
    from review_app.ranking.advisers import AdviserReport


def emit_advisers(advisers: Iterable[AdviserReport]) -> None:
    for adviser in advisers:
        shared.emit(["\n", *(f"{shared.printable(finding)}\n" for finding in adviser.findings)])
        rows = [
            (
                row.model,
                row.rank_alone,
                percent_range(row.score_alone, row.score_alone_max),
                row.rank,
                percent(row.arbitrated),
                f"{row.false_credits:,} of {row.judged_wrong:,}",
                f"{row.false_blames:,} of {row.judged_correct:,}",
                f"{row.leaning}, {row.p_text}" if row.leaning else "",
            )
            for row in adviser.models
        ]
        credits = f"{adviser.false_credits:,} of {adviser.judged_wrong:,}"
        blames = f"{adviser.false_blames:,} of {adviser.judged_correct:,}"
        ranks = ("Rank by it", "Score by it", "Rank", adviser.arbitrated_by.capitalize())
        header = ("Model", *ranks, "False credits", "False blames", "Leaning")
        shared.emit_table([header, *rows, ("All cases", "", "", "", "", credits, blames, "")])
