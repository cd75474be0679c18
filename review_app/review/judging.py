"""Recording verdicts, from a page or from a file."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from review_app.board.board import Case
from review_app.errors import BadInput
from review_app.intake.records import VerdictRow
from review_app.ledger.events import Draft, Verdict, derived_id, person_name
from review_app.ledger.history import VIA_IMPORT, VIA_PICK, VIA_QUEUE, History
from review_app.ledger.identity import BASIS, CASE_ID
from review_app.ledger.payloads import ABSENT, Payload, RulingGiven, VerdictGiven, VerdictUndone
from review_app.review.consensus import BLIND, SIDE, UNDECIDED, own_verdict
from review_app.review.live import Live
from review_app.review.sample import dense_prefix
from review_app.review.verdict_rows import case_numbers
from review_app.wording import count
from scoring import NO_KEY

MAX_NOTE_LENGTH = 10_000
VIA_FILE = "file"
_QUOTED_LENGTH = 4_000
_LONGEST_LOOK_MS = 10**9
_ID = r"^[\w-]{16,64}$"


class Submission(BaseModel):
    """A verdict, or the undoing of one, as the review page sends it."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    id: str = Field(pattern=_ID)
    case: str = Field(pattern=f"^{CASE_ID.pattern}$")
    basis: str | None = Field(default=None, pattern=f"^{BASIS.pattern}$")
    verdict: Verdict | None = None
    undoes: str | None = Field(default=None, max_length=64)
    note: str = Field(default="", max_length=MAX_NOTE_LENGTH)
    via: Literal["queue", "between", "pick", "history"] = "pick"
    ms: int | None = Field(default=None, ge=0, description="How long the case was on screen.")
    together: str | None = Field(default=None, pattern=_ID, description="Shared by one chord's verdicts.")
    ruling: bool = False
    replaces: str | None = Field(
        default=None,
        max_length=64,
        description="The id of the sender's verdict, or of the ruling, that they know to stand; empty for "
        "none. Where another stands, this one is declined. Left out, it replaces any.",
    )

    @field_validator("ms")
    @classmethod
    def _unless_forgotten_on_screen(cls, ms: int | None) -> int | None:
        return None if ms and ms > _LONGEST_LOOK_MS else ms

    @model_validator(mode="after")
    def _is_one_or_the_other(self) -> Self:
        if (self.undoes is None) == (self.verdict is None) or (self.verdict and not self.basis):
            raise ValueError("give a verdict with its basis, or the id of the verdict to undo")
        if self.ruling and self.verdict and SIDE[self.verdict] == UNDECIDED:
            raise ValueError("a ruling is correct, wrong or hallucination")
        return self


@dataclass(frozen=True)
class Declined:
    """A submission that would have replaced a verdict or ruling that its sender did not know of."""

    id: str
    case: str
    author: str
    verdict: str
    """Of what stands."""


@dataclass
class Judged:
    """What became of a batch of verdicts."""

    recorded: int = 0
    repeated: int = 0
    """Not recorded again: a retry, or the reviewer's standing verdict."""
    stale: list[str] = field(default_factory=list)
    """Cases whose verdict is kept and not counted, since what the reviewer saw has changed."""
    warnings: list[str] = field(default_factory=list)
    declined: list[Declined] = field(default_factory=list)


def submit(live: Live, reviewer: str, submissions: Sequence[Submission]) -> Judged:
    """A verdict is kept though it is late, or its case has left the board. Only `replaces` declines one."""
    with live.current(tolerant=True):
        board, declined = live.board, _declined(live.history, reviewer, submissions)
        submissions = [sent for sent in submissions if sent.id not in declined]
        ways = _ways_given(live.history, reviewer, submissions)
    numbers = board.numbers_of([submission.case for submission in submissions])
    case_of = {case.id: case for case in board.cases([number for number in numbers if number >= 0])}
    drafts = [
        Draft(reviewer, _sent_event(sent, case_of.get(sent.case), via), sent.id)
        for sent, via in zip(submissions, ways, strict=True)
    ]
    given = (draft.payload for draft in drafts if isinstance(draft.payload, VerdictGiven))
    result = Judged(
        stale=[verdict.case for verdict in given if verdict.stale], declined=list(declined.values())
    )
    result.recorded = live.record(drafts) if drafts else 0
    result.repeated = len(drafts) - result.recorded
    return result


