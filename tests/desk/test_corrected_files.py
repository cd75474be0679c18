import pytest
from PIL import Image

from review_app import BadInput
from tests.support import files_in


def answers(bench, *rows):
    return bench.file({"item": f"q{n}", "model": "ash", "reply": "12"} | row for n, row in enumerate(rows))


def test_a_file_that_corrects_a_reference_replaces_the_run_that_brought_it(bench):
    first = bench.desk.add(answers(bench, {"reference": "21"})).run
    corrected, before = answers(bench, {"reference": "12"}), files_in(bench.root)
    assert "--replaces RUN" in bench.command("add", corrected, code=2).stderr
    assert bench.desk.add(corrected, replaces=[first], dry_run=True).replaced == [first]
    assert files_in(bench.root) == before
    assert f"Withdrew the run {first}" in bench.command("add", corrected, "--replaces", first[-8:]).stderr
    assert (bench.model("ash").score, bench.model("ash").calls) == (1, 1)


def test_neither_a_bad_file_nor_the_same_one_withdraws_a_run(bench):
    run = bench.desk.add(file := answers(bench, {"reference": "12"})).run
    with pytest.raises(BadInput):
        bench.desk.add(bench.file([{"model": "ash"}]), replaces=[run])
    assert bench.desk.add(file, replaces=[run]).replaced == []
    assert bench.events("run-withdrawn") == []


def test_loose_documents_are_matched_by_file_name_unless_two_items_could_mean_one(bench):
    (bench.scratch / "picked").mkdir()
    Image.new("RGB", (9, 9)).save(scan := bench.scratch / "picked" / "Bill.png")
    twins = answers(bench, {"document": "may/bill.png"}, {"document": "june/bill.png"})
    with pytest.raises(BadInput, match=r"row 2: .* could be 'june/bill.png' or 'may/bill.png'"):
        bench.desk.add(twins, documents=[scan])
    bench.desk.add(answers(bench, {"document": "C:\\scans\\bill.png"}), documents=[scan])
    assert (bench.folder / bench.desk.compare("q0").item.document).read_bytes() == scan.read_bytes()


def test_a_document_that_was_forgotten_can_follow_but_lands_only_inside_the_benchmark(bench):
    bench.desk.add(answers(bench, {"document": "scans/a.png"}, {"document": "../../../b.png"}))
    (picked := bench.scratch / "picked").mkdir()
    for name in ("a.png", "b.png"):
        Image.new("RGB", (9, 9)).save(picked / name)
    before = files_in(bench.root)
    assert bench.desk.add(documents=picked.iterdir()).late_documents == 1
    assert files_in(bench.root).keys() - before.keys() == {"benchmarks/main/scans/a.png"}
    assert not (bench.root.parent / "b.png").exists()
    [case] = (row["case"] for row in bench.desk.queue() if row["item"] == "q0")
    assert bench.desk.document_page(case)[1].startswith("image/")
