"""How near an answer comes to the reference, from 0 to 1.

The estimate uses it to tell likelier cases from less likely ones under one rule, and learns from verdicts
what it is worth. So the order matters, and the figures are a judgement: none is fitted to data.
"""


class Likeness:
    """The likenesses that rules give, and the shares by which a doubt lowers them."""

    SAME = 1.0  # The reference itself.
    STATED = 0.95  # The reference, said plainly among other words.
    NEARLY = 0.8  # The reference but for a slip of the pen or of place.
    DOUBTED = 0.7  # The reference on one reading.
    WEAKENED = 0.6  # The reference is there, with something against it.
    EVEN = 0.5  # As much speaks for it as against.
    OPEN = 0.4  # Nothing was settled.
    REMOTE = 0.3  # What could be read is not the reference.

    # Shares of another likeness.
    IF_UNFINISHED = 0.9  # The rest of the reply might have changed it.
    IF_UNREAD = 0.8  # What was not read is mostly harmless.
    IF_RIVALLED = 0.6  # Another value may be the one meant.
    IF_DIFFERENT = 0.5  # Resemblance says less once the answer is plainly another.
    IF_OTHER_YEAR = 0.25  # Any two years are close as numbers.

    # Parts that add up.
    UNSEEN_RIVAL = 0.2  # The other answer of two may be the right one.
    SHARED_WORDS = 0.45  # Words count for more than letters, and both for less than the reference itself.
    SHARED_SPELLING = 0.3
    SAME_YEAR = 0.3  # A wrong date stays below even.
    SAME_MONTH = 0.15
