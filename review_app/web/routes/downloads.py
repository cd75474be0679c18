"""Exports and publications. Not through Streamlit's media store, which can serve an outdated file."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import FileResponse, Response, StreamingResponse

from review_app.desk import Desk
from review_app.errors import BadInput
from review_app.reports.audit import AuditFilter
from review_app.reports.ranking_tables import ranking_csv, ranking_json
from review_app.reports.writing import BYTE_ORDER_MARK
from review_app.web.responses import NO_STORE, refusal

_MEDIA_TYPES = {"csv": "text/csv", "jsonl": "application/x-ndjson", "json": "application/json"}
_LINES_A_CHUNK = 1_000


def export(desk: Desk, request: Request, _body: bytes) -> Response:
    what, format = request.path_params["what"], request.path_params["format"]
    only = AuditFilter.model_validate(dict(request.query_params))
    if what != "ranking":
        lines: Iterable[str] = desk.export_text(what, format, only)
    elif format in ("csv", "json"):
        lines = [(ranking_csv if format == "csv" else ranking_json)(desk.rank())]
    else:
        raise BadInput("The ranking comes as csv or json.")
    name = f"{desk.benchmark}-{what}{'-partial' if only.given() else ''}.{format}"
    return StreamingResponse(
        _chunks(chain([BYTE_ORDER_MARK] if format == "csv" else [], lines)),
        media_type=_MEDIA_TYPES[format],
        headers=NO_STORE | {"content-disposition": f"attachment; filename*=UTF-8''{quote(name)}"},
    )


def published(desk: Desk, request: Request, _body: bytes) -> Response:
    wanted = request.path_params["publication"], request.path_params["file"]
    for publication in desk.publications():
        for file in publication.folder.iterdir():
            if (publication.folder.name, file.name) == wanted and file.is_file() and not file.is_symlink():
                return FileResponse(file, headers=NO_STORE)
    return refusal(request, 404, "There is no such publication.")


def _chunks(lines: Iterator[str]) -> Iterator[bytes]:
    while chunk := "".join(islice(lines, _LINES_A_CHUNK)):
        yield chunk.encode()
