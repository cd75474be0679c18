"""Adds the example workspace to a wheel or sdist, and no run or ledger of the checkout's user."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

BENCHMARKS = ("grounding", "invoices", "earnings", "support")


class ExampleHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        root = Path(self.root)
        home = "review_app/example_workspace/" if self.target_name == "wheel" else ""
        for path in _example_paths(root):
            build_data["force_include"][str(root / path)] = home + path


def _example_paths(root: Path) -> Iterator[str]:
    yield "benchmarks/README.md"
    for name in BENCHMARKS:
        log = f"verdicts/{name}.audit.jsonl"
        yield from (f"benchmarks/{name}", log)
        events = map(json.loads, (root / log).read_bytes().splitlines())
        yield from (f"runs/{name}/{event['run']}" for event in events if event["kind"] == "run-added")
