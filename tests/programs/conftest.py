import pytest
from application import Installation


@pytest.fixture
def lanewise(build_dir, tmp_path):
    return Installation(build_dir, tmp_path)
