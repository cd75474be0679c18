"""Is an acknowledged verdict ever lost or doubled? Simulated reviewers write through real servers.

    python measure/durability.py [--kills N] [--small-disk FOLDER] [--postgres URL]

The full-disk trial fills FOLDER's file system, so give it one of its own, of at most 256 MiB:
`mount -t tmpfs -o size=64m tmpfs FOLDER`. URL is an empty PostgreSQL database. Exits 1 on any fault.
"""

import argparse
import json
import os
import random
import shutil
import statistics
import tempfile
import threading
import time
import uuid
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from http.client import HTTPException
from pathlib import Path
from typing import Any

from desk_server import Refusal, Server

from review_app import Desk

_CASES = 12_000
_REVIEWERS = 50
_STEADY_SECONDS = 40
_RETRY_SECONDS = 1
_RETRIES_AT_END = 120
_VERDICTS_A_LIFE = (10, 100)
_PATIENCE_SECONDS = 120
_LARGEST_SMALL_DISK = 256 * 2**20


class Reviewer(threading.Thread):
    """Does as the review page does: keeps a hand of cases, and resends a verdict until it is acknowledged."""

    def __init__(self, server: Server, login: dict[str, str], stop: threading.Event) -> None:
        super().__init__(daemon=True)
        self._server, self._login, self._stop_asked = server, login, stop
        self.acknowledged: list[str] = []
        self.save_seconds: list[float] = []
        self.retries = 0
        self.finished = False

    def run(self) -> None:
        hand: dict[str, str] = {}
        pause = random.random()
        while not self._stop_asked.wait(pause):
            due = time.monotonic() + 1
            if len(hand) <= 6:
                dealt = self._post("deal", {"size": 10, "sheets": True, "holding": list(hand), "known": hand})
                bases = hand | {card["case"]: card["basis"] for card in dealt["cards"]}
                hand = {case: bases[case] for case in dealt["cases"]}
            case = next(iter(hand))
            verdict = {"id": uuid.uuid4().hex, "case": case, "basis": hand.pop(case), "verdict": "correct"}
            started = time.perf_counter()
            self.acknowledged += self._post("verdicts", {"submissions": [verdict | {"via": "queue"}]})[
                "saved"
            ]
            self.save_seconds.append(time.perf_counter() - started)
            pause = max(0, due - time.monotonic())
        self.finished = True

    def _post(self, route: str, body: object) -> Any:
        tries_left = _RETRIES_AT_END
        while tries_left:
            with suppress(OSError, HTTPException, Refusal):
                return self._server.post(f"/api/review/main/{route}", body, self._login)
            self.retries += 1
            tries_left -= self._stop_asked.is_set()
            time.sleep(_RETRY_SECONDS * random.random())
        raise TimeoutError(f"{route} was never acknowledged")


Upset = Callable[[Server, Sequence[Reviewer]], None]


def trial(name: str, parent: Path | None, during: Upset, url: str | None = None) -> bool:
    with tempfile.TemporaryDirectory(dir=parent) as folder, ExitStack() as stack:
        desk = stack.enter_context(Desk(folder, ledger_url=url))
        _fill(desk)
        invitations = [desk.invite(f"reviewer-{number}") for number in range(_REVIEWERS)]
        servers = [stack.enter_context(Server(desk.workspace, url)) for _ in range(2 if url else 1)]
        stop, reviewers = threading.Event(), []
        for number, invitation in enumerate(invitations):
            server = servers[number % len(servers)]
            login = server.log_in(invitation)
            server.post("/api/review/main/deal", {"size": 0}, login)
            reviewers.append(Reviewer(server, login, stop))
        for reviewer in reviewers:
            reviewer.start()
        during(servers[0], reviewers)
        stop.set()
        for reviewer in reviewers:
            reviewer.join()
        return _report(name, desk, reviewers)


def _fill(desk: Desk) -> None:
    rows = (
        {"item": f"q{n}", "model": "invented", "reference": "Mount Ibo", "reply": "The tall one"}
        for n in range(_CASES)
    )
    with tempfile.TemporaryDirectory() as folder:
        answers = Path(folder, "answers.jsonl")
        answers.write_text("".join(json.dumps(row) + "\n" for row in rows))
        desk.add(answers)


def _report(name: str, desk: Desk, reviewers: Sequence[Reviewer]) -> bool:
    events = [event for event in desk.export("audit") if event["kind"] == "verdict"]
    acknowledged = {sent for reviewer in reviewers for sent in reviewer.acknowledged}
    lost = len(acknowledged - {event["id"] for event in events})
    doubled = sum(times - 1 for times in Counter(event["case"] for event in events).values())
    stuck = sum(not reviewer.finished for reviewer in reviewers)
    verified = desk.verify()[0].ok
    saves = [1000 * seconds for reviewer in reviewers for seconds in reviewer.save_seconds]
    print(
        f"{name}: {len(acknowledged):,} acknowledged, {lost} lost, {doubled} doubled, "
        f"{stuck} reviewers stuck, {sum(reviewer.retries for reviewer in reviewers):,} retries, "
        f"verify {'passes' if verified else 'FAILS'}; "
        f"save median {statistics.median(saves):.0f} ms, p95 {statistics.quantiles(saves, n=20)[-1]:.0f} ms"
    )
    return verified and not (lost or doubled or stuck)


def _steady(*_: object) -> None:
    time.sleep(_STEADY_SECONDS)


def _kill_repeatedly(kills: int, server: Server, reviewers: Sequence[Reviewer]) -> None:
    """By verdicts and not by the clock, or on a slow machine it would be killed before it had written any."""

    def acknowledged() -> int:
        return sum(len(reviewer.acknowledged) for reviewer in reviewers)

    for _ in range(kills):
        due, deadline = (
            acknowledged() + random.randint(*_VERDICTS_A_LIFE),
            time.monotonic() + _PATIENCE_SECONDS,
        )
        while acknowledged() < due:
            if time.monotonic() > deadline:
                raise SystemExit("The desk takes no verdicts.")
            time.sleep(0.05)
        server.kill()
        server.start()


def _fill_disk(folder: Path) -> None:
    time.sleep(5)
    with tempfile.TemporaryFile(dir=folder, buffering=0) as ballast:
        with suppress(OSError):
            while True:
                ballast.write(bytes(4096))
        time.sleep(10)
    time.sleep(5)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--kills", type=int, default=30)
    parser.add_argument("--small-disk", type=Path, metavar="FOLDER")
    parser.add_argument("--postgres", metavar="URL")
    given = parser.parse_args()
    if given.small_disk and shutil.disk_usage(given.small_disk).total > _LARGEST_SMALL_DISK:
        parser.error(f"{given.small_disk} is on a file system of more than 256 MiB, and will not be filled")
    os.environ.pop("ARBITER_LEDGER_URL", None)
    held = [trial(f"{_REVIEWERS} reviewers", None, _steady)]
    held.append(trial(f"{given.kills} kills", None, partial(_kill_repeatedly, given.kills)))
    if given.small_disk:
        held.append(trial("full disk", given.small_disk, lambda *_: _fill_disk(given.small_disk)))
    if given.postgres:
        held.append(trial("two desks on PostgreSQL", None, _steady, given.postgres))
    raise SystemExit(not all(held))


if __name__ == "__main__":
    main()
