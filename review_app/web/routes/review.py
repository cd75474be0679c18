"""What the Review page calls. Nothing here tells a reviewer of a model, an outcome or a colleague."""

from contextlib import suppress
from dataclasses import replace

from pydantic import BaseModel, ConfigDict, Field
from starlette.requests import Request
from starlette.responses import Response

from review_app.desk import Desk
from review_app.errors import ArbiterError, Refused
from review_app.ledger.access import Role
from review_app.review.dealing import DealRequest
from review_app.review.judging import Submission
from review_app.web.identity import workspace_tag
from review_app.web.responses import json_response, refusal

_HISTORY_PAGE = 50


class _Deal(DealRequest):
    known: dict[str, str] = Field(default={}, description="The basis of each card that the browser has.")


class _Delivery(BaseModel):
    model_config = ConfigDict(extra="forbid")

    submissions: list[Submission] = Field(max_length=200)
    reviewer: str | None = Field(default=None, description="Who the browser takes itself for.")
    workspace: str | None = None
    revocations: int | None = Field(default=None, description="How many they had had when they judged.")


class _HistoryQuery(BaseModel):
    offset: int = Field(default=0, ge=0)


def deal(desk: Desk, request: Request, body: bytes) -> Response:
    asked = _Deal.model_validate_json(body)
    hand = desk.deal(asked)
    unknown = [c for c, basis in zip(hand.cases, hand.bases, strict=True) if asked.known.get(c) != basis]
    # A count that rose with their verdict would tell a reviewer, in time to undo, that a colleague differs.
    counts = hand.counts if _is_owner(request) else replace(hand.counts, awaiting_ruling=0)
    return json_response({"cases": hand.cases, "cards": desk.cards(unknown), "counts": counts})


def elsewhere(desk: Desk, _request: Request, _body: bytes) -> Response:
    """How many cases wait for this person in each other benchmark."""
    waiting = {}
    for name in desk.benchmarks():
        if name != desk.benchmark:
            with suppress(ArbiterError, OSError):
                counts = desk.using(name).deal(DealRequest(size=0, tab="counting")).counts
                waiting[name] = 0 if counts.set_aside else counts.for_you
    return json_response({name: number for name, number in waiting.items() if number})


def _is_owner(request: Request) -> bool:
    return bool(request.scope["visitor"].role == Role.OWNER)


def verdicts(desk: Desk, request: Request, body: bytes) -> Response:
    delivery = _Delivery.model_validate_json(body)
    # An outbox can outlive a login, or the desk that it was filled at. It then waits for its own.
    if delivery.reviewer not in (None, desk.author):
        raise Refused(f"These verdicts were given under another name, and you are now {desk.author}.")
    if delivery.workspace not in (None, workspace_tag(desk)):
        raise Refused("These verdicts belong to another workspace than the one now served here.")
    # 410 tells the page that sending these again is no use.
    if delivery.revocations is not None and delivery.revocations < desk.access.revocations(desk.author):
        return refusal(request, 410, "Your access was revoked before the desk had it.")
    if any(sent.ruling for sent in delivery.submissions) and not _is_owner(request):
        return refusal(request, 410, "Only an owner can rule.")
    judged = desk.submit(delivery.submissions)
    declined = {each.id for each in judged.declined}
    saved = [sent.id for sent in delivery.submissions if sent.id not in declined]
    return json_response({"saved": saved, "stale": judged.stale, "declined": judged.declined})


def history(desk: Desk, request: Request, _body: bytes) -> Response:
    found = desk.my_verdicts(
        _HISTORY_PAGE + 1, _HistoryQuery.model_validate(dict(request.query_params)).offset
    )
    return json_response({"verdicts": found[:_HISTORY_PAGE], "more": len(found) > _HISTORY_PAGE})


def card(desk: Desk, request: Request, _body: bytes) -> Response:
    found = desk.cards([request.path_params["case"]], whole="whole" in request.query_params)
    return (
        json_response(found[0])
        if found
        else refusal(request, 404, "This case is no longer in the benchmark.")
    )


def document(desk: Desk, request: Request, _body: bytes) -> Response:
    content, media_type = desk.document_page(request.path_params["case"], request.path_params["page"])
    # The card asks with the basis in the address, which changes when the document does.
    return Response(content, media_type=media_type, headers={"cache-control": "private, max-age=600"})
