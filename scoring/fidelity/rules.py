"""This module lists the rules by which a figure is sorted."""

from scoring.outcome import Outcome, SortingRule

FIDELITY_VERSION = "4"

_CORRECT, _WRONG, _REVIEW = Outcome.CORRECT, Outcome.WRONG, Outcome.NEEDS_REVIEW


class FigureRule(SortingRule):
    """These rules are in order of preference: of several matches, the earliest rule wins."""

    VERBATIM = _CORRECT, "The source has {}."
    SAME_VALUE = _CORRECT, "The source has it as {}."
    ROUNDED = _CORRECT, "The source's {} rounds to it."
    ASSEMBLED = _CORRECT, "The source has {}, and the year elsewhere."
    REVERSED = _REVIEW, "The source has {}, with another sign or direction."
    DERIVED = _REVIEW, "Not stated, but {}."
    NEAR = _REVIEW, "It is near the source's {}, which does not round to it at the precision shown."
    SCALE_DROPPED = _REVIEW, "The source has {}, but a heading changes the scale."
    OTHER_UNIT = _REVIEW, "The source has {}, in another currency, unit or notation."
    COUNT = _REVIEW, "It may count things that the source lists without a number."
    NO_SOURCE = _REVIEW, "The item has no source text to hold it against."
    ERROR = _REVIEW, "The scorer failed: {}"
    ABSENT = _WRONG, "The source has no such figure."
