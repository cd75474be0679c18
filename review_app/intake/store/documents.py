"""Items' scans and PDFs: bringing them into the benchmark's folder, and finding them there."""

import os
import warnings
from contextlib import suppress
from pathlib import Path, PurePosixPath

from review_app import limits
from review_app.intake.store.atomic import UNFINISHED, file_hash
from review_app.intake.store.layout import BenchmarkPaths

_FOLDER = "documents"


def path_within(folder: Path, name: str) -> Path | None:
    """Where `name` points, unless that is, links followed, outside the folder."""
    try:
        path = (folder / name.replace("\\", "/")).resolve()
        return path if path.is_relative_to(folder.resolve()) else None
    except (OSError, ValueError, RuntimeError):
        return None


def file_within(folder: Path, name: str) -> Path | None:
    path = path_within(folder, name)
    return path if path and os.path.isfile(path) else None  # noqa: PTH113, since Path's raises on a long name


def stored_name(paths: BenchmarkPaths, source: Path, folder: Path) -> str:
    """What to call a document, found under `folder`, in the benchmark's own folder."""
    name = PurePosixPath(source.relative_to(folder.resolve()).as_posix())
    if name.parts[0] != _FOLDER:
        name = _FOLDER / name
    taken = paths.folder / name
    if taken.is_file() and file_hash(taken) != (digest := file_hash(source)):
        name = name.with_stem(f"{name.stem}-{digest[:8]}")
    return str(name)


def limit_passed(document: Path) -> str | None:
    """The limit, in words, that keeps it from being shown."""
    from PIL import Image

    if document.stat().st_size > limits.MAX_DOCUMENT_BYTES:
        return limits.in_words(limits.MAX_DOCUMENT_BYTES)
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(document) as image:
            within = image.width * image.height <= limits.MAX_IMAGE_PIXELS
    except Image.DecompressionBombError:
        within = False
    except (OSError, ValueError):
        within = True
    return None if within else f"{limits.MAX_IMAGE_PIXELS:,} pixels"


def documents_signature(paths: BenchmarkPaths) -> list[tuple[str, int, int]]:
    """Changes when a document does. A verdict's basis covers the document that was shown."""
    signature = []
    for parent, folders, files in os.walk(paths.folder):
        folders[:] = [name for name in folders if not name.startswith(UNFINISHED)]
        for path in (Path(parent, name) for name in files):
            # An editor's temporary file can be gone a moment after it was listed.
            with suppress(OSError):
                if path not in (paths.grid, paths.items):
                    signature.append((str(path), (facts := path.stat()).st_size, facts.st_mtime_ns))
    return sorted(signature)
