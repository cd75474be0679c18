"""What the reader of a harness's log provides."""

from collections.abc import Callable
from typing import Any, NamedTuple

from review_app.intake.collector import Collector
from review_app.intake.files.source import Records


class Harness(NamedTuple):
    recognises: Callable[[Any], bool]
    """Given a file's first record."""
    read: Callable[[Records, Collector], None]
    side_file: Callable[[Any], str | None] = lambda first: None
    """What to say of one of its other files, which holds no answers, given that file's first record."""
