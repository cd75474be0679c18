"""Rough likeness between an answer and its references, to guide a reviewer's eye."""

from collections import Counter
from collections.abc import Sequence

from rapidfuzz import fuzz, process, utils

from scoring import Span
from scoring.text.words import FUNCTION_WORDS, read_words

_SHORTEST_MARKED = 3
_NEARLY_GIVEN = 85
_END_READ = 2_000
_FEW_REFERENCES, _MOST_COMPARED = 3, 100
_MOST_REPEATS = 6


def in_showing_order(references: Sequence[str], answer: str) -> list[str]:
    """Return the distinct references, led by the one that the answer nearly gives.

    If there is none such, the first leads, or the most typical where there are many.
    """
    said = f" {utils.default_process(answer[-_END_READ:])} "
    distinct: dict[str, str] = {}
    for reference in references:
        distinct.setdefault(reference.casefold(), reference)

    def nearness(reference: str) -> float:
        words = f" {utils.default_process(reference)} "
        compare = fuzz.partial_ratio if len(words) < len(said) else fuzz.ratio
        return compare(words, said, score_cutoff=_NEARLY_GIVEN)

    ordered = list(distinct.values())
    if len(ordered) > _FEW_REFERENCES:
        # Long lists of aliases come in no order, and hold oddities.
        likeness = process.cdist(ordered, ordered[:_MOST_COMPARED], processor=utils.default_process)
        ordered = [ordered[place] for place in (-likeness.sum(axis=1)).argsort(kind="stable")]
    leading = max(ordered, key=nearness, default=None)
    return sorted(ordered, key=lambda reference: reference != leading)


def shared_words(text: str, reference: str, question: str | None) -> list[Span]:
    """Return the places where a text uses words of the reference.

    Words of the question, and those that are all over the text, would only distract, so they are left out.
    """
    wanted = _stems(reference) - _stems(question or "") - FUNCTION_WORDS
    found = [(word.stem, (word.start, word.end)) for word in read_words(text) if word.stem in wanted]
    repeats = Counter(stem for stem, _ in found)
    spans: list[Span] = []
    for start, end in (span for stem, span in found if repeats[stem] <= _MOST_REPEATS):
        if spans and text[spans[-1].end : start] == " ":
            start = spans.pop().start
        spans.append(Span(start, end))
    return spans


def _stems(text: str) -> set[str]:
    return {word.stem for word in read_words(text) if len(word.folded) >= _SHORTEST_MARKED}
