import pytest

from scoring import Grid, Item
from scoring.fidelity.scorer import FigureScorer


def rules(source, reply):
    return [row.rule for row in FigureScorer(Grid(kind="fidelity"), Item(id="r", context=source)).sort(reply)]


@pytest.mark.parametrize(
    ("source", "reply"),
    [
        ("Net loss was $12.4 million.", "Net profit was $12.4 million."),
        ("Net loss for Q4 2025 was $12.4 million.", "It made a $12.4 million profit."),
        ("The margin was -5.3%.", "The margin was +5.3%."),
        ("The margin was −5.3%.", "The margin was 5.3%."),
        ("The margin was 5.3%.", "The margin was -5.3%."),
        ("Revenue fell 8.1%.", "Revenue rose 8.1%."),
        ("Revenue fell 8.14%.", "Revenue was 8.1% higher."),
        ("Revenue fell 8.1%.", "Revenue: +8.1%"),
        ("Net income $(2,853)", "Net income was $2,853."),
        ("Revenue fell 8.1%.", "매출은 8.1% 증가했다."),
    ],
)
def test_another_sign_or_direction_goes_to_review(source, reply):
    assert rules(source, reply) == ["figure-reversed"]


@pytest.mark.parametrize(
    ("source", "reply"),
    [
        ("Revenue fell 8.1%.", "Revenue: -8.1%"),
        ("Growth was -8.1%.", "Revenue was down 8.1%."),
        ("Net income $(2,853)", "The net loss was $2,853."),
        ("Net loss was $12.4 million.", "The figure is $12.4 million."),
        ("Revenue rose 8.1% and costs fell 8.1%.", "Costs fell 8.1%."),
        ("Revenue rose 8.1% while costs fell.", "Revenue grew (8.1%)."),
        ("Expect 10-15% of them.", "Expect 15% of them."),
        ("Figures:\n- 418 employees", "It has 418 employees."),
    ],
)
def test_the_same_claim_in_other_words_is_correct(source, reply):
    assert rules(source, reply) in (["figure-verbatim"], ["figure-same-value"])
