"""Rounds of calls that run in the server."""

import threading
from functools import partial

import pytest

from review_app.web.jobs import Job, Jobs
from tests.calling.conftest import provider  # noqa: F401
from tests.calling.provider import Fails, rightly


@pytest.mark.parametrize("behave", [rightly, lambda _: Fails(401, "no key")], ids=["answered", "refused"])
def test_a_job_that_has_ended_leaves_no_thread(bench, provider, behave):  # noqa: F811
    bench.add({"ash": ["1001"]}, ["1001"])
    provider.behave, jobs = behave, Jobs()
    ask = partial(bench.desk.run, "elm", base_url=provider.url)
    job, before = Job("Asking elm", "owner", False, None, ask, ask(dry_run=True)), set(threading.enumerate())
    jobs.start("main", job)
    assert job.ended.wait(60) and provider.requests
    for thread in set(threading.enumerate()) - before:
        thread.join(5)
    assert set(threading.enumerate()) <= before
