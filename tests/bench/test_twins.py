"""Each kernel of twins/ gives the right result in both of its spellings. Nothing is timed."""

from pathlib import Path

import pytest
from launch import Launch
from workload import load_suite

TWINS = load_suite(Path(__file__).parent / "twins")


@pytest.mark.parametrize("name", TWINS)
def test_both_spellings_are_right(queue, name):
    source, work = TWINS[name]()
    for spelling in work, work.twin:
        launch = Launch(queue, name, source, spelling)
        launch.run()
        assert launch.is_right(), spelling.options
