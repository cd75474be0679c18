import html
import json
import re
import shutil
from pathlib import Path

import pytest

from review_app import Desk, KeyChange, Refused
from review_app.ledger.payloads import VerdictGiven
from review_app.wording import percent_range
from tests.estimate.invented import Known, mixture
from tests.support import NO_CONTROLS, files_in, overwrite


def text_of(page):
    text = re.sub(r"<style.*?</style>|<[^>]+>", " ", page.read_text(), flags=re.DOTALL)
    return " ".join(html.unescape(text).split())


def test_open_cases_need_provisional_and_the_page_says_how_far_arbitration_got(bench):
    bench.add_doubtful(2)
    with pytest.raises(Refused, match="--provisional"):
        bench.desk.publish()
    assert bench.desk.publications() == []
    assert "has not begun" in text_of(bench.desk.publish(provisional=True) / "index.html")
    bench.judge("q1", "ash", "correct")
    assert "incomplete" in text_of(bench.desk.publish(provisional=True) / "index.html")
    bench.judge("q2", "ash", "wrong")
    assert "incomplete" not in text_of(bench.desk.publish() / "index.html")
    assert [p.status for p in bench.desk.publications()] == ["provisional", "provisional", "final"]


def test_nobody_leads_over_an_exact_tie(bench):
    bench.add(
        {m: [{"reply": r, "cost_usd": c}] for m, r, c in (("ash", "1", 2), ("elm", "1", 1), ("oak", "2", 1))},
        ["1"],
        NO_CONTROLS,
    )
    page = text_of(bench.desk.publish() / "index.html")
    assert "First place is too close to call between elm, ash and oak" in page and "is the best" not in page


def test_doubts_are_printed_and_shown(bench):
    bench.add({"ash": ["1", "2", "3", "4", "5"], "elm": [""] * 5}, ["1", "2", "3", "4", "5"], NO_CONTROLS)
    ranking, published = bench.desk.rank(), bench.command("publish", "--provisional")
    page = text_of(Path(published.stdout.strip()) / "index.html")
    assert ranking.warnings and "not checked yet" in ranking.scorer_check.lower()
    for doubt in (*(warning.cause for warning in ranking.warnings), ranking.scorer_check):
        assert doubt in published.stderr and doubt in page


def test_the_method_counts_only_blind_standing_verdicts_as_controls(bench):
    bench.add(
        {"ash": [str(n) for n in range(20)]}, [str(n) for n in range(20)], "[review]\nreworded_rate = 0.5"
    )
    queue = list(bench.desk.queue())
    bench.desk.judge({"item": row["item"], "model": "ash", "verdict": "wrong"} for row in queue[-3:])
    method = text_of(bench.desk.publish(provisional=True) / "methodology.html")
    assert "None has been judged blind" in method and "a random 50.0% was queued" in method
    bench.desk.judge({"case": row["case"], "verdict": "correct"} for row in queue[:4])
    bench.edit_item(queue[0]["item"], question="Another question?")
    assert "overturned 0 of 3 controls" in text_of(bench.desk.publish(provisional=True) / "methodology.html")


def test_a_widened_sample_is_stated_and_a_suspect_reviewer_is_not_named_under_pseudonyms(bench):
    numbers = [str(n) for n in range(100, 200)]
    bench.add({"ash": numbers, "elm": [f"{n}1" for n in numbers]}, numbers)
    for _ in range(2):
        bench.desk.judge(
            {"case": c["case"], "verdict": "correct", "reviewer": "night-shift"} for c in bench.desk.queue()
        )
    ranking, folder = bench.desk.rank(), bench.desk.publish(provisional=True, pseudonyms=True)
    assert "night-shift" in str(ranking.warnings) and b"night-shift" not in b"".join(
        files_in(folder).values()
    )
    assert "in doubt: [name withheld]" in text_of(folder / "index.html")
    assert ranking.widened[0].sentence in text_of(folder / "methodology.html")
    assert bench.desk.verify(folder)[0].ok


def test_the_method_says_which_verdicts_were_imported(bench):
    bench.add_doubtful(1)
    [row] = bench.desk.queue()
    given = VerdictGiven(
        case=row["case"], basis=row["basis"], stale=False, verdict="wrong", via="import", source="a study"
    )
    bench.desk._live.record("reviewer-a", [given])
    assert "Verdicts on 1 case were imported" in text_of(bench.desk.publish() / "methodology.html")


