import copy
import json
import random
from contextlib import suppress
from functools import reduce
from operator import getitem

import pytest

from review_app import limits
from review_app.errors import BadInput
from review_app.intake import collector
from review_app.intake.answers import read_answers
from review_app.intake.files.source import Source
from review_app.intake.verdicts import read_verdicts
from review_app.store.settings import read_grid
from tests.intake import logs
from tests.intake.saving import ANSWERS, ITEMS, WAYS, as_json, as_jsonl, read_items

ARCHIVE = logs.inspect_archive([logs.inspect_sample(1, "4" * 5000)], zstd=True)
LONG_REPLY = [ANSWERS[0], ANSWERS[1] | {"reply": "4" * 5000}]
LOGS = {
    "inspect": logs.INSPECT_HEADER | {"samples": [logs.inspect_sample(1, [{"type": "text", "text": "4"}])]},
    "generated": logs.lm_generated(),
    "choice": logs.lm_choice("1"),
    "promptfoo": logs.promptfoo_file(logs.promptfoo_result()),
    "kaggle": logs.kaggle_run(logs.kaggle_subrun(1, logs.kaggle_request("Sum?", "4"), result={"id": 1})),
    "openai": logs.openai_line("1"),
    "anthropic": logs.anthropic_line("1"),
    "table": [ITEMS[0] | ANSWERS[0] | {"repeat": 1, "cost": 1, "latency": 1, "error": None, "score": 1}],
}


@pytest.mark.parametrize(
    ("limit", "value", "content", "message"),
    [
        ("MAX_FILE_BYTES", 100, as_jsonl(ANSWERS), "larger than 100 bytes"),
        ("MAX_WHOLE_FILE_BYTES", 100, as_json(ANSWERS), "the limit for one JSON document"),
        ("MAX_WHOLE_FILE_BYTES", 100, WAYS["book.xlsx"](ANSWERS), "the limit for a workbook"),
        ("MAX_WHOLE_FILE_BYTES", 4000, ARCHIVE, "samples/1_epoch_1.json unpacks to more"),
        ("MAX_UNPACKED_BYTES", 4000, ARCHIVE, "it unpacks to more"),
        ("MAX_WORKBOOK_UNPACKED_BYTES", 4000, WAYS["book.xlsx"](ANSWERS), "it unpacks to more"),
        ("MAX_LINE_BYTES", 4000, as_jsonl(LONG_REPLY), "row 2: the line is longer"),
        ("MAX_REPLY_CHARACTERS", 4999, as_jsonl(LONG_REPLY), "row 2: the reply is longer"),
        ("MAX_REPLY_CHARACTERS", 4999, ARCHIVE, "the reply is longer"),
        ("MAX_JSON_VALUES", 20, as_json(ANSWERS), "more than 20 JSON values"),
        ("MAX_COLUMNS", 2, WAYS["plain.csv"](ANSWERS), "more than 2 columns"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_is_read_within_a_limit_and_refused_past_it(
    files, monkeypatch, limit, value, content, message
):
    assert files.read("a", content).calls
    monkeypatch.setattr(limits, limit, value)
    assert message in files.refusal("a", content)


def test_commas_and_brackets_in_text_count_towards_no_limit(files, monkeypatch):
    monkeypatch.setattr(limits, "MAX_JSON_VALUES", 20)
    reply = '\\",[{' * 400
    assert files.read("a.json", as_json([ANSWERS[0] | {"reply": reply}])).column("reply") == [reply]


@pytest.mark.parametrize("depth", [limits.MAX_NESTING, 100_000])
def test_deep_nesting_is_refused(files, depth):
    def row(levels):
        return f'{{"item": "q1", "model": "ash", "reply": {"[" * levels}{"]" * levels}}}'

    assert files.read("a.jsonl", row(limits.MAX_NESTING - 1)).calls
    assert "nested more than 100 levels" in files.refusal("a.jsonl", row(depth))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('[{"a": 1},\n{"a": 2,}]', "row 2: it is not valid JSON: there is a comma too many"),
        ('[{"a": 1},\n]', "there is a comma too many"),
        ('[{"a": 1},\n// more\n]', "row 2: it is not valid JSON: JSON has no comments"),
        ('[{"a": 1},\n{"a": "b', "row 2: it is not valid JSON: it ends too soon"),
        ('[{"a": 1},\n{"a" 2}]', "row 2: it is not valid JSON: expecting ':' delimiter at column 6"),
    ],
)
def test_a_mistake_in_json_is_named_with_its_row(files, content, cause):
    assert cause in files.refusal("a.json", content)


def test_a_member_that_is_larger_than_it_declares_is_refused(files):
    entry = ARCHIVE.rindex(b"PK\x01\x02")
    content = ARCHIVE[: entry + 24] + (100).to_bytes(4, "little") + ARCHIVE[entry + 28 :]
    assert "not what the archive declares" in files.refusal("a.eval", content)


def test_a_long_file_reports_progress(files):
    reports = []
    content = "item,model,reply\n" + "".join(f"q{n},ash,4\n" for n in range(45_000))
    reading = read_answers(
        [files.write("a.csv", content)],
        opened=lambda path: Source(path, lambda *report: reports.append(report)),
    )
    assert len(reading.calls) == 45_000
    assert [(doing, done) for doing, done, _ in reports] == [
        ("Reading a.csv", 20_000),
        ("Reading a.csv", 40_000),
    ]


def outcome_of(read, *arguments, **options):
    """Any error but BadInput, which would be a traceback, fails the test."""
    with suppress(BadInput):
        read(*arguments, **options)
        return "read"
    return "refused"


@pytest.mark.parametrize("way", [*WAYS, "log.eval"])
def test_damaged_bytes_never_crash(files, way):
    whole = (
        ARCHIVE
        if way == "log.eval"
        else WAYS[way]([ITEMS[0] | row | {"verdict": "wrong"} for row in ANSWERS])
    )
    chance, outcomes = random.Random(1), set()
    for _ in range(25):
        at = chance.randrange(len(whole))
        path = files.write(way, whole[:at] + chance.choice([b"", chance.randbytes(1) + whole[at + 1 :]]))
        outcomes |= {outcome_of(read, path) for read in (read_items, read_verdicts, read_grid)}
        outcomes.add(outcome_of(read_answers, [path]))
    assert "refused" in outcomes


def places_in(value, path=()):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield (*path, key)
        yield from places_in(value[key], (*path, key))


@pytest.mark.parametrize("name", LOGS)
def test_a_value_of_the_wrong_kind_never_crashes(files, monkeypatch, name):
    # Naming and numbering are most of a small file's time, and see only the columns that Arrow has checked.
    for step in ("name_models", "number_repeats"):
        monkeypatch.setattr(collector, step, lambda calls, *_: calls)
    outcomes, log = set(), copy.deepcopy(LOGS[name])
    for *parents, last in places_in(LOGS[name]):
        place = reduce(getitem, parents, log)
        right = place[last]
        for place[last] in (None, "", "x", -1e99, True, [], [None], {"a": {}}):
            outcomes.add(outcome_of(read_answers, [files.write("a.json", json.dumps(log))], model="ash"))
        place[last] = right
    assert outcomes == {"read", "refused"}
