"""What calls cost, by the price list that comes with genai-prices. It is never fetched."""

from contextlib import suppress
from typing import TYPE_CHECKING

from review_app.calling.calls import Options

if TYPE_CHECKING:
    from genai_prices.types import AbstractUsage


def cost_of(model: str, options: Options, usage: "AbstractUsage") -> float | None:
    from genai_prices import calc_price

    if options.price:
        each_in, each_out = options.price
        return (
            each_in * getattr(usage, "input_tokens", 0) + each_out * getattr(usage, "output_tokens", 0)
        ) / 1e6
    provider, name = ("openai", model) if options.base_url else model.split(":", 1)
    if options.base_url:
        with suppress(LookupError, ValueError):
            return float(calc_price(usage, name, provider_api_url=options.base_url).total_price)
    with suppress(LookupError, ValueError):
        return float(calc_price(usage, name, provider_id=provider).total_price)
    return None


def likely_cost(model: str, options: Options, input_tokens: int, output_tokens: int) -> float | None:
    from genai_prices import Usage

    return cost_of(model, options, Usage(input_tokens=input_tokens, output_tokens=output_tokens))
