"""A kernel that is long enough to go through LLVM in pieces gives the same results."""

import numpy as np
import pyopencl as cl
import pytest
from building import build, log_of

ITEMS, GROUP, STEPS = 128, 32, 420
STEP = """
    for (uint n = a & 3; n; n--) {{ uint t = a >> 7; if (t & 1) seen[n] += t; a = (a ^ t) * 5 + {0}; }}
    if (is_odd) a += seen[a & 3];"""
EXCHANGE = "shared[l] = a; barrier(CLK_LOCAL_MEM_FENCE); a ^= shared[l ^ 1] >> 1; barrier(CLK_LOCAL_MEM_FENCE);"


def expected():
    items = np.arange(ITEMS)
    a, seen = items.astype(np.uint32), np.zeros((4, ITEMS), np.uint32)
    for step in range(STEPS):
        rounds = a & 3
        for n in (3, 2, 1):
            t, goes = a >> 7, rounds >= n
            seen[n] += np.where(goes, t * (t & 1), 0).astype(np.uint32)
            a = np.where(goes, (a ^ t) * np.uint32(5) + np.uint32(step), a)
        a = np.where(items & 1, a + seen[a & 3, items], a)
        if step % 100 == 0:
            a ^= a[items ^ 1] >> 1
    return a.tolist()


@pytest.mark.parametrize("options", ["", "-g"])
def test_hundreds_of_divergent_loops_with_barriers_and_a_private_array(queue, options):
    body = "".join(STEP.format(step) + EXCHANGE * (step % 100 == 0) for step in range(STEPS))
    source = f"""kernel void k(global uint *out) {{
        local uint shared[{GROUP}];
        uint a = get_global_id(0), l = get_local_id(0), seen[4] = {{0}};
        bool is_odd = a & 1;
        {body}
        out[get_global_id(0)] = a; }}"""
    program = build(queue, source, options)
    results = np.zeros(ITEMS, np.uint32)
    out = cl.Buffer(queue.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=results)
    cl.Kernel(program, "k")(queue, (ITEMS,), (GROUP,), out)
    cl.enqueue_copy(queue, results, out)
    assert results.tolist() == expected()
    assert "failed to compile" not in log_of(queue, program)
