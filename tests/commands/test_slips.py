"""An owner's usual slips cost no work, and change no score unseen."""

import shutil

from review_app import Desk
from tests.support import Item, arbiter


def test_the_queue_is_not_written_over_verdicts(bench):
    bench.add_doubtful(1)
    sheet = bench.scratch / "queue.csv"
    for _ in range(2):
        bench.command("queue", "-o", sheet)
    filled = sheet.read_bytes().rstrip().removesuffix(b",") + b"correct,\r\n"
    sheet.write_bytes(filled)
    assert "has verdicts" in bench.command("queue", "-o", sheet, code=1).stderr
    assert sheet.read_bytes() == filled


def test_a_lost_ledger_is_said_and_its_backup_is_not_written_over(bench):
    bench.add_doubtful(1)
    backup = bench.scratch / "backup.jsonl"
    bench.command("export", "audit", "-o", backup)
    bench.judge("q1", "ash", "correct")
    bench.command("export", "audit", "-o", backup)
    lost = shutil.copytree(bench.root, bench.scratch / "lost", ignore=shutil.ignore_patterns("verdicts"))
    assert "The ledger is empty" in arbiter("rank", "-w", lost).stderr
    assert "not overwritten" in arbiter("export", "audit", "-o", backup, "-w", lost, code=1).stderr
    assert "invite people again" in arbiter("restore", backup, "-w", lost).stderr
    with Desk(lost) as desk:
        assert (desk.rank().models[0].score, desk.rank().warnings) == (1, [])


def test_a_replaced_grid_is_kept(bench):
    bench.add({"ash": ["1"]}, ["1"], 'guidelines = "Hours of work"')
    bench.add({"elm": ["1"]}, grid='locale = "fr_FR"')
    assert "Hours of work" in (bench.folder / "benchmark.previous.toml").read_text()


def test_an_item_that_alone_has_no_reference_is_named(bench):
    bench.add({"ash": ["1", "2", "3"]}, ["1", None, Item(refrence="3")])
    assert bench.desk.rank().warnings == [
        "A reference is missing: 1 item, such as 'q3'. Give one, or people must judge every answer there."
    ]


def test_sources_with_no_questions_or_references_suggest_a_fidelity_benchmark(bench):
    for question, suggested in ((None, True), ("How were sales?", False)):
        added = bench.add({"ash": ["$4."]}, [Item(context="Sales: $4", question=question)], dry_run=True)
        assert any('kind = "fidelity"' in warning for warning in added.warnings) == suggested


def test_an_invitation_needs_an_address_at_which_a_desk_can_be(bench):
    bench.desk.init()
    assert "no path" in bench.command("invite", "a", "--url", "https://example.org/desk", code=2).stderr
    assert bench.desk.people() == []
