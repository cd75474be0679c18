import pytest

from scoring import Grid
from scoring.fidelity.style import style_faults


def faults(reply, cut_off=False, **style):
    found = style_faults(Grid(kind="fidelity", style=style), reply, cut_off)
    return [(fault.name, reply[fault.start : fault.end]) for fault in found]


@pytest.mark.parametrize(
    ("reply", "split"),
    [
        ("2025 년 4 분기 실적이다.", ["2025 년", "4 분기"]),
        ("매출은 3 억 810 만 달러다.", ["3 억", "810 만"]),
        ("직원은 418 명이다.", ["418 명"]),
        ("주당 1.23 달러를 기록했다.", ["1.23 달러"]),
        ("매출은 6억 8,650만 유로다.", []),
        ("매출은 2억2천500만원이다.", []),
        ("2025 주가는 올랐고 2024 배당은 줄었다.", []),
        ("Q4 일정은 그대로다.", []),
        ("합계 418\n명단은 아래에 있다.", []),
    ],
)
def test_a_korean_number_split_from_its_unit(reply, split):
    assert faults(reply) == [("split-unit", text) for text in split]


@pytest.mark.parametrize("tag", ["<think>", "</think>", "</reasoning>", "[THINK]", "<|im_end|>"])
def test_a_leaked_tag(tag):
    assert faults(f"Let me see.{tag} Sales rose.") == [("reasoning-tag", tag)]


@pytest.mark.parametrize(
    "reply",
    [
        "Sales rose and the",
        "Sales rose. Costs fell by 4",
        "The highlights are:",
        "- Sales rose.\n- Costs fell.\n- Debt was",
        "Sales rose (from $4",
        "| Sales | 4 | 5 |\n| Costs | 3",
        "```\nSales 4",
        "매출은 늘었으며",
        "売上高は",
        "Le résultat de la",
    ],
)
def test_an_ending_in_mid_air(reply):
    assert [name for name, _ in faults(reply)] == ["cut-off"]


@pytest.mark.parametrize(
    "reply",
    [
        "",
        'They said "sales rose."',
        "I think that analysis of a < b helps.",
        "- Sales up 4%\n- Costs down 3%",
        "Sales rose.\nNet income: $4.2 million",
        "| Sales | 4 |\n| Costs | 3 |",
        "Sales rose. See https://example.com/q4",
        "매출 5.3% 증가",
        "**Sales rose.**",
    ],
)
def test_a_finished_reply_has_no_fault(reply):
    assert faults(reply) == []


def test_the_token_limit_is_believed_over_a_full_stop():
    assert faults("Sales rose.", cut_off=True) == [("cut-off", "Sales rose.")]


def test_the_owners_patterns():
    assert faults("Sure! Sales rose!", shouting="!+") == [("shouting", "!"), ("shouting", "!")]
    assert faults("Sales rose.", shouting="!*") == []
    assert faults("Sales rose.", untitled=r"\A(?!Summary)") == [("untitled", "")]
    assert faults("Summary: sales rose.", untitled=r"\A(?!Summary)") == []
