"""Common functions are as close as PyOpenCL's own tests ask, which is closer than the specification does."""

import numpy as np
import pyopencl as cl
import pytest
from launching import run

BOUNDS = {
    "atan": (np.arctan, 10, 2e-7),
    "sin": (np.sin, 10, 2e-7),
    "cos": (np.cos, 10, 2e-7),
    "asin": (np.arcsin, 0.9, 5e-7),
    "acos": (np.arccos, 0.9, 5e-7),
}


@pytest.mark.parametrize("name", BOUNDS)
def test_absolute_error(queue, name):
    reference, end, bound = BOUNDS[name]
    x = np.linspace(-end, end, 1 << 20).astype(np.float32)
    y = x.copy()
    run(queue, f"kernel void k(global float *x) {{ x += get_global_id(0); *x = {name}(*x); }}", x.shape, None, y)
    assert abs(y - reference(x.astype(float)).astype(np.float32)).max() <= bound


def test_fma_is_reported_where_it_is_an_instruction(queue):
    data = np.float32([1 + 2**-12, -1 - 2**-11])
    run(queue, "kernel void k(global float *x) { *x = mad(*x, *x, x[1]); }", (1,), None, data)
    assert bool(queue.device.single_fp_config & cl.device_fp_config.FMA) == (data[0] != 0)
