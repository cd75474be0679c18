"""The one check that every decision passes: is all that stands around the value accounted for?

A comparer finds a value and says where (`Claim`). Its decision holds only if

1. the signs on each side of a quantity are punctuation, so it is no part of a larger notation;
2. the word that governs a quantity is a plain one ("is", "total") or the question's own;
3. its sentence, and what follows, are in a known language, or have no other words than those;
4. nothing that the language's file lists denies, hedges, bounds or withdraws it.

The first three name what may stand there, so a form that nobody foresaw goes to a person.
"""

import re
from functools import cache

from scoring.answers.compare.comparer import Claim, Finding, Sort
from scoring.answers.compare.qualifiers import has_alternative, is_bounded, is_denied, is_overruled
from scoring.answers.compare.question import Question
from scoring.answers.likeness import Likeness
from scoring.answers.rules import Rule
from scoring.outcome import Outcome
from scoring.text.locales import date_words
from scoring.text.speech import (
    LINKS,
    WORD,
    declared_language,
    is_foreign,
    languages_of,
    root,
    unknown_words,
)
from scoring.values.passage import Passage

_LETTER = r"[^\W\d_¹²³⁰-⁹₀-₉πⁿ]"
_FREE_BEFORE = re.compile(
    rf"""(?: (?:\A|\n) [-•*#>|\ \t]* (?:\(?\w\w?[.)]\ )?        # The start of a line.
           | {_LETTER}\.?[ \t] | [\u3040-\ud7a3] | [。、]
           | (?<!\d)[:,;] | [:,;.!?\]"'%)]\ (?![(\[]\Z) | [.:,;!?]\s
           | (?<![<>!])= | [≈~→⇒—✅✓✔] | [-=>]> | \ \| | {_LETTER}{{2}}[.:]?\ -\  | \d[^\n=]*\ (?=[(\[])
        ) \ * [(\[{{"'“«「*_$#№+%]* \ ? \Z""",
    re.VERBOSE,
)
_FREE_AFTER = re.compile(
    rf"""(?:[/.,]-)? [)\]}}"'”»」*_$]* (?: [.,;:!?。、…]++ (?!\d) | \.\d\.?(?:\s|\Z) | \[\d | [\u3040-\ud7a3]
          | \ * (?: \Z | [\r\n✅✓✔] | = | ≈ | [—–] | \[\d )
          | \ + (?: {_LETTER} | [(\["“|] | -\ {_LETTER}{{2}} | [.,;:!?](?!\d) ) )""",
    re.VERBOSE,
)
_LAST_WORD = re.compile(rf"({WORD.pattern})\.?[ \"'“«(*_~$]*\Z")
_DETERMINED = r"\b@determiner (?:\w+ )?\Z"
# The other part of a quantity in two: "5 Fuß 9", "3 feet and 7".
_FIRST_PART = re.compile(
    rf"(?<!\d)\d{{1,3}} ?(?:({WORD.pattern}) ?|([\u3040-\ud7a3]{{1,2}})(?<![はがもと是为有和或은는이가]))\Z"
)
_MULTIPLIER = r"(?:[\u3040-\ud7a3]{1,2}?)??[ -]?@multiplier\b"
_SECOND_PART = re.compile(r",? ([^\W\d]{1,3}) \d")
_CLAUSE = re.compile(r"[^,;:()\n—]*")
_REACH = 200
_FOLLOWING = 400


def accounted(finding: Finding, question: Question) -> Finding:
    """The finding, or else the reason why a person must look."""
    outcome = finding.rule.outcome
    for claim in finding.claims if outcome is not Outcome.NEEDS_REVIEW else ():
        if _is_qualified(claim, question, finding.rule):
            likeness = Likeness.WEAKENED if outcome is Outcome.CORRECT else finding.likeness
            return finding._replace(rule=Rule.QUALIFIED, detail="", likeness=likeness)
        if leftover := _leftover(claim, question, finding.rule):
            detail = f"{Rule.UNREAD.meaning} Not read: «{leftover.strip()[:60]}»."
            return finding._replace(
                rule=Rule.UNREAD, detail=detail, likeness=Likeness.IF_UNREAD * finding.likeness
            )
    return finding


def stands_free(text: str, start: int, end: int) -> bool:
    """Whether only words and punctuation touch the stretch. The 7 of `7√3` or of `3:7` does not."""
    start += text.startswith(" (", start - 1)
    return bool(_FREE_AFTER.match(text, end) and _FREE_BEFORE.search(text[max(0, start - 24) : start]))


def _is_qualified(claim: Claim, question: Question, rule: Rule) -> bool:
    passage, start, end = claim.passage, claim.start, claim.end
    if rule is Rule.KEY_ABSENT or claim.sort is Sort.NAME:
        return False
    if is_bounded(passage, start, end, len(claim.noun)):
        return True
    if rule.outcome is Outcome.WRONG and claim.sort is not Sort.LABEL:
        # Denying a wrong value does not make the reply right. Withdrawing it may.
        rest = passage.speech.without_harmless(passage.text[end : end + _REACH])
        return bool(passage.speech[r"@retraction\D*\d"].search(rest))
    return (
        is_denied(passage, start, end, question.text)
        or is_overruled(passage, end)
        or (not claim.is_restated and has_alternative(passage, start, end))
        or (claim.sort is Sort.QUANTITY and _is_unasserted(claim, question))
    )


