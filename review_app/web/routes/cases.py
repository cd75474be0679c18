"""What the owners' lists of cases call."""

from pydantic import BaseModel, Field
from starlette.requests import Request
from starlette.responses import Response

from review_app.desk import Desk
from review_app.web.responses import json_response

_MOST_DISPUTES = 200
_LONGEST_CELL = 200


class _Asked(BaseModel):
    cases: list[str] = Field(max_length=5_000)


def standings(desk: Desk, _request: Request, body: bytes) -> Response:
    cases = _Asked.model_validate_json(body).cases
    uncounted = desk.uncounted(cases)
    return json_response([vars(s) | {"uncounted": uncounted.get(s.case, [])} for s in desk.standings(cases)])


def disputes(desk: Desk, _request: Request, _body: bytes) -> Response:
    waiting = desk.disputes()
    rows = [
        {"case": d.case, "item": d.item, "field": d.field, "answer": d.answer[:_LONGEST_CELL]}
        for d in waiting[:_MOST_DISPUTES]
    ]
    return json_response({"rows": rows, "more": len(waiting) - len(rows)})
