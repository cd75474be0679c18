"""Nested fields and lists of rows."""

import hashlib
import json
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring import NO_REFERENCE, Grid, Item, ItemScorer
from scoring.answers.rows import AlignedRows
from scoring.answers.scorer import reference_warnings
from scoring.grader import grader_of
from scoring.identity import shown_answer

BOLT, NUT, PIN = ({"name": name, "qty": qty} for name, qty in (("Bolt", "2"), ("Nut", "1"), ("Pin", "9")))
GRID = Grid(
    fields={
        "lines.name": {"type": "text"},
        "lines.qty": {"type": "number", "aliases": ["count"]},
        "vendor": {"aliases": ["seller"]},
        "vendor.vat": {"type": "identifier"},
    }
)
SOURCE = "Order: Bolt x 2, Nut x 1. Washer x 7 to follow."
LETTERS = {"correct": "c", "wrong": "w", "needs-review": "?"}


def sort(reply, rows=(BOLT, NUT), grid=GRID, cut_off=False, reference=None, **facts):
    item = Item(id="a", reference=reference or {"total": "5", "lines": list(rows)}, **facts)
    text = reply if isinstance(reply, str) else json.dumps({"total": 5, "lines": reply})
    return {row.field: row for row in ItemScorer(grid, item).sort(text, cut_off) if row.field != "total"}


def letters(fields):
    """A letter a field, in capitals for a hallucination."""
    return "".join(
        LETTERS[f.outcome].upper() if f.hallucination else LETTERS[f.outcome] for f in fields.values()
    )


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([{"name": "NUT", "count": 1.0}, BOLT], "cccc"),
        ([BOLT | {"qty": "1"}, NUT | {"qty": "2"}], "cwcw"),
        ([NUT], "wwcc"),
        ([], "wwww"),
        (None, "wwww"),
        ([BOLT, BOLT, NUT], "ccccww"),
        ([BOLT, NUT, PIN], "ccccWW"),
        ([BOLT, NUT, {"name": "Washer", "qty": 7}], "ccccww"),
        ([BOLT, NUT, {"name": "Pin", "qty": "N/A"}], "ccccWw"),
        ([BOLT, PIN], "ccWW"),
        ([BOLT, NUT, {"name": None, "qty": ""}], "cccc"),
        ([BOLT, {"name": "Nut"}], "cccw"),
        ([BOLT, {"name": "Nut", "pieces": 1}], "ccc?"),
        ([BOLT, NUT | {"qty": {"value": 1, "confidence": 0.4}}], "cccc"),
        ([BOLT | {"note": "zinc"}, NUT], "cccc"),
        ({"value": [BOLT, NUT], "confidence": 1}, "cccc"),
        (BOLT, "ccww"),
        ([["Bolt", 2], ["Nut", 1]], "????"),
        (["2 Bolt", "1 Nut"], "????"),
    ],
)
def test_each_cell_has_its_own_outcome(rows, expected):
    assert letters(sort(rows, context=SOURCE)) == expected


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("", "wwww"),
        ("I cannot determine the lines.", "wwww"),
        ("Two bolts and a nut.", "????"),
        ('{"total": 5}', "wwww"),
        (json.dumps({"total": 5, "items": [BOLT, NUT]}), "????"),
        (json.dumps({"invoice": {"lines": [NUT, BOLT]}}), "cccc"),
        (f"Here: {{'lines': {[BOLT, NUT]},}}", "cccc"),
        (json.dumps({"lines": [BOLT, NUT]}) + "\nWait, that is wrong.", "????"),
        (json.dumps({"lines": [BOLT]}) + "\n" + json.dumps({"lines": [BOLT, NUT]}), "????"),
        ("total: 5\nlines:\n  - name: Nut\n    qty: 1\n  - {name: Bolt, qty: 3}\n\nThat is all.", "cwcc"),
        (
            "Total: 5\nLines:\n\n| Name | Qty |\n|:--|--:|\n| **Bolt** | 2 |\n| Nut | 4 |\nThat is all.",
            "cccw",
        ),
        ("<r><lines><l><name>Nut</name><qty>1</qty></l><l name='Bolt' qty='2'/></lines></r>", "cccc"),
        ("<r><lines><l><name>Nut</name><qty>1</qty></l></lines></r>", "wwcc"),
        ("<r><lines name='Nut' qty='1'/><lines name='Bolt' qty='2'/></r>", "cccc"),
        ("<r><lines><l><name>Nut</name><qty>1</qty></l><l><name>Bo", "????"),
    ],
)
def test_the_rows_are_found_in_any_notation_or_left_to_a_person(reply, expected):
    assert letters(sort(reply)) == expected


