"""The rules by which a figure is sorted."""

from enum import StrEnum

from scoring.outcome import Outcome

FIDELITY_VERSION = "1"


class Rule(StrEnum):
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
        if self in (Rule.VERBATIM, Rule.SAME_VALUE, Rule.ROUNDED, Rule.ASSEMBLED):
            return Outcome.CORRECT
        return Outcome.WRONG if self is Rule.ABSENT else Outcome.NEEDS_REVIEW


FIDELITY_RULES: dict[str, str] = {
    Rule.VERBATIM.value: "The figure is written as in the source.",
    Rule.SAME_VALUE.value: "The source has the same value in another form.",
    Rule.ROUNDED.value: "A figure of the source rounds to it, at the precision shown.",
    Rule.ASSEMBLED.value: "The source gives the date, and its year elsewhere.",
    Rule.DERIVED.value: "It follows from figures of the source.",
    Rule.NEAR.value: "It is a figure of the source cut short, or rounded further than it shows.",
    Rule.SCALE_DROPPED.value: "It has the digits of a table cell, without the scale of the heading.",
    Rule.OTHER_UNIT.value: "The source has these digits with another currency, unit or notation.",
    Rule.COUNT.value: "It may count things that the source lists without a number.",
    Rule.NO_SOURCE.value: "The item has no source text to hold it against.",
    Rule.ERROR.value: "The scorer failed on this text.",
    Rule.ABSENT.value: "The source has no such figure.",
}
