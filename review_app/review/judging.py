"""Recording verdicts, from a page or from a file."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Self

import numpy as np
from pydantic import BaseModel, Field, field_validator, model_validator

from review_app.board.board import Case
from review_app.board.consensus import BLIND, SIDE, UNDECIDED, own_verdict, standing_among
from review_app.board.live import LiveBenchmark
from review_app.errors import BadInput
from review_app.intake.records import VerdictRow
from review_app.ledger.events import Draft, Verdict, derived_id, person_name
from review_app.ledger.history import VIA_IMPORT, VIA_PICK, VIA_QUEUE, Judgement
from review_app.ledger.identity import BASIS, CASE_ID
from review_app.ledger.payloads import Payload, RulingGiven, VerdictGiven, VerdictUndone
from review_app.migrations.figure_verdicts import current_basis
from review_app.review.sample import dense_prefix
from review_app.review.verdict_rows import on_their_cases
from review_app.wording import count
from scoring import NO_REFERENCE

MAX_NOTE_LENGTH = 10_000
VIA_FILE = "file"
_QUOTED_LENGTH = 4_000
_LONGEST_LOOK_MS = 10**9
_ID = r"^[\w-]{16,64}$"


class Submission(BaseModel, extra="forbid", frozen=True):
    """A verdict, or the undoing of one, as the review page sends it."""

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
            raise ValueError("a ruling is correct, wrong, hallucination, met or not-met")
        return self


@dataclass(frozen=True)
class Declined:
    """A submission that would have replaced a verdict or ruling that its sender did not know of."""

    id: str
    case: str
    author: str
    verdict: str
    """The author and the verdict are those of the standing verdict, not of the submission."""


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


def submit(live: LiveBenchmark, reviewer: str, submissions: Sequence[Submission]) -> Judged:
    """Record what a page sends. A verdict is kept although it is late, or its case has left the board."""
    snapshot, result, drafts = live.snapshot(tolerant=True), Judged(), []
    history, board = snapshot.history, snapshot.board
    case_of = {case.id: case for case in board.cases([*board.numbered(s.case for s in submissions).values()])}
    # A verdict or an undoing earlier in the batch counts as stored.
    given, undone = {s.case: list(history.by_case.get(s.case, ())) for s in submissions}, set[str]()
    for sent in submissions:
        case = case_of.get(sent.case)
        if sent.undoes:
            undone.add(sent.undoes)
            payload: Payload = VerdictUndone(
                case=sent.case, undoes=sent.undoes, ruling=sent.ruling, **_about(case)
            )
        else:
            kept = (j for j in given[sent.case] if j.id not in undone and j.id not in history.undone)
            standing = standing_among(kept, str(sent.basis), reviewer, ruling=sent.ruling)
            is_retry = any(j.id == sent.id for j in given[sent.case])
            if standing and not is_retry and sent.replaces not in (None, standing.id):
                result.declined.append(Declined(sent.id, sent.case, standing.author, standing.verdict))
                continue
            said = Judgement(
                0,
                sent.id,
                reviewer,
                sent.case,
                str(sent.basis),
                str(sent.verdict),
                sent.ruling,
                _via(sent, standing),
            )
            given[sent.case].append(said)
            payload = event = _event(
                said, case, note=sent.note.strip() or None, ms=sent.ms, together=sent.together
            )
            result.stale += [sent.case] * event.stale
        drafts.append(Draft(reviewer, payload, sent.id))
    result.recorded = live.record_drafts(drafts)
    result.repeated = len(drafts) - result.recorded
    return result


def _via(sent: Submission, standing: Judgement | None) -> str:
    """Return how a verdict was given. A note or a change from History is as blind as the first look."""
    if (
        standing
        and standing.via in BLIND
        and (sent.via == "history" or (sent.via, sent.verdict) == (VIA_PICK, standing.verdict))
    ):
        return standing.via
    return sent.via.replace("history", VIA_PICK)


def judge_rows(
    live: LiveBenchmark, rows: Sequence[VerdictRow], source: object, reviewer: str, *, ruling: bool
) -> Judged:
    """Record all the rows of a verdict file, or none. `reviewer` signs those that name nobody."""
    snapshot, result, drafts, clashes = live.snapshot(), Judged(), [], []
    history, latest = snapshot.history, dict[tuple[str, int], VerdictRow]()
    for row, number in on_their_cases(snapshot, rows, source):
        try:
            author = _checked_author(row, reviewer, ruling)
        except BadInput as error:
            raise BadInput.at(source, row.row, str(error)) from None
        if (earlier := latest.get((author, number))) and earlier.verdict != row.verdict:
            clashes.append(f"{earlier.row} and {row.row}")
        latest[author, number] = row
    authors, numbers = {author for author, _ in latest}, [number for _, number in latest]
    # The cases at the head of the queue, small gaps aside, are a random sample.
    queue = snapshot.open_cases[
        snapshot.unjudged_by(min(authors) if len(authors) == 1 else None)[snapshot.open_cases]
    ]
    sampled = snapshot.mask(queue[: dense_prefix(np.isin(queue, numbers))])
    for ((author, number), row), case in zip(latest.items(), snapshot.board.cases(numbers), strict=True):
        # A row that names its model was not judged blind. One with a basis was, since only the queue
        # gives that.
        blind = row.case and (VIA_QUEUE if sampled[number] else row.basis and VIA_FILE)
        basis = current_basis(row.basis, case.basis, case.reference_basis)
        result.stale += [case.id] * (basis != case.basis)
        standing = own_verdict(history, case.id, basis, author, ruling=ruling)
        if standing is None or standing.verdict != row.verdict:
            said = Judgement(
                0,
                "",
                author,
                case.id,
                basis,
                row.verdict,
                ruling,
                VIA_IMPORT if row.source else blind or VIA_PICK,
            )
            event = _event(said, case, note=row.note or None, source=row.source, rating=row.rating)
            before = sum(j.author == author for j in history.by_case.get(case.id, ()))
            drafts.append(
                Draft(author, event, derived_id(event.kind, author, case.id, basis, row.verdict, before))
            )
    result.recorded = live.record_drafts(drafts)
    result.repeated = len(rows) - result.recorded
    if clashes:
        more = f", and {count(len(clashes) - 1, 'more pair')}" if clashes[1:] else ""
        result.warnings.append(f"{source}: rows {clashes[0]} differ on one case{more}. The later row counts.")
    for name in () if ruling else sorted(authors & history.set_aside.keys()):
        result.warnings.append(f"The verdicts of {name} are set aside, so these do not count.")
    if result.stale:
        result.warnings.append(
            f"{count(result.stale, 'verdict is', 'verdicts are')} stale: the question, source or "
            "reference has changed since the case was seen. A stale verdict is kept and not counted. "
            "Take the case from the queue again."
        )
    return result


def _checked_author(row: VerdictRow, reviewer: str, ruling: bool) -> str:
    """Return who signs this row. Raise `BadInput` if it cannot be recorded."""
    if ruling and SIDE[row.verdict] == UNDECIDED:
        raise BadInput(f"a ruling is correct, wrong or hallucination, not {row.verdict!r}")
    if row.basis and not BASIS.fullmatch(row.basis):
        raise BadInput(f"{row.basis!r} is not a basis as the queue gives it")
    if len(row.note or "") > MAX_NOTE_LENGTH:
        raise BadInput(f"the note is longer than {MAX_NOTE_LENGTH:,} characters")
    return person_name(row.reviewer or reviewer)


def _event(said: Judgement, case: Case | None, **details: Any) -> VerdictGiven:
    """Return a verdict's event, with enough of its case to read it without the workspace."""
    basis = current_basis(said.basis, case.basis, case.reference_basis) if case else said.basis
    if case:
        details |= {
            "question": _quoted(case.item.question),
            "answer": _quoted(case.answer),
            "reply": _quoted(case.reply),
            "machine": case.machine,
            "rule": case.rule,
            "flagged": case.hallucination,
            "reason": case.reason,
        }
        details |= {} if case.reference is NO_REFERENCE else {"reference": case.reference}
    kind, stale = RulingGiven if said.is_ruling else VerdictGiven, not case or basis != case.basis
    return kind(
        case=said.case,
        basis=basis,
        stale=stale,
        verdict=said.verdict,
        via=said.via,
        **_about(case),
        **details,
    )


def _about(case: Case | None) -> dict[str, Any]:
    return {"item": case.item.id, "field": case.field, "models": case.models} if case else {}


def _quoted(text: str | None) -> str | None:
    """Shorten a long text to its start and its end, where the answer usually is."""
    half = _QUOTED_LENGTH // 2
    return text if text is None or len(text) <= _QUOTED_LENGTH else f"{text[:half]} […] {text[-half:]}"
