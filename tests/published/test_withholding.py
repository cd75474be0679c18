import shutil

import pytest

from review_app import Desk
from tests.published.forging import verified
from tests.support import REPOSITORY, arbiter, files_in

TEXTS = ("question", "reference", "was", "answer", "reply", "note")
GUESSABLE = ("case", "basis", "over", "key_basis")


@pytest.mark.parametrize("name", ["bills", "notes"])
def test_events_stored_by_format_1_give_no_text_away_and_the_scores_verify(tmp_path, name):
    with Desk(shutil.copytree(REPOSITORY / "tests/released/format-1", tmp_path / "workspace"), name) as desk:
        events, earlier = list(desk.export("audit")), desk.rank().ledger_head
        values = [event.get(key) for event in events for key in (*TEXTS, *GUESSABLE)]
        secrets = {
            text for value in values for text in (value if isinstance(value, list) else [value]) if text
        }
        secrets |= {row["case"] for row in desk.export("outcomes")}
        shown, withheld = (
            b"".join(files_in(desk.publish(provisional=True, withhold=withhold)).values())
            for withhold in (False, True)
        )
        telling = {text for text in secrets if len(text) > 5 and text.encode() in shown}
        assert len(telling) > 3 and {text for text in telling if text.encode() in withheld} == set()
        result = verified(desk.publications()[-1].folder, head=earlier)
        assert result.ok and "whose texts are withheld" in str(result.unproved)
        assert desk.verify()[0].ok


def test_a_withheld_log_is_nothing_without_its_folder(bench):
    bench.add_doubtful(1)
    bench.judge("q1", "ash", "wrong")
    log = bench.command("publish", "--withhold").stdout.strip() + "/audit.jsonl"
    assert "only in its published folder" in arbiter("verify", log, code=1).stdout
    assert "withheld" in arbiter("restore", log, "-w", bench.scratch / "other", code=1).stderr
