"""Takes the README's pictures, on the example: `python -m tests.docs.pictures`."""

import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from review_app import Desk
from review_app.example import copy_example
from tests.support import REPOSITORY
from tests.web.driving import Server, Tab

PICTURES = {
    "review": ("/review?b=invoices", ".paper img", 1280, 760),
    "ranking": ("/ranking?b=grounding", ".board", 1024, 780),
    "diff": ("/diff?b=grounding", ".tile", 1024, 780),
}


def take(folder):
    copy_example(folder / "example")
    with Desk(folder / "example", "grounding", author="reviewer-a") as desk:
        # The ranking is shown part of the way through review, with verdicts that agree with the scorer.
        decided = {row["case"]: row["machine"] for row in desk.export("outcomes")}
        desk.judge(
            {"case": case["case"], "verdict": decided[case["case"]]}
            for case in desk.queue(80)
            if decided[case["case"]] != "needs-review"
        )
    server = Server(folder / "example", folder / "server.log").start()
    try:
        with sync_playwright() as playwright:
            tab = Tab(
                playwright.chromium.launch(executable_path=shutil.which("chromium")).new_context(), server
            )
            for name, (path, last_drawn, width, height) in PICTURES.items():
                tab.page.set_viewport_size({"width": width, "height": height})
                tab.open(path).page.locator(last_drawn).first.wait_for()
                tab.page.wait_for_timeout(1_500)
                tab.page.screenshot(path=REPOSITORY / "docs" / f"{name}.png")
    finally:
        server.kill()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        take(Path(scratch))
