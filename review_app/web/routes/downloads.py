"""The routes that send exports and publications. Streamlit's media store could serve an outdated file."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryFile
from urllib.parse import quote
from zipfile import ZIP_DEFLATED, ZipFile

from starlette.background import BackgroundTask
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, Response, StreamingResponse

from review_app.desk import Desk
from review_app.errors import BadInput
from review_app.reports.audit import AuditFilter
from review_app.reports.ranking_tables import WRITERS
from review_app.reports.writing import BYTE_ORDER_MARK
from review_app.web.rendering import NO_STORE

_MEDIA_TYPES = {"csv": "text/csv", "jsonl": "application/x-ndjson", "json": "application/json"}
_LINES_A_CHUNK, _BYTES_A_CHUNK = 1_000, 2**20
_NO_PUBLICATION = "There is no such publication."


def export(desk: Desk, request: Request) -> Response:
    """Stream an export or the ranking as a download. The query filters the audit log."""
    what, format = request.path_params["what"], request.path_params["format"]
    only = AuditFilter.model_validate(request.query_params)
    if what != "ranking":
        lines: Iterable[str] = desk.export_text(what, format, only)
    elif format in ("csv", "json"):
        lines = [WRITERS[format](desk.rank())]
    else:
        raise BadInput("The ranking comes as csv or json.")
    name = f"{desk.benchmark}-{what}{'-partial' if only.given() else ''}.{format}"
    return StreamingResponse(
        _chunks(chain([BYTE_ORDER_MARK] if format == "csv" else [], lines)),
        media_type=_MEDIA_TYPES[format],
        headers=_as_download(name),
    )


def published(desk: Desk, request: Request) -> Response:
    """Send one file of a publication."""
    if file := _files(desk, request).get(request.path_params["file"]):
        return FileResponse(file, headers=NO_STORE)
    raise HTTPException(404, _NO_PUBLICATION)


def published_zip(desk: Desk, request: Request) -> Response:
    """Send a whole publication as a zip file."""
    files = _files(desk, request)
    name, packed = f"{desk.benchmark}-{request.path_params['publication']}", TemporaryFile()  # noqa: SIM115
    with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
        for file in files.values():
            archive.write(file, f"{name}/{file.name}")
    packed.seek(0)
    blocks = iter(partial(packed.read, _BYTES_A_CHUNK), b"")
    return StreamingResponse(
        blocks, 200, _as_download(f"{name}.zip"), "application/zip", BackgroundTask(packed.close)
    )


def _files(desk: Desk, request: Request) -> dict[str, Path]:
    """Return the publication's files by name. No path is ever built from the request."""
    for publication in desk.publications():
        if publication.folder.name == request.path_params["publication"]:
            found = sorted(publication.folder.iterdir())
            return {file.name: file for file in found if file.is_file() and not file.is_symlink()}
    raise HTTPException(404, _NO_PUBLICATION)


def _as_download(name: str) -> dict[str, str]:
    return NO_STORE | {"content-disposition": f"attachment; filename*=UTF-8''{quote(name)}"}


def _chunks(lines: Iterator[str]) -> Iterator[bytes]:
    while chunk := "".join(islice(lines, _LINES_A_CHUNK)):
        yield chunk.encode()
