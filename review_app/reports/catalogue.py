"""The stage that each benchmark of a workspace has reached."""

from pydantic import BaseModel, Field

from review_app.board.live import LiveBenchmark
from review_app.errors import ArbiterError
from review_app.reports.publication import inputs_fingerprint, publications
from review_app.store.settings import BadGrid

STAGES = ("question asked", "test set ready", "answers in", "under review", "arbitrated", "published")


class BenchmarkStatus(BaseModel):
    """A benchmark's stage and size, as `arbiter status` and the Home page show them."""

    benchmark: str
    question: str = ""
    stage: str | None = None
    """One of `STAGES`. None where the benchmark cannot be read: see `problem`."""
    items: int = 0
    models: int = 0
    answers: int = 0
    judged_cases: int = 0
    open_cases: int = 0
    awaiting_ruling: int = 0
    """How many of the open cases wait for an owner's ruling."""
    problem: str | None = None
    problem_in_grid: bool = Field(False, exclude=True)


def status_of(live: LiveBenchmark) -> BenchmarkStatus:
    """Return a benchmark's status. If it cannot be read, the status says why."""
    try:
        snapshot = live.snapshot()
    except ArbiterError as error:
        return BenchmarkStatus(
            benchmark=live.paths.name, problem=str(error), problem_in_grid=isinstance(error, BadGrid)
        )
    [sizes] = snapshot.rows("runs.sizes")
    status = BenchmarkStatus(
        benchmark=snapshot.benchmark,
        question=snapshot.grid.question,
        judged_cases=snapshot.judged_cases,
        open_cases=snapshot.unfinished,
        awaiting_ruling=snapshot.awaiting_ruling,
        **sizes,
    )
    status.stage = _stage(live, status)
    return status


def _stage(live: LiveBenchmark, status: BenchmarkStatus) -> str:
    if not status.answers:
        return "test set ready" if status.items else "question asked"
    last_change, inputs = live.history().last_change, inputs_fingerprint(live.paths)
    if any(
        each.status != "provisional" and each.ledger_count >= last_change and each.inputs == inputs
        for each in publications(live.paths)
    ):
        return "published"
    if status.open_cases:
        return "under review" if status.judged_cases else "answers in"
    return "arbitrated"
