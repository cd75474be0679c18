"""What a round may spend. A budget is a ceiling: each call reserves the most that it can cost."""

from bisect import bisect_right
from collections import defaultdict
from typing import NamedTuple

from review_app.calling.calls import Called, ModelCalls, Options, Prompt, Unconfirmed
from review_app.calling.prices import likely_cost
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


class Reservation(NamedTuple):
    """The most that one attempt can cost."""

    usd: float = 0
    token_limit: int | None = None
    """The limit to send so that this holds, where the settings give none."""


class Budget:
    """The spending of one round. With no --budget and no --yes, it pauses at twice the likely cost."""

    def __init__(self, options: Options, likely_usd: float | None) -> None:
        self._options = options
        self._pause_at = max(ASK_ABOVE_USD, 2 * (likely_usd or 0))
        self._reserved: list[Reservation] = []
        self._token_limits: defaultdict[str, int] = defaultdict(lambda: _FIRST_TOKEN_LIMIT)
        self.spent = 0.0

    @property
    def has_calls_in_flight(self) -> bool:
        return bool(self._reserved)

    def reserve(self, plan: ModelCalls, prompt: Prompt, pages: int, more_than: int) -> Reservation | None:
        """Reserve the cost of an attempt, or return None if it cannot be afforded now.

        `more_than` is a token limit that has already cut this reply off, or 0.
        """
        if self._options.budget is None:
            affordable = self._options.yes or self.spent < self._pause_at
            reservation = Reservation() if affordable else None
        else:
            left = self._options.budget - self.spent - sum(each.usd for each in self._reserved)
            reservation = self._within(left + _ROUNDING_USD, plan, prompt, pages, more_than)
        if reservation:
            self._reserved.append(reservation)
        return reservation

    def settle(self, reservation: Reservation, billed_usd: float | None) -> None:
        """End an attempt. Where nobody knows what it cost, it counts at all that was reserved."""
        self._reserved.remove(reservation)
        self.spent += reservation.usd if billed_usd is None else billed_usd

    def _within(
        self, left: float, plan: ModelCalls, prompt: Prompt, pages: int, more_than: int
    ) -> Reservation | None:
        # No tokenizer needs more than one token for a byte.
        a_page = _MOST_TOKENS_A_PAGE_4O_MINI if "4o-mini" in plan.model else _MOST_TOKENS_A_PAGE
        tokens_in = prompt.size + pages * a_page + _TOKENS_AROUND_A_PROMPT

        def most(tokens_out: int) -> float:
            return likely_cost(plan.model, self._options, tokens_in, tokens_out) or 0

        if (own := prompt.sampling.get("max_tokens")) or most(1) == most(0):
            return Reservation(usd) if (usd := most(own or 0)) <= left else None
        least = _FIRST_TOKEN_LIMIT_THINKING if prompt.sampling.get("thinking") else plan.likely_output_tokens
        limit = self._token_limits[plan.model] = max(self._token_limits[plan.model], 2 * more_than, least)
        if most(limit) > left and not self.has_calls_in_flight:
            limit = bisect_right(range(limit), left, key=most) - 1
        if limit < max(least, more_than + 1) or most(limit) > left:
            return None
        return Reservation(most(limit), limit)


def require_agreement(plan: Called, options: Options, agreed: Called | None) -> None:
    """Refuse a large spend that nobody has agreed to, and any round that is more than the `agreed` plan."""
    calls, likely = count(plan.calls, "call"), plan.likely_cost_usd
    if agreed is not None:
        if plan.exceeds(agreed):
            raise Unconfirmed(f"The benchmark changed meanwhile, and now needs {calls}. None was made.", plan)
    elif not options.yes and options.budget is None:
        remedy = "Say --yes to go ahead, or set a limit with --budget."
        if (known := sum(model.likely_cost_usd or 0 for model in plan.models)) > ASK_ABOVE_USD:
            raise Unconfirmed(f"This would make {calls}, likely to cost {dollars(known)}. {remedy}", plan)
        if likely is None and plan.calls > _ASK_ABOVE_UNPRICED_CALLS and not options.is_local:
            raise Unconfirmed(f"This would make {calls} at a price that is not known. {remedy}", plan)
