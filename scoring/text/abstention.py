"""This module recognises the ways of saying "not stated"."""

import re
from functools import cache

from scoring.text.language_patterns import patterns_for
from scoring.text.languages import ANY_LANGUAGE, listed
from scoring.text.words import fold

STANDARD_PHRASE = "CANNOT BE DETERMINED"

_PLACEHOLDER = re.compile(
    r"[-–—?_. ]{0,5}|\[\]|\{\}|string|<[a-z_ ]{3,30}>|(?:(?:dd|mm|yy(?:yy)?)[-/. ]?){3}"
)
_REFUSAL = r"(?:(?<![a-z])|(?=n't))@refusal"
_ANSWERS_ANYWAY = re.compile(
    r"\b(?:however|but|though|although|according|as of|likely|probably)\b(?!,? (?:you|if you|I can help"
    r"|I(?:'d| would) be))",
    re.IGNORECASE,
)
_SHORTEST_BEGINNING = 3
_SAMPLE = 400


def _bare(text: str) -> str:
    return " ".join(fold(text).replace("_", " ").replace("’", "'").split()).strip(" .!。*\"'`()[]<>")


class Abstentions:
    """These are the usual phrases for abstaining, and any `further` ones from the settings."""

    def __init__(self, further: tuple[str, ...]) -> None:
        self._further = tuple(filter(None, map(_bare, further)))
        self._phrases = frozenset([*map(_bare, listed(ANY_LANGUAGE.abstentions)), *self._further])
        self._longest = 2 * max(map(len, self._phrases))
        several_words = (phrase for phrase in self._phrases if " " in phrase and phrase.isascii())
        self._beginnings = frozenset(
            phrase[:length].strip()
            for phrase in (*several_words, *self._further)
            for length in range(_SHORTEST_BEGINNING + phrase.startswith(("no ", "i ")), len(phrase))
        )

    def is_whole(self, answer: str) -> bool:
        """Return whether the answer is such a phrase or a placeholder, and nothing else."""
        if len(answer) > self._longest:
            return False
        return _bare(answer) in self._phrases or bool(_PLACEHOLDER.fullmatch(answer.lower()))

    def is_cut_short(self, answer: str) -> bool:
        """Return whether the answer stops partway through such a phrase, as `cannot be det` does."""
        return len(answer) <= self._longest and _bare(answer) in self._beginnings

    def only_refuses(self, text: str) -> bool:
        """Return whether the text opens by saying that it cannot answer, and does not answer anyway."""
        opening, _, rest = text.partition(". ")
        return self.occurs_in(opening) and not _ANSWERS_ANYWAY.search(
            opening.replace("orry, but", "") + " " + rest
        )

    def occurs_in(self, text: str) -> bool:
        """Return whether the text says anywhere that it cannot answer."""
        text = text.replace("’", "'")
        if patterns_for(text[:_SAMPLE])[_REFUSAL].search(text) or self.is_whole(
            re.split(r"[,;(:.]| [-–—] ", text[: self._longest])[0] or "x"
        ):
            return True
        return any(re.search(rf"(?<!\w){re.escape(phrase)}(?!\w)", _bare(text)) for phrase in self._further)


abstentions = cache(Abstentions)
