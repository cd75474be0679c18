"""Models are not ordered on different items."""

import pytest

from tests.support import NO_CONTROLS

REFERENCES = list(map(str, range(100, 120)))


def replies(wrong=(), failed=()):
    failure = {"reply": "", "error": "timeout"}
    return [failure if n in failed else "7" if n in wrong else right for n, right in enumerate(REFERENCES)]


def ranks(bench):
    return [(model.model, model.rank) for model in bench.desk.rank().models]


@pytest.mark.parametrize("rank_by", ["score", "straight_through"])
def test_a_model_does_not_lead_by_timing_out_on_the_hard_items(bench, rank_by):
    models = {"ash": replies({0}, {18, 19}), "elm": replies({18, 19}), "oak": replies(range(10))}
    bench.add(models, REFERENCES, f'rank_by = "{rank_by}"\n{NO_CONTROLS}')
    assert ranks(bench) == [("elm", 1), ("ash", 1), ("oak", 3)]
    assert "elm" in bench.model("ash").tied_with
    folder = bench.desk.publish()
    assert bench.desk.verify(folder)[0].ok
    assert "their order would differ" in (folder / "index.html").read_text()


def test_a_lead_that_holds_on_the_common_items_stands(bench):
    bench.add({"ash": replies((), {18, 19}), "elm": replies({0, 19})}, REFERENCES, NO_CONTROLS)
    assert ranks(bench) == [("ash", 1), ("elm", 2)]


def test_a_model_that_failed_on_more_than_a_tenth_ranks_last(bench):
    bench.add({"ash": replies((), range(3)), "elm": replies(range(15))}, REFERENCES, NO_CONTROLS)
    assert ranks(bench) == [("elm", 1), ("ash", 2)]
