"""Turns a function of the visitor's desk into a route, with errors as responses."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, nullcontext
from typing import TypeVar
from weakref import WeakValueDictionary

from pydantic import BaseModel, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from review_app.desk import Desk
from review_app.errors import ArbiterError, BadInput
from review_app.ledger.database import LedgerUnavailable
from review_app.web.rendering import json_response, refusal

Body = TypeVar("Body", bound=BaseModel)

_LOCKS: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()


def endpoint(
    desk: Desk, handler: Callable[[Desk, Request], object]
) -> Callable[[Request], Awaitable[Response]]:
    """Return a route that calls `handler` in a thread, with the desk of the visitor and the path's benchmark.

    The handler returns a response, or anything else to send it as JSON.
    """

    async def respond(request: Request) -> Response:
        theirs = desk.using(request.path_params.get("benchmark"), author=request.user.name)
        try:
            request.state.body = await request.body()
            async with take_turn(request.url.path) if request.method == "POST" else nullcontext():
                result = await run_in_threadpool(handler, theirs, request)
            return result if isinstance(result, Response) else json_response(result)
        except HTTPException as error:
            return refusal(request, error.status_code, error.detail)
        except ValidationError as error:
            first = error.errors()[0]
            return refusal(request, 422, f"{'.'.join(map(str, first['loc'])) or 'body'}: {first['msg']}")
        except (LedgerUnavailable, OSError, ClientDisconnect) as error:
            return refusal(request, 503, error)
        except ArbiterError as error:
            return refusal(request, 400 if isinstance(error, BadInput) else 409, error)

    return respond


def json_body(request: Request, model: type[Body]) -> Body:
    """Return the `request`'s body, checked against this `model`."""
    # A form on another site cannot send this type.
    if not request.headers.get("content-type", "").startswith("application/json"):
        raise BadInput("Send application/json.")
    return model.model_validate_json(request.state.body)


@asynccontextmanager
async def take_turn(path: str) -> AsyncIterator[None]:
    """Admit one write to this `path` at a time. Waiting here, unlike in the ledger, holds no thread."""
    async with _LOCKS.setdefault(path, asyncio.Lock()):
        if path.endswith("/deal"):
            # Waiting verdicts go first. If one were served for each deal, they would pile up under load.
            async with take_turn(path.removesuffix("deal") + "verdicts"):
                pass
        yield
