"""The example workspace that `arbiter demo` opens."""

import shutil
from pathlib import Path

from review_app.errors import Refused, Remedy
from review_app.store import atomic
from review_app.store.layout import benchmark_names, keep_bytes_in_git

_PACKAGED = Path(__file__).with_name("example_workspace")
_CHECKOUT = Path(__file__).parent.parent
_BENCHMARKS = ("grounding", "invoices", "earnings", "support")


def copy_example(target: Path) -> bool:
    """Copy the example into the new or empty folder `target`. Return False if a copy is there already."""
    if set(_BENCHMARKS) & set(benchmark_names(target)):
        return False
    if target.exists() and any(target.iterdir()):
        raise Refused(f"{target} is not empty.", Remedy("To use a new folder", "demo", "FOLDER"))
    source = _PACKAGED if _PACKAGED.is_dir() else _CHECKOUT
    with atomic.staged(target) as draft:
        (draft / "verdicts").mkdir()
        for name in _BENCHMARKS:
            for part in ("benchmarks", "runs"):
                shutil.copytree(source / part / name, draft / part / name, copy_function=shutil.copyfile)
            for log in (source / "verdicts").glob(f"{name}.audit.jsonl"):
                shutil.copyfile(log, draft / "verdicts" / log.name)
        shutil.copyfile(source / "benchmarks" / "README.md", draft / "benchmarks" / "README.md")
        atomic.make_read_only(draft / "runs")
        # The benchmarks go last: they are what marks the copy as whole.
        for part in ("runs", "verdicts", "benchmarks"):
            (draft / part).rename(target / part)
    keep_bytes_in_git(target)
    return True
