"""The rules by which a figure is sorted."""

from enum import StrEnum

from scoring.outcome import Outcome

FIDELITY_VERSION = "2"


class FigureRule(StrEnum):
    VERBATIM = "figure-verbatim"
    SAME_VALUE = "figure-same-value"
    ROUNDED = "figure-rounded"
    ASSEMBLED = "figure-assembled"
    DERIVED = "figure-derived"
    NEAR = "figure-near"
    SCALE_DROPPED = "figure-scale-dropped"
    OTHER_UNIT = "figure-other-unit"
    COUNT = "figure-count"
    NO_SOURCE = "figure-no-source"
    ERROR = "figure-error"
    ABSENT = "figure-absent"

    @property
    def outcome(self) -> Outcome:
        if self in (FigureRule.VERBATIM, FigureRule.SAME_VALUE, FigureRule.ROUNDED, FigureRule.ASSEMBLED):
            return Outcome.CORRECT
        return Outcome.WRONG if self is FigureRule.ABSENT else Outcome.NEEDS_REVIEW


FIDELITY_RULES: dict[str, str] = {
    FigureRule.VERBATIM.value: "The figure is written as in the source.",
    FigureRule.SAME_VALUE.value: "The source has the same value in another form.",
    FigureRule.ROUNDED.value: "A figure of the source rounds to it, at the precision shown.",
    FigureRule.ASSEMBLED.value: "The source gives the date, and its year elsewhere.",
    FigureRule.DERIVED.value: "It follows from figures of the source.",
    FigureRule.NEAR.value: "It is a figure of the source cut short, or rounded further than it shows.",
    FigureRule.SCALE_DROPPED.value: "It has the digits of a table cell, without the scale of the heading.",
    FigureRule.OTHER_UNIT.value: "The source has these digits with another currency, unit or notation.",
    FigureRule.COUNT.value: "It may count things that the source lists without a number.",
    FigureRule.NO_SOURCE.value: "The item has no source text to hold it against.",
    FigureRule.ERROR.value: "The scorer failed on this text.",
    FigureRule.ABSENT.value: "The source has no such figure.",
}
