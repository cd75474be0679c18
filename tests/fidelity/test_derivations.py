import pytest

from scoring import Grid, Item
from scoring.fidelity.scorer import FigureScorer

RELEASE = """Results (dollars in thousands)
Revenue $87,760 $75,202
Cost of sales 52,831 47,115
Research 9,310 8,870
Marketing 8,604 5,223
Administration 6,572 4,596
Operating income 10,443 9,398
Net income 7,936 6,428
"""


def scorer(source):
    return FigureScorer(Grid(kind="fidelity"), Item(id="a", context=source))


@pytest.mark.parametrize(
    ("source", "reply", "working"),
    [
        (RELEASE, "Revenue rose by $12.6 million.", "87,760,000 − 75,202,000 = 12,558,000"),
        (RELEASE, "Revenue rose 16.7%.", "75,202,000 to 87,760,000 is a rise of 16.7%"),
        (RELEASE, "순이익은 793만 6,000달러로 23% 늘었다.", "6,428,000 to 7,936,000 is a rise of 23.5%"),
        (RELEASE, "Research and marketing cost $17.9 million.", "9,310,000 + 8,604,000 = 17,914,000"),
        (RELEASE, "It kept $7.9 million of $87.8 million, or 9.0%.", "7,936,000 ÷ 87,760,000 = 9.04%"),
        ("Staff fell from 400 to 300.", "Staff fell 25%.", "400 to 300 is a fall of 25%"),
        ("Margin was 41.5%, against 39.0%.", "Margin gained 2.5%.", "41.5% − 39.0% = 2.5%"),
        ("The ferry held 144 passengers and 6 crew.", "The ferry held 150.", "144 + 6 = 150"),
        ("The mill ran from 1987 to 2019.", "The mill ran for 32 years.", "2019 − 1987 = 32"),
        ("It took a year and a half.", "It took 18 months.", "a year and a half is 18 months"),
        ("It took 48 hours.", "It took two days.", "48 hours is 2 days"),
        ("The line is 120 miles long.", "The line is 193 km long.", "120 miles is 193.12 km"),
        ("The quarter ended June 30, 2025.", "Q2 was good.", "June 30, 2025 is in the last month of"),
    ],
)
def test_what_follows_from_the_source_goes_to_review_with_its_working(source, reply, working):
    figure = scorer(source).sort(reply)[-1]
    assert (figure.outcome, figure.rule, figure.hallucination) == ("needs-review", "figure-derived", False)
    assert working in figure.explanation
    assert working in scorer(source).evidence(reply, figure.start, figure.end).working


@pytest.mark.parametrize(
    ("source", "reply"),
    [
        (RELEASE, "Revenue rose 16.2%."),
        ("Sales were $400. It has 300 staff.", "Sales are $700."),
        ("It has 400 staff." + " Nothing else changed." * 30 + " It has 311 vans.", "It has 711 staff."),
        ("It took 10 days.", "It took 11 weeks."),
        ("It took 12 days.", "It took 48 hours."),
    ],
)
def test_a_wrong_sum_or_one_of_unrelated_figures_is_a_hallucination(source, reply):
    assert scorer(source).sort(reply)[-1].hallucination


def test_a_table_does_not_excuse_most_invented_percentages():
    sort = scorer(RELEASE).sort
    flagged = [
        sort(f"Net income was $7.9 million, {n}% above forecasts.")[-1].hallucination for n in range(10, 100)
    ]
    assert sum(flagged) >= 80


def shown(source, reply):
    figure = scorer(source).sort(reply)[-1]
    evidence = scorer(source).evidence(reply, figure.start, figure.end)
    return reply[slice(*evidence.sentence)], [source[slice(*span)] for span in evidence.candidates]


def test_the_evidence_is_the_sentence_and_the_operands():
    assert shown(RELEASE, "A good year. Revenue rose 16.7%. More follows.") == (
        "Revenue rose 16.7%.",
        ["$75,202", "$87,760"],
    )


def test_the_nearest_candidate_for_a_slip_of_scale_has_the_same_digits():
    assert shown(RELEASE, "Profit was $79.36 million.")[1][0] == "7,936"


def test_of_two_equal_figures_the_one_on_the_same_subject_comes_first():
    source, reply = "It has 40 shops. It runs 40 vans.", "The fleet is 40 vans."
    [figure] = scorer(source).sort(reply)
    first, _ = scorer(source).evidence(reply, figure.start, figure.end).candidates
    assert source[first.start :] == "40 vans."
