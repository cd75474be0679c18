"""The records of a round of calls: its options, what is sent, what comes back, and the result."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from threading import Event
from typing import Annotated, Any, Literal, NamedTuple
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, FiniteFloat, InstanceOf

from review_app.errors import BadInput, Refused, Remedy
from review_app.intake.conversations import turn_text
from review_app.options import CheckedOptions
from review_app.progress import Progress
from review_app.store.runs import TreatAs
from review_app.store.slots import Asked
from review_app.wording import count, dollars
from scoring.item import Turn

OWN_SERVER = Remedy("For a server of your own", "--base-url", "URL")

Dollars = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Stopped = Literal["budget", "cost", "asked"]
"""Why a round ended early. `cost` means that it had no budget, and spent far more than was likely."""


_WHY_STOPPED: dict[Stopped | None, str] = {
    "budget": "Stopped, since the next call could pass the budget. ",
    "cost": "Paused, since the calls cost far more than was likely. ",
    "asked": "It was stopped. ",
}


def _checked_url(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("write it like http://localhost:11434/v1")
    if parts.username or parts.password or parts.query:
        raise ValueError("it is stored with the run, so give no key in it: set ARBITER_API_KEY")
    return url.rstrip("/").removesuffix("/chat/completions")


class Options(CheckedOptions):
    """The options that `run` and `advise --model` share. `docs/commands.md` describes them."""

    base_url: Annotated[str, AfterValidator(_checked_url)] | None = None
    concurrency: int = Field(default=8, ge=1, le=256)
    budget: Dollars | None = None
    price: tuple[Dollars, Dollars] | None = None
    """The price of a million input tokens, and of a million output tokens."""
    limit: int | None = Field(default=None, ge=1)
    again: bool = False
    yes: bool = False
    dry_run: bool = False
    progress: Progress | None = None
    stop: InstanceOf[Event] | None = None
    """Setting this event ends the round."""
    agreed: "InstanceOf[CallResult] | None" = None
    """A plan that someone has seen and accepted."""

    @property
    def is_local(self) -> bool:
        """Whether the server is on this machine."""
        return urlsplit(self.base_url or "").hostname in ("localhost", "127.0.0.1", "::1")


class RunOptions(Options):
    """The options of `run`."""

    repeats: int = Field(default=1, ge=1, le=1000)
    checkers: bool = False
    treat_as: TreatAs | None = None
    name: str | None = None
    """The name to rank the model under."""


class AdviceOptions(Options):
    """The options of `advise`."""

    judged: bool = False
    pass_mark: FiniteFloat | None = None


@dataclass(frozen=True)
class Prompt:
    """What one call sends to a model."""

    system: str | None
    text: str
    document: str | None = None
    """Its pages go before the text, as images."""
    sampling: dict[str, Any] = field(default_factory=dict)
    turns: Sequence[Turn] = ()
    """The conversation that comes before the text."""

    @property
    def size(self) -> int:
        """The length of its text in bytes."""
        return len(f"{self.system or ''}{''.join(map(turn_text, self.turns))}{self.text}".encode())


class Task(NamedTuple):
    """One call to make."""

    key: tuple[str, int | str]
    """An item's id and a repeat number, or the ids and the bases of some cases, with commas between them."""
    number: int
    """The number of the item or the case on the board."""
    failed_before: bool = False
    asked: Asked = Asked()
    """Digests of the item, so that a kept reply is not taken for the reply to an edited question."""


@dataclass(frozen=True)
class Reply:
    """What one call returned. The members are named like the columns of an answers file."""

    reply: str = ""
    reasoning: str | None = None
    model_version: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost_usd: float | None = None
    latency_s: float | None = None
    cut_off: bool = False
    finish_reason: str | None = None
    error: str | None = None


@dataclass
class ModelCalls:
    """One model's part of a round: first the plan, and then what came of it."""

    model: str
    calls: int = 0
    """How many calls are to be made."""
    kept: int = 0
    """How many replies an interrupted round left, which are not asked for again."""
    likely_input_tokens: int = 0
    """The likely size of one prompt. `likely_output_tokens` is that of one reply."""
    likely_output_tokens: int = 0
    likely_cost_usd: float | None = None
    """The likely cost of all the calls, or None if the price is not known."""
    replies: int = 0
    failed_calls: int = 0
    cut_off: int = 0
    cost_usd: float | None = None
    """All that is known to have been billed, failed attempts included."""
    last_error: str | None = None

    @property
    def sentences(self) -> list[str]:
        """How the calls went, as the command and the page both say it."""
        kept = f", {self.kept:,} more kept from before" if self.kept else ""
        cut_off = f", {self.cut_off:,} cut off" if self.cut_off else ""
        cost = "" if self.cost_usd is None else f", costing {dollars(self.cost_usd)}"
        said = [f"{self.model}: {count(self.replies, 'reply', 'replies')}{kept}{cut_off}{cost}."]
        if self.failed_calls:
            said.append(f"  {count(self.failed_calls, 'call')} failed, the last with: {self.last_error}")
        return said


@dataclass
class CallResult:
    """What `run` planned and did. A dry run has only the plan."""

    models: list[ModelCalls] = field(default_factory=list)
    prompt: Prompt | None = None
    """The first prompt that is to be sent."""
    stopped: Stopped | None = None
    """Why calls are left to make."""
    runs: list[str] = field(default_factory=list)
    """The names of the runs that were stored."""
    taken_as: list[str] = field(default_factory=list)
    """Sentences that say what the replies are to the earlier ones, such as a further repeat."""
    warnings: list[str] = field(default_factory=list)

    @property
    def calls(self) -> int:
        """How many calls are to be made, over all models."""
        return sum(model.calls for model in self.models)

    @property
    def likely_cost_usd(self) -> float | None:
        """The likely cost of all the calls, or None if any model's price is not known."""
        costs = [model.likely_cost_usd for model in self.models if model.calls]
        return None if None in costs else sum(cost or 0 for cost in costs)

    def exceeds(self, agreed: "CallResult") -> bool:
        """Return whether this plan has more calls than the agreed one, or as many with another prompt."""
        return self.calls > agreed.calls or (self.calls == agreed.calls and self.prompt != agreed.prompt)

    @property
    def shortfall(self) -> str:
        """Say how many calls still lack a reply and why, or nothing if none does."""
        left = self.calls - sum(model.replies for model in self.models)
        return f"{_WHY_STOPPED.get(self.stopped, '')}Still wanted: {count(left, 'call')}." if left else ""

    @property
    def complete(self) -> bool:
        """Whether every planned call got a reply."""
        return not self.shortfall


class Unconfirmed(Refused):
    """The calls could cost much, and nobody has agreed to them. No call was made."""

    def __init__(self, plan: CallResult, cause: str, *remedies: Remedy) -> None:
        super().__init__(cause, *remedies)
        self.plan = plan


class SystemUnclear(BadInput):
    """The model's stored replies came from another server or prompt than the one that would be used now."""
