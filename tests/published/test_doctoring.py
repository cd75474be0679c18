import pytest

from review_app import KeyChange
from tests.published.forging import Forgery, verified
from tests.support import NO_CONTROLS, Item, arbiter


@pytest.fixture(scope="module")
def published(shared_bench):
    """Both kinds of folder. ash has 75% and elm 50%, once a verdict has credited ash's second answer."""
    bench, desk = shared_bench, shared_bench.desk
    items = [Item(reference=str(n), task="sums") for n in range(1, 6)]
    replies = {"ash": ["1", "9", "3", "9", "5"], "elm": ["1", "2", "8", "8", "5"]}
    bench.add(replies, items, NO_CONTROLS + "[tasks.sums]\ngate = 0.6")
    desk.change_keys([KeyChange("drop", "q5")], "a duplicate")
    bench.judge("q2", "ash", "correct")
    return {"quoted": desk.publish(withhold=False), "withheld": desk.publish()}


@pytest.fixture
def original(published, request):
    return published[getattr(request, "param", "withheld")]


# The two kinds differ only in the log, the settings and the ids, so only tests of those take both.
both_kinds = pytest.mark.parametrize("original", ["quoted", "withheld"], indirect=True)


@pytest.fixture
def forgery(original, tmp_path):
    return Forgery(original, tmp_path)


def outcome(items, item, call):
    return items[item]["calls"][call]["outcomes"][0]


def without_elm(items):
    for item in items:
        item["calls"].pop()


@both_kinds
def test_an_honest_folder_says_what_it_proves_and_what_it_does_not(original):
    proved, unproved = arbiter("verify", original).stdout.split("Not proved:")
    assert "order of 2 models follow" in proved and "exactly what those figures give" in proved
    assert "Who made it" in unproved and "estimates" in unproved and "leave out 2 calls" in unproved


@both_kinds
def test_resealing_alone_is_no_fault_and_shows_against_the_announced_head(original, forgery):
    head = verified(original).head
    assert "Who made it" not in str(verified(original, head=head).unproved)
    assert forgery.reseal().faults() == ""
    assert "no event has the hash" in forgery.faults(head=head)


@both_kinds
def test_an_earlier_head_does_not_pass_for_the_publications(original):
    earlier = verified(
        original, head=original.joinpath("ranking.json").read_text().split('"ledger_head": "')[1][:64]
    )
    assert earlier.ok and "holds only the events up to it" in earlier.unproved[0]


@pytest.mark.parametrize(
    ("name", "old", "new", "fault"),
    [
        ("ranking.json", '"score": 0.5,', '"score": 0.7,', "elm's score is 0.7, and the evidence gives 0.5"),
        ("ranking.csv", "0.75", "0.95", "ranking.csv: ash's"),
        ("index.html", "75.0%", "95.0%", "index.html is not what"),
        ("index.html", "</style>", "tr:last-child { display: none }</style>", "index.html is not what"),
        ("methodology.html", "1 had a standing", "900 had a standing", "methodology.html is not what"),
        ("benchmark.toml", "gate = 0.6", "gate = 0.1", "elm's failed_gates"),
    ],
)
def test_a_changed_file_shows_however_many_hashes_are_mended(forgery, name, old, new, fault):
    forgery.replace(name, old, new)
    assert f"{name} was altered" in forgery.faults()
    forgery.mend_manifest()
    assert "not the one that the log's last event records" in forgery.faults()
    assert fault in forgery.reseal().faults()


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (lambda items: outcome(items, 3, 0).update(final="correct"), "but the scorer said wrong"),
        (
            lambda items: outcome(items, 3, 0).update(final="correct", machine="correct"),
            "ash's score is 0.75",
        ),
        (lambda items: outcome(items, 0, 0).update(stake=0.5), "the stakes of ash"),
        (
            lambda items: outcome(items, 0, 0).update(machine="needs-review", final="undecided"),
            "at least 1 open",
        ),
        (lambda items: outcome(items, 0, 0).update(final="fine"), "row 1: calls.0.outcomes.0.final"),
        (lambda items: items[3]["calls"][0].update(outcomes=[]), "successful call with no outcomes"),
        (lambda items: items[3]["calls"][0].update(run="another"), "which the log does not count"),
        (lambda items: items[3]["calls"].pop(0), "the log records 10 calls"),
        (lambda items: items.pop(), "the log records 10 calls"),
        (lambda items: items.append(items[0]), "is listed twice"),
        (lambda items: outcome(items, 3, 0).update(asks="reading"), "another kind of benchmark"),
        (without_elm, "elm is missing"),
        (list.clear, "the evidence is of no model"),
        (lambda items: outcome(items, 0, 0).update(heading=""), "what Arbiter never writes"),
        (lambda items: outcome(items, 0, 0).update(flagged=True, hallucination=True), "hallucination_rate"),
        (lambda items: outcome(items, 0, 0).update(carries=[2**63]), "what Arbiter never writes"),
    ],
)
def test_doctored_evidence_shows(forgery, change, fault):
    forgery.edit("evidence.jsonl", change)
    assert fault in forgery.reseal().faults()