def test_failed_calls_block_even_a_provisional_publication(bench):
    bench.add({"ash": ["1", {"reply": "", "error": "timeout"}]}, ["1", "2"])
    with pytest.raises(Refused, match=r"ash has no successful call on 1 of 2.*retried"):
        bench.desk.publish(provisional=True)


def test_a_publication_holds_its_evidence_and_its_method(bench):
    run = bench.add({"ash": ["1", "2", "3"]}, ["1", "9", "3"], NO_CONTROLS + "seed = 4711").run
    bench.desk.change_keys([KeyChange("correct", "q2", answers=["2"]), KeyChange("drop", "q3")], "checked")
    ranking, folder = bench.desk.rank(), bench.desk.publish()
    assert set(files_in(folder)) == {
        *("index.html", "methodology.html", "ranking.json", "ranking.csv"),
        *("benchmark.toml", "audit.jsonl", "manifest.json", "evidence.jsonl", "method.json"),
    }
    assert json.loads((folder / "ranking.json").read_text())["models"][0]["score"] == 1
    method = text_of(folder / "methodology.html")
    for fact in (run, bench.desk.runs()[0].hash, ranking.ledger_head, ranking.scorer_version, "4711"):
        assert fact in method
    assert re.search(r"amended\D*1\b", method, re.IGNORECASE) and re.search(r"dropped\D*1\b", method, re.I)


def test_the_pages_fetch_nothing_and_names_stay_text(bench):
    bench.add({"<script>alert(1)</script>": ["1"]}, ["1"], 'question = "<img src=x>"\n' + NO_CONTROLS)
    for page in bench.desk.publish().glob("*.html"):
        assert not re.search(r"<script|<img|(?:src|href)=\"(?:https?:)?//|@import", page.read_text())
        assert "&lt;script&gt;" in page.read_text()


def test_a_published_folder_verifies_anywhere_and_names_what_was_altered(bench):
    bench.add({"ash": ["2"]}, ["1"], NO_CONTROLS)
    copy = shutil.copytree(bench.desk.publish(), bench.scratch / "sent")
    with Desk(bench.scratch / "nowhere") as outsider:
        assert outsider.verify(copy)[0].ok
        overwrite(copy / "ranking.csv", b"ash,100%")
        assert outsider.verify(copy)[0].faults == [f"{copy / 'ranking.csv'} was altered"]


def test_pseudonyms_name_nobody_and_still_verify(bench):
    bench.add_doubtful(2)
    bench.judge("q1", "ash", "correct", "night-shift", note="as dayshift said")
    bench.judge("q2", "ash", "wrong", "dayshift", note="another harbour")
    folder = bench.desk.publish(withhold=False)
    everything = b"".join(files_in(folder).values())
    assert b"night-shift" not in everything and b"dayshift" not in everything
    assert b"another harbour" in everything
    [result] = bench.desk.verify(folder)
    assert result.ok and result.pseudonyms


def test_an_altered_run_blocks_publication(bench):
    run = bench.root / "runs" / "main" / bench.add({"ash": ["1"]}, ["1"], NO_CONTROLS).run
    overwrite(run / "items.jsonl", b"{}\n")
    with pytest.raises(Refused, match=r"items\.jsonl was altered"):
        bench.desk.publish()


def test_an_owner_who_stops_early_publishes_the_estimates_once_the_scorer_is_checked(bench):
    known = Known(bench, {"ash": mixture(1, doubtful=(80, 60)), "elm": mixture(2, doubtful=(80, 20))})
    assert "too few cases" in bench.command("publish", "--estimate", code=1).stderr
    known.review(60)
    assert "--estimate" in bench.command("publish", code=1).stderr
    folder = Path(bench.command("publish", "--estimate").stdout.strip())
    page, ash = text_of(folder / "index.html"), bench.model("ash")
    assert "These scores are estimates" in page and "ash is the best model." in page
    assert percent_range(ash.estimate_low, ash.estimate_high) in page and "rovisional" not in page
    assert [each.status for each in bench.desk.publications()] == ["estimated"]
    assert bench.desk.verify(folder)[0].ok and bench.desk.status()[0].stage == "published"
