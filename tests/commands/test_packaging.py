import shutil
import subprocess
import sys
import tarfile
import zipfile

from review_app import Desk
from tests.support import REPOSITORY, write_jsonl
from tests.web.driving import Server

SOURCES = ("scoring", "review_app", "benchmarks", "runs", "verdicts")


def test_the_wheel_runs_the_demo_from_any_folder_and_ships_nothing_of_the_users(tmp_path, monkeypatch):
    checkout, dist, site, elsewhere = (tmp_path / name for name in ("checkout", "dist", "site", "elsewhere"))
    for folder in SOURCES:
        shutil.copytree(REPOSITORY / folder, checkout / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for file in ("pyproject.toml", "hatch_build.py", "README.md"):
        shutil.copy(REPOSITORY / file, checkout)
    private = write_jsonl(tmp_path / "private.jsonl", [{"item": "lookup-01", "model": "ours", "reply": "1"}])
    with Desk(checkout, "grounding") as desk:
        desk.add(private)
        desk.using("private").init()

    # Builds the sdist, and the wheel from that.
    subprocess.run([sys.executable, "-m", "build", "--no-isolation", "-o", dist, checkout], check=True)
    with zipfile.ZipFile(next(dist.glob("*.whl"))) as wheel, tarfile.open(next(dist.glob("*.gz"))) as sdist:
        names = wheel.namelist() + sdist.getnames()
        wheel.extractall(site)
    assert not [name for name in names if "private" in name or "sqlite" in name]

    elsewhere.mkdir()
    monkeypatch.chdir(elsewhere)
    monkeypatch.setenv("PYTHONPATH", str(site))
    server = Server(None, tmp_path / "log")
    from_wheel = f"import review_app.commands as c; assert c.__file__.startswith({str(site)!r}); c.main()"
    server.command = [sys.executable, "-c", from_wheel, "demo"]
    try:
        assert server.start().request("/desk/review.js").status == 200
        assert b"aldermoor-pro" in server.request("/api/export/invoices/ranking.json").content
    finally:
        server.kill()
    with Desk("arbiter-demo") as demo:
        assert [(result.runs, result.faults) for result in demo.verify()] == [
            (1, []),
            (3, []),
            (1, []),
            (2, []),
        ]
