"""What one `arbiter` command costs, for the scripts beside this one."""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

ARBITER = str(Path(sys.executable).with_name("arbiter"))
_RSS_UNIT = 1 if sys.platform == "darwin" else 1024


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_gib: float
    """Of the command and its workers together, sampled; or of the largest of them, if that is more."""

    def __str__(self) -> str:
        return f"{self.seconds:6.2f} s, {self.cpu_seconds:6.2f} CPU s, {self.peak_gib:.2f} GiB"


def command(*arguments: object) -> Cost:
    started = time.perf_counter()
    with tempfile.TemporaryFile() as messages:
        process = subprocess.Popen([ARBITER, *map(str, arguments)], stdout=messages, stderr=messages)
        with ThreadPoolExecutor(1) as pool:
            ended = threading.Event()
            together = pool.submit(_watch_memory, process.pid, ended)
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - started
            ended.set()
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            messages.seek(0)
            sys.exit(f"arbiter {arguments[0]} failed:\n{messages.read().decode()}")
    peak = max(usage.ru_maxrss * _RSS_UNIT, together.result())
    return Cost(seconds, usage.ru_utime + usage.ru_stime, peak / 2**30)


def _watch_memory(process: int, ended: threading.Event) -> int:
    peak = 0
    while not ended.wait(0.5):
        listing = subprocess.check_output(["ps", "-A", "-o", "pid=", "-o", "ppid=", "-o", "rss="], text=True)
        rows = ([*map(int, line.split())] for line in listing.splitlines())
        peak = max(peak, 1024 * sum(kib for pid, parent, kib in rows if process in (pid, parent)))
    return peak


def write_rows(path: Path, rows: Iterable[Mapping[str, object]]) -> Path:
    with path.open("w") as file:
        file.writelines(json.dumps(row) + "\n" for row in rows)
    return path
