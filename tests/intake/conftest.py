import pytest

from tests.intake.saving import Files


@pytest.fixture
def files(tmp_path):
    return Files(tmp_path / "files")
