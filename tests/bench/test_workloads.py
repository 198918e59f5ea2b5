"""The benchmarks' kernels give right results, run in vectors, and keep their plans. Nothing is timed."""

import difflib
import os
import re
from pathlib import Path

import plans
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


@pytest.mark.parametrize("variant", plans.VARIANTS)
def test_plans_are_those_recorded(build_dir, variant):
    current = plans.current(build_dir, variant)
    if current is None:
        pytest.skip(f"this CPU cannot run {variant}")
    assert len(current) == len(WORKLOADS)
    changes = list(difflib.unified_diff(plans.recorded(variant), current, "recorded", "now", n=0, lineterm=""))
    if changes:
        pytest.fail("\n".join([*changes, "If that is meant, run tests/bench/plans.py."]), pytrace=False)
