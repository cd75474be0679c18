"""What one language's file may say. Whatever it leaves out is not understood in that language."""

from collections.abc import Mapping
from typing import NamedTuple


class Language(NamedTuple):
    """A text is alternatives with `|` between them: a regular expression, or plain words where noted."""

    answer_markers: str = ""  # Plain, lower case: the word before the colon of "Answer:".
    negation: str = ""  # Before a value: "not".
    hedge: str = ""  # "Maybe".
    disowning: str = ""  # The value is somebody else's, or one that the reply has left behind.
    denial_after: str = ""  # Straight after a value.
    bound: str = ""  # Before a value: "more than".
    bound_after: str = ""
    alternative: str = ""  # Plain: "or".
    retraction: str = ""  # In what follows a marked answer.
    overruling: str = ""  # In prose, after a value.
    abstentions: str = ""  # Plain: whole answers that mean "not stated".
    refusal: str = ""  # Anywhere in a sentence that says it cannot answer.
    yes: str = ""  # Plain.
    no: str = ""  # Plain.
    copula: str = ""  # It may follow a name without changing it.
    abbreviations: str = ""  # Plain. Their full stop ends no sentence.
    function_words: str = ""  # Plain. They say nothing of the subject.

    numbers: Mapping[str, int] = {}  # These three count only under the language's own locale.
    articles: str = ""  # Plain: number words that are more often an article.
    conjunction: str = ""  # Plain: "and".
    ordinals: Mapping[str, int] = {}
    months: Mapping[str, int] = {}  # In common use, and not in CLDR.
    minus: str = ""
    percent: str = ""  # As a question asks for it.
    scales: Mapping[str, int] = {}  # Powers of ten, as a heading names them.
    scale_heading: str = ""  # With `{scale}` for such a word, and `{money}` for a currency.
    never_scaled: str = ""  # The label of a row that a heading spares.

    # For figures in free text.
    over: str = ""
    under: str = ""
    about: str = ""
    over_after: str = ""
    under_after: str = ""
    about_after: str = ""
    range_words: str = ""
    cents: str = ""
    basis_points: str = ""
    years: str = ""  # Plain: how the unit begins.
    morning: str = ""
    afternoon: str = ""
    summary_words: str = ""  # A reply speaks of itself.
    parts_of_a_text: str = ""  # What it counts when it gives its own length.
    unfinished_ending: str = ""  # No sentence ends like this.
    finished_ending: str = ""  # A sentence may end like this without a stop.


def counted(words: str, start: int = 0, step: int = 1) -> dict[str, int]:
    """Words in counting order, with `|` between the forms of one."""
    return {form: start + step * at for at, word in enumerate(words.split()) for form in word.split("|")}
