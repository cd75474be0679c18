"""An item's scan or PDF, as page images. PDFium and Pillow are imported only when a document is opened."""

from __future__ import annotations

import io
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from review_app.errors import Refused
from review_app.limits import MAX_DOCUMENT_BYTES, MAX_IMAGE_PIXELS
from review_app.review.cards.marked_text import Mark
from review_app.store.documents import file_within

if TYPE_CHECKING:
    from PIL.Image import Image
    from pypdfium2 import PdfDocument

_IMAGE_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "TIFF", "BMP")
_BROWSER_FORMATS = {"JPEG": "image/jpeg", "PNG": "image/png", "WEBP": "image/webp"}
_PDF_LONG_SIDE = 2000
_PAGES_SEARCHED = 50
_MOST_BOXES = 100
# PDFium gives places on a page in whole pixels, so boxes are measured on a square of this size.
_GRID = 100_000
# PDFium is not thread-safe.
_PDFIUM = threading.Lock()

Finder = Callable[[str], list[Mark]]
"""A function that is given a page's text, and returns the places to highlight."""


class DocumentUnavailable(Refused):
    """A document is missing, too large or unreadable."""


@dataclass(frozen=True)
class Box:
    """A highlight. Its place and size are shares of the page, from the top left."""

    page: int
    left: float
    top: float
    width: float
    height: float
    mark: str


@dataclass(frozen=True)
class Document:
    """What a card says of an item's document. If it cannot be shown, `problem` says why."""

    name: str
    pages: int = 0
    boxes: list[Box] = field(default_factory=list)
    problem: str | None = None


def describe(folder: Path, name: str, find: Finder | None = None) -> Document:
    """Return the number of pages of the document `name` in `folder`, with what `find` marks in a PDF."""
    try:
        path = _located(folder, name)
        if _is_pdf(path):
            with _opened_pdf(path) as pdf:
                return Document(name, len(pdf), list(islice(_boxes(pdf, find), _MOST_BOXES)) if find else [])
        with _opened_image(path) as image:
            return Document(name, getattr(image, "n_frames", 1) if image.format == "TIFF" else 1)
    except DocumentUnavailable as error:
        return Document(name, problem=str(error))


def page_image(folder: Path, name: str, page: int) -> tuple[bytes, str]:
    """Return the bytes and media type of a document's page. Pages count from 0."""
    path = _located(folder, name)
    return _rendered(path, path.stat().st_mtime_ns, page)


@lru_cache(maxsize=16)
def _rendered(path: Path, _modified: int, page: int) -> tuple[bytes, str]:
    from PIL.ImageOps import exif_transpose

    if _is_pdf(path):
        with _opened_pdf(path) as pdf:
            if not 0 <= page < len(pdf):
                raise DocumentUnavailable(f"The document has no page {page + 1}.")
            scale = _PDF_LONG_SIDE / max(*pdf[page].get_size(), 1)
            picture = pdf[page].render(scale=scale).to_pil().copy()
    else:
        with _opened_image(path, page) as image:
            if image.format in _BROWSER_FORMATS and page == 0:
                return path.read_bytes(), _BROWSER_FORMATS[image.format]
            picture = exif_transpose(image).convert("RGB")
    picture.save(buffer := io.BytesIO(), "PNG", compress_level=1)
    return buffer.getvalue(), "image/png"


def _located(folder: Path, name: str) -> Path:
    path = file_within(folder, name)
    if path is None:
        raise DocumentUnavailable("The document is missing from the benchmark's folder.")
    if path.stat().st_size > MAX_DOCUMENT_BYTES:
        raise DocumentUnavailable(f"The document is larger than the limit of {MAX_DOCUMENT_BYTES >> 20} MiB.")
    return path


def _is_pdf(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(1024).lstrip().startswith(b"%PDF-")
    except OSError as error:
        raise DocumentUnavailable(f"The document cannot be read: {error.strerror}.") from None


@contextmanager
def _opened_pdf(path: Path) -> Iterator[PdfDocument]:
    from pypdfium2 import PdfDocument, PdfiumError

    try:
        with _PDFIUM, PdfDocument(path) as pdf:
            pdf.init_forms()  # Without this, a filled form is drawn blank.
            yield pdf
    except PdfiumError:
        raise DocumentUnavailable("The PDF cannot be read: it is damaged or needs a password.") from None


@contextmanager
def _opened_image(path: Path, page: int = 0) -> Iterator[Image]:
    """Open an image at one of its pages, unless that or the first has too many pixels."""
    from PIL.Image import DecompressionBombError
    from PIL.Image import open as open_image

    try:
        with open_image(path, formats=_IMAGE_FORMATS) as image:
            # Seeking decodes earlier frames in some formats, so the first is measured beforehand.
            for frame in (0, page):
                image.seek(frame)
                if image.width * image.height > MAX_IMAGE_PIXELS:
                    raise DecompressionBombError
            yield image
    except DecompressionBombError:
        raise DocumentUnavailable(
            f"The image has more than the limit of {MAX_IMAGE_PIXELS:,} pixels."
        ) from None
    except (OSError, EOFError, ValueError, SyntaxError):
        raise DocumentUnavailable("The document cannot be read as an image or a PDF.") from None


def _boxes(pdf: PdfDocument, find: Finder) -> Iterator[Box]:
    from pypdfium2 import PdfPosConv

    for number, page in enumerate(islice(pdf, _PAGES_SEARCHED)):
        text, place = page.get_textpage(), PdfPosConv(page, (0, 0, _GRID, _GRID, 0)).to_bitmap
        for span, mark in find(text.get_text_range()):
            for index in range(text.count_rects(span.start, span.end - span.start)):
                left, bottom, right, top = text.get_rect(index)
                # On a rotated page, any corner can end up at the top left.
                (x0, x1), (y0, y1) = map(sorted, zip(place(left, top), place(right, bottom), strict=True))
                yield Box(number, x0 / _GRID, y0 / _GRID, (x1 - x0) / _GRID, (y1 - y0) / _GRID, mark)
