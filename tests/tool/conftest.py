import pytest
from stand_ins import System
from tools import Tool


@pytest.fixture
def tool(build_dir):
    return Tool(build_dir)


@pytest.fixture
def system(build_dir, tmp_path):
    return System(build_dir, tmp_path / "it's a root")
