"""The harnesses whose logs are recognised. Each is a module of this package that has a `HARNESS`."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

from review_app.intake.collector import Collector
from review_app.intake.files.archive import Archive
from review_app.intake.files.source import NothingToRead, Records, Source
from review_app.intake.harnesses import inspect_ai
from review_app.intake.harnesses.log import Log
from review_app.intake.tables.cells import BadValue

_MODULES = (
    "inspect_ai",
    "lm_eval",
    "promptfoo",
    "kaggle",
    "openai_batch",
    "anthropic_batch",
    "gemini_batch",
    "deepeval",
    "helm",
    "openai_evals",
    "opencompass",
    "lighteval",
    "simple_evals",
)


class SideFile(NothingToRead):
    """A harness's file that holds no answers. It is read along with the log that it belongs to."""


def read_log(source: Source, file: Records | None, collector: Collector) -> bool:
    """Read a file if it is a harness's log, and return whether it was one.

    `file` holds the source's records if it is JSON or Parquet.
    """
    log = Log(source, collector)
    if source.is_archive:
        with Archive(source) as archive, reporting_shape(inspect_ai.HARNESS.name, source):
            return inspect_ai.read_archive(archive, log)
    if not file:
        return False
    harnesses = [import_module(f"{__package__}.{name}").HARNESS for name in _MODULES]
    for harness in harnesses:
        if harness.recognises(file.first):
            with reporting_shape(harness.name, source):
                harness.read(file, log)
            return True
    for harness in harnesses:
        if harness.is_side_file(file.first):
            raise source.error(harness.side_file_error, kind=SideFile)
    return False


@contextmanager
def reporting_shape(program: str, source: Source) -> Iterator[None]:
    """Turn the errors that an unexpected shape of `program`'s file causes into a message with the row."""
    try:
        yield
    except BadValue as error:
        raise source.error(error.message) from None
    except KeyError as key:
        raise source.error(f"it lacks {key}, which {program} writes") from None
    except (TypeError, AttributeError, IndexError, ValueError) as error:
        raise source.error(f"it is not laid out as {program} writes it ({error})") from None
