"""The benchmarks' kernels give right results, and run in vectors. Nothing is timed."""

import os
import re
from pathlib import Path

import pytest
from launch import Launch
from workload import load_suite

HERE = Path(__file__).parent
WORKLOADS = load_suite(HERE) | load_suite(HERE / "more")
# The driver reads it when the first test loads it.
os.environ["LANEWISE_LOG"] = "stderr"


@pytest.mark.parametrize("name", WORKLOADS)
def test_kernel_is_right_and_vectorized(queue, capfd, name):
    launch = Launch(queue, name, *WORKLOADS[name]())
    launch.run()
    assert launch.is_right()
    widths = re.findall(rf"kernel {name} runs at width (\d+)", capfd.readouterr().err)
    assert widths
    assert all(int(width) >= 4 for width in widths)
