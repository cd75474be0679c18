"""A publication's pages and its CSV table are drawn from its data alone."""

import csv
import io
from collections.abc import Iterator
from pathlib import Path

import orjson

from review_app.errors import Refused
from review_app.formats import PUBLICATION_FORMAT
from review_app.ledger.audit_log import ChainCheck, read_log
from review_app.ranking.stats import wilson_interval
from review_app.reports.html import environment
from review_app.reports.published.contents import Contents
from review_app.reports.published.folder import RANKING_FILE
from review_app.reports.ranking_tables import ranking_csv
from review_app.reports.writing import BYTE_ORDER_MARK, csv_lines
from scoring.grader import grader_of

PAGES = ("index.html", "methodology.html")
TABLE = "ranking.csv"


def draw_pages(folder: Path, log: Path) -> None:
    """Check a new publication as a reader would, and write its pages. Its `log` is not in it yet.

    What does not verify is not published, so any fault raises `Refused`.
    """
    contents = Contents(folder, read_log(log, ChainCheck(may_withhold=True)), PUBLICATION_FORMAT)
    if faults := contents.faults():
        raise Refused(
            "Publication is blocked: the ranking does not follow from its evidence. If the workspace was "
            "changed meanwhile, try again.\n"
            + "\n".join(fault.removeprefix(f"{folder}/") for fault in faults)
        )
    for name, content in drawn(contents).items():
        (folder / name).write_bytes(content)


def drawn(contents: Contents) -> dict[str, bytes]:
    """Return the bytes of each page and of the table, by file name."""
    ranking, recount = contents.ranking, contents.recount
    facts = {
        "ranking": ranking,
        "method": contents.method,
        "recount": recount,
        "grid": recount.grid,
        "grader": grader_of(recount.grid),
        "cases": recount.cases,
        "history": recount.history,
        "control_interval": wilson_interval(recount.cases.controls_overturned, recount.cases.controls),
    }
    pages = {name: environment().get_template(name).render(facts).encode() for name in PAGES}
    return pages | {TABLE: (BYTE_ORDER_MARK + ranking_csv(ranking)).encode()}


def table_faults(folder: Path) -> Iterator[str]:
    """Yield each way in which `ranking.csv` departs from `ranking.json`, whichever release wrote them."""
    stored = orjson.loads((folder / RANKING_FILE).read_bytes())
    text = (folder / TABLE).read_bytes().decode("utf-8-sig", "replace")
    table = csv.DictReader(io.StringIO(text, newline=""))
    rows = [model | {"status": stored["status"]} for model in stored["models"]]
    columns = sorted({"model", "rank", "score"} | (rows[0].keys() & set(table.fieldnames or ())))
    found, wanted = list(table), list(csv.DictReader(csv_lines(rows, columns)))
    if len(found) != len(wanted):
        yield f"it has {len(found)} rows for {len(wanted)} models"
    for theirs, ours in zip(found, wanted, strict=False):
        for column in columns:
            if theirs.get(column) != ours[column]:
                yield f"{ours['model']}'s {column} is {theirs.get(column)!r}, and should be {ours[column]!r}"
                break
