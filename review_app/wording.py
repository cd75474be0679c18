"""Small phrases that commands, pages and publications share."""

from collections.abc import Collection
from difflib import get_close_matches


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.1%}"


def percent_range(low: float | None, high: float | None) -> str:
    if low is None or high is None or percent(low) == percent(high):
        return percent(low)
    return f"{low * 100:.1f}–{percent(high)}"


def dollars(amount: float | None) -> str:
    if amount is None:
        return "unknown"
    return f"${amount:,.2f}" if amount >= 1 or amount == 0 else f"${amount:.{6 if amount < 0.001 else 4}f}"


def did_you_mean(word: str, known: Collection[str]) -> str:
    """A sentence to append to an error, or nothing."""
    folded = {name.casefold(): name for name in known} if len(known) <= 20_000 else {}
    nearest = get_close_matches(word.casefold(), folded, n=1)
    return f" Did you mean {folded[nearest[0]]!r}?" if nearest else ""
