"""From a verdict's key to the next row or sheet on screen, and the time that the ranking page takes to open.

    python measure/review_page.py [WORKSPACE [BENCHMARK]]

Works on a copy of the workspace, or of the example. Needs Chromium.
"""

import argparse
import os
import shutil
import statistics
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from desk_server import TOKEN, Server
from playwright.sync_api import Page, sync_playwright

from review_app import Desk
from review_app.example import copy_example

_VERDICTS = 200
_PAUSE_MS = 300
_OPENINGS = 5

# Timed in the page: from the key event to the end of the first frame that shows another case,
# with its document decoded.
_TIMER = """card => {
    window.delays = [];
    const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    addEventListener("keydown", async (event) => {
        const before = { ...card.dataset };
        do await frame();
        while (card.dataset.case === before.case || card.querySelector("img")?.complete === false);
        const kind = card.dataset.sheet === before.sheet ? "row" : "sheet";
        delays.push([kind, performance.now() - event.timeStamp]);
    }, true);
}"""


def key_delays(page: Page, url: str, benchmark: str, verdicts: int) -> dict[str, list[float]]:
    page.goto(f"{url}/review?b={benchmark}&token={TOKEN}")
    card = page.locator(".card")
    card.evaluate(_TIMER)
    for number in range(verdicts):
        page.wait_for_timeout(_PAUSE_MS)
        page.keyboard.press("12"[number % 2])
        page.wait_for_function("count => delays.length > count", arg=number)
    page.get_by_text("All saved").wait_for()
    delays = defaultdict(list)
    for kind, delay in page.evaluate("delays"):
        delays[kind].append(delay)
    return delays


def ranking_delays(page: Page) -> list[float]:
    """Each opening follows a new verdict, so that no ranking comes from a cache."""
    delays = []
    for _ in range(_OPENINGS):
        started = time.perf_counter()
        page.get_by_role("link", name="Results", exact=True).click()
        page.locator(".board").wait_for()
        delays.append(time.perf_counter() - started)
        page.get_by_role("link", name="Review", exact=True).first.click()
        page.locator(".card").wait_for()
        page.wait_for_timeout(_PAUSE_MS)
        page.keyboard.press("1")
        page.get_by_text("All saved").wait_for()
    return delays


def measure(page: Page, workspace: Path, benchmark: str) -> None:
    with Desk(workspace, benchmark) as desk, Server(workspace) as server:
        before = desk.status()[0]
        verdicts = min(_VERDICTS, before.open_cases - _OPENINGS - 1)
        keys, openings = key_delays(page, server.url, benchmark, verdicts), ranking_delays(page)
        saved = desk.status()[0].judged_cases - before.judged_cases
    paces = "".join(
        f"key to next {kind} median {statistics.median(times):.0f} ms, "
        f"p95 {statistics.quantiles(times, n=20, method='inclusive')[-1]:.0f} ms (n={len(times)}); "
        for kind, times in sorted(keys.items())
        if len(times) > 1
    )
    print(
        f"{benchmark} ({before.answers:,} answers, {before.judged_cases:,} judged): {paces}"
        f"ranking page median {statistics.median(openings):.2f} s, slowest {max(openings):.2f} s; "
        f"{saved} of {verdicts + _OPENINGS} verdicts saved"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("workspace", nargs="?", type=Path)
    parser.add_argument("benchmark", nargs="?")
    given = parser.parse_args()
    os.environ.pop("ARBITER_LEDGER_URL", None)
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        workspace = Path(scratch, "workspace")
        if given.workspace:
            shutil.copytree(given.workspace, workspace)
        else:
            copy_example(workspace)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name in [given.benchmark] if given.benchmark else Desk(workspace).benchmarks():
            page = browser.new_page(viewport={"width": 1366, "height": 768})
            page.set_default_timeout(120_000)
            measure(page, workspace, name)
            page.close()


if __name__ == "__main__":
    main()
