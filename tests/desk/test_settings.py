import hashlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from review_app import BadInput, Refused
from review_app.store.settings import parse_grid, starter_grid
from review_app.store.settings_edit import edited
from tests.support import NO_CONTROLS, Item, files_in

COMMENTED = """\
question = "Which?"  # ask finance

# The total matters most.
[fields.total]
weight = 2  # was 3

# Few reviewers this month.
[review]
control_rate = 0
control_min = 0
"""
BILLS = [{"total": "10.00", "vendor": "Oru"}]
REPLIES = {"ash": ['{"total": "10.00", "vendor": null}'], "elm": ['{"total": null, "vendor": "Oru"}']}


def test_a_change_keeps_each_comment_beside_what_it_explains(bench):
    bench.add(REPLIES, BILLS, COMMENTED)
    fields = {"total": {"weight": 1, "critical": True}, "vendor": {"weight": 3}}
    bench.desk.change_settings({"question": "Who?", "locale": "de_DE", "fields": fields})
    assert list(filter(None, bench.desk.settings().splitlines())) == [
        'locale = "de_DE"',
        'question = "Who?"  # ask finance',
        "# The total matters most.",
        "[fields.total]",
        "weight = 1  # was 3",
        "critical = true",
        "[fields.vendor]",
        "weight = 3",
        "# Few reviewers this month.",
        *NO_CONTROLS.splitlines(),
    ]


def test_the_preview_is_the_ranking_that_follows_and_stores_nothing(bench):
    bench.add(REPLIES, BILLS, COMMENTED)
    changes, before = {"fields": {"vendor": {"weight": 3}}}, files_in(bench.root)
    effect = bench.desk.preview_settings(changes)
    assert (files_in(bench.root), bench.order()) == (before, ["ash", "elm"])
    assert ("fields.vendor.weight", "1", "3") in effect.differences
    bench.desk.change_settings(changes, over=effect.over)
    assert [(m.model, m.score) for m in effect.ranking.models] == [("elm", 0.6), ("ash", 0.4)]
    assert [(m.model, m.score) for m in bench.desk.rank().models] == [("elm", 0.6), ("ash", 0.4)]


def test_the_preview_tells_of_cases_that_it_opens_and_of_a_name_that_no_item_has(bench):
    bench.add(REPLIES, BILLS, COMMENTED)
    effect = bench.desk.preview_settings({"review": {"control_rate": 1}, "fields": {"totl": {"weight": 3}}})
    assert "becomes provisional, with 4 more cases" in effect.sentences[0] and "'totl'" in effect.sentences[1]


def test_the_ledger_has_each_value_and_a_withheld_publication_only_the_names(bench):
    bench.add(REPLIES, BILLS, f'guidelines = "The secret is Oru."\n{NO_CONTROLS}')
    bench.desk.change_settings({"guidelines": None}, "It gave an answer away.")
    [event] = bench.events("settings-changed")
    assert event["note"] == "It gave an answer away.\nguidelines: The secret is Oru. → not set"
    assert event["grid_hash"] == hashlib.sha256((bench.folder / "benchmark.toml").read_bytes()).hexdigest()
    folder = bench.desk.publish(withhold=True, pseudonyms=True)
    log = (folder / "audit.jsonl").read_text()
    assert bench.desk.verify(folder)[0].ok and "secret" not in log and '"settings":["guidelines"]' in log


@pytest.mark.parametrize(
    ("changes", "over", "error", "said"),
    [
        ({"question": "Who?"}, "as it was", Refused, "changed meanwhile"),
        ({"fields": {"total": {"weight": 9}}}, None, BadInput, "fields.total.weight is 9"),
        ({"rank_bye": "score"}, None, BadInput, "Did you mean 'rank_by'"),
        ("question = Who", None, BadInput, "Put text in quotes"),
        ({"question": object()}, None, BadInput, "benchmark.toml: "),
        ("#" * 2**21, None, BadInput, "1 MiB"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_refused_change_changes_nothing(bench, changes, over, error, said):
    bench.add(REPLIES, BILLS, COMMENTED)
    before = files_in(bench.root)
    with pytest.raises(error, match=said):
        bench.desk.change_settings(changes, over=over)
    assert files_in(bench.root) == before


def test_a_change_that_the_ledger_cannot_record_is_taken_back(bench, monkeypatch):
    bench.add(REPLIES, BILLS, COMMENTED)

    def full(*_):
        raise OSError("No space left on device")

    monkeypatch.setattr("review_app.ledger.chain.Chain.append", full)
    with pytest.raises(OSError, match="No space"):
        bench.desk.change_settings({"question": "Who?"})
    assert bench.desk.settings() == COMMENTED


def test_fields_are_proposed_from_every_item_with_what_their_references_read_as(bench):
    bill = {"due": None, "vendor": {"vat": "FR-1129"}, "lines": [{"qty": "2"}, {"qty": "3"}]}
    late = Item(reference=bill | {"due": "2020-03-04", "note": "paid"}, task="late")
    bench.add({"ash": ["{}"]}, [*[bill] * 30, late])
    assert [(f.name, f.shape, f.example, f.reads_as) for f in bench.desk.fields()] == [
        ("due", "value", "2020-03-04", "date"),
        ("vendor.vat", "value", "FR-1129", "identifier"),
        ("lines", "rows", None, None),
        ("lines.qty", "column", "2", "integer"),
        ("note", "value", "paid", "open"),
    ]
    assert bench.desk.tasks() == ["late"]


def test_a_layout_that_an_edit_would_disturb_is_refused(bench):
    bench.add(REPLIES, BILLS, "fields.total.weight = 2\nfields.vendor.weight = 2\n")
    with pytest.raises(BadInput, match="Edit it as text"):
        bench.desk.change_settings({"fields": {"tax": {"weight": 3}}})
    bench.desk.change_settings({"fields": {"total": {"weight": 3}}})
    assert bench.desk.settings() == "fields.total.weight = 3\nfields.vendor.weight = 2\n"


LAYOUTS = [
    "",
    starter_grid(),
    COMMENTED,
    "fields = { total = { weight = 2 } }\nreview.seed = 4",
    "[fields.total]\nweight = 2\n[review]\n[fields.tax]\n# none",
    "[fields]\ntotal = { weight = 2 }\n[tasks]",
]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.sampled_from(LAYOUTS),
    st.text(st.sampled_from("a.\"'\\\n\r\t#é\x7f [=")),
    st.sampled_from(["total", "tax", "a.b", 'é "']),
)
def test_any_text_and_name_survive_however_the_file_is_laid_out(layout, text, name):
    changes = {"guidelines": text, "prompt": {"system": text}, "review": {"widen": False}}
    new = edited(layout, changes | {"fields": {name: {"critical": True}}})
    grid, before = parse_grid(new, "new"), parse_grid(layout, "old")
    assert (grid.guidelines, grid.prompt.system, grid.review.widen) == (text, text, False)
    assert grid.fields[name].critical and grid.review.seed == before.review.seed
    assert all(grid.fields[old].weight == spec.weight for old, spec in before.fields.items())
    assert all(line in new for line in layout.splitlines() if line.startswith("#"))
