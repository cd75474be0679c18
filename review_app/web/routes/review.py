"""The routes that the judging components call.

Reviewers reach all but `standings` and `disputes`, so no other may reveal a model, an outcome or a colleague.
"""

from contextlib import suppress
from dataclasses import replace

from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from review_app import DealRequest, Submission
from review_app.desk import Desk
from review_app.errors import ArbiterError, Refused
from review_app.web.identity import workspace_tag
from review_app.web.routes.endpoint import json_body

_HISTORY_PAGE = 50
_MOST_DISPUTES = 200
_LONGEST_CELL = 200


class _Deal(DealRequest):
    known: dict[str, str] = Field(default={})
    """The basis of each card that the browser already has, by case."""


class _Delivery(BaseModel, extra="forbid"):
    submissions: list[Submission] = Field(max_length=200)
    reviewer: str | None = None
    """The name under which the verdicts were given."""
    workspace: str | None = None
    revocations: int | None = None
    """How often that person's access had been revoked when they gave them."""


class _HistoryQuery(BaseModel):
    offset: int = Field(default=0, ge=0)


class _Cases(BaseModel):
    cases: list[str] = Field(max_length=5_000)


def deal(desk: Desk, request: Request) -> object:
    """Reserve the visitor's next cases, and return them with the cards that the browser lacks."""
    asked = json_body(request, _Deal)
    hand = desk.deal(asked)
    unknown = [c for c, basis in zip(hand.cases, hand.bases, strict=True) if asked.known.get(c) != basis]
    # A count that rose with their verdict would tell a reviewer, in time to undo, that a colleague differs.
    counts = hand.counts if request.user.is_owner else replace(hand.counts, awaiting_ruling=0)
    return {"cases": hand.cases, "cards": desk.cards(unknown), "counts": counts}


def elsewhere(desk: Desk, _request: Request) -> object:
    """Return how many cases wait for the visitor in each other benchmark that has some."""
    waiting = {}
    for name in desk.benchmarks():
        if name != desk.benchmark:
            with suppress(ArbiterError, OSError):
                counts = desk.using(name).deal(DealRequest(size=0, tab="counting")).counts
                if counts.for_you and not counts.set_aside:
                    waiting[name] = counts.for_you
    return waiting


def verdicts(desk: Desk, request: Request) -> object:
    """Record a batch from the browser's outbox, and return which of it was saved, stale or declined."""
    delivery = json_body(request, _Delivery)
    # An outbox can outlive its login or its workspace. Its verdicts then wait until that is back.
    if delivery.reviewer not in (None, desk.author):
        raise Refused(f"These verdicts were given under another name, and you are now {desk.author}.")
    if delivery.workspace not in (None, workspace_tag(desk)):
        raise Refused("These verdicts belong to another workspace than the one now served here.")
    # 410 tells the page that sending these again is no use.
    if delivery.revocations is not None and delivery.revocations < desk.access.revocations(desk.author):
        raise HTTPException(410, "Your access was revoked before the desk had it.")
    if any(sent.ruling for sent in delivery.submissions) and not request.user.is_owner:
        raise HTTPException(410, "Only an owner can rule.")
    judged = desk.submit(delivery.submissions)
    declined = {each.id for each in judged.declined}
    saved = [sent.id for sent in delivery.submissions if sent.id not in declined]
    return {"saved": saved, "stale": judged.stale, "declined": judged.declined}


def history(desk: Desk, request: Request) -> object:
    """Return one page of the visitor's own verdicts, newest first."""
    found = desk.my_verdicts(_HISTORY_PAGE + 1, _HistoryQuery.model_validate(request.query_params).offset)
    return {"verdicts": found[:_HISTORY_PAGE], "more": len(found) > _HISTORY_PAGE}


def card(desk: Desk, request: Request) -> object:
    """Return the evidence on one case."""
    if found := desk.cards([request.path_params["case"]], whole="whole" in request.query_params):
        return found[0]
    raise HTTPException(404, "This case is no longer in the benchmark.")


def document(desk: Desk, request: Request) -> Response:
    """Return one page of a case's document as an image."""
    content, media_type = desk.document_page(request.path_params["case"], request.path_params["page"])
    # It may be cached, since the card puts the basis in the address, and that changes with the document.
    return Response(content, media_type=media_type, headers={"cache-control": "private, max-age=600"})


def standings(desk: Desk, request: Request) -> object:
    """Return, for an owner, what people have said of each case in the request."""
    cases = json_body(request, _Cases).cases
    uncounted = desk.uncounted(cases)
    return [vars(each) | {"uncounted": uncounted.get(each.case, [])} for each in desk.standings(cases)]


def disputes(desk: Desk, _request: Request) -> object:
    """Return, for an owner, the first cases that wait for a ruling and how many more there are."""
    waiting = desk.disputes()
    rows = [
        {"case": d.case, "item": d.item, "field": d.field, "answer": d.answer[:_LONGEST_CELL]}
        for d in waiting[:_MOST_DISPUTES]
    ]
    return {"rows": rows, "more": len(waiting) - len(rows)}
