"""Multiple-choice questions: listing the choices, and one item whose choices come in several orders."""

import re
from collections.abc import Sequence
from string import ascii_uppercase

from review_app.intake.tables.item_rows import with_choices

_LETTER = re.compile(r"\b[A-Z]\b|(?<=\()[a-z](?=\))")


def labels_of(choices: Sequence[str]) -> list[str]:
    """Return the choices' letters, or the choices themselves if the alphabet is too short."""
    return list(ascii_uppercase[: len(choices)] if len(choices) <= len(ascii_uppercase) else choices)


def order_in(known: str, question: str, choices: Sequence[str]) -> list[int] | None:
    """Return the order in which the `known` question lists these choices, if that is all that differs."""
    rest, order = f"{known}\n".removeprefix(f"{question.rstrip()}\n\n"), list[int]()
    for letter in ascii_uppercase[: len(choices)]:
        lines = {n: f"{letter}) {choice.strip()}\n" for n, choice in enumerate(choices) if n not in order}
        fitting = [n for n, line in lines.items() if rest.startswith(line)]
        if not fitting:
            return None
        order.append(max(fitting, key=lambda n: len(lines[n])))
        rest = rest.removeprefix(lines[order[-1]])
    return order if with_choices(question, [choices[n] for n in order]) == known else None


def relettered(text: str, order: Sequence[int]) -> str:
    """Return the text with each choice's letter replaced by the letter of its place in `order`."""
    letters = {ascii_uppercase[old]: ascii_uppercase[new] for new, old in enumerate(order)}
    return _LETTER.sub(lambda letter: letters.get(letter[0].upper(), letter[0]), text)
