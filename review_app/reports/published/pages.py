"""The pages and the table of a publication: drawn from its contents, and held against them."""

import csv
import hashlib
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from html.parser import HTMLParser
from pathlib import Path

import orjson

import review_app
from review_app.ranking.results import ModelRank, Ranking
from review_app.ranking.wilson import wilson_interval
from review_app.reports.html import render
from review_app.reports.published.contents import Contents
from review_app.reports.published.folder import RANKING_FILE
from review_app.reports.ranking_tables import ranking_csv
from review_app.reports.writing import BYTE_ORDER_MARK, csv_lines
from review_app.wording import percent
from scoring.grader import grader_of

INDEX, METHODOLOGY, TABLE = "index.html", "methodology.html", "ranking.csv"
_PERCENTAGE = re.compile(r"\d+\.\d(?=%|–)")


def drawn(contents: Contents) -> dict[str, bytes]:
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
        "leaders": leaders(ranking),
    }
    pages = {name: render(name, **facts) for name in (INDEX, METHODOLOGY)}
    return {
        name: text.encode()
        for name, text in (pages | {TABLE: BYTE_ORDER_MARK + ranking_csv(ranking)}).items()
    }


def leaders(ranking: Ranking) -> list[ModelRank]:
    """The first model, and those that share its rank or that only a tie-break puts behind it."""

    def standing(model: ModelRank) -> object:
        figure = model.placing_score if ranking.rank_by == "score" else getattr(model, ranking.rank_by)
        return figure, model.unusable, bool(model.failed_gates)

    return [
        model for model in ranking.models if model.rank == 1 or standing(model) == standing(ranking.models[0])
    ]


@cache
def program_fingerprint() -> str:
    """Two programs with the same fingerprint draw the same pages."""
    digest = hashlib.sha256()
    for path in sorted(Path(review_app.__file__).parent.rglob("*")):
        if path.suffix in (".py", ".html", ".css"):
            digest.update(path.read_bytes())
    return digest.hexdigest()


def misread_figures(contents: Contents) -> Iterator[str]:
    """Needs no template, and so holds for the files of any release."""
    folder = contents.folder
    yield from (f"{folder / TABLE}: {fault}" for fault in _table_faults(folder))
    page = _Page((folder / INDEX).read_text(encoding="utf-8", errors="replace"))
    yield from (f"{folder / INDEX}: {fault}" for fault in _page_faults(page.root, contents.ranking))


def _table_faults(folder: Path) -> Iterator[str]:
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


@dataclass
class _Element:
    tag: str
    classes: list[str]
    children: list["_Element | str"] = field(default_factory=list)

    @property
    def text(self) -> str:
        return _spaced(" ".join(part if isinstance(part, str) else part.text for part in self.children))

    def find(self, selector: str) -> Iterator["_Element"]:
        """By tag or by class."""
        for child in self.children:
            if isinstance(child, _Element):
                yield from [child] if selector in (child.tag, *child.classes) else child.find(selector)


class _Page(HTMLParser):
    _KEPT = ("table", "tr", "td", "p", "b", "span", "a", "style")

    def __init__(self, html: str) -> None:
        super().__init__()
        self.root = _Element("", [])
        self._open = [self.root]
        self.feed(html)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in self._KEPT:
            element = _Element(tag, (dict(attrs).get("class") or "").split())
            self._open[-1].children.append(element)
            self._open.append(element)

    def handle_endtag(self, tag: str) -> None:
        if tag == self._open[-1].tag:
            self._open.pop()

    def handle_data(self, data: str) -> None:
        self._open[-1].children.append(data)


def _page_faults(page: _Element, ranking: Ranking) -> Iterator[str]:
    rows = [row for board in page.find("board") for row in board.find("tr") if any(row.find("td"))]
    shown = [(_first(row, "place").partition(" ")[0], _first(row, "name")) for row in rows]
    if shown != [(str(model.rank), _spaced(model.model)) for model in ranking.models]:
        yield f"its order, {', '.join(' '.join(row) for row in shown)}, is not the ranking's"
        return
    for row, model in zip(rows, ranking.models, strict=True):
        leading = [getattr(model, ranking.rank_by)]
        leading += [model.estimate] * (ranking.status == "provisional" and ranking.rank_by == "score")
        if not _stated(_first(row, "ranked-by")) <= _printed(leading):
            yield f"it gives {model.model} {_first(row, 'ranked-by')}, which is not its figure"
    for row in (row for row in page.find("tr") if not any(row.find("place"))):
        named = [model for model in ranking.models if _spaced(model.model) == _first(row, "td")]
        stated = _stated(" ".join(cell.text for cell in row.find("td") if "text" not in cell.classes))
        if named and (foreign := stated - _printed(_figures([model.model_dump() for model in named]))):
            yield f"it gives {named[0].model} {min(foreign)}%, which is none of its figures"
    first, headline = ranking.models[0], next(page.find("lead"), page)
    said = " ".join(part for part in headline.children if isinstance(part, str))
    if _first(headline, "b") != _spaced(first.model) or _stated(said) - _printed(
        _figures(first.model_dump())
    ):
        yield "its headline does not follow from the ranking"
    text = page.text
    for caveat in [
        ranking.scorer_check,
        *ranking.warnings,
        *["Provisional"] * (ranking.status == "provisional"),
    ]:
        if _spaced(caveat) not in text:
            yield f"it leaves out {caveat!r}"


def _first(element: _Element, selector: str) -> str:
    return next((found.text for found in element.find(selector)), "")


def _spaced(text: str) -> str:
    return " ".join(text.split())


def _stated(text: str) -> set[str]:
    return set(_PERCENTAGE.findall(text))


def _printed(shares: Iterable[float | None]) -> set[str]:
    return {percent(share).removesuffix("%") for share in shares}


def _figures(value: object) -> Iterator[float]:
    if isinstance(value, float):
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _figures(part)
