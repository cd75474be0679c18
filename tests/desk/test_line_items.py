"""Line items, from the files to a publication."""

import json
from decimal import Decimal

import pytest
from pytest import approx

from review_app import BadInput, KeyChange
from tests.support import NO_CONTROLS, REPOSITORY, Item, arbiter, parse_jsonl

BOLT, NUT, PIN = ({"name": name, "qty": qty} for name, qty in (("Bolt", "2"), ("Nut", "1"), ("Pin", "9")))
SWAPPED = [BOLT | {"qty": "1"}, NUT | {"qty": "2"}]
GRID = f"""{NO_CONTROLS}
[fields."vendor.vat"]
type = "identifier"
[fields.lines]
weight = 3
[fields."lines.name"]
type = "text"
[fields."lines.qty"]
type = "number"
"""


def reference(*rows):
    return {"vendor": {"vat": "FR 11"}, "lines": list(rows)}


def add(bench, grid=GRID, rows=(BOLT, NUT), **models):
    replies = {model: [json.dumps(reference(*given))] for model, given in models.items()}
    return bench.add(replies, [Item(reference=reference(*rows), context="Bolt 2, Nut 1")], grid)


def verdicts(bench):
    return {(row["model"], row["field"]) for row in bench.desk.export("outcomes") if row["verdict"]}


def test_cells_share_the_lists_weight_and_rank_by_column(bench):
    added = add(bench, same=[NUT, BOLT], swapped=SWAPPED, missing=[NUT], extra=[BOLT, NUT, PIN], empty=[])
    shares = {"same": 1, "swapped": 1 / 2, "missing": 1 / 2, "extra": 2 / 3, "empty": 0}
    ranking = bench.desk.rank()
    assert {m.model: m.machine_score for m in ranking.models} == approx(
        {m: (1 + 3 * s) / 4 for m, s in shares.items()}
    )
    by_field = {name: part.score for name, part in bench.model("swapped").fields.items()}
    assert by_field == {"vendor.vat": 1, "lines.name": 1, "lines.qty": 0}
    assert [m.model for m in ranking.models if m.hallucination_rate] == ["extra"]
    counts = bench.desk.diff("same", "swapped").counts
    assert [(count.name, count.broken) for count in counts if count.by == "field"] == [("lines.qty", 2)]
    assert added.warnings == ranking.warnings == []


def test_a_verdict_file_names_a_cell(bench):
    add(bench, ash=SWAPPED, elm=[BOLT, NUT, PIN])
    bench.judge("q1", "ash", "correct", field="lines[2].qty")
    bench.judge("q1", "elm", "correct", field="lines[+1].name")
    assert [bench.model(name).score for name in ("ash", "elm")] == approx([(1 + 9 / 4) / 4, (1 + 15 / 6) / 4])
    with pytest.raises(BadInput, match=r"lines\[1\].qty"):
        bench.judge("q1", "ash", "correct", field="lines.qty")


@pytest.mark.parametrize(
    ("critical", "through"), [("[fields.lines]", ["ash"]), ('[fields."lines.name"]', ["ash", "elm"])]
)
def test_a_list_or_a_column_can_be_critical(bench, critical, through):
    grid = GRID.replace(critical, critical + "\ncritical = true")
    add(bench, grid, ash=[NUT, BOLT], elm=SWAPPED, oak=[BOLT, NUT, NUT])
    assert sorted(m.model for m in bench.desk.rank().models if m.straight_through) == through
    assert not any(result.faults for result in bench.desk.verify(bench.desk.publish(provisional=True)))


def test_a_list_with_no_rows_is_published(bench):
    add(bench, rows=[], ash=[], elm=[PIN])
    assert [bench.model(name).machine_score for name in ("ash", "elm")] == [1, 1 / 4]
    folder = bench.desk.publish(provisional=True, withhold=True)
    assert not any(result.faults for result in bench.desk.verify(folder))


def test_a_misspelt_column_is_named(bench):
    [warning] = add(bench, GRID + '[fields."lines.qyt"]', ash=[BOLT]).warnings
    assert "no item has: the field 'lines.qyt'" in warning and "lines.qty" in warning


def test_a_verdict_stays_with_the_rows_that_were_seen(bench):
    add(bench, ash=[BOLT | {"qty": "3"}, NUT | {"qty": "3"}])
    bench.judge("q1", "ash", "correct", field="lines[1].qty")
    bench.set_grid(GRID.replace("weight = 3", "weight = 2") + "tolerance = 0.5")
    assert verdicts(bench) == {("ash", "lines[1].qty")}
    for rows in ([NUT | {"qty": "2"}, BOLT], [BOLT | {"name": "Bolts"}, NUT]):
        bench.edit_item("q1", reference=reference(*rows))
        assert verdicts(bench) == set()


def test_an_outvoted_cell_is_corrected_and_the_correction_keeps_to_its_row(bench):
    rows = [BOLT, NUT | {"qty": "4"}]
    add(bench, ash=rows, elm=rows[::-1], oak=[BOLT, NUT])
    [suspect] = bench.desk.suspect_keys()
    assert (suspect.field, suspect.other_answer) == ("lines[2].qty", "4")
    bench.command(
        "key", "correct", "q1", "--field", "lines[2].qty", "--answer", "4", "--reason", "misread", "--yes"
    )
    assert (bench.model("ash").score, bench.desk.suspect_keys()) == (1, [])
    bench.edit_item("q1", reference=reference(BOLT, PIN | {"qty": "1"}, NUT))
    assert bench.desk.compare("q1").item.reference["lines"][1]["qty"] == "1"


def test_a_row_that_most_models_add_makes_the_list_suspect(bench):
    add(bench, ash=[BOLT, NUT, PIN], elm=[PIN, BOLT, NUT], oak=[BOLT, NUT])
    [suspect] = bench.desk.suspect_keys()
    assert (suspect.field, suspect.other_answer, suspect.models_against) == ("lines[+]", "Pin", 2)
    with pytest.raises(BadInput, match="Add a row"):
        bench.desk.change_keys([KeyChange("correct", "q1", "lines[+]", ["Pin"])], "left out")
    bench.desk.change_keys([KeyChange("keep", "q1", "lines[+]")], "it is not on the invoice")
    assert bench.desk.suspect_keys() == []


def test_an_overturned_cell_becomes_a_case_that_check_repeats(bench):
    add(bench, ash=SWAPPED, elm=[BOLT, NUT, NUT])
    bench.judge("q1", "ash", "correct", field="lines[2].qty")
    bench.judge("q1", "ash", "wrong", field="lines[2].name")
    bench.judge("q1", "elm", "correct", field="lines[+1].qty")
    cases = list(bench.desk.export("cases"))
    checked = arbiter("check", bench.file(cases), "--format", "jsonl", code=1).stdout.splitlines()
    assert sorted(case["kind"] for case in cases) == ["different-value", "exact", "extra-row"]
    assert [json.loads(line)["rule"] for line in checked] == [case["kind"] for case in cases]


def test_the_examples_lines_add_up_to_its_totals():
    for item in parse_jsonl((REPOSITORY / "benchmarks/invoices/items.jsonl").read_text(encoding="utf-8")):
        invoice = item["reference"]
        net = sum(Decimal(line["amount"]) for line in invoice["lines"])
        assert net + Decimal(invoice["tax"] or 0) == Decimal(invoice["total"])