def _is_unasserted(claim: Claim, question: Question) -> bool:
    """The value is asked about or supposed, or its clause goes on to a negation."""
    speech = claim.passage.speech
    before, after = map(speech.without_harmless, claim.passage.around(claim.start, claim.end))
    if after.rstrip().endswith("?") or speech[r"\b@condition\b[^,;:=]*\Z"].search(before):
        return True
    denial = speech[r"[^,;:()\n—]*?@negation(?![^,;]*\d)"].match(after)
    return bool(denial) and not speech["@negation"].search(question.text)


def _leftover(claim: Claim, question: Question, rule: Rule) -> str | None:
    passage, text = claim.passage, claim.passage.text
    before, after = passage.around(claim.start, claim.end, _REACH)
    sentence = f"{before} {claim.noun} {after}"
    roots = question.roots | claim.roots
    if claim.sort in (Sort.DATE, Sort.QUANTITY):
        roots |= _date_roots(passage.locale)
    is_familiar = _is_familiar(sentence, passage, question)
    if claim.sort is Sort.QUANTITY and (beside := _beside_quantity(claim, before, after, roots)):
        return beside
    # No word of a known language that is not in its file turns another value into the key.
    is_governed = claim.sort is Sort.QUANTITY and not (is_familiar and rule.outcome is Outcome.WRONG)
    if is_governed and (governor := _unknown_governor(passage, before, after, roots, is_familiar)):
        return governor
    if not is_familiar:
        before, after = map(passage.speech.without_harmless, (before, after))
        plural = passage.speech["@plural"]
        unknown = unknown_words(before, roots) + [
            w for w in unknown_words(after, roots) if not plural.fullmatch(w)
        ]
        unknown = [word for word in unknown if not word[0].isupper()]
        if claim.sort in (Sort.DATE, Sort.QUANTITY):
            unknown += unknown_words(before.rpartition(":")[2], roots)
        if claim.noun == claim.noun.lower() and not plural.fullmatch(claim.noun):
            is_one = text[claim.start : claim.end].lower().startswith(("1 ", "one "))
            unknown += [] if is_one and claim.noun.isascii() else unknown_words(claim.noun, roots)
        # One word after a name or a letter is as likely a part of the name, or the option's text.
        is_opening = claim.sort in (Sort.NAME, Sort.LABEL) and not before.strip()
        if len(unknown) > (is_opening or (claim.sort is Sort.NAME and question.is_familiar)):
            return unknown[0]
    following = text[passage.sentence_at(max(claim.start, claim.end - 1)).end :][:_FOLLOWING]
    if not declared_language(passage.locale) and is_foreign(following, roots):
        return following
    return None


@cache
def _date_roots(locale: str | None) -> frozenset[str]:
    return frozenset(map(root, date_words(locale)))


def _is_familiar(sentence: str, passage: Passage, question: Question) -> bool:
    """Whether the sentence is in a language whose negations and bounds are known."""
    if declared_language(passage.locale) or languages_of(sentence):
        return True
    return question.is_familiar and any(
        len(word) > 3 and root(word) in question.roots for word in WORD.findall(sentence.lower())
    )


def _beside_quantity(claim: Claim, before: str, after: str, roots: frozenset[str]) -> str | None:
    text, speech = claim.passage.text, claim.passage.speech
    if not stands_free(text, claim.start, claim.end):
        return text[max(0, claim.start - 10) : claim.end + 10]
    if multiplier := speech[_MULTIPLIER].match(text, claim.end - len(claim.noun)):
        return None if root(multiplier[0].strip().lower()) in roots else multiplier[0]
    if (
        claim.noun
        and text[claim.end - len(claim.noun) - 1].isdigit()
        and root(claim.noun.lower()) not in roots
    ):
        return claim.noun  # The x of 15x, or the rest of 0xFF.
    if len(claim.noun) == 1 and claim.end == len(text):
        return claim.noun
    second = _SECOND_PART.match(after) if claim.has_unit else None
    if second and (speech["@conjunction"].fullmatch(second[1]) or unknown_words(second[1])):
        return after
    part = _FIRST_PART.search(before, max(0, len(before) - 30))
    if part and (part[2] or unknown_words(part[1], _date_roots(claim.passage.locale))):
        return part[0]
    return None


def _unknown_governor(
    passage: Passage, before: str, after: str, roots: frozenset[str], is_familiar: bool
) -> str | None:
    speech = passage.speech
    before, is_linked = speech.without_harmless(before), False
    while last := _LAST_WORD.search(before, max(0, len(before) - 40)):
        word, before = last[1], before[: last.start()]
        if word.lower() not in LINKS:
            # A name, a verb in the past, and the noun of "an income of" are taken as they stand.
            is_noun = is_linked and speech[_DETERMINED].search(before)
            is_ordinary = (word.istitle() and before.strip()) or speech["@past"].fullmatch(word) or is_noun
            is_known = not unknown_words(word, roots) or speech["@about|@option"].fullmatch(word)
            return None if is_known or (is_familiar and is_ordinary) else word
        is_linked = True
    if before.strip(" \n-*•"):
        return None
    # The value is the subject, so what is said of it decides: "56 would be too many".
    said = speech[r"\b@stating\b|\bwould\b"].search(clause := _CLAUSE.findall(after)[0])
    unknown = unknown_words(clause[said.end() :], roots) if said else []
    return next((word for word in unknown if word.islower()), None)
