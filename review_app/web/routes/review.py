"""What the review card calls. Nothing here names a model, an outcome or a reason."""

from pydantic import BaseModel, ConfigDict, Field
from starlette.requests import Request
from starlette.responses import Response

from review_app.desk import Desk
from review_app.errors import Refused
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


class _HistoryQuery(BaseModel):
    offset: int = Field(default=0, ge=0)


def deal(desk: Desk, _request: Request, body: bytes) -> Response:
    request = _Deal.model_validate_json(body)
    hand = desk.deal(request)
    unknown = [c for c, basis in zip(hand.cases, hand.bases, strict=True) if request.known.get(c) != basis]
    return json_response({"cases": hand.cases, "cards": desk.cards(unknown), "counts": hand.counts})


def verdicts(desk: Desk, _request: Request, body: bytes) -> Response:
    delivery = _Delivery.model_validate_json(body)
    # An outbox can outlive a login, or the desk that it was filled at. It then waits for its own.
    if delivery.reviewer not in (None, desk.author):
        raise Refused(f"These verdicts were given under another name, and you are now {desk.author}.")
    if delivery.workspace not in (None, workspace_tag(desk)):
        raise Refused("These verdicts belong to another workspace than the one now served here.")
    judged = desk.submit(delivery.submissions)
    return json_response({"saved": [sent.id for sent in delivery.submissions], "stale": judged.stale})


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