def _declined(history: History, reviewer: str, submissions: Sequence[Submission]) -> dict[str, Declined]:
    """By id. An undoing or a verdict earlier in the batch counts as stored."""
    undone: set[str] = set()
    passed: list[Submission] = []
    declined = {}
    for sent in submissions:
        stored = history.by_case.get(sent.case, ())
        rivals = [
            (j.id, j.author, j.verdict)
            for j in stored
            if (j.basis, j.is_ruling) == (sent.basis, sent.ruling) and (sent.ruling or j.author == reviewer)
        ] + [
            (p.id, reviewer, str(p.verdict))
            for p in passed
            if (p.case, p.basis, p.ruling) == (sent.case, sent.basis, sent.ruling)
        ]
        standing = [rival for rival in rivals if rival[0] not in history.undone and rival[0] not in undone]
        if sent.undoes:
            undone.add(sent.undoes)
        elif any(j.id == sent.id for j in stored):
            continue
        elif standing and sent.replaces not in (None, standing[-1][0]):
            declined[sent.id] = Declined(sent.id, sent.case, *standing[-1][1:])
        else:
            passed.append(sent)
    return declined


def _ways_given(history: History, reviewer: str, submissions: Sequence[Submission]) -> list[str]:
    """Return how each verdict was given. A note or a change from History is as blind as the first look."""
    ways: list[str] = []
    in_batch: dict[tuple[str, str | None], tuple[str, str]] = {}
    for sent in submissions:
        stored = own_verdict(history, sent.case, sent.basis or "", reviewer)
        verdict, via = in_batch.get((sent.case, sent.basis)) or (
            (stored.verdict, stored.via) if stored else ("", "")
        )
        revisits = sent.via == "history" or (sent.via == VIA_PICK and sent.verdict == verdict)
        ways.append(
            via if revisits and via in BLIND and not sent.ruling else sent.via.replace("history", VIA_PICK)
        )
        in_batch[sent.case, sent.basis] = str(sent.verdict), ways[-1]
    return ways


def _sent_event(sent: Submission, case: Case | None, via: str) -> Payload:
    if sent.undoes:
        undone = VerdictUndone(case=sent.case, undoes=sent.undoes, ruling=sent.ruling)
        return replace(undone, item=case.item.id, field=case.field, models=case.models) if case else undone
    assert sent.verdict and sent.basis
    kind = RulingGiven if sent.ruling else VerdictGiven
    if case:
        given = _given(kind, case, case.seen_as(sent.basis), sent.verdict, via)
    else:
        given = kind(case=sent.case, basis=sent.basis, stale=True, verdict=sent.verdict, via=via)
    return replace(given, note=sent.note.strip() or None, ms=sent.ms, together=sent.together)


def judge_rows(
    live: Live, rows: Sequence[VerdictRow], source: object, reviewer: str, *, ruling: bool
) -> Judged:
    """Record all the rows or none. `reviewer` signs those that name nobody."""
    snapshot, result = live.snapshot(), Judged()
    numbers = case_numbers(snapshot, rows, source)
    latest: dict[tuple[str, int], VerdictRow] = {}
    clashes = []
    for row, number in zip(rows, numbers, strict=True):
        author = _checked_author(row, source, reviewer, ruling)
        if (earlier := latest.get((author, number))) and earlier.verdict != row.verdict:
            clashes.append(f"{earlier.row} and {row.row}")
        latest[author, number] = row
    cases = snapshot.board.cases([number for _, number in latest])
    with live.current():
        sampled = _in_queue_order(live, latest) if live.board is snapshot.board else set()
        drafts = []
        for ((author, number), row), case in zip(latest.items(), cases, strict=True):
            basis = case.seen_as(row.basis or None)
            result.stale += [case.id] if basis != case.basis else []
            standing = own_verdict(live.history, case.id, basis, author, ruling=ruling)
            if standing is None or standing.verdict != row.verdict:
                via = _via(row, number in sampled)
                drafts.append(_draft(live, case, row._replace(basis=basis, reviewer=author), via, ruling))
        aside = {author for author, _ in latest if author in live.history.set_aside and not ruling}
    result.recorded = live.record(drafts) if drafts else 0
    result.repeated = len(rows) - result.recorded
    if clashes:
        more = f", and {count(len(clashes) - 1, 'more pair')}" if clashes[1:] else ""
        result.warnings.append(f"{source}: rows {clashes[0]} differ on one case{more}. The later row counts.")
    result.warnings += [
        f"The verdicts of {name} are set aside, so these do not count." for name in sorted(aside)
    ]
    if result.stale:
        result.warnings.append(
            f"{count(len(result.stale), 'verdict is', 'verdicts are')} stale: the question, source or "
            "reference has changed since the case was seen. A stale verdict is kept and not counted. "
            "Take the case from the queue again."
        )
    return result


