"""A document's pages as a model is sent them: upright, and small enough for every provider."""

import io
from pathlib import Path

from PIL import Image, ImageOps

from review_app.review.cards.pages import DocumentUnavailable, describe, page_image

MOST_PAGES = 100
# The strictest limits are 2,000 pixels a side, 5 MB an image and 20 MB a request, in base64.
_LONGEST_SIDE = 2000
_BYTES_A_PAGE, _BYTES_A_REQUEST = 3_500_000, 14_000_000


def pages_for_a_model(folder: Path, name: str) -> list[tuple[bytes, str]]:
    """Return the bytes and media type of each page."""
    document = describe(folder, name)
    if document.problem or document.pages > MOST_PAGES:
        raise DocumentUnavailable(document.problem or f"The document has more than {MOST_PAGES} pages.")
    most_bytes = min(_BYTES_A_PAGE, _BYTES_A_REQUEST // max(document.pages, 1))
    try:
        return [_fitted(*page_image(folder, name, page), most_bytes) for page in range(document.pages)]
    except (OSError, ValueError, SyntaxError):
        raise DocumentUnavailable("The document cannot be read as an image or a PDF.") from None


def _fitted(content: bytes, media_type: str, most_bytes: int) -> tuple[bytes, str]:
    """Return an image as it is if it can be sent so, and else as an upright JPEG within the limits."""
    with Image.open(io.BytesIO(content)) as image:
        # Providers ignore a photo's EXIF rotation, and have no need of the place where it was taken.
        if len(content) <= most_bytes and max(image.size) <= _LONGEST_SIDE and not image.getexif():
            return content, media_type
        upright = ImageOps.exif_transpose(image).convert("RGBA")
    page = Image.new("RGB", upright.size, "white")
    page.paste(upright, mask=upright)
    side = _LONGEST_SIDE
    while True:
        page.thumbnail((side, side))
        page.save(buffer := io.BytesIO(), "JPEG", quality=85)
        if buffer.tell() <= most_bytes:
            return buffer.getvalue(), "image/jpeg"
        side = int(max(page.size) * 0.85)
