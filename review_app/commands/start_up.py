"""Commands that need no data frame are spared the import of pandas."""

import sys


class _NoPandas:
    """An import hook that makes pandas look as if it were not installed."""

    def find_spec(self, name: str, *_: object, **__: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name)


def keep_pyarrow_from_loading_pandas() -> None:
    """Save about a fifth of the start-up time.

    When pyarrow first converts an array, it imports pandas to see whether that is installed, and remembers.
    This has it look while pandas is hidden. It still imports pandas when it is asked for a data frame.
    """
    import pyarrow as pa

    sys.meta_path.insert(0, _NoPandas())
    try:
        pa.array([])
    finally:
        del sys.meta_path[0]
