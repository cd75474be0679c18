import pytest

from review_app import Desk
from tests.support import Bench


@pytest.fixture(scope="module")
def shared_bench(tmp_path_factory):
    """One workspace for all the tests of a module, which may add publications to it and nothing else."""
    scratch = tmp_path_factory.mktemp("shared")
    with Desk(scratch / "workspace", author="owner") as desk:
        yield Bench(desk, scratch)
