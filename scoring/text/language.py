"""What one language's file may say. Whatever it leaves out is not understood in that language."""

from collections.abc import Mapping
from typing import NamedTuple


class Language(NamedTuple):
    """A text is alternatives with `|` between them: a regular expression, or plain words where noted."""

    # How a sentence is known to be in this language, and which of its words change no value.
    telltale: str = ""  # Plain, with spaces between: short words that few other languages have.
    shape: str = ""  # Letters or endings that few other languages have.
    plain: str = ""  # Plain, with spaces between: words that leave a value as it is: "is", "total".
    links: str = ""  # The same, for words whose sense lies in the one before: "of" in "short of".
    plural: str = ""  # A word after a number that is taken for the thing counted.
    past: str = ""  # The shape of a verb in the past tense.
    determiner: str = ""
    harmless: str = ""  # Phrases that only look like a negation, a bound or a retraction.

    answer_markers: str = ""  # Plain, lower case: the word before the colon of "Answer:".
    answer_phrase: str = ""  # "The answer is". It holds one of the markers.
    phrase_cues: str = ""  # Plain, lower case: for such phrases that hold none.
    question_headings: str = ""  # Plain: the word before the colon of "Question:".
    not_own: str = ""  # Before a marker that is not the reply's own: "a wrong answer:".
    citing: str = ""  # Before a marker that is only spoken of.
    placeholder: str = ""  # What stands for the answer in an example of the format.
    negation: str = ""  # Before a value: "not".
    hedge: str = ""  # "Maybe".
    disowning: str = ""  # The value is somebody else's, or one that the reply has left behind.
    denial_after: str = ""  # Straight after a value.
    bound: str = ""  # Before a value: "more than".
    bound_after: str = ""
    alternative: str = ""  # Plain: "or".
    retraction: str = ""  # In whatever follows an answer.
    taking_back: str = ""  # Only after a marked answer: in prose these are mostly innocent.
    overruling: str = ""  # In prose, after a value.
    correcting: str = ""  # Between two answers, it says that the later one counts.
    multiplier: str = ""  # After a number, it makes another of it: "squared", "pairs".
    abstentions: str = ""  # Plain: whole answers that mean "not stated".
    refusal: str = ""  # Anywhere in a sentence that says it cannot answer.
    yes: str = ""  # Plain.
    no: str = ""  # Plain.
    copula: str = ""  # It may follow a name without changing it.
    abbreviations: str = ""  # Plain. Their full stop ends no sentence.
    function_words: str = ""  # Plain. They say nothing of the subject.

    # How a reply comes to its answer.
    concluding: str = ""  # "Therefore".
    working: str = ""  # A later sentence goes on with the sum.
    explaining: str = ""  # "Because".
    contrast: str = ""  # "But".
    reopening: str = ""  # What was said may not be the last word.
    revising: str = ""  # A later value may replace an earlier.
    gloss: str = ""  # Opens a sentence that only comments on the result.
    mentioning: str = ""  # A figure is cited from the question.
    condition: str = ""  # "If".
    guessing: str = ""  # Beside an abstention, a value is offered all the same.
    lacking: str = ""  # Something is not there.
    stating: str = ""  # Straight before a name that is given as the answer.
    naming: str = ""  # "Known as".
    offering_guesses: str = ""
    option: str = ""  # "Option".
    choosing: str = ""  # Straight before the option that is chosen.
    chosen_after: str = ""
    ordinary_letter: str = ""  # A capital that is a word here, and no option.
    pointer: str = ""  # Before a number that is a place in a document.
    precision: str = ""  # After a number that counts digits.
    time_preposition: str = ""  # Before a year that only says when.
    frequency: str = ""
    pronoun_before: str = ""  # Around a "one" that is no number.
    pronoun_after: str = ""
    loss_before: str = ""
    loss_after: str = ""
    dangling: str = ""  # No reply ends on such a word.
    titles: str = ""  # Plain: before a name, they make no other of it.
    name_suffixes: str = ""  # Plain: the same, after it.
    place_prefixes: str = ""  # Plain: these do make another place.
    relatives: str = ""
    beside: str = ""  # Before a place that is only near.

    # What a question asks for.
    asks_order: str = ""
    asks_several: str = ""  # A list.
    asks_every: str = ""  # All the solutions, in any order.
    asks_form: str = ""  # An equal formula may still not be what was asked for.
    asks_ratio: str = ""
    asks_time: str = ""
    asks_year: str = ""
    asks_exact_date: str = ""  # It names the parts of the date, so it has one date in mind.
    asks_proportion: str = ""
    asks_rounding: str = ""
    asks_person: str = ""
    asks_loss: str = ""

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
