"""The Criteria and Judge tabs of Settings, and what Health shows of a judge."""

from tests.support import Item


def test_a_criterion_is_added_reweighted_and_removed(bench, headless):
    bench.add({"ash": ["7"]}, ["7"])
    page = headless("/settings")
    page.fill("Id of a new criterion", "polite")
    page.fill("Text of a new criterion", "Is polite")
    page.click("Show the effect")
    page.sees("criteria.polite.text")
    bench.desk.change_settings({"criteria": {"polite": {"text": "Is polite"}}})
    page = headless("/settings")
    page.fill("Weight of polite", -2.0)
    page.click("Show the effect")
    page.sees("-2")
    page.fill("Text of polite", "")
    page.click("Show the effect")
    page.sees("Is polite")
    page.sees("not set")


def test_health_leads_from_a_criterion_to_the_judges_mistakes_which_can_become_examples(bench, headless):
    bench.add({"ash": ["Hello."]}, [Item(criteria=[{"id": "kind", "text": "Is kind"}])])
    bench.desk.advise([{"item": "q1", "model": "ash", "verdict": "met"}], name="judge")
    bench.judge("q1", "ash", "not-met")
    assert "final=wrong" in (link := headless("/health").links["1"]) and "field=kind" in link
    page = headless("/settings")
    [examples] = [each for each in page.app.multiselect if each.label.startswith("Examples")]
    assert examples.options == ["q1 · kind · ash: not-met"]


def test_home_does_not_ask_for_the_weights_of_criteria(bench, headless):
    bench.add({"ash": ["Hello.", "Bye."]}, [Item(criteria=["Greets", "Is kind"]), Item(criteria=["Parts"])])
    page = headless("/")
    assert "count the same" not in page.text and "/review" in str(page.links)
