"""Small invented benchmarks, and the command, for any test."""

import json
import os
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from review_app.commands import arbiter as command_group

ARBITER = str(Path(sys.executable).with_name("arbiter"))
REPOSITORY = Path(__file__).parent.parent
NO_CONTROLS = "[review]\ncontrol_rate = 0\ncontrol_min = 0\n"


def missing_program(name):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")


def arbiter(*arguments, code=0):
    """Run the command in this process. An exception that would be a traceback fails the test."""
    result = CliRunner().invoke(command_group, [str(part) for part in arguments], catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


def write_jsonl(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), encoding="utf-8")
    return path


def parse_jsonl(text):
    return [json.loads(line) for line in text.split("\n") if line]


def files_in(folder):
    """Every file's bytes, the cache and the locks aside."""
    found = (
        path for path in folder.rglob("*") if path.is_file() and not {".cache", ".locks"} & {*path.parts}
    )
    return {str(path.relative_to(folder)): path.read_bytes() for path in found}


def overwrite(path, content):
    path.chmod(0o644)
    path.write_bytes(content)


class Bench:
    """A desk on an empty workspace, and short ways to fill and read it."""

    def __init__(self, desk, scratch):
        self.desk, self.scratch, self.root = desk, scratch, desk.workspace
        self.folder = self.root / "benchmarks" / "main"
        self._files = 0

    def file(self, rows):
        self._files += 1
        return write_jsonl(self.scratch / f"file-{self._files}.jsonl", rows)

    def add(self, replies, keys=None, grid=None, **options):
        """`replies` has a list a model, of replies or rows; `keys` has references or `item()`s."""
        if keys is not None:
            items = [key if isinstance(key, Item) else {"reference": key} for key in keys]
            options["items"] = self.file(
                {"id": f"q{n}", "question": f"Question {n}?"} | item for n, item in enumerate(items, 1)
            )
        if grid is not None:
            options["grid"] = self.scratch / "grid.toml"
            options["grid"].write_text(grid, encoding="utf-8")
        rows = [
            {"item": f"q{n}", "model": model} | (reply if isinstance(reply, dict) else {"reply": reply})
            for model, given in replies.items()
            for n, reply in enumerate(given, 1)
            if reply is not None
        ]
        return self.desk.add(self.file(rows), **options)

    def add_doubtful(self, number, grid=NO_CONTROLS):
        """That many answers of one model, each of which needs review."""
        replies = [f"Perhaps the harbour of {word(n)}" for n in range(number)]
        return self.add({"ash": replies}, [f"Mount {word(n + 1000)}" for n in range(number)], grid)

    def judge(self, item, model, verdict, reviewer="reviewer-a", ruling=False, **more):
        row = {"item": item, "model": model, "verdict": verdict, "reviewer": reviewer} | more
        return self.desk.judge([row], ruling=ruling)

    def set_grid(self, text):
        (self.folder / "benchmark.toml").write_text(text, encoding="utf-8")

    def edit_item(self, item, **changes):
        rows = parse_jsonl((self.folder / "items.jsonl").read_text(encoding="utf-8"))
        write_jsonl(
            self.folder / "items.jsonl", (row | changes if row["id"] == item else row for row in rows)
        )

    def model(self, name):
        return next(model for model in self.desk.rank().models if model.model == name)

    def order(self):
        return [model.model for model in self.desk.rank().models]

    def outcome(self, item, model, field="answer"):
        wanted = item, model, field
        return next(r for r in self.desk.export("outcomes") if (r["item"], r["model"], r["field"]) == wanted)

    def events(self, kind):
        return [event for event in self.desk.export("audit") if event["kind"] == kind]

    def command(self, name, *arguments, code=0):
        return arbiter(name, *arguments, "-w", self.root, code=code)


class Item(dict):
    """Further columns of an item, where a bare dict would be a reference by field."""


def word(number):
    """A distinct made-up name with no digit in it."""
    return "".join(
        "bdfgklmnrt"[int(digit)] + "aeiou"[place % 5] for place, digit in enumerate(f"{number:04}")
    )
