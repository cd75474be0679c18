"""From a function of the visitor's desk to a route, with errors as messages."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, nullcontext
from weakref import WeakValueDictionary

from pydantic import ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from review_app.desk import Desk
from review_app.errors import ArbiterError, BadInput
from review_app.ledger.database import LedgerUnavailable
from review_app.web.responses import refusal
from review_app.web.routes.review import deal, verdicts

_LARGEST_BODY = 8 * 2**20
_TURNS: WeakValueDictionary[object, asyncio.Lock] = WeakValueDictionary()

Handler = Callable[[Desk, Request, bytes], Response]


def endpoint(desk: Desk, handler: Handler, *, writes: bool) -> Callable[[Request], Awaitable[Response]]:
    async def respond(request: Request) -> Response:
        benchmark = request.path_params.get("benchmark")
        theirs = desk.using(benchmark, author=request.scope["visitor"].name)
        try:
            body = await _body(request)
            async with _turn(desk, benchmark, handler) if writes else nullcontext():
                return await run_in_threadpool(handler, theirs, request, body)
        except ValidationError as error:
            first = error.errors()[0]
            return refusal(request, 422, f"{'.'.join(map(str, first['loc'])) or 'body'}: {first['msg']}")
        except (LedgerUnavailable, OSError, ClientDisconnect) as error:
            return refusal(request, 503, str(error))
        except ArbiterError as error:
            return refusal(request, 400 if isinstance(error, BadInput) else 409, str(error))

    return respond


@asynccontextmanager
async def _turn(desk: Desk, benchmark: str | None, handler: Handler) -> AsyncIterator[None]:
    """Writes take turns in the ledger anyway. Waiting here, a route at a time, they hold no thread."""
    async with _TURNS.setdefault((desk, benchmark, handler), asyncio.Lock()):
        if handler is deal:
            # The verdicts that wait go first. Served one for each deal, they would pile up in a busy spell.
            async with _turn(desk, benchmark, verdicts):
                pass
        yield


async def _body(request: Request) -> bytes:
    # A form on another site cannot send this type.
    if request.method == "POST" and not request.headers.get("content-type", "").startswith(
        "application/json"
    ):
        raise BadInput("Send application/json.")
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > _LARGEST_BODY:
            raise BadInput(f"A request may have up to {_LARGEST_BODY >> 20} MiB.")
    return bytes(body)