def test_cells_are_named_by_the_references_rows_and_found_in_the_reply():
    reply = json.dumps({"lines": json.dumps([PIN | {"name": 'Pin "é" 😀'}, NUT, BOLT])})
    fields = sort(reply)
    assert list(fields) == [f"lines[{row}].{column}" for row in (1, 2, "+1") for column in BOLT]
    assert [reply[f.start : f.end] for f in fields.values()][:4] == ["Bolt", "2", "Nut", "1"]
    assert [f.rule for f in fields.values()] == ["exact"] * 4 + ["extra-row"] * 2


def test_no_cell_of_an_unfinished_list_is_decided():
    whole = json.dumps({"lines": [BOLT | {"qty": "3"}, NUT], "total": 5})
    for length in range(1, whole.index("]") + 1):
        assert set(letters(sort(whole[:length]))) == {"?"}, whole[:length]
    assert letters(sort(whole[:-2])) == "?w??"
    assert letters(sort("lines:\n- name: Bolt\n  qty: 2\n", cut_off=True)) == "????"


def test_a_null_cell_is_earned_only_in_a_row_that_is_there():
    rows = [BOLT | {"qty": None}, NUT | {"qty": None}]
    assert letters(sort([{"name": "Bolt"}, NUT], rows)) == "cccW"
    assert letters(sort([rows[0]], rows)) == "ccww"


@pytest.mark.parametrize("grid", [GRID, Grid()])
def test_a_reference_with_no_rows_asks_for_none(grid):
    for reply in ([], None, '{"total": 5}', "<r><total>5</total><lines/></r>"):
        assert [(f.field, f.outcome) for f in sort(reply, [], grid).values()] == [("lines", "correct")]
    assert letters(sort([PIN], [], grid)) == "WW"


@pytest.mark.parametrize("reply", [[NUT, BOLT], {"answer": [NUT, BOLT]}, {"parts": [NUT, BOLT]}])
def test_the_whole_reference_may_be_rows(reply):
    fields = sort(json.dumps(reply), reference=[BOLT, NUT])
    assert (next(iter(fields)), letters(fields)) == ("answer[1].name", "cccc")


def test_a_list_is_not_read_for_another_with_its_columns():
    fields = sort(json.dumps({"sent": [BOLT]}), reference={"sent": [BOLT], "owed": [BOLT]})
    assert letters(fields) == "ccww"
    assert letters(sort("|name|qty|\n|-|-|\n|Bolt|2|", reference={"sent": [BOLT], "owed": [NUT]})) == "????"


def test_each_table_goes_to_the_list_whose_columns_it_has():
    reply = "|rate|qty|\n|-|-|\n|20|5|\n\n|name|qty|\n|-|-|\n|Bolt|2|"
    assert letters(sort(reply, reference={"lines": [BOLT], "taxes": [{"rate": "20", "qty": "5"}]})) == "cccc"


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ('{"buyer": {"vat": "DE 22"}, "vendor": {"vat": "FR11"}}', "c"),
        ('{"buyer": {"vat": "FR 11"}, "vendor": {"vat": "DE 22"}}', "w"),
        ('{"buyer": {"vat": "FR 11"}, "vendor": {}}', "w"),
        ('{"buyer": {"vat": "FR 11"}}', "?"),
        ('{"seller": {"VAT": {"value": "FR 11"}}}', "c"),
        ('{"vendor_vat": "FR 11"}', "c"),
        ('{"vendor": null}', "w"),
        ('{"vendor": "Oru, FR 11"}', "?"),
        ('{"vendor": {"vat": "FR 1', "?"),
        ("vendor:\n  vat: FR 11\nbuyer:\n  vat: DE 22", "c"),
        ("**Vendor VAT:** FR 11", "c"),
    ],
)
def test_a_nested_field_is_read_under_its_own_object(reply, expected):
    assert letters(sort(reply, reference={"vendor": {"vat": "FR 11"}})) == expected


def test_models_that_give_the_same_row_share_its_cases():
    one, other = sort([BOLT, NUT]), sort(json.dumps({"lines": [PIN, BOLT]}, indent=2))
    assert one["lines[1].qty"].identity == other["lines[1].qty"].identity
    assert shown_answer(one["lines[1].qty"].identity) == "2"


def test_a_verdict_cannot_move_to_another_cell():
    def identity(rows, field):
        return sort(rows)[field].identity

    assert identity([BOLT], "lines[1].qty") != identity([BOLT | {"name": "Bolts"}], "lines[1].qty")
    assert identity([BOLT], "lines[2].qty") != identity([BOLT | {"qty": "5"}], "lines[2].qty")
    assert identity([BOLT, NUT, PIN], "lines[+1].qty") != identity([BOLT, NUT, PIN, PIN], "lines[+1].qty")


