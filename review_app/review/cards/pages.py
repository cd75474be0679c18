"""An item's scan or PDF, as page images."""

import io
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import pypdfium2 as pdfium
from PIL import Image, ImageOps

from review_app.errors import Refused
from review_app.limits import MAX_DOCUMENT_BYTES, MAX_IMAGE_PIXELS
from review_app.store.documents import file_within
from scoring import Span

_IMAGE_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "TIFF", "BMP")
_BROWSER_FORMATS = {"JPEG": "image/jpeg", "PNG": "image/png", "WEBP": "image/webp"}
_PDF_LONG_SIDE = 2000
_PAGES_SEARCHED = 50
_MOST_BOXES = 100
# PDFium is not thread-safe.
_PDFIUM = threading.Lock()

Finder = Callable[[str], list[tuple[Span, str]]]
"""Given a page's text, the places to highlight."""


class DocumentUnavailable(Refused):
    pass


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
    name: str
    pages: int = 0
    boxes: list[Box] = field(default_factory=list)
    problem: str | None = None


def describe(folder: Path, name: str, find: Finder) -> Document:
    try:
        path = _located(folder, name)
        if _is_pdf(path):
            with _opened_pdf(path) as pdf:
                return Document(name, len(pdf), _boxes(pdf, find)[:_MOST_BOXES])
        with _opened_image(path) as image:
            return Document(name, getattr(image, "n_frames", 1) if image.format == "TIFF" else 1)
    except DocumentUnavailable as error:
        return Document(name, problem=str(error))


def page_image(folder: Path, name: str, page: int) -> tuple[bytes, str]:
    """The bytes and media type of a page, counted from 0."""
    path = _located(folder, name)
    return _rendered(path, path.stat().st_mtime_ns, page)


@lru_cache(maxsize=16)
def _rendered(path: Path, _modified: int, page: int) -> tuple[bytes, str]:
    if _is_pdf(path):
        with _opened_pdf(path) as pdf:
            if not 0 <= page < len(pdf):
                raise DocumentUnavailable(f"The document has no page {page + 1}.")
            scale = _PDF_LONG_SIDE / max(*pdf[page].get_size(), 1)
            picture = pdf[page].render(scale=scale).to_pil().copy()
        return _as_png(picture)
    with _opened_image(path) as image:
        if image.format in _BROWSER_FORMATS and page == 0:
            return path.read_bytes(), _BROWSER_FORMATS[image.format]
        image.seek(page)
        _refuse_huge(image)
        return _as_png(ImageOps.exif_transpose(image).convert("RGB"))


def _as_png(picture: Image.Image) -> tuple[bytes, str]:
    buffer = io.BytesIO()
    picture.save(buffer, "PNG", compress_level=1)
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
def _opened_pdf(path: Path) -> Iterator[pdfium.PdfDocument]:
    try:
        with _PDFIUM, pdfium.PdfDocument(path) as pdf:
            pdf.init_forms()  # Without this, a filled form is drawn blank.
            yield pdf
    except pdfium.PdfiumError:
        raise DocumentUnavailable("The PDF cannot be read: it is damaged or needs a password.") from None


@contextmanager
def _opened_image(path: Path) -> Iterator[Image.Image]:
    try:
        with Image.open(path, formats=_IMAGE_FORMATS) as image:
            _refuse_huge(image)
            yield image
    except Image.DecompressionBombError:
        raise _too_many_pixels() from None
    except (OSError, EOFError, ValueError, SyntaxError):
        raise DocumentUnavailable("The document cannot be read as an image or a PDF.") from None


def _refuse_huge(image: Image.Image) -> None:
    if image.width * image.height > MAX_IMAGE_PIXELS:
        raise _too_many_pixels()


def _too_many_pixels() -> DocumentUnavailable:
    return DocumentUnavailable(f"The image has more than the limit of {MAX_IMAGE_PIXELS:,} pixels.")


def _boxes(pdf: pdfium.PdfDocument, find: Finder) -> list[Box]:
    boxes = []
    for number in range(min(len(pdf), _PAGES_SEARCHED)):
        page = pdf[number]
        text = page.get_textpage()
        for span, mark in find(text.get_text_range()):
            for index in range(text.count_rects(span.start, span.end - span.start)):
                boxes.append(Box(number, *_on_page(page, text.get_rect(index)), mark))
    return boxes


def _on_page(page: pdfium.PdfPage, rectangle: tuple[float, ...]) -> tuple[float, float, float, float]:
    """From PDF points, whose origin is the crop box's bottom left before the page is turned."""
    left, bottom, right, top = page.get_bbox()
    width, height = max(right - left, 1), max(top - bottom, 1)
    corners = [((x - left) / width, (top - y) / height) for x, y in (rectangle[:2], rectangle[2:])]
    for _ in range(page.get_rotation() // 90):
        corners = [(1 - y, x) for x, y in corners]
    (x0, x1), (y0, y1) = (sorted(axis) for axis in zip(*corners, strict=True))
    return x0, y0, x1 - x0, y1 - y0
