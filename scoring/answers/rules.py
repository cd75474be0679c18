"""The rules by which answers are sorted.

Rules are also the strata of the estimate, so situations that people judge differently have different rules.
"""

from scoring.outcome import Outcome, SortingRule

_CORRECT, _WRONG, _REVIEW = Outcome.CORRECT, Outcome.WRONG, Outcome.NEEDS_REVIEW


class Rule(SortingRule):
    EXACT = _CORRECT, "The answer is the reference's text."
    EQUAL_VALUE = _CORRECT, "The answer is the reference, written another way."
    CONVERTED = _CORRECT, "The answer is the reference in another unit or scale."
    MORE_PRECISE = _CORRECT, "The answer agrees with the reference, and is more precise."
    WITHIN_TOLERANCE = _CORRECT, "The answer is within the field's tolerance."
    CONCLUDED = _CORRECT, "Of several values, the reply settles on the reference."
    SAME_WORDS = _CORRECT, "Only case, punctuation or the like differs from the reference."
    SAME_ENTRIES = _CORRECT, "The answer lists the reference's entries in another order."
    KEY_IN_SHORT_REPLY = _CORRECT, "A short answer states the reference."
    KEY_IN_LONG_REPLY = _CORRECT, "A longer answer states the reference in its first sentence."
    KEY_IN_LATER_SENTENCE = (
        _CORRECT,
        "A later sentence states the reference, and the first gives no other answer.",
    )
    ABSTAINED = _CORRECT, "The answer abstains, as the reference asks."

    DIFFERENT_VALUE = _WRONG, "The answer is another value than the reference."
    DIFFERENT_UNIT = _WRONG, "The answer is in another currency, or measures something else."
    DIFFERENT_TEXT = _WRONG, "The answer is clearly another name or label."
    KEY_ABSENT = _WRONG, "Of several values, none is the reference."
    FALSE_ABSTENTION = _WRONG, "The answer abstains, although there is a reference."
    REFUSAL = _WRONG, "The reply declines to answer, and does not state the reference."
    MISSING_FIELD = _WRONG, "The reply's object lacks the field."
    MISSING_ROW = _WRONG, "The reply's list lacks the row."
    EXTRA_ROW = _WRONG, "The reply's list has a row more than the reference's."
    EMPTY_REPLY = _WRONG, "The reply is empty."
    UNFOUNDED_VALUE = _WRONG, "A value is given where the reference says that none is stated."
    INVENTED_VALUE = _WRONG, "The source has the reference, but not this answer."

    NO_KEY = _REVIEW, "The item has no reference."
    UNREADABLE_KEY = _REVIEW, "The reference cannot be read as the field's type."
    CUT_OFF = _REVIEW, "The reply ends before its answer is complete."
    CUT_OFF_LATER = _REVIEW, "This answer is complete, but the reply is cut off after it."
    BROKEN_JSON = _REVIEW, "The value had to be recovered from damaged JSON."
    NO_ANSWER_FOUND = _REVIEW, "No value of the field's type was found."
    ERROR_TEXT = _REVIEW, "The reply reads like the error message of a failed call."
    UNREAD = _REVIEW, "Something beside the value is not understood, and may change it."
    UNSETTLED = _REVIEW, "A long reply has no marker, and neither its end nor its opening settles it."
    RETRACTED = _REVIEW, "The reply seems to take its answer back."
    COMPETING_VALUES = _REVIEW, "The reply gives several values, and does not settle on the reference."
    QUALIFIED = _REVIEW, "The reference is stated with a negation, a hedge or a bound."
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
    LONGER_NAME = _REVIEW, "The reference appears only as part of a longer name."
    KEY_IN_PASSING = _REVIEW, "The reference appears after another answer, or is also in the question."
    PART_OF_KEY = _REVIEW, "The answer is a part of the reference."
    ALL_WORDS_SHARED = _REVIEW, "The answer has all the reference's words, in another arrangement."
    SOME_WORDS_SHARED = _REVIEW, "The answer has some of the reference's words."
    NO_WORDS_SHARED = _REVIEW, "A short free answer has none of the reference's words."
    NO_WORDS_IN_LONG_REPLY = _REVIEW, "A longer free answer has none of the reference's words."
    SCORER_ERROR = _REVIEW, "The scorer failed on this reply."


RULES: dict[str, str] = {rule.label: rule.meaning for rule in Rule}
