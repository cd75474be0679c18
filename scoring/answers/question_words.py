"""Which words of a reply come from the question, and whether they still say what it asked."""

import re
from collections.abc import Iterable, Iterator, Sequence

from scoring.text.words import FUNCTION_WORDS, Word
from scoring.values.passage import Passage

_ARTICLES = ("a", "an", "the")
_JOINING = ("of", "to", "from", "than", "and")
_VALUE = "<value>"
_FIRST_UNSPACED = "\u3040"


class QuestionWords:
    """A question's words, compared by their roots so that "wrote" matches "written"."""

    def __init__(self, question: Passage) -> None:
        self._text, self._patterns = question.text, question.patterns
        # What comes before the sentence that asks only sets out other facts, which a reply may mix up.
        start = question.sentence_at(max(0, question.text.find("?"))).start
        self._asked = question.words_in(start, len(question.text))
        self._all_in_a_row, self._asked_in_a_row = self._in_a_row(question.words), self._in_a_row(self._asked)
        years = re.findall(r"(?<=[A-Z])\d{4}", question.text)  # As in FY2020.
        self._roots = {*self._asked_in_a_row.split(), *years}

    def has(self, before: Word | None, word: Word, after: Word | None) -> bool:
        """Return whether the question asks with this `word`, which stands between two others in a reply.

        "Not", "than" or a sign says something else before another word, so the next word must match too. One
        character of Chinese, Japanese or Korean must have a neighbour that matches.
        """
        pairs = [before or word, word], [word, after or word]
        if self._is_relation(word):
            return self._in_a_row(pairs[after is not None]) in self._asked_in_a_row
        return (
            any(map(self.says, pairs)) if word.folded >= _FIRST_UNSPACED else self._root(word) in self._roots
        )

    def says(self, words: Iterable[Word]) -> bool:
        """Return whether the question has these words in a row."""
        return self._in_a_row(words) in self._all_in_a_row

    def echo(self, words: Iterable[Word]) -> float:
        """Return the share of the question's own words that these repeat."""
        topic = {self._root(word) for word in self._asked if word.folded not in FUNCTION_WORDS}
        return len(topic.intersection(map(self._root, words))) / len(topic) if topic else 0.0

    def misplaced(self, before: Sequence[Word], after: Sequence[Word], is_name: bool) -> Iterator[Word]:
        """Yield the words with which a statement says something else than was asked, although all are known.

        Args:
            before: The statement's words before its value.
            after: Its words after the value.
            is_name: Whether the value is a name. "Written by Ann" states one, but "rose by 5" changes the 5.
        """
        before, after, asked = map(_without_articles, (before, after, self._asked))
        yield from filter(self._is_relation, (*before[-1:], *after[:1]))
        if before and self._is_other_direction(before, is_name):
            yield before[-1]
        said = f"{self._in_a_row(before)}{_VALUE}{self._in_a_row(after)}"

        def has(*parts: Word | str) -> bool:
            return (
                f" {' '.join(each if isinstance(each, str) else self._root(each) for each in parts)} " in said
            )

        for previous, word, following in zip(asked[:1] + asked, asked, asked[1:], strict=False):
            if word.folded in _JOINING:
                # "North of Leeds" is not the "north of London" that was asked about.
                is_gap = following.folded in FUNCTION_WORDS | {"whom", "whose"}
                if has(previous, word) and not (has(previous, word, following) or is_gap):
                    yield word
            # "Trout is a fish" leaves out the "not" of "Which is not a fish?".
            elif word.folded in self._patterns.relations - {"or"} and has(following) and not has(word):
                yield word
            # "Ann beat Bo" puts the value where "Who beat Ann?" has a name.
            if has(word, _VALUE) and has(following) and self._is_name_beside_verb(following, word):
                yield word
            if has(_VALUE, following) and has(word) and self._is_name_beside_verb(word, following):
                yield following

    def _is_other_direction(self, before: Sequence[Word], is_name: bool) -> bool:
        """Return whether the value follows a "from", "to" or "by" that the question does not have."""
        word = before[-1]
        is_phrase = self._patterns["@linking"].fullmatch(" ".join(each.folded for each in before[-2:]))
        if not self._patterns["@directions"].fullmatch(word.folded) or word.folded in self._roots:
            return False
        is_agent = word.folded == "by" and is_name and not self._patterns["@asks_object"].search(self._text)
        return not (is_agent or (is_phrase and len(before) > 1))

    def _is_name_beside_verb(self, word: Word, neighbour: Word) -> bool:
        is_copula = self._patterns["@stating"].fullmatch(neighbour.folded)
        return word.start > 0 and self._text[word.start].isupper() and not is_copula

    def _is_relation(self, word: Word) -> bool:
        is_sign = not word.folded[0].isalnum() and word.folded != "'s"
        return is_sign or word.folded in self._patterns.relations

    def _root(self, word: Word) -> str:
        return self._patterns.root(word.folded)

    def _in_a_row(self, words: Iterable[Word]) -> str:
        """Return the roots with a space on each side, so that `in` finds only whole words."""
        return " " + "".join(f"{self._root(word)} " for word in words)


def _without_articles(words: Iterable[Word]) -> list[Word]:
    return [word for word in words if word.folded not in _ARTICLES]
