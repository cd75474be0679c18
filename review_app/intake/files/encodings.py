"""Telling which encoding a text file has."""

import codecs
import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

_CHUNK = 2**20
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_STRAYS_AS_WESTERN = "arbiter-strays-as-cp1252"
_BEYOND_ASCII = re.compile(rb"[\x80-\xff]+")
_WORD_BEYOND_ASCII = re.compile(rb"(?<![A-Za-z])[A-Za-z]{0,30}+[\x80-\xff][A-Za-z\x80-\xff]{0,200}")

# charset-normalizer takes short Western text for Baltic or DOS code pages. So Latin text is told by
# whether its letters belong to one language. Of equal fits, the first wins.
_WESTERN = ("àâæçéèêëîïôœùûüÿ", "äöüßé", "áéíñóúü", "áàâãçéêíóôõú", "àèéìòù", "åäöæøé", "áéíóúýþæðö")
_ALPHABETS = {
    "cp1252": _WESTERN,
    "cp1250": ("ąćęłńóśźż", "áčďéěíňóřšťúůýž", "áäčďéíĺľňóôŕšťúýž", "áéíóöőúüű", "ăâîşţ", "čćđšž"),
    "cp1254": ("çğıİöşüâ",),
    "cp1257": ("ąčęėįšųūž", "āčēģīķļņšūž"),
    "mac_roman": _WESTERN,
    "cp850": _WESTERN,
}
_PUNCTUATION = "‘’“”„«»–—…•€£¥°±×÷µ²³½¼¾§©®™¿¡ºª·\xa0"
_INSIDE_WORDS = "’–—…\xa0"
_OPENING = "‘„¿¡"
_OTHER_SCRIPTS = ("cp1251", "cp932", "gb18030", "cp949", "big5", "cp1253", "cp1255", "cp1256", "cp874")


class Encoding(NamedTuple):
    name: str
    errors: str = "strict"
    note: str | None = None
    """What to tell the user, where the encoding is a guess."""


def _as_western(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_STRAYS_AS_WESTERN, _as_western)


def encoding_of(path: Path) -> Encoding:
    with path.open("rb") as file:
        chunk = file.read(_CHUNK)
        if wide := _wide_encoding(chunk):
            return Encoding(wide)
        decoder = codecs.getincrementaldecoder("utf-8")()
        earlier = b""
        while chunk:
            try:
                beyond_ascii = not decoder.decode(chunk).isascii()
            except UnicodeDecodeError:
                return _guess(earlier + chunk + file.read(_CHUNK))
            earlier = chunk if beyond_ascii else earlier
            chunk = file.read(_CHUNK)
    return Encoding("utf-8-sig")


def _wide_encoding(head: bytes) -> str | None:
    for mark, name in _MARKS:
        if head.startswith(mark):
            return name
    even, odd = head[:40:2], head[1:40:2]
    for zeros, letters, name in ((odd, even, "utf-16-le"), (even, odd, "utf-16-be")):
        if zeros.count(0) > len(zeros) / 2 and 0 not in letters:
            return name
    return None


def _guess(sample: bytes) -> Encoding:
    runs = _BEYOND_ASCII.findall(sample)
    sound = [run for run in runs if run.decode("utf-8", "ignore").encode() == run]
    # Other scripts form valid UTF-8 by chance, but only in a small part of their bytes.
    if sample.startswith(codecs.BOM_UTF8) or sum(map(len, sound)) > 0.4 * sum(map(len, runs)):
        note = "It is UTF-8 with stray bytes, which were read as Windows-1252."
        return Encoding("utf-8-sig", _STRAYS_AS_WESTERN, note)
    words = Counter(_WORD_BEYOND_ASCII.findall(sample)[:5000])
    fit, name = max(((_fit(words, name), name) for name in _ALPHABETS), key=lambda fitted: fitted[0])
    if fit < 0.5 or sum(len(run) for run in runs if len(run) > 2) > 0.4 * sum(map(len, runs)):
        name = _other_script(list(words)) or name
    example = max(list(words)[:20], key=len, default=b"").decode(name, "replace")[:30]
    note = f"It is not UTF-8, and was read as {name}, as in {example!r}. If that is wrong, save it as UTF-8."
    return Encoding(name, "replace", note)


def _fit(words: Counter[bytes], name: str) -> float:
    """The share of the characters beyond ASCII that one language would have where they stand."""
    letters: Counter[str] = Counter()
    marks = total = 0
    for raw, times in words.items():
        word = raw.decode(name, "replace")
        for before, character, after in zip(f" {word}", word, f"{word[1:]} ", strict=False):
            if character.isascii():
                continue
            total += times
            if character in _PUNCTUATION:
                inside = before.isalpha() and (after.isalpha() or character in _OPENING)
                marks += times * (character in _INSIDE_WORDS or not inside)
            elif not (character.isupper() and before.islower()):
                letters[character] += times
    in_one = max(
        sum(times for letter, times in letters.items() if letter in alphabet + alphabet.upper())
        for alphabet in _ALPHABETS[name]
    )
    return (in_one + marks) / max(total, 1)


def _other_script(words: list[bytes]) -> str | None:
    from charset_normalizer import from_bytes

    best = from_bytes(b" ".join(words), cp_isolation=list(_OTHER_SCRIPTS)).best()
    return best.encoding if best else None
