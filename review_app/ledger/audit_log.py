"""The audit log as a file: writing it, and checking it with nothing else to hand."""

import os
from bisect import bisect_left
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from review_app.errors import BadInput, Refused, Remedy
from review_app.formats import FORMAT_VERSION, require_known_format
from review_app.ledger.chain import EMPTY, Chain, Diverged, Head
from review_app.ledger.events import (
    GENESIS,
    PEOPLE,
    Event,
    altered_member,
    event_hash,
    is_masked,
    parse_object,
)
from review_app.wording import count

END = "end-of-log"
MOST_FAULTS = 20
_LONGEST_LINE_BYTES = 100_000


def closed_log(benchmark: str, events: Iterable[Event], filters: dict[str, Any]) -> Iterator[Event]:
    """Yield the events, and then the closing line, without which a log does not verify."""
    count, head = 0, GENESIS
    for event in events:
        count, head = count + 1, event["hash"]
        yield event
    yield closing_line(benchmark, count, head, filters)


def closing_line(benchmark: str, count: int, head: str, filters: dict[str, Any] | None = None) -> Event:
    """Return a log's last line. With `filters` it marks the log as partial, and gives no head."""
    closing = {"kind": END, "format": FORMAT_VERSION, "benchmark": benchmark, "count": count}
    return closing | ({"partial": True, "filters": filters} if filters else {"head": head})


@dataclass
class ChainCheck:
    """A check of a chain, which is given the events one by one and notes each fault."""

    expected_heads: dict[str, str] = field(default_factory=dict)
    """Hashes that must be in the chain, each with where it is known from."""
    count: int = 0
    head: str = GENESIS
    masked: int = 0
    """How many events have a name or note withheld."""
    pseudonyms: bool = False
    """Whether any name is replaced by a pseudonym."""
    may_withhold: bool = False
    """Set where a publication's manifest binds the events whose texts are withheld."""
    withheld: int = 0
    """How many events have their texts withheld, so that their hashes cannot be checked."""
    faults: list[str] = field(default_factory=list)

    def follow(self, event: Event, where: str) -> None:
        """Check the next event. `where` names its place, for the message of a fault."""
        self.count += 1
        withheld, name = event.get("withheld") is True, f"event {event.get('seq')}"
        if withheld and not self.may_withhold and not self.withheld:
            self.fault(f"{where}: texts are withheld, so it verifies only in its published folder")
        elif not withheld and event_hash(event) != event.get("hash"):
            self.fault(f"{where}: {name} was altered")
        elif not withheld and (member := altered_member(event)):
            self.fault(f"{where}: the {member} of {name} was altered")
        elif event.get("previous") != self.head:
            self.fault(f"{where}: {name} is out of place: events before it were removed or moved")
        self.head = str(event.get("hash"))
        self.masked += is_masked(event)
        self.pseudonyms |= is_masked(event, PEOPLE)
        self.withheld += withheld
        self.expected_heads.pop(self.head, None)

    def finish(self, where: str) -> None:
        """Note a fault for each expected hash that no event had."""
        self.expected_heads.pop(GENESIS, None)
        for head, origin in self.expected_heads.items():
            self.fault(f"{where}: no event has the hash {head} ({origin}): the log was cut off or rewritten")

    def fault(self, message: str) -> None:
        """Note a fault, unless there are `MOST_FAULTS` already."""
        if len(self.faults) < MOST_FAULTS:
            self.faults.append(message)


def read_log(path: Path, check: ChainCheck) -> Iterator[Event]:
    """Yield the events of an exported log. They can be trusted only if `check` ends with no fault."""
    if path.suffix.lower() == ".csv":
        raise BadInput.at(path, None, "the CSV export is for reading. Only the JSONL export holds the chain.")
    closing: Event | None = None
    for number, event in _lines(path):
        where = f"{path}, line {number}"
        if closing is not None:
            check.fault(f"{where}: there is more after the closing line")
        elif not event:
            check.fault(f"{where}: this is not a whole JSON object")
        elif event.get("kind") == END:
            require_known_format(event.get("format"), path)
            closing = event
        else:
            check.follow(event, where)
            yield event
    if closing is None:
        check.fault(f"{path}: the closing line with the count and head hash is missing: the log was cut off")
    elif closing.get("partial"):
        check.faults[:] = [
            f"{path}: this export is partial (it was filtered); only a full one can be verified"
        ]
    elif (closing.get("count"), closing.get("head")) != (check.count, check.head):
        check.fault(
            f"{path}: the closing line gives {closing.get('count')} events up to {closing.get('head')}, "
            f"and the log has {check.count} up to {check.head}"
        )
    check.finish(str(path))


def last_event_of(path: Path) -> Head | None:
    """Return the head that a log claims to have, unchecked, or None if its last line is unreadable."""
    with path.open("rb") as file:
        file.seek(max(0, file.seek(0, os.SEEK_END) - _LONGEST_LINE_BYTES))
        lines = file.read().strip().splitlines()
    if not lines:
        return EMPTY
    last = parse_object(lines[-1])
    seq, digest = last.get("count", last.get("seq")), last.get("head", last.get("hash"))
    return Head(seq, digest) if type(seq) is int and 0 <= seq < 2**31 and isinstance(digest, str) else None


def _lines(path: Path) -> Iterator[tuple[int, Event]]:
    try:
        with path.open("rb") as file:
            for number, line in enumerate(file, 1):
                if line.strip():
                    yield number, parse_object(line.removeprefix(BOM_UTF8))
    except OSError as error:
        raise BadInput.at(path, None, error.strerror or "cannot be read") from None


def verified_log(path: Path, benchmark: str | None = None) -> list[Event]:
    """Return the events of a log that is fit to restore: it is whole, verifies and names its authors."""
    check = ChainCheck()
    events = list(read_log(path, check))
    if check.faults:
        raise Refused("\n".join(check.faults))
    if check.masked:
        raise Refused(
            f"{path} has pseudonyms in place of names.",
            Remedy("For a log to restore", "export", "audit"),
        )
    for number, event in enumerate(events, 1):
        if event.get("seq") != number or not {"id", "kind", "time", "benchmark"} <= event.keys():
            raise Refused(f"{path}, line {number}: this is not event {number} of a ledger")
        if event["benchmark"] != (benchmark := benchmark or event["benchmark"]):
            raise Refused(f"{path} is the log of {event['benchmark']!r}, not of {benchmark!r}.")
    return events


def import_log(path: Path, chain: Chain) -> int:
    """Add to the chain the events with which a log continues it, and return how many those are."""
    if (last := last_event_of(path)) and chain.holds(last):
        return 0
    events = verified_log(path, chain.benchmark)
    try:
        return chain.extend(events)
    except Diverged:
        shared = bisect_left(
            events, True, key=lambda event: not chain.holds(Head(event["seq"], event["hash"]))
        )
        raise Refused(
            f"{path} and the ledger have diverged: they share {count(shared, 'event')}, and each has gone on "
            "with its own. Neither was changed. To keep the ledger, move that file aside. To take the file, "
            "move it aside, export each benchmark's audit log to keep your own events, "
            f"then move {chain.database} aside and put the file back."
        ) from None
