"""The same calls give the same score, however they are split into files."""

import pytest

from review_app import BadInput
from tests.support import NO_CONTROLS, files_in

KEYS = [str(100 + n) for n in range(10)]
FAILED = {"reply": "", "error": "timeout"}


def replies(wrong=(), failed=(), only=range(10), **more):
    rows = [{"reply": "7" if n in wrong else key} | more for n, key in enumerate(KEYS)]
    return [None if n not in only else FAILED if n in failed else row for n, row in enumerate(rows)]


def add_all(bench, *files, **options):
    bench.add({"ash": files[0]}, KEYS, NO_CONTROLS)
    return [bench.add({"ash": file}, **options) for file in files[1:]][-1]


@pytest.mark.parametrize("together", [False, True])
def test_a_second_file_that_does_not_say_what_it_is_stops_and_changes_nothing(bench, together):
    rows = [{"item": f"q{n}", "model": "ash", "reference": key, "reply": key} for n, key in enumerate(KEYS)]
    mistaken, corrected = bench.file([row | {"reply": "7"} for row in rows[:5]] + rows[5:]), bench.file(rows)
    first = None if together else bench.desk.add(mistaken)
    before = files_in(bench.root)
    refused = bench.command("add", *[mistaken] * together, corrected, code=2)
    assert (
        "--treat-as" in refused.stderr and "--replaces" in refused.stderr and files_in(bench.root) == before
    )
    bench.desk.add(corrected, replaces=[first.run] if first else [])
    assert bench.model("ash").score == 1


def test_a_repeat_counts_in_full_although_most_of_its_replies_equal_earlier_ones(bench):
    added = add_all(bench, replies({0, 1}), replies({0, 2}), replies({0, 3, 4}), treat_as="repeat")
    assert bench.model("ash").score == pytest.approx(23 / 30)
    assert added.counted_calls == 10
    assert "further repeat" in added.taken_as[0]
    assert sorted(row["repeat"] for row in bench.desk.export("answers")) == [1] * 10 + [2] * 10 + [3] * 10


def test_repeats_that_are_split_across_files_and_retried_score_the_same(bench):
    add_all(bench, replies({0, 1}, only=range(5)), replies(only=range(5, 10)))
    for part in (range(5), range(5, 10)):
        bench.add({"ash": replies({0, 2, 9}, failed={9}, only=part)}, treat_as="repeat")
    added = bench.add({"ash": replies({0, 2, 9})})
    assert (added.counted_calls, "retry" in added.taken_as[0]) == (1, True)
    assert bench.model("ash").score == pytest.approx(15 / 20)


@pytest.mark.parametrize("names", [("GPT-X", "gpt-x"), ("gpt-x", "GPT-X")])
def test_the_order_in_which_spellings_arrive_changes_nothing(bench, names):
    parts = {"GPT-X": replies({0}, only=range(3)), "gpt-x": replies(only=range(3, 10))}
    for name in names:
        bench.add({name: parts[name]}, KEYS, NO_CONTROLS)
    assert [(model.model, model.score) for model in bench.desk.rank().models] == [("gpt-x", 0.9)]
    assert bench.desk.verify(bench.desk.publish())[0].ok


def test_repeat_numbers_say_that_equal_replies_are_a_repeat(bench):
    add_all(bench, replies(repeat=1), replies(repeat=2), replies(range(10), repeat=3))
    assert bench.model("ash").score == pytest.approx(2 / 3)


def test_equal_replies_that_took_another_time_are_not_taken_for_a_retry(bench):
    with pytest.raises(BadInput, match="--treat-as"):
        add_all(bench, replies(failed={0}, latency_s=1), replies(latency_s=2))


@pytest.mark.parametrize(("treat_as", "score"), [("repeat", 0.85), ("retry", 0.9), ("version", 0.8)])
def test_the_owner_says_how_a_file_is_taken(bench, treat_as, score):
    add_all(bench, replies({0}), replies({1, 2}), treat_as=treat_as)
    assert bench.model("ash").score == pytest.approx(score)


