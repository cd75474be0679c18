"""`run` and `advise` against a real model, served on this machine.

    python measure/local_model.py [--transformers PROGRAM] [--model NAME]

It needs `transformers[serving]` and PyTorch, which may lie in another virtual environment, and downloads the
model. It asks a few invented questions, and has the same model judge the replies. Exits 1 where a reply, its
version, tokens or time is not stored, the token limit is not kept, or a call is made twice.
"""

import argparse
import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from review_app import Desk, Refused

MAX_TOKENS = 40
SOURCE = "The Orlisk plant shipped 322 panes in May. It is run by Veltrane Glassworks, and has 58 employees."
ITEMS: list[dict[str, str | None]] = [
    {"question": "How many panes were shipped in May?", "context": SOURCE, "reference": "322"},
    {"question": "Which company runs the plant?", "context": SOURCE, "reference": "Veltrane Glassworks"},
    {"question": "What was the plant's profit?", "context": SOURCE, "reference": None},
    {"question": "What is the capital of France?", "reference": "Paris"},
    {"question": "Explain at length why the sky is blue.", "reference": "Rayleigh scattering"},
]


@contextmanager
def served(program: str, model: str) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [program, "serve", model, "--host", "127.0.0.1", "--port", str(port), "--device", "cpu"]
    with subprocess.Popen([*command, "--dtype", "float32"], stdout=sys.stderr) as server:
        try:
            while server.poll() is None:
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(1)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


def trial(folder: Path, url: str, model: str) -> list[str]:
    items, grid = folder / "items.jsonl", folder / "grid.toml"
    items.write_text("".join(json.dumps({"id": f"q{n}"} | item) + "\n" for n, item in enumerate(ITEMS)))
    grid.write_text(f"[prompt]\ntemperature = 0\nmax_tokens = {MAX_TOKENS}\n")
    with Desk(folder / "workspace") as desk:
        desk.add(items=items, grid=grid)
        try:
            desk.run("no-such-model", base_url=url, concurrency=1)
        except Refused as refusal:
            print(f"A wrong name: {refusal}")
        refused = not desk.runs()
        desk.run(model, base_url=url, concurrency=2)
        rows = list(desk.export("answers"))
        for row, outcome in zip(rows, desk.export("outcomes"), strict=False):
            facts = f"{row['input_tokens']}+{row['output_tokens']} tokens, {row['latency_s']:.1f} s"
            print(
                f"{row['item']} {outcome['machine']:12} {facts}, cut off: {row['cut_off']}, {row['reply']!r}"
            )
        advised = desk.advise(model=model, base_url=url, concurrency=1, limit=2)
        print(f"Version: {rows[0]['model_version']}. Asked for advice on {advised.calls}.", *advised.warnings)
        checks = {
            "a wrong name stores nothing": refused,
            "every item has a reply": len(rows) == len(ITEMS) and all(row["reply"] for row in rows),
            "version, tokens and time are stored": all(
                row["model_version"] and row["input_tokens"] and row["latency_s"] for row in rows
            ),
            "the token limit is kept": all(row["output_tokens"] <= MAX_TOKENS for row in rows),
            "a cut-off is marked": any(row["cut_off"] for row in rows),
            "nothing is asked twice": desk.run(model, base_url=url).calls == 0,
            "advice is stored": advised.opinions == 2,
            "the workspace verifies": desk.verify()[0].ok,
        }
    return [check for check, holds in checks.items() if not holds]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--transformers", default="transformers", metavar="PROGRAM")
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct", metavar="NAME")
    given = parser.parse_args()
    os.environ.pop("OPENAI_API_KEY", None)
    with served(given.transformers, given.model) as url, tempfile.TemporaryDirectory() as folder:
        failed = trial(Path(folder), url, given.model)
    sys.exit(f"Not so: {'; '.join(failed)}." if failed else 0)


if __name__ == "__main__":
    main()