@both_kinds
@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (lambda items: outcome(items, 1, 0).update(final="wrong"), "but the log's verdict is correct"),
        (lambda items: outcome(items, 1, 0).update(basis="other", final="wrong"), "at least 1 open"),
        (lambda items: outcome(items, 3, 0).update(outcome(items, 1, 0)), "the log gives to another item"),
    ],
)
def test_evidence_that_departs_from_the_log_shows(forgery, change, fault):
    forgery.edit("evidence.jsonl", change)
    assert fault in forgery.reseal().faults()


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (lambda ranking: ranking["models"].reverse(), "its order is elm, ash"),
        (lambda ranking: ranking["models"].pop(), "it ranks ash, and the evidence is of ash, elm"),
        (lambda ranking: ranking["models"][1].update(rank=1), "elm's rank is 1"),
        (lambda ranking: ranking["models"][1].update(open_cases=1), "places a model by its estimate"),
        (lambda ranking: ranking["models"][1]["tasks"]["sums"].update(score=0.9), "elm's tasks.sums.score"),
        (lambda ranking: ranking["warnings"].append("Beware."), "index.html is not what"),
        (lambda ranking: ranking.update(seed=7), "the seed 7"),
        (lambda ranking: ranking.pop("models"), "models: Field required"),
    ],
)
def test_a_doctored_ranking_shows(forgery, change, fault):
    forgery.edit("ranking.json", change)
    assert fault in forgery.reseal().faults()


@both_kinds
def test_a_verdict_changed_in_the_log_shows(forgery):
    forgery.replace("audit.jsonl", '"verdict":"correct"', '"verdict":"wrong"')
    assert "was altered" in forgery.faults()
    assert forgery.reseal().faults()


@pytest.mark.parametrize("name", ["evidence.jsonl", "index.html", "method.json", "benchmark.toml"])
def test_a_file_is_missed_even_if_the_manifest_forgets_it(forgery, name):
    (forgery.folder / name).unlink()
    assert f"{name} was removed" in forgery.reseal().faults()


def test_claiming_to_be_of_format_1_gains_nothing(forgery):
    forgery.edit("manifest.json", lambda manifest: manifest.update(format=1))
    assert "does not end at the head" in forgery.faults()


def test_pages_of_another_release_are_checked_by_their_hashes_and_its_table_by_its_figures(forgery):
    forgery.edit("method.json", lambda method: method.update(drawn_by="another"))
    forgery.reseal().replace("index.html", "75.0%", "95.0%")
    assert "index.html was altered" in forgery.faults()
    result = verified(forgery.reseal().folder)
    assert result.ok and "only their hashes were checked" in str(result.unproved)
    forgery.replace("ranking.csv", "0.75", "0.95")
    assert "ranking.csv: ash's" in forgery.reseal().faults()
