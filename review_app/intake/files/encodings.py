"""Telling which encoding a text file has."""

import codecs
import re
from pathlib import Path
from typing import Any, NamedTuple

_CHUNK = 2**20
_BEYOND_ASCII = re.compile(rb"[ -~]{0,20}+[\x80-\xff][^\n]{0,200}")
_WIDE = ("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
# In a few words no detector tells Western text from Central European (Tromsø, Tromsř), Greek or Mac.
_LEGACY = ("cp1252", "cp1251", "cp932", "gb18030", "cp949")
_NOISE = 0.05
"""The confidence that a lone é or £ can give to any script."""
_STRAYS = "arbiter-strays-as-cp1252"


class Encoding(NamedTuple):
    name: str
    errors: str = "strict"
    note: str | None = None
    """What to tell the user, where the file does not say."""


def _as_western(error: Any) -> tuple[str, int]:
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_STRAYS, _as_western)


def encoding_of(path: Path, given: str | None) -> Encoding:
    """`given` is for a file that is not Unicode."""
    with path.open("rb") as file:
        start = file.read(4096)
        if start[:40].count(0) > 8 or start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            return Encoding(_detected(start, _WIDE) or "utf-8-sig")
        file.seek(0)
        try:
            for _ in codecs.iterdecode(iter(lambda: file.read(_CHUNK), b""), "utf-8"):
                pass
        except UnicodeDecodeError as error:
            sample = b"\n".join(_BEYOND_ASCII.findall(error.object)[:500])
        else:
            return Encoding("utf-8-sig")
    # Other scripts form valid UTF-8 by chance, but only in a small part of their bytes.
    runs = re.findall(rb"[\x80-\xff]+", sample + start)
    sound = sum(len(run) for run in runs if run.decode(errors="ignore").encode() == run)
    if start.startswith(codecs.BOM_UTF8) or (not given and sound > 0.4 * sum(map(len, runs))):
        return Encoding("utf-8-sig", _STRAYS, "It is UTF-8 with stray bytes, which were read as cp1252.")
    name = given or _detected(sample, _LEGACY) or "cp1252"
    example = next((word for word in sample.decode(name, "replace").split() if not word.isascii()), "")
    advice = "" if given else " If that is wrong, save it as UTF-8, or give `add` the right --encoding."
    return Encoding(
        name, "replace", f"It is not UTF-8, and was read as {name}, as in {example[-40:]!r}.{advice}"
    )


def _detected(sample: bytes, among: tuple[str, ...]) -> str | None:
    import chardet

    found = chardet.detect(sample, include_encodings=among, compat_names=False, no_match_encoding=among[0])
    return found["encoding"] if found["confidence"] > _NOISE else None
