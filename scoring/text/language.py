"""What one language's file may say. Whatever it leaves out is not understood in that language."""

from collections.abc import Mapping
from typing import NamedTuple


class Language(NamedTuple):
    """One language's words. Each text is alternatives with `|` between them.

    A text is a regular expression unless its comment calls it plain.
    """

    # How a text is known to be in this language.
    telltale: str = ""  # Plain, with spaces between: short words that few other languages have.
    shape: str = ""  # Letters or endings that few other languages have.

    # What a plain statement is made of.
    linking: str = ""  # Plain: words that leave a value as it is, such as "is" and "total".
    relations: str = ""  # Plain: words such as "not" and "than", whose sense depends on the next word.
    directions: str = ""  # Plain: linking words that matter straight before a value, such as "from".
    aside: str = ""  # It opens a clause that only adds to a statement, as "because" does.
    inflection: str = ""  # An ending by which two forms of a word differ.
    irregular_verbs: str = ""  # Plain: each is one verb's forms, with spaces between.
    concluding: str = ""  # It says that working has come to its result, as "therefore" does.
    stating: str = ""  # It stands straight before a value that is given as the answer.
    time_preposition: str = ""  # It stands before a year that only says when.
    ordinary_letter: str = ""  # A capital that is a word here, and no option.

    # What may follow an answer.
    retraction: str = ""  # The reply takes its answer back, or carries on the work.
    harmless: str = ""  # A phrase that only looks like a retraction, such as "no mistake".
    correcting: str = ""  # Between two answers, it says that the later one counts.

    # How a reply points at its answer.
    answer_markers: str = ""  # Plain, lower case: the word before the colon of "Answer:".
    answer_phrase: str = ""  # "The answer is". It holds one of the markers.
    phrase_cues: str = ""  # Plain, lower case: for such phrases that hold none.
    question_headings: str = ""  # Plain: the word before the colon of "Question:".
    not_own: str = ""  # Before a marker that is not the reply's own: "a wrong answer:".
    citing: str = ""  # Before a marker that is only spoken of.
    placeholder: str = ""  # What stands for the answer in an example of the format.

    # How a reply declines to answer.
    abstentions: str = ""  # Plain: whole answers that mean "not stated".
    refusal: str = ""  # Anywhere in a sentence that says it cannot answer.
    contrast: str = ""  # Beside a refusal, it offers a value all the same.
    lacking: str = ""  # It may say that something is not there.

    # What a question asks for.
    asks_quantity: str = ""  # A number is then a quantity, and no version or section.
    asks_output: str = ""  # What a program prints, where `4.0` is not `4`.
    asks_object: str = ""  # It asks to whom something was done, so a name after "by" is no answer.
    asks_order: str = ""
    asks_every: str = ""  # All the solutions, in any order.
    asks_form: str = ""  # An equal formula may still not be what was asked for.
    asks_ratio: str = ""
    asks_time: str = ""
    asks_year: str = ""
    asks_exact_date: str = ""  # It names the parts of the date, so it has one date in mind.
    asks_proportion: str = ""
    asks_rounding: str = ""
    asks_loss: str = ""

    # Values.
    yes: str = ""  # Plain.
    no: str = ""  # Plain.
    alternative: str = ""  # Plain: "or".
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
    """Return the value of each word. They are in counting order, with `|` between the forms of one."""
    return {form: start + step * at for at, word in enumerate(words.split()) for form in word.split("|")}
