"""The causes for doubting a ranking, and how all the signs of one cause become one warning."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import Enum
from typing import Annotated

from pydantic import PlainSerializer

from review_app.errors import Message, Remedy
from review_app.rows import grouped
from review_app.wording import first_few


class Cause(Enum):
    """Each cause is what is wrong, followed by its remedies. The most serious comes first."""

    EMPTY_LEDGER = (
        "The ledger is empty, although runs are stored",
        Remedy("If it had verdicts, put it back before anyone judges."),
        Remedy("To rebuild it from an exported log", "restore", "LOG"),
    )
    LOST_ITEMS = (
        "Answers do not count, since items.jsonl no longer lists their items",
        Remedy("To put the items back", "add", "--items FILE"),
    )
    CHANGED_ITEMS = (
        "A question, source or document has changed, so the earlier replies do not count",
        Remedy("To ask again", "run"),
        Remedy("If the edit did not change what is asked", "add", "FILE --treat-as retry"),
    )
    REVIEWER = (
        "A reviewer's verdicts are in doubt",
        Remedy("Have a colleague look, or set their verdicts aside."),
    )
    RULE_OVERTURNED = (
        "People often overturn the controls that one rule decided",
        Remedy("To review all that it decided", "queue-rule", "RULE"),
    )
    MODEL_OVERTURNED = (
        "People often overturn the controls among one model's answers",
        Remedy("Finish the queue, and go by the estimate."),
    )
    OUTSIDE_INTERVAL = (
        "A score lies outside its own estimate's interval, so the scorer probably errs on unjudged answers",
        Remedy("Raise control_rate in the settings, to judge more of them."),
    )
    ERROR_TEXT = (
        "Replies are error messages, and so probably failed calls",
        Remedy("Retry them, or mark them in an `error` column."),
    )
    FAILED_CALLS = "More than a tenth of the calls failed", Remedy("To retry them", "run")
    UNREADABLE = (
        "Most replies are empty, cut off or unreadable",
        Remedy("Check the prompt and the token limit."),
    )
    RUNS_ON = (
        "Replies run on past their answer, and only what comes first is graded",
        Remedy("Check the stop sequences."),
    )
    ZERO_TASK = "Every model scores nothing on a task", Remedy("Check its references and its prompt.")
    ZERO_SCORE = (
        "A model scores nothing where others do well",
        Remedy("Read its replies, and check its prompt."),
    )
    SEVERAL_VERSIONS = (
        "One name covers several versions",
        Remedy("To take out the run that mixed them", "withdraw", "RUN --reason TEXT"),
    )
    UNUSED_SETTING = "The settings name something that no item has", Remedy("Correct the name there.")
    SILENT_SORTER = (
        "The sorter has no advice, so it sorts nothing",
        Remedy("To give its opinions", "advise", "FILE --name NAME"),
    )
    NO_REFERENCE = "A reference is missing", Remedy("Give one, or people must judge every answer there.")
    STALE = (
        "A question, source or reference has changed since it was judged",
        Remedy("Judge those cases again in the queue."),
    )


@dataclass(frozen=True)
class Sign:
    """One instance of a cause, such as one model whose calls failed."""

    cause: Annotated[Cause, PlainSerializer(lambda cause: cause.name.lower())]
    text: str = ""
    answers: Mapping[str, object] | None = None
    """The conditions of an `AnswerFilter` that selects the replies behind it."""
    rule_to_queue: str | None = None


@dataclass(frozen=True)
class HealthWarning:
    """All the signs of one cause, and a message that names the first few and the remedy."""

    message: str
    signs: list[Sign]


def by_cause(signs: Iterable[Sign]) -> list[HealthWarning]:
    """Return one warning for each cause of these `signs`, the most serious first."""
    found, warnings = grouped(signs, lambda sign: sign.cause), []
    for cause in filter(found.__contains__, Cause):
        finding, *remedies = cause.value
        named = first_few([sign.text for sign in found[cause]], "; ")
        message = Message(f"{finding}{named and ': '}{named}.", *remedies)
        warnings.append(HealthWarning(message, found[cause]))
    return warnings
