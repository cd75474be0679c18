"""What calls cost, and what a round may spend.

A budget is a ceiling: each call reserves the most that it can cost. Prices come from the list that is
installed with genai-prices, which is never fetched.
"""

from bisect import bisect_right
from collections import defaultdict
from contextlib import suppress
from typing import Any, NamedTuple

from review_app.calling.calls import CallResult, ModelCalls, Options, Prompt, Unconfirmed
from review_app.errors import BadInput, Remedy
from review_app.wording import count, dollars

ASK_ABOVE_USD = 2.0
_ASK_ABOVE_UNPRICED_CALLS = 200
_FIRST_TOKEN_LIMIT = 4_096
# Providers fit the thinking budget into the token limit, so a lower limit would change that setting.
_FIRST_TOKEN_LIMIT_THINKING = 20_000
_TOKENS_AROUND_A_PROMPT = 200
_MOST_TOKENS_A_PAGE = 8_000
_MOST_TOKENS_A_PAGE_4O_MINI = 50_000
_ROUNDING_USD = 1e-12


def cost_of(model: str, options: Options, usage: Any) -> float | None:
    """Return the cost in dollars of a call's token `usage`, or None if the model has no known price."""
    from genai_prices import calc_price

    if options.price:
        each_in, each_out = options.price
        return float(each_in * usage.input_tokens + each_out * usage.output_tokens) / 1e6
    provider, name = ("openai", model) if options.base_url else model.split(":", 1)
    if options.base_url:
        with suppress(LookupError, ValueError):
            return float(calc_price(usage, name, provider_api_url=options.base_url).total_price)
    with suppress(LookupError, ValueError):
        return float(calc_price(usage, name, provider_id=provider).total_price)
    return None


def likely_cost(model: str, options: Options, input_tokens: int, output_tokens: int) -> float | None:
    """Return the cost in dollars of a call with so many tokens, or None if the price is not known."""
    from genai_prices import Usage

    return cost_of(model, options, Usage(input_tokens=input_tokens, output_tokens=output_tokens))


class Reservation(NamedTuple):
    """The most that one attempt can cost."""

    usd: float = 0
    token_limit: int | None = None
    """The limit to send so that this holds, where the settings give none."""


class Budget:
    """The spending of one round. With no `budget` and no `yes`, it pauses at twice the likely cost."""

    def __init__(self, options: Options, likely_usd: float | None) -> None:
        self._options = options
        self._pause_at = max(ASK_ABOVE_USD, 2 * (likely_usd or 0))
        self.in_flight: list[Reservation] = []
        self._token_limits: defaultdict[str, int] = defaultdict(lambda: _FIRST_TOKEN_LIMIT)
        self.spent = 0.0

    def reserve(self, plan: ModelCalls, prompt: Prompt, pages: int, more_than: int) -> Reservation | None:
        """Reserve the cost of an attempt, or return None if it cannot be afforded now.

        `more_than` is a token limit that has already cut this reply off, or 0.
        """
        if self._options.budget is None:
            affordable = self._options.yes or self.spent < self._pause_at
            reservation = Reservation() if affordable else None
        else:
            left = self._options.budget - self.spent - sum(each.usd for each in self.in_flight)
            reservation = self._within(left + _ROUNDING_USD, plan, prompt, pages, more_than)
        if reservation:
            self.in_flight.append(reservation)
        return reservation

    def settle(self, tally: ModelCalls, reservation: Reservation, billed_usd: float | None) -> None:
        """End an attempt, and add its cost to the model's `tally`.

        If the cost is not known, the budget is charged all that was reserved, and the tally nothing.
        """
        self.in_flight.remove(reservation)
        self.spent += reservation.usd if billed_usd is None else billed_usd
        if billed_usd:
            tally.cost_usd = (tally.cost_usd or 0) + billed_usd

    def _within(
        self, left: float, plan: ModelCalls, prompt: Prompt, pages: int, more_than: int
    ) -> Reservation | None:
        """Return a reservation of at most `left` dollars, with a token limit if the prompt has none."""
        # No tokenizer needs more than one token for a byte.
        a_page = _MOST_TOKENS_A_PAGE_4O_MINI if "4o-mini" in plan.model else _MOST_TOKENS_A_PAGE
        tokens_in = prompt.size + pages * a_page + _TOKENS_AROUND_A_PROMPT

        def most(tokens_out: int) -> float:
            return likely_cost(plan.model, self._options, tokens_in, tokens_out) or 0

        if (own := prompt.sampling.get("max_tokens")) or most(1) == most(0):
            return Reservation(usd) if (usd := most(own or 0)) <= left else None
        least = _FIRST_TOKEN_LIMIT_THINKING if prompt.sampling.get("thinking") else plan.likely_output_tokens
        limit = self._token_limits[plan.model] = max(self._token_limits[plan.model], 2 * more_than, least)
        if most(limit) > left and not self.in_flight:
            limit = bisect_right(range(limit), left, key=most) - 1
        if limit < max(least, more_than + 1) or most(limit) > left:
            return None
        return Reservation(most(limit), limit)


def require_prices(plan: CallResult, options: Options) -> None:
    """Refuse a budget if a model that is to be called has no known price."""
    for model in plan.models:
        if options.budget is not None and model.calls and model.likely_cost_usd is None:
            raise BadInput(
                f"The price of {model.model} is not known, so a budget cannot be kept.",
                Remedy("To give it, in dollars a million tokens", "--price", "IN OUT"),
            )


def require_agreement(plan: CallResult, options: Options) -> None:
    """Refuse a large spend that nobody has agreed to, and any round that is more than the agreed plan."""
    calls = count(plan.calls, "call")
    if options.agreed:
        if plan.exceeds(options.agreed):
            raise Unconfirmed(plan, f"The benchmark changed meanwhile, and now needs {calls}. None was made.")
    elif not options.yes and options.budget is None:
        remedies = Remedy("To go ahead", "--yes"), Remedy("To set a limit", "--budget", "USD")
        if (known := sum(model.likely_cost_usd or 0 for model in plan.models)) > ASK_ABOVE_USD:
            raise Unconfirmed(plan, f"This would make {calls}, likely to cost {dollars(known)}.", *remedies)
        if plan.likely_cost_usd is None and plan.calls > _ASK_ABOVE_UNPRICED_CALLS and not options.is_local:
            raise Unconfirmed(plan, f"This would make {calls} at a price that is not known.", *remedies)