def _via(row: VerdictRow, at_head_of_queue: bool) -> str:
    """A row that names its model was not judged blind. One with a basis was: only the queue gives that."""
    if row.source:
        return VIA_IMPORT
    if row.case and at_head_of_queue:
        return VIA_QUEUE
    return VIA_FILE if row.case and row.basis else VIA_PICK


def _checked_author(row: VerdictRow, source: object, reviewer: str, ruling: bool) -> str:
    if row.verdict not in SIDE:
        raise BadInput.at(source, row.row, f"{row.verdict!r} is not a verdict: use {', '.join(Verdict)}")
    if ruling and SIDE[row.verdict] == UNDECIDED:
        raise BadInput.at(
            source, row.row, f"a ruling is correct, wrong or hallucination, not {row.verdict!r}"
        )
    if row.basis and not BASIS.fullmatch(row.basis):
        raise BadInput.at(source, row.row, f"{row.basis!r} is not a basis as the queue gives it")
    if len(row.note or "") > MAX_NOTE_LENGTH:
        raise BadInput.at(source, row.row, f"the note is longer than {MAX_NOTE_LENGTH:,} characters")
    try:
        return person_name(row.reviewer or reviewer)
    except BadInput as error:
        raise BadInput.at(source, row.row, str(error)) from None


def _in_queue_order(live: Live, judged: dict[tuple[str, int], VerdictRow]) -> set[int]:
    """Those of the cases that are the head of the queue, small gaps aside, and so a random sample."""
    authors = {author for author, _ in judged}
    queue = live.tally.open_cases(next(iter(authors)) if len(authors) == 1 else None)
    given = np.isin(queue, [number for _, number in judged])
    head = dense_prefix(given)
    return set(queue[:head][given[:head]].tolist())


def _draft(live: Live, case: Case, row: VerdictRow, via: str, ruling: bool) -> Draft[VerdictGiven]:
    assert row.reviewer and row.basis
    given = _given(RulingGiven if ruling else VerdictGiven, case, row.basis, row.verdict, via)
    earlier = sum(j.author == row.reviewer for j in live.history.by_case.get(case.id, ()))
    event_id = derived_id(given.kind, row.reviewer, case.id, row.basis, row.verdict, earlier)
    return Draft(row.reviewer, replace(given, note=row.note or None, source=row.source), event_id)


def _given(kind: type[VerdictGiven], case: Case, basis: str, verdict: str, via: str) -> VerdictGiven:
    return kind(
        case=case.id,
        basis=basis,
        stale=basis != case.basis,
        item=case.item.id,
        field=case.field,
        question=_quoted(case.item.question),
        reference=ABSENT if case.key is NO_KEY else case.key,
        answer=_quoted(case.answer),
        reply=_quoted(case.reply),
        models=case.models,
        machine=case.machine,
        rule=case.rule,
        flagged=case.hallucination,
        reason=case.reason,
        verdict=verdict,
        via=via,
    )


def _quoted(text: str | None) -> str | None:
    """A long text keeps its start and its end, where the answer usually is."""
    half = _QUOTED_LENGTH // 2
    return text if text is None or len(text) <= _QUOTED_LENGTH else f"{text[:half]} […] {text[-half:]}"
