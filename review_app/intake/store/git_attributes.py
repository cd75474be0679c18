"""Keeping git from changing the line ends of files that are checked by their hashes."""

from pathlib import Path

_RULES = [f"/{folder}/** -text".encode() for folder in ("benchmarks", "runs", "verdicts", "published")]


def keep_bytes_in_git(workspace: Path) -> None:
    path = workspace / ".gitattributes"
    present = path.read_bytes() if path.exists() else b""
    if lacking := [rule for rule in _RULES if rule not in present.splitlines()]:
        with path.open("ab") as file:
            file.write(b"\n" if present else b"")
            file.write(b"\n".join([b"# Arbiter checks these files by hash.", *lacking, b""]))
