"""Images and PDFs that a file holds within itself, set aside to become items' documents."""

import base64
import io
import re
import shutil
import weakref
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from review_app import limits

_DATA_URL = re.compile(r"data:[\w/+.;=-]{0,100};base64,")
_SUFFIXES = {b"\x89PNG": "png", b"\xff\xd8\xff": "jpg", b"GIF8": "gif", b"WEBP": "webp", b"%PDF-": "pdf"}
_HOLDERS = (
    "bytes",
    "data",
    "url",
    "image",
    "image_url",
    "source",
    "file",
    "file_data",
    "document",
    "inlineData",
)


def embedded(value: Any, bare: bool = False) -> list[bytes]:
    """Return the images and PDFs in a cell or a message's part: bytes, data URLs, or base64 under `data`.

    `bare` says that a string is base64 even without the start of a data URL.
    """
    if isinstance(value, list):
        return [content for member in value for content in embedded(member)]
    if isinstance(value, dict):
        return [content for key in _HOLDERS for content in embedded(value.get(key), key == "data")]
    if isinstance(value, str) and ((url := _DATA_URL.match(value)) or bare):
        with suppress(ValueError):
            value = base64.b64decode(value[url.end() if url else 0 :] + "==", altchars=b"-_")
    return [value] if isinstance(value, bytes) and _suffix(value) else []


def _suffix(content: bytes) -> str | None:
    start = content[8:12] if content.startswith(b"RIFF") else content
    return next((suffix for mark, suffix in _SUFFIXES.items() if start.startswith(mark)), None)


class Attachments:
    """Embedded documents, each named after its content. They stay on disk until this object is dropped."""

    def __init__(self) -> None:
        self.paths: dict[str, Path] = {}

    @cached_property
    def _folder(self) -> Path:
        folder = Path(mkdtemp(prefix="arbiter-"))
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        return folder

    def keep(self, contents: list[bytes]) -> str:
        """Save a document and return its name. An item has only one, so several images become one PDF."""
        stem = f"documents/{sha256(b''.join(contents)).hexdigest()[:16]}"
        content = (contents[1:] and _pages(contents)) or contents[0]
        name = f"{stem}.{_suffix(content)}"
        if name not in self.paths:
            self.paths[name] = self._folder / Path(name).name
            self.paths[name].write_bytes(content)
        return name


def _pages(contents: Iterable[bytes]) -> bytes | None:
    from PIL import Image

    with suppress(OSError, ValueError, Image.DecompressionBombError):
        images = [Image.open(io.BytesIO(content)) for content in contents]
        if sum(image.width * image.height for image in images) <= limits.MAX_IMAGE_PIXELS:
            first, *further = (image.convert("RGB") for image in images)
            first.save(pdf := io.BytesIO(), "PDF", save_all=True, append_images=further)
            return pdf.getvalue()
    return None
