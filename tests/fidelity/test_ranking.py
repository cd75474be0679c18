"""Presence, recall, the chance floor and reading, through the desk."""

import json

import pytest
from pytest import approx

from review_app import Desk, Refused

SOURCE = "Results (dollars in thousands)\nSales $48,120\nProfit $3,907\nGrowth 6.1%\nEmployees 512"
FULL = "Sales grew 6.1% to $48.1 million, and 512 employees made a profit of $3.9 million."


@pytest.fixture
def desk_on(tmp_path):
    """Takes the replies by model, one for each item."""
    with Desk(tmp_path / "workspace", author="ana") as desk:

        def fill(replies, items=({"context": SOURCE},), grid=""):
            rows = {
                "items": [{"id": f"i{number}", **item} for number, item in enumerate(items)],
                "answers": [
                    {"item": f"i{number}", "model": model, "reply": reply}
                    for model, texts in replies.items()
                    for number, reply in enumerate([texts] if isinstance(texts, str) else texts)
                ],
            }
            for name, lines in rows.items():
                (tmp_path / f"{name}.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
            (tmp_path / "grid.toml").write_text(f'kind = "fidelity"\n{grid}')
            desk.add(tmp_path / "answers.jsonl", items=tmp_path / "items.jsonl", grid=tmp_path / "grid.toml")
            return desk

        yield fill


def model(desk, name="m"):
    return next(each for each in desk.rank().models if each.model == name)


def judge_figure(desk, answer, verdict):
    [case] = {row["case"] for row in desk.export("outcomes") if row["answer"] == answer}
    desk.judge([{"case": case, "verdict": verdict}])


def test_one_right_figure_does_not_win(desk_on):
    desk = desk_on({"full": FULL, "thin": "Growth was 6.1%.", "invents": "Sales grew 6.1% to $91 million."})
    assert [(each.model, each.presence, each.recall, each.score) for each in desk.rank().models] == [
        ("full", 1, 1, 1),
        ("thin", 1, 0.25, approx(0.4)),
        ("invents", 0.5, 0.25, approx(1 / 3)),
    ]


def test_a_reply_without_figures_has_no_presence_and_recall_zero(desk_on):
    desk = desk_on({"mute": ["Sales grew."] * 2, "m": [FULL, "Sales grew."]}, [{"context": SOURCE}] * 2)
    assert (model(desk, "mute").presence, model(desk, "mute").recall, model(desk, "mute").score) == (
        None,
        0,
        0,
    )
    assert (model(desk).presence, model(desk).recall) == (1, 0.5)


def test_repeating_a_figure_recalls_it_once(desk_on):
    assert model(desk_on({"m": "Sales were $48.1 million, or $48,120,000, or 4,812만 달러."})).recall == 0.25


def test_a_figure_that_the_source_gives_twice_is_one_to_recall(desk_on):
    desk = desk_on({"m": "Sales were $48.1 million."}, [{"context": f"Sales were $48.1 million.\n{SOURCE}"}])
    assert model(desk).recall == 0.25


@pytest.mark.parametrize("sales", ["Q4 sales $48.1 million", "$48,120", "48120000"])
def test_a_reference_lists_the_figures_to_recall(desk_on, sales):
    replies = {"m": "Sales grew 6.1% to $48,120,000.", "aside": "It has 512 employees."}
    desk = desk_on(replies, [{"context": SOURCE, "reference": [sales, "6.1%"]}])
    assert (model(desk).recall, model(desk, "aside").recall, model(desk, "aside").presence) == (1, 0, 1)


def test_the_chance_floor_holds_each_reply_against_the_other_source(desk_on):
    sources = ["In 2025 it had 40 shops.", "In 2025 it had 73 vans."]
    ranking = desk_on({"m": sources}, [{"context": source} for source in sources]).rank()
    assert (ranking.models[0].score, ranking.chance_floor) == (1, 0.5)


def test_one_source_gives_no_chance_floor(desk_on):
    assert desk_on({"m": [FULL] * 2}, [{"context": SOURCE}] * 2).rank().chance_floor is None


def test_each_kind_of_figure_is_queued_for_its_reason(desk_on):
    reply = "Its 512 employees made $3.9 million on costs of $44,213,000, in 87 shops."
    desk = desk_on({"m": reply})
    assert {reply[row["start"] : row["end"]]: row["reason"] for row in desk.export("outcomes")} == {
        "512": "control",
        "$3.9 million": "reworded",
        "$44,213,000": "needs-review",
        "87": "hallucination",
    }


def test_a_verdict_clears_a_flagged_figure(desk_on):
    desk = desk_on({"m": "Growth was 6.1% in 87 shops."})
    assert (model(desk).presence, model(desk).hallucination_rate) == (0.5, 0.5)
    judge_figure(desk, "87", "correct")
    assert (model(desk).presence, model(desk).recall, model(desk).hallucination_rate) == (1, 0.25, 0)
    assert model(desk).machine_score == approx(1 / 3)


def test_a_misused_figure_loses_presence_and_recall(desk_on):
    desk = desk_on({"m": "Growth was 6.1% in 512 shops."})
    assert (model(desk).presence, model(desk).recall) == (1, 0.5)
    judge_figure(desk, "512", "wrong")
    assert (model(desk).presence, model(desk).recall, model(desk).hallucination_rate) == (0.5, 0.25, 0)


def test_a_derived_figure_opens_a_range_until_it_is_judged(desk_on):
    desk = desk_on({"m": "Profit was $3.9 million on costs of $44,213,000."})
    assert (model(desk).score, model(desk).score_max) == approx((1 / 3, 0.4))
    judge_figure(desk, "$44,213,000", "correct")
    assert (model(desk).score, model(desk).score_max) == approx((0.4, 0.4))


def test_style_faults_are_counted_by_reply_and_leave_the_score_alone(desk_on):
    replies = [FULL, f"<think>Hm.</think>{FULL}", f"Sure! {FULL}", f"{FULL} It also said that the"]
    desk = desk_on({"m": replies}, [{"context": SOURCE}] * 4, "[style]\nchatty = '^Sure'")
    assert (model(desk).style_fault_rate, model(desk).score) == (0.75, 1)


@pytest.fixture
def two_models(desk_on):
    replies = {"leader": [FULL] * 6, "plain": ["Growth was 6.1%."] * 6}
    return desk_on(replies, [{"context": SOURCE}] * 6, "[review]\nreading_sample = 4")


def reading_sample(desk, opening):
    return [
        row["case"] for row in desk.queue() if row["field"] == "reading" and row["reply"].startswith(opening)
    ]


def test_a_model_that_mostly_fails_reading_ranks_last(two_models):
    sample = reading_sample(two_models, "Sales")
    assert len(sample) == 4
    two_models.judge([{"case": case, "verdict": "wrong"} for case in sample[:2]])
    assert [(each.model, each.unusable) for each in two_models.rank().models] == [
        ("leader", False),
        ("plain", False),
    ]
    two_models.judge([{"case": sample[2], "verdict": "wrong"}])
    assert [(each.model, each.unusable) for each in two_models.rank().models] == [
        ("plain", False),
        ("leader", True),
    ]
    assert model(two_models, "leader").score == 1


def test_a_final_publication_needs_the_sample_read(two_models):
    figures = [row["case"] for row in two_models.queue() if row["field"] != "reading"]
    two_models.judge([{"case": case, "verdict": "correct"} for case in figures])
    with pytest.raises(Refused, match="replies to read"):
        two_models.publish()
    two_models.judge([{"case": case, "verdict": "correct"} for case in reading_sample(two_models, "")])
    assert two_models.rank().status == "final"
    assert two_models.publish().is_dir()


def test_a_verdict_goes_stale_when_another_locale_reads_another_figure_there(bench):
    grid = 'kind = "fidelity"\nlocale = "{}"\n'
    source = bench.file([{"id": "q1", "context": "The hall has 12 doors."}])
    bench.add({"ash": ["It has 12 500 seats."]}, grid=grid.format("en_US"), items=source)
    bench.judge("q1", "ash", "correct", field="figure@7")
    before = bench.outcome("q1", "ash", "figure@7")
    bench.set_grid(grid.format("fr_FR"))
    after = bench.outcome("q1", "ash", "figure@7")
    assert [(row["answer"], row["verdict"]) for row in (before, after)] == [
        ("12", "correct"),
        ("12 500", None),
    ]
    assert after["case"] in [row["case"] for row in bench.desk.queue()]