def test_replies_to_a_question_with_a_typo_can_be_put_back(bench):
    bench.add({"ash": replies({0})}, KEYS, NO_CONTROLS)
    bench.edit_item("q2", question="Question two?")
    assert bench.model("ash").score == pytest.approx(8 / 9)
    bench.add({"ash": replies({0})}, treat_as="retry")
    assert (bench.model("ash").score, bench.model("ash").calls) == (0.9, 10)


def test_a_new_version_is_the_row_and_withdrawing_it_brings_back_the_old(bench):
    added = add_all(bench, replies({0}, model_version="1"), replies({1, 2}, failed={9}, model_version="2"))
    assert "new version 2" in added.taken_as[0]
    ash = bench.model("ash")
    assert (ash.score, ash.versions, ash.calls) == (pytest.approx(7 / 9), ["2"], 10)
    bench.desk.withdraw(added.run, "too early")
    assert bench.model("ash").score == pytest.approx(0.9)


def test_two_versions_in_one_file_are_not_averaged(bench):
    rows = [
        {"item": f"q{n}", "model": "ash", "reference": KEYS[n]} | row
        for version, wrong in (("1", {0}), ("2", {1, 2}))
        for n, row in enumerate(replies(wrong, model_version=version))
    ]
    bench.desk.add(bench.file(rows))
    assert bench.model("ash").score == pytest.approx(0.8)
    assert len(list(bench.desk.export("answers"))) == 20


@pytest.mark.parametrize(
    ("treat_as", "score", "versions"), [(None, 2 / 3, ["2"]), ("retry", 0.9, ["1", "2"])]
)
def test_a_new_version_string_starts_a_version_unless_the_owner_calls_it_a_retry(
    bench, treat_as, score, versions
):
    first, later = (
        replies({0}, failed={8, 9}, model_version="1"),
        replies({7}, only={7, 8, 9}, model_version="2"),
    )
    add_all(bench, first, later, treat_as=treat_as)
    assert (bench.model("ash").score, bench.model("ash").versions) == (pytest.approx(score), versions)


def test_a_correction_of_a_new_version_is_not_averaged_with_the_old(bench):
    slip = add_all(bench, replies(range(10)), replies({0}), treat_as="version")
    bench.add({"ash": replies({0, 1})}, replaces=[slip.run])
    assert bench.model("ash").score == pytest.approx(0.8)


def test_the_option_does_not_make_one_version_of_two(bench):
    bench.add({"ash": replies({0})}, KEYS, NO_CONTROLS)
    rows = [
        {"item": f"q{n}", "model": "ash"} | row
        for version, wrong in (("2", range(10)), ("3", ()))
        for n, row in enumerate(replies(wrong, model_version=version), 1)
    ]
    bench.desk.add(bench.file(rows), treat_as="version")
    assert (bench.model("ash").score, bench.model("ash").versions) == (1, ["3"])


@pytest.mark.parametrize(
    ("version", "treat_as", "said"),
    [
        ("1", "repeat", "They belong to an older version"),
        ("2", "repeat", "a further repeat."),
        ("2", "retry", "Filled: 0"),
        ("3", None, "the new version 3"),
    ],
)
def test_a_dry_run_says_how_a_file_will_be_taken(bench, version, treat_as, said):
    add_all(bench, replies({0}, model_version="1"), replies({1}, model_version="2"))
    later = {"ash": replies({2}, model_version=version)}
    [foreseen] = bench.add(later, treat_as=treat_as, dry_run=True).taken_as
    assert said in foreseen and len(bench.desk.runs()) == 2
    assert bench.add(later, treat_as=treat_as).taken_as[0] == foreseen


def test_an_older_versions_doubts_keep_nothing_open(bench):
    doubtful = [{"reply": f"{key} or 7", "model_version": "1"} for key in KEYS]
    bench.add({"ash": doubtful}, KEYS, NO_CONTROLS)
    bench.judge("q1", "ash", "unsure")
    bench.add({"ash": replies(model_version="2")})
    assert (bench.desk.rank().open_cases, bench.desk.disputes()) == (0, [])
