"""The manifest of hashes that makes a run or a publication tamper-evident."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

import orjson

from review_app.errors import BadInput
from review_app.formats import FORMAT_VERSION, RUN_FORMAT, require_known_format
from review_app.store.atomic import file_hash

MANIFEST = "manifest.json"
# What file managers leave in any folder that they show.
_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini"}


class DamagedManifest(BadInput):
    """A folder's manifest is missing or cannot be read."""


def write_manifest(folder: Path, facts: dict[str, Any]) -> str:
    """Record `facts` and the hash of every file in the folder, and return the manifest's own hash."""
    manifest = {"format": FORMAT_VERSION, **facts, "files": _hashes(folder)}
    (folder / MANIFEST).write_bytes(
        orjson.dumps(manifest, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)
    )
    return file_hash(folder / MANIFEST)


def read_manifest(folder: Path, newest: int = RUN_FORMAT) -> dict[str, Any]:
    """Return a folder's manifest, and refuse one whose format is later than `newest`."""
    try:
        manifest = orjson.loads((folder / MANIFEST).read_bytes())
    except (OSError, orjson.JSONDecodeError):
        manifest = None
    if not isinstance(manifest, dict) or not isinstance(manifest.get("files"), dict):
        raise DamagedManifest(f"{folder / MANIFEST} is missing or damaged")
    require_known_format(manifest.get("format"), folder, newest)
    return manifest


def altered_files(folder: Path, newest: int = RUN_FORMAT, apart: Collection[str] = ()) -> list[str]:
    """Return a sentence for each file that differs from the manifest. The files in `apart` may be added."""
    try:
        recorded = read_manifest(folder, newest)["files"]
    except DamagedManifest as error:
        return [str(error)]
    found = _hashes(folder)
    changes = (
        dict.fromkeys(recorded.keys() - found.keys(), "removed")
        | dict.fromkeys(found.keys() - recorded.keys() - set(apart), "added")
        | {name: "altered" for name in recorded.keys() & found.keys() if recorded[name] != found[name]}
    )
    return [f"{folder / name} was {change}" for name, change in sorted(changes.items())]


def _hashes(folder: Path) -> dict[str, str]:
    return {
        path.relative_to(folder).as_posix(): file_hash(path)
        for path in sorted(folder.rglob("*"))
        if path.is_file() and path != folder / MANIFEST and path.name not in _LITTER
    }
