"""The tables of cases. All are invented and model-labelled.

Those in unseen-cases.jsonl and blind-cases.jsonl were written without a look at the scorer.
"""

from collections import Counter
from pathlib import Path

import pytest

from review_app.checking import check_case, read_cases
from scoring import Outcome

FIRST = read_cases(Path(__file__).with_name("scorer-cases.jsonl"))
FURTHER = read_cases(Path(__file__).with_name("further-cases.jsonl"))
KINDS = sorted({case.kind for case in FIRST})
UNFAMILIAR = [
    case
    for name in ("unfamiliar", "unseen", "accounting", "principle", "blind")
    for case in read_cases(Path(__file__).with_name(f"{name}-cases.jsonl"))
]


@pytest.mark.parametrize("kind", sorted({case.kind for case in FIRST + UNFAMILIAR}))
def test_every_case_of_the_kind_is_sorted_as_allowed(kind):
    results = [check_case(case) for case in FIRST + FURTHER + UNFAMILIAR if case.kind == kind]
    assert [(each.case.id, each.miss, each.result.rule) for each in results if each.miss] == []
    assert "scorer-error" not in {each.result.rule for each in results}


def test_each_kind_has_further_cases_with_near_misses():
    cases = Counter(case.kind for case in FURTHER)
    near_misses = Counter(case.kind for case in FURTHER if Outcome.CORRECT not in case.allow)
    assert len(KINDS) == 51
    assert sorted(cases) == KINDS
    assert [kind for kind in KINDS if cases[kind] < 8 or near_misses[kind] < 2] == []


def test_every_case_has_its_own_id_and_can_fail():
    cases = FIRST + FURTHER + UNFAMILIAR
    assert len({case.id for case in cases}) == len(cases)
    assert [case.id for case in cases if len(case.allow) == len(Outcome)] == []
