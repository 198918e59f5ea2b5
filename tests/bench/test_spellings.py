"""A few spellings of each computation give its result, and would be caught if they did not. Nothing is timed."""

import pytest
from launch import Launch
from spellings import COMPUTATIONS, spell


@pytest.mark.parametrize("computation", COMPUTATIONS)
def test_spellings_are_right(queue, computation):
    for seed in range(2):
        source, work, choices = spell(computation, seed)
        launch = Launch(queue, computation, source, work)
        assert not launch.is_right()
        launch.run()
        assert launch.is_right(), f"{computation}:{seed} {choices}"


def test_a_seed_names_one_spelling():
    sources = [spell("saxpy", seed)[0] for seed in [*range(10), 0]]
    assert sources[0] == sources[-1]
    assert len(set(sources)) == 10