def test_a_cells_identity_is_fixed():
    row = hashlib.sha256(b'{"name":"Bolt","qty":"2"}').hexdigest()
    assert sort([BOLT, NUT])["lines[1].qty"].identity == f"\tcell::{row}:\tjson:2"


ROWS = st.lists(
    st.fixed_dictionaries(
        {
            "name": st.sampled_from(["Bolt", "Washer", "Pin"]),
            "qty": st.sampled_from("123"),
            "bin": st.sampled_from("78"),
        }
    ),
    min_size=1,
    max_size=4,
)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(ROWS, ROWS)
def test_no_pairing_earns_more_and_order_plays_no_part(ours, theirs):
    fields, backwards = sort(theirs, ours), sort(theirs[::-1], ours)
    fewer, more = sorted((ours, theirs), key=len)
    most = max(
        sum(a[column] == b[column] for a, b in zip(fewer, order, strict=False) for column in a)
        for order in permutations(more)
    )
    assert (letters(fields).count("c"), len(fields)) == (most, 3 * len(more))
    assert letters(fields) == letters(backwards)


def test_a_long_list_is_matched_although_no_row_is_verbatim():
    ours = [{"name": f"Part {n * 7919 % 1000}", "qty": str(n % 9 + 1)} for n in range(120)]
    theirs = [{"name": row["name"].upper(), "qty": row["qty"] + ".0"} for row in ours[:0:-1]]
    assert letters(sort(theirs, ours)) == "ww" + "cc" * 119
    assert letters(sort([row | {"qty": "0"} for row in theirs], ours)) == "ww" + "cw" * 119
    assert letters(sort([BOLT] * 1001)) == "????"


@pytest.mark.parametrize(
    ("reference", "cause"),
    [
        ({"lines": [BOLT] * 1001}, "the limit is 1,000"),
        ({"lines": [{"taxes": [BOLT]}]}, "rows within a row"),
        ({"a.b": "1", "a": {"b": "2"}}, "twice"),
        ({"lines": [{}]}, "has no field"),
    ],
)
def test_a_nesting_that_cannot_be_graded_is_refused(reference, cause):
    with pytest.raises(ValueError, match=cause):
        Item(id="a", reference=reference)


def test_rows_kept_as_a_string_stay_one_case_and_swapped_values_fail():
    reference = {"lines": json.dumps([BOLT, NUT])}
    swapped = [BOLT | {"qty": "1"}, NUT | {"qty": "2"}]
    assert letters(sort([NUT, BOLT], reference=reference)) == "c"
    [field] = sort(swapped, reference=reference).values()
    assert (field.outcome, field.identity) == ("wrong", "\tjson:" + json.dumps(swapped))
    assert "one field" in reference_warnings(GRID, Item(id="a", reference=reference))[0]


def test_the_two_rows_of_a_case_are_aligned():
    item = Item(id="a", reference={"lines": [BOLT, {"name": "Nut"}], "total": "5"})

    def rows(field, *given):
        return ItemScorer(GRID, item).aligned(field, json.dumps({"lines": given}))

    columns = ["name", "qty"]
    assert rows("lines[2].name", {"name": "nut"}, BOLT) == (
        columns,
        "name",
        [("Nut",), NO_REFERENCE],
        ["nut", None],
    )
    assert rows("lines[1].qty", NUT) == AlignedRows(columns, "qty", [("Bolt",), ("2",)], None)
    assert rows("lines[+1].qty", PIN, NUT, BOLT) == AlignedRows(columns, "qty", None, ["Pin", "9"])
    assert rows("total", BOLT) is None


def test_settings_with_no_effect_are_named():
    grid = Grid(
        fields={"lines": {"type": "text", "weight": 2}, "lines.qty": {"weight": 2}, "v": {"critical": True}}
    )
    warnings = grader_of(grid).warnings([Item(id="a", reference={"lines": [BOLT], "v": {"vat": "1"}})])
    assert [warning.split(" has no")[0] for warning in warnings] == [
        "The setting type on 'lines'",
        "The setting weight on 'lines.qty'",
        "The setting critical on 'v'",
    ]


@pytest.mark.parametrize(
    ("line", "invented"),
    [
        ("12,345", False),
        ("twelve thousand three hundred forty-five", False),
        ("1万2345", False),
        ("12,354", True),
    ],
)
def test_a_long_number_is_found_in_the_source_however_it_is_written(line, invented):
    item = Item(id="a", reference="70", context=f"Crates: 70\nBolts: {line}\nNuts: 5")
    assert ItemScorer(Grid(), item).sort("12345")[0].hallucination is invented
