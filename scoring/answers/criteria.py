"""No rule decides a criterion. This module finds the sentence of a reply that is nearest to each one."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from scoring.answers.rules import Rule
from scoring.graded import FieldRole, GradedReply
from scoring.grid import CriterionSpec
from scoring.outcome import Defect, Sorted, Span
from scoring.text.sentences import Sentences
from scoring.text.words import FUNCTION_WORDS, Word, read_words

_STEM_LENGTH = 5
_LONGEST_READ = 50_000
_LEAST_SHARED = 0.1
"""A sentence that has less than this share of a criterion's words is not marked."""


class CriteriaScorer:
    """Sends each of an item's `criteria` to review, with the passage that a reviewer should read first."""

    def __init__(self, criteria: Mapping[str, CriterionSpec]) -> None:
        stems = {name: {*filter(None, map(_stem, read_words(each.text)))} for name, each in criteria.items()}
        # A word that many of the criteria have, such as "mentions", says little about any one of them.
        uses = Counter(stem for own in stems.values() for stem in own)
        self._weights = {name: {stem: 1 / uses[stem] for stem in sorted(own)} for name, own in stems.items()}
        self._roles = {
            name: FieldRole("criterion", name, name, None, 1, each.weight, each.critical)
            for name, each in criteria.items()
        }

    def grade(self, reply: str, cut_off: bool) -> GradedReply:
        """Return an outcome for each criterion. Its likeness is the share of its words that the reply has."""
        sentences, places = Sentences(reply), defaultdict[str, set[Span]](set)
        for word in read_words(reply[:_LONGEST_READ]):
            places[_stem(word)].add(sentences.at(word.start))
        defect = Defect.CUT_OFF if cut_off else None if reply.strip() else Defect.EMPTY
        rule, fields = Rule.CRITERION, []
        for name, weights in self._weights.items():
            whole, shared = sum(weights.values()) or 1, defaultdict[Span, float](float)
            for stem, weight in weights.items():
                for sentence in places[stem]:
                    shared[sentence] += weight / whole
            nearest = min(shared, key=lambda sentence: (-shared[sentence], sentence), default=None)
            row = Sorted(name, reply.strip(), rule.outcome, rule.label, rule.meaning, "", None, None)
            if nearest and shared[nearest] >= _LEAST_SHARED:
                start, end = _trimmed(reply, nearest)
                row = row._replace(answer=reply[start:end], start=start, end=end)
            likeness = sum(weight for stem, weight in weights.items() if places[stem]) / whole
            is_penalty = (self._roles[name].criterion_weight or 0) < 0
            fields.append(row._replace(likeness=1 - likeness if is_penalty else likeness, defect=defect))
        return GradedReply(fields, roles=self._roles)


def _stem(word: Word) -> str:
    """Return the opening of a word that says what a text is about, and an empty string for any other."""
    is_telling = word.stem[:1].isalnum() and word.folded not in FUNCTION_WORDS
    return word.stem[:_STEM_LENGTH] if is_telling else ""


def _trimmed(reply: str, sentence: Span) -> Span:
    text = reply[slice(*sentence)]
    return Span(sentence.end - len(text.lstrip()), sentence.start + len(text.rstrip()))
