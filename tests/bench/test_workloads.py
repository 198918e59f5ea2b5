"""The benchmarks' kernels give right results and keep their plans. Nothing is timed."""

import difflib

import plans
import pytest
from launch import Launch

WORKLOADS = plans.WORKLOADS


@pytest.mark.parametrize("name", WORKLOADS)
def test_kernel_is_right(queue, name):
    launch = Launch(queue, name, *WORKLOADS[name]())
    launch.run()
    assert launch.is_right()


@pytest.mark.parametrize("variant", plans.VARIANTS)
def test_plans_are_those_recorded(build_dir, variant):
    current = plans.current(build_dir, variant)
    if current is None:
        pytest.skip(f"this CPU cannot run {variant}")
    assert len(current) == len(WORKLOADS)
    changes = list(difflib.unified_diff(plans.recorded(variant), current, "recorded", "now", n=0, lineterm=""))
    if changes:
        pytest.fail("\n".join([*changes, "If that is meant, run tests/bench/plans.py."]), pytrace=False)
