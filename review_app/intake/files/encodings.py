"""Telling which encoding a text file has."""

import codecs
import re
from pathlib import Path

_CHUNK = 2**20
_BEYOND_ASCII = re.compile(rb"[ -~]{0,20}+[\x80-\xff][^\n]{0,200}[\x80-\xbf]{0,3}")
_UNICODE = ("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
# In a few words no detector tells Western text from Central European (Tromsø, Tromsř), Greek or Mac.
_LEGACY = ("cp1252", "cp1251", "cp932", "gb18030", "cp949")
_NOISE = 0.05
"""The confidence that a lone é or £ can give to any script."""


def encoding_of(path: Path, given: str | None) -> tuple[str, str | None]:
    """The codec, and what to tell the user of it. `given` is for a file that is not Unicode."""
    sample = _not_utf8(path)
    if sample is None:
        return "utf-8-sig", None
    import chardet

    found = chardet.detect(sample, include_encodings=_UNICODE + _LEGACY, compat_names=False)
    name = codecs.lookup(
        found["encoding"] if found["encoding"] and found["confidence"] > _NOISE else "cp1252"
    ).name
    if name.startswith("utf"):
        return name, None
    name = given or name
    example = next((word for word in sample.decode(name, "replace").split() if not word.isascii()), "")
    advice = "" if given else " If that is wrong, save it as UTF-8, or give `add` the right --encoding."
    return name, f"It is not UTF-8, and was read as {name}, as in {example[-40:]!r}.{advice}"


def _not_utf8(path: Path) -> bytes | None:
    """The bytes that show it."""
    decoder = codecs.getincrementaldecoder("utf-8")()
    with path.open("rb") as file:
        start = file.read(4096)
        if start[:40].count(0) > 8 or start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            return start
        file.seek(0)
        try:
            while chunk := file.read(_CHUNK):
                decoder.decode(chunk)
            decoder.decode(b"", final=True)
        except UnicodeDecodeError as error:
            pieces = _BEYOND_ASCII.findall(error.object)[:500]
            # UTF-8 with a stray byte is refused when it is read, since any other reading spoils all of it.
            sound = sum(piece.decode(errors="ignore").encode() == piece for piece in pieces)
            return None if 2 * sound >= len(pieces) else b"\n".join(pieces)
    return None
