"""The Ask a model page. `test_whole_job` follows a round of calls in a browser."""

import pytest

from tests.calling.conftest import provider  # noqa: F401
from tests.calling.provider import KEY, Fails, Says, rightly
from tests.support import NO_CONTROLS

MODEL = "Model, as the provider names it"


@pytest.fixture(autouse=True)
def answered(bench):
    bench.add({"ash": ["1001"] * 12}, [str(1001 + n) for n in range(12)], NO_CONTROLS)


def make_calls(page):
    page.click("Show the cost")
    page.click("Make 12 calls")
    assert page.jobs.latest["main"].ended.wait(60)
    page.run()


def test_an_adviser_is_asked_and_a_refusal_is_told_without_the_key(bench, headless, provider):  # noqa: F811
    provider.behave = lambda _: Fails(401, f"{KEY} is no key")
    page = headless("/ask?for=advice")
    page.fill(MODEL, "gpt-4o-mini")
    make_calls(page)
    page.sees("[key] is no key")
    provider.behave = lambda _: Says("VERDICT: wrong")
    make_calls(page)  # The form opens as it was last sent.
    headless(page.links["See how far to trust it"]).sees("Rank by it alone")
    assert bench.order() == ["ash"]


def test_a_link_names_the_model_and_a_doubt_about_the_system_leads_to_the_options(bench, headless, provider):  # noqa: F811
    page = headless("/ask?model=anthropic:elm")
    assert (page.control("Provider").value, page.control(MODEL).value) == ("anthropic", "elm")
    page.fill("Budget, in dollars", 1.0)
    page.click("Show the cost")
    page.sees("use the boxes under More options")
    page.fill("Budget, in dollars", None)
    make_calls(page)
    page.sees("anthropic:elm: 12 replies")
    bench.desk.change_settings({"prompt": {"system": "Be brief."}})
    page.fill("Answers an item", 2)
    page.click("Show the cost")
    page.sees("Under More options, rank it under another name")


def test_a_round_that_stopped_is_resumed_with_one_click_beside_its_cost(bench, headless, provider):  # noqa: F811
    provider.behave = lambda request: rightly(request) if request.number <= 4 else Fails(401, "no credit")
    page = headless("/ask?model=openai:gpt-4o-mini")
    make_calls(page)
    page.sees("That makes the 8 calls still wanted. The likely cost is $")
    provider.behave = rightly
    page.click("Resume")
    assert page.jobs.latest["main"].ended.wait(60)
    page.run()
    assert bench.model("openai:gpt-4o-mini").score == 1 and "Resume" not in page.buttons
