"""The path from a harness's record to an item and its calls, which every harness's reader shares.

A reader loops over `log.track(...)`, and hands each record to `log.add` as an item's id, that item's
attributes, and its calls. It may index into a record freely: `registry.read_log` turns the errors of an
unexpected shape into a message that names the file and the row.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from review_app.errors import BadInput
from review_app.intake.collector import Call, Collector, as_json
from review_app.intake.files.json_text import JsonFile, as_text
from review_app.intake.files.source import NothingToRead, Records, Source
from review_app.intake.harnesses.values import accepted_answers
from review_app.intake.item_identity import comparable, is_another_question
from review_app.intake.records import LoggedOpinion
from review_app.intake.tables.cells import clean_name
from review_app.intake.tables.criteria_columns import criterion_from
from review_app.rows import Row

Attributes = Row
"""An item's attributes by name. Empty ones are ignored, and `document` may be a list of images' bytes."""


class Judged(NamedTuple):
    """One criterion of a log, with what the harness's judge said of a reply."""

    criterion: Row
    met: object
    """Anything but True or False means that the judge gave no verdict."""
    reason: object = ""
    rating: float | None = None


@dataclass
class Log:
    """One harness log that is being read into a collector."""

    source: Source
    collector: Collector
    model: str = ""
    """The model of the calls that name none."""
    task: str = ""
    """The task of the items that are added next."""
    judge: str = ""
    """The name under which the judge's verdicts on criteria are kept as advice."""

    def begin(self, format: str) -> None:
        """Start adding calls. `format` says what the file is, such as "an Inspect log"."""
        self.reading = self.collector.begin(self.source, format)

    def track(self, records: Iterable[Any]) -> Iterator[Any]:
        """Yield records that have no row numbers of their own, and count them as rows from 1."""
        return self.source.track(enumerate(records, 1))

    def no_answers(self, cause: str) -> BadInput:
        """Return the error for a sound log that holds no answers."""
        return self.source.error(cause, kind=NothingToRead)

    def companion(self, path: Path, format: str, fits: Callable[[Any], object]) -> list[Any]:
        """Return the records of another of the harness's files, which the run then keeps.

        The list is empty if there is no such file, or if `fits` rejects its first record.
        """
        if not path.is_file() or not fits((file := JsonFile(Source(path))).first):
            return []
        self.collector.record(file.source, format)
        return [record for _, record in file.records()]

    def item_id(self, own_id: Any) -> str:
        """Return `task/id`, since ids start again in each task, or the bare id if the benchmark has that."""
        if not (bare := clean_name(own_id)):
            raise self.source.error("it has no id")
        prefixed, known = f"{self.task}/{bare}" if self.task else bare, self.collector.items.known
        if prefixed not in known and bare in known and known[bare].task in (None, self.task):
            return bare
        return prefixed

    def add(self, item: str, attributes: Attributes, *calls: Call) -> None:
        """Describe an item and add the calls that answer it. An empty id is made from the attributes."""
        source, book = self.source, self.collector.items
        attributes = attributes | {
            "task": self.task,
            "reference": accepted_answers(attributes.get("reference")),
        }
        attributes = {name: value for name, value in attributes.items() if value}
        if isinstance(images := attributes.get("document"), list):
            attributes["document"] = source.attachments.keep(images)
        item = item or book.id_for(attributes, source)
        if known := book.known.get(item):
            context, question = attributes.get("context"), attributes.get("question")
            is_wrapped = known.question and comparable(known.question) in comparable(
                f"{context or ''} {question or ''}"
            )
            # The benchmark's own question may stand within the harness's prompt.
            if is_wrapped and (known.context, known.question) != (context, question):
                attributes.pop("question", None)
                attributes.pop("context", None)
            if known.document and attributes.get("document") != known.document:
                attributes.pop("document", None)
        if differing := book.describe(item, attributes, source):
            earlier = book.read[item].item.question or ""
            if "question" in differing and is_another_question(attributes["question"], earlier):
                raise book.clash(item, "question", attributes)
            other = "other criteria, which are" if differing == ["criteria"] else "another prompt, which is"
            source.note(f"Some of its items were already read with {other} kept.")
        self.add_calls(item, *calls)

    def add_judged(self, item: str, attributes: Attributes, call: Call, judged: Sequence[Judged]) -> None:
        """Add an item with the criteria that the harness's judge went by, and a call with what it said."""
        criteria, opinions, uses = [], [], Counter[str]()
        for number, (criterion, met, reason, rating) in enumerate(judged, 1):
            name = re.sub(r"\W+", "-", as_text(criterion.get("id"))).strip("-").lower()[:100] or f"c{number}"
            uses[name] += 1
            name += f"-{uses[name]}" * (uses[name] > 1 or name in ("answer", "reading"))
            criteria.append(criterion_from(criterion | {"id": name}))
            if isinstance(met, bool):
                opinions.append(
                    LoggedOpinion(self.judge, name, criteria[-1]["text"], met, as_text(reason), rating)
                )
        call.opinions = as_json(opinions) if opinions else None
        self.add(item, attributes | {"criteria": criteria}, call)

    def add_calls(self, item: str, *calls: Call) -> None:
        """Add calls that answer an item, and leave the item as it is."""
        for call in calls:
            self.collector.add(call, item, call.model or self.model)


class Harness(NamedTuple):
    """The reader of one harness's logs."""

    name: str
    recognises: Callable[[Any], object]
    """Given a file's first record, it tells whether the file is such a log."""
    read: Callable[[Records, Log], None]
    is_side_file: Callable[[Any], bool] = lambda first: False
    """It tells from a file's first record whether the harness wrote it beside its logs, with no answers."""
    side_file_error: str = ""
    """This says what such a file is, and what to add in its place."""
