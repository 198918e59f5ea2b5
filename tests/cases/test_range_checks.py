"""A leading test of the ids shortens the range, and must leave exactly the work-items that pass it."""

import operator

import numpy as np
import pyopencl as cl
import pytest
from launching import build, upload
from numpy.testing import assert_array_equal

ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
WIDTH, HEIGHT, OFFSET = 8192, 5, 3
BOUNDS = [-(2**31), -2, -1, 0, 3, 4, 5, 66, 67, 68, 4098, 4099, 4100, 8194, 8195, 2**31 - 1]


@pytest.mark.parametrize("kind", ["int", "uint", "long"])
@pytest.mark.parametrize("order", ORDERS)
def test_each_order_at_each_edge(queue, kind, order):
    kernel = build(
        queue,
        f"""kernel void k(global char *out, int across, int down) {{
        {kind} x = get_global_id(0), y = get_global_id(1);
        if (({kind})down {order} y) return;
        if (x {order} ({kind})across) out[(y - {OFFSET}) * {WIDTH} + x - {OFFSET}] = 1; }}""",
    )
    y, x = np.mgrid[:HEIGHT, :WIDTH] + OFFSET
    for across, down in [*((bound, 5) for bound in BOUNDS), *((4099, bound) for bound in BOUNDS)]:
        out = np.zeros((HEIGHT, WIDTH), np.int8)
        buffer = upload(queue, out)
        kernel(queue, (WIDTH, HEIGHT), None, buffer, np.int32(across), np.int32(down), global_offset=(OFFSET, OFFSET))
        cl.enqueue_copy(queue, out, buffer)
        right, top = (bound % 2**32 if kind == "uint" else bound for bound in (across, down))
        assert_array_equal(out, ~ORDERS[order](top, y) & ORDERS[order](x, right))
