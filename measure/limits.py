"""How quickly, and in how much memory, big files are read and files past the limits are refused.

    python measure/limits.py [--rows 1000000] [--only NAME]

Each file is made in a temporary folder and read in a process of its own. Exits 1 where a file past
a limit is not refused with that limit's message within 10 CPU seconds and 1 GiB. Needs a Unix.
"""

import argparse
import csv
import json
import os
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, repeat
from pathlib import Path
from typing import NamedTuple

from review_app import limits

MOST_SECONDS = 10
MOST_MEBIBYTES = 1024
_MIB = 2**20
_ROW = b'{"item": "q1", "model": "ash", "reply": '
_READ = (
    "import sys, pathlib; from review_app.intake.answers import read_answers;"
    "print(len(read_answers([pathlib.Path(sys.argv[1])]).calls), 'answers')"
)
_ADD = "from review_app.commands import main; main()"


class Usage(NamedTuple):
    code: int
    said: str
    seconds: float
    mebibytes: float


def mebibytes_of(piece: bytes, size: int) -> Iterator[bytes]:
    """A little more than `size` bytes, never all in memory: a child would count them as its own."""
    return repeat(piece * (_MIB // len(piece)), size // (_MIB - len(piece)) + 1)


def text(start: bytes, piece: bytes, size: int, end: bytes = b"") -> Callable[[Path], None]:
    def write(path: Path) -> None:
        with path.open("wb") as file:
            file.writelines(chain([start], mebibytes_of(piece, size), [end]))

    return write


def sparse(path: Path) -> None:
    with path.open("wb") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)


def archive(first: str, member: str, size: int, declared: int | None = None) -> Callable[[Path], None]:
    def write(path: Path) -> None:
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as zipped:
            zipped.writestr(first, '{"version": 2, "eval": {"model": "ash", "task": "t"}}')
            with zipped.open(member, "w") as stream:
                stream.writelines(mebibytes_of(b" ", size))
            if declared:
                zipped.getinfo(member).file_size = declared

    return write


def parquet(reply: str, rows: int) -> Callable[[Path], None]:
    """Written by another process, whose memory the reader would otherwise count as its own."""
    code = (
        "import sys, pyarrow as pa, pyarrow.parquet as pq;"
        f"zeros = pa.repeat(pa.scalar(0, 'int8'), {rows});"
        f"cells = dict(item='q1', model='ash', reply={reply});"
        "table = pa.table({name: pa.DictionaryArray.from_arrays(zeros, [cells[name]]) for name in cells});"
        "pq.write_table(table, sys.argv[1], compression='zstd', store_schema=False)"
    )

    def write(path: Path) -> None:
        subprocess.run([sys.executable, "-c", code, path], check=True)

    return write


_SAMPLE, _STRINGS = "samples/1_epoch_1.json", "xl/sharedStrings.xml"
PAST_A_LIMIT: dict[str, tuple[Callable[[Path], None], str]] = {
    "file.jsonl": (sparse, "the limit for a file"),
    "document.json": (text(b'[{"a": 1},\n', b" ", limits.MAX_WHOLE_FILE_BYTES), "one JSON document"),
    "line.jsonl": (text(_ROW + b'"4"}\n' + _ROW + b'"', b"a", limits.MAX_LINE_BYTES), "the line is longer"),
    "reply.jsonl": (text(_ROW + b'"', b"a", limits.MAX_REPLY_CHARACTERS, b'"}'), "the reply is longer"),
    "nesting.jsonl": (text(_ROW, b"[", _MIB), "nested more than"),
    "values.json": (text(b"[", b"[],", 200 * _MIB, b"[]]"), "JSON values"),
    "strings.json": (text(b"[", b'"a",', 200 * _MIB, b'"a"]'), "JSON values"),
    "columns.csv": (text(b"item,model,reply", b",c", _MIB), "columns"),
    "separators.csv": (text(b"item,model,reply\n", b",", 60 * _MIB), "the row is past"),
    "open-quote.csv": (text(b'item,model,reply\nq1,ash,"', b"a" * 99 + b"\n", 100 * _MIB), "the row is past"),
    "rows.parquet": (parquet("'4'", limits.MAX_PARQUET_ROWS + 1), "it has more than"),
    "row.parquet": (parquet("'a' * 2**29", 1), "a row unpacks to"),
    "member.eval": (archive("header.json", _SAMPLE, limits.MAX_WHOLE_FILE_BYTES), "unpacks to more"),
    "false-size.eval": (archive("header.json", _SAMPLE, 1024 * _MIB, declared=100), "cannot be unpacked"),
    "unpacked.eval": (archive("header.json", _SAMPLE, _MIB, limits.MAX_UNPACKED_BYTES), "unpacks to more"),
    "unpacked.xlsx": (archive("xl/workbook.xml", _STRINGS, limits.MAX_WORKBOOK_UNPACKED_BYTES), "unpacks to"),
    "false-size.xlsx": (
        archive("xl/workbook.xml", _STRINGS, 1024 * _MIB, declared=100),
        "cannot be unpacked",
    ),
}


def answers(rows: int) -> Iterator[dict[str, str]]:
    for number in range(rows):
        reply = f"Adding both bins gives {number}.\n**ANSWER: {number:,}**"
        yield {"item": f"q{number // 10}", "model": f"m{number % 10}", "reply": reply}


def write_table(path: Path, rows: Iterable[dict[str, str]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        if path.suffix == ".jsonl":
            file.writelines(json.dumps(row) + "\n" for row in rows)
        else:
            writer = csv.DictWriter(file, ["item", "model", "reply"])
            writer.writeheader()
            writer.writerows(rows)


def run(code: str, *arguments: object) -> Usage:
    command = [sys.executable, "-c", code, *map(str, arguments)]
    child = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert child.stdout
    said = child.stdout.read().strip()
    _, status, usage = os.wait4(child.pid, 0)
    peak = usage.ru_maxrss / (_MIB if sys.platform == "darwin" else 1024)
    return Usage(os.waitstatus_to_exitcode(status), said, usage.ru_utime + usage.ru_stime, peak)


def report(name: str, usage: Usage, result: str) -> None:
    print(f"{name:<18}{usage.seconds:>7.1f} CPU s{usage.mebibytes:>7.0f} MiB  {result}", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--only", default="", help="Only the files with this in their name.")
    options = parser.parse_args()
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        for name in (name for name in ("answers.jsonl", "answers.csv") if options.only in name):
            write_table(path := Path(folder, name), answers(options.rows))
            usage = run(_READ, path)
            failures += usage.code != 0
            report(name, usage, usage.said)
        for name, (write, message) in PAST_A_LIMIT.items():
            if options.only not in name:
                continue
            write(path := Path(folder, name))
            usage = run(_ADD, "add", path, "-w", Path(folder, "workspace"))
            path.unlink()
            refused = usage.code == 2 and message in usage.said
            within = usage.seconds <= MOST_SECONDS and usage.mebibytes <= MOST_MEBIBYTES
            failures += not (refused and within)
            report(name, usage, "refused" if refused and within else f"FAILED: {usage.said[-200:]}")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
