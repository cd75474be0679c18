"""Small phrases that commands, pages and publications share."""

from collections.abc import Collection, Sequence, Sized
from difflib import get_close_matches


def count(things: int | Sized, noun: str, plural: str | None = None) -> str:
    """Return a number with its noun, such as "1 case" or "1,200 cases".

    `things` is the number, or a collection to count. Give `plural` if it is irregular.
    """
    number = len(things) if isinstance(things, Sized) else things
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def first_few(texts: Sequence[str], between: str = ", ", most: int = 5) -> str:
    """Return up to `most` of these `texts` in a row, such as "ash, elm and 14 more"."""
    named = [*texts[:most], *[f"{len(texts) - most:,} more"] * (len(texts) > most)]
    return " and ".join(filter(None, [between.join(named[:-1]), *named[-1:]]))


def ordinal(number: int) -> str:
    """Return a rank such as "1st" or "12th"."""
    return f"{number}{'th' if number // 10 % 10 == 1 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def percent(share: float | None) -> str:
    """Return a share as a percentage, such as "72.5%", or a dash where there is none."""
    return "–" if share is None else f"{share:.1%}"


def percent_range(low: float | None, high: float | None) -> str:
    """Return a range such as "70.0–72.5%", or one percentage where both ends round to it."""
    if low is None or high is None or percent(low) == percent(high):
        return percent(low)
    return f"{low * 100:.1f}–{percent(high)}"


def dollars(amount: float | None) -> str:
    """Return an amount of dollars, with more decimals the smaller it is."""
    if amount is None:
        return "unknown"
    return f"${amount:,.2f}" if amount >= 1 or amount == 0 else f"${amount:.{6 if amount < 0.001 else 4}f}"


def reference_text(accepted: Sequence[str] | None) -> str:
    """Return a reference's accepted answers as people read them. None means that a model should abstain."""
    return "(not stated)" if accepted is None else " | ".join(accepted) or "(no reference)"


def did_you_mean(word: str, known: Collection[str]) -> str:
    """Return a sentence to append to an error, naming the `known` word nearest to `word`, or nothing."""
    folded = {name.casefold(): name for name in known} if len(known) <= 20_000 else {}
    nearest = get_close_matches(word.casefold(), folded, n=1)
    return f" Did you mean {folded[nearest[0]]!r}?" if nearest else ""


def nearest(word: str, known: Collection[str]) -> str:
    """Return the same as `did_you_mean`, in brackets, for the middle of a sentence."""
    return (sentence := did_you_mean(word, known)) and f" ({sentence.strip()})"
