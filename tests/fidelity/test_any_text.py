"""What holds for every source and reply."""

from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from scoring import Grid, Item
from scoring.fidelity.scorer import FigureScorer
from scoring.fidelity.style import style_faults

PIECES = [
    *[
        "0",
        "1",
        "5",
        "12",
        "30",
        "99",
        "2025",
        "1990s",
        "0.5",
        "1,250",
        "37,536",
        "1e400",
        "1/3",
        "1/0",
        "½",
        "５",
        "٣",
        "²",
        "five",
        "half",
        "third",
        "IL",
        "XL",
    ],
    *[
        "$",
        "€",
        "%",
        "-",
        "–",
        ":",
        ".",
        ",",
        "/",
        "(",
        ")",
        "'",
        "만",
        "억",
        "조",
        "년",
        "월",
        "분기",
        "달러",
        "円",
        "△",
        "million",
        "Q4",
        "FY",
        "March",
        "pm",
        "noon",
    ],
    *["about", "over", "to", "and", "days", "weeks", "km", "miles", "°F", "a year", "out of", "9" * 60],
    *[" ", " ", " ", "\n", "\\n", "|", "(in thousands)", "<think>", "</think>", "\u00a0"],
]
TEXTS = st.builds(str.join, st.sampled_from(["", " "]), st.lists(st.sampled_from(PIECES), max_size=16))
LOCALES = st.sampled_from([None, "en_US", "fr_FR", "de_DE", "ko_KR"])
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=300)


@seeded
@given(TEXTS, TEXTS, LOCALES)
def test_figures_are_separate_stretches_of_the_reply_and_none_fails(source, reply, locale):
    grid = Grid(kind="fidelity", locale=locale)
    scorer = FigureScorer(grid, Item(id="a", context=source))
    figures = scorer.sort(reply)
    for figure in figures:
        assert figure.rule != "figure-error", figure.explanation
        assert reply[figure.start : figure.end] == figure.answer
        assert all(0 <= target < scorer.targets for target in figure.carries)
    assert all(first.end <= second.start for first, second in pairwise(figures))
    assert all(0 <= fault.start <= fault.end <= len(reply) for fault in style_faults(grid, reply))


@seeded
@given(st.integers(1_000, 999_999_999))
def test_a_cell_in_thousands_is_its_korean_amount_and_no_other(cell):
    def korean(value):
        groups = zip((value // 10**8, value // 10**4 % 10**4, value % 10**4), ("억", "만", ""), strict=True)
        return " ".join(f"{size:,}{name}" for size, name in groups if size) + " 달러"

    scorer = FigureScorer(Grid(kind="fidelity"), Item(id="a", context=f"(in thousands)\nSales ${cell:,}"))
    [right], [tenfold] = (scorer.sort(f"매출은 {korean(cell * scale)}다.") for scale in (1_000, 10_000))
    assert (right.outcome, right.carries) == ("correct", (0,))
    assert tenfold.hallucination


def test_a_fault_of_the_scorer_goes_to_review(monkeypatch):
    def fail(*_):
        raise ArithmeticError("no good")

    monkeypatch.setattr("scoring.fidelity.scorer.reply_figures", fail)
    [figure] = FigureScorer(Grid(kind="fidelity"), Item(id="a", context="40 shops")).sort("41 shops")
    assert (figure.outcome, figure.hallucination) == ("needs-review", False)
    assert "no good" in figure.explanation
