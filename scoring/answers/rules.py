"""The rules by which answers are sorted.

Rules are also the strata of the estimate, so situations that people judge differently have different rules.
"""

from scoring.outcome import Outcome, SortingRule

SCORER_VERSION = "10"
"""Raise it with any change that can alter an outcome or its explanation, since cached outcomes go by it."""

_CORRECT, _WRONG, _REVIEW = Outcome.CORRECT, Outcome.WRONG, Outcome.NEEDS_REVIEW


class Rule(SortingRule):
    """A rule's label is its name in lower case. Labels are exported, and say `key` for a reference."""

    EXACT = _CORRECT, "The answer is the reference's text."
    EQUAL_VALUE = _CORRECT, "The answer is the reference, written another way."
    CONVERTED = _CORRECT, "The answer is the reference in another unit or scale."
    MORE_PRECISE = _CORRECT, "The answer agrees with the reference, and is more precise."
    WITHIN_TOLERANCE = _CORRECT, "The answer is within the field's tolerance."
    CONCLUDED = _CORRECT, "The reply's working ends on a plain statement of the reference."
    SAME_WORDS = _CORRECT, "Only case, punctuation or the like differs from the reference."
    KEY_IN_SHORT_REPLY = _CORRECT, "The answer is a plain statement of the reference."
    KEY_IN_LONG_REPLY = _CORRECT, "A plain statement gives the reference, and what follows offers no rival."
    ABSTAINED = _CORRECT, "The answer abstains, as the reference asks."

    DIFFERENT_VALUE = _WRONG, "The answer is another value than the reference."
    DIFFERENT_UNIT = _WRONG, "The answer is in another currency, or measures something else."
    DIFFERENT_TEXT = _WRONG, "The answer is clearly another name or label."
    FALSE_ABSTENTION = _WRONG, "The answer abstains, although there is a reference."
    REFUSAL = _WRONG, "The reply declines to answer, and does not state the reference."
    MISSING_FIELD = _WRONG, "The reply's object lacks the field."
    MISSING_ROW = _WRONG, "The reply's list lacks the row."
    EXTRA_ROW = _WRONG, "The reply's list has a row more than the reference's."
    EMPTY_REPLY = _WRONG, "The reply is empty."
    UNFOUNDED_VALUE = _WRONG, "A value is given where the reference says that none is stated."
    INVENTED_VALUE = _WRONG, "The source has the reference, but not this answer."
    MISLED = _WRONG, "The source has this answer, and lacks the reference."

    CRITERION = _REVIEW, "No rule decides a criterion."
    NO_KEY = _REVIEW, "The item has no reference."
    UNREADABLE_KEY = _REVIEW, "The reference cannot be read as the field's type."
    CUT_OFF = _REVIEW, "The reply ends before its answer is complete."
    CUT_OFF_LATER = _REVIEW, "This answer is complete, but the reply is cut off after it."
    BROKEN_JSON = _REVIEW, "The value had to be recovered from damaged JSON."
    NO_ANSWER_FOUND = _REVIEW, "No value of the field's type was found."
    ERROR_TEXT = _REVIEW, "The reply reads like the error message of a failed call."
    UNREAD = _REVIEW, "Words beside the value are not understood, and may change it."
    UNSETTLED = _REVIEW, "A long reply has no marker, and neither its opening nor its end settles it."
    RETRACTED = _REVIEW, "The reply seems to take its answer back, or to carry on the work."
    COMPETING_VALUES = _REVIEW, "The reply gives several values, and does not settle on the reference."
    EXPRESSION = _REVIEW, "A formula could not be read, or not be compared with certainty."
    OTHER_FORM = _REVIEW, "The value is right, but the question asks for a form or gives this one."
    AMBIGUOUS = _REVIEW, "The answer has several readings, and one is the reference."
    UNCLEAR_UNIT = _REVIEW, "Whether the answer is the reference depends on a unit, scale or currency."
    ROUNDED = _REVIEW, "The answer or the reference is the other rounded, and no tolerance is declared."
    NEAR_VALUE = _REVIEW, "The answer is close to a measured or rounded reference."
    INCOMPLETE_DATE = _REVIEW, "The answer agrees with the reference, but lacks its day, month or year."
    OTHER_DATE = _REVIEW, "Another date or year answers a free question, which may have several."
    HALF_ABSTENTION = _REVIEW, "The answer abstains only in part, or also offers a value."
    NEAR_MISS = _REVIEW, "The answer is spelled nearly like the reference."
    KEY_IN_PASSING = _REVIEW, "A value is mentioned, but not plainly given as the answer."
    PART_OF_KEY = _REVIEW, "The answer is a part of the reference."
    ALL_WORDS_SHARED = _REVIEW, "The answer has all the reference's words, in another arrangement."
    SOME_WORDS_SHARED = _REVIEW, "The answer has some of the reference's words."
    NO_WORDS_SHARED = _REVIEW, "A short free answer has none of the reference's words."
    NO_WORDS_IN_LONG_REPLY = _REVIEW, "A longer free answer has none of the reference's words."
    SCORER_ERROR = _REVIEW, "The scorer failed on this reply."
