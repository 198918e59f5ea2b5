"""cl_ext_float_atomics."""

import numpy as np
import pytest
from batch import FLOATS, TYPES, build, launch
from numpy.testing import assert_array_equal

ITEMS = 1000


@pytest.mark.parametrize("name", FLOATS)
@pytest.mark.parametrize("space", ["global", "local"])
@pytest.mark.parametrize("places", [1, 3])
def test_each_operation(queue, name, space, places):
    source = f"""kernel void run(global {name} *in, global {name} *out) {{
        local {name} scratch[12];
        int i = get_global_id(0);
        if (i < 12) atomic_store((local atomic_{name} *)scratch + i, ({name})0);
        barrier(CLK_LOCAL_MEM_FENCE);
        {space} atomic_{name} *at = ({space} atomic_{name} *){"out" if space == "global" else "scratch"} + i % {places};
        if (i % 7) {{
            atomic_fetch_add(at, in[i]);
            atomic_fetch_sub_explicit(at + 3, in[i], memory_order_relaxed);
            atomic_fetch_min(at + 6, i % 5 ? in[i] : ({name})NAN);
            atomic_fetch_max_explicit(at + 9, in[i], memory_order_acq_rel, memory_scope_work_group);
        }}
        barrier(CLK_LOCAL_MEM_FENCE);
        if (i < 12) out[i] += atomic_exchange((local atomic_{name} *)scratch + i, 1);
    }}"""
    data, out = np.random.default_rng(3).integers(-9, 9, ITEMS).astype(TYPES[name]), np.zeros((4, 3), TYPES[name])
    launch(queue, build(queue, source).run, (ITEMS,), (ITEMS,), data, out)
    for place in range(places):
        own = [float(x) for i, x in enumerate(data) if i % 7 and i % places == place]
        assert out[:, place].tolist() == [sum(own), -sum(own), -9, 8]


@pytest.mark.parametrize("name", FLOATS)
@pytest.mark.parametrize("standard", ["CL3.0", "CLC++"])
def test_atomic_init_sets_one_element(queue, name, standard):
    source, data = f"kernel void run(global atomic_{name} *p) {{ atomic_init(p, 2.5f); }}", np.ones(2, TYPES[name])
    launch(queue, build(queue, source, [f"-cl-std={standard}", "-Werror"]).run, (1,), None, data)
    assert data.tolist() == [2.5, 1]


def test_each_sum_is_rounded_and_seen_by_one_work_item(queue):
    """Past 2^24 a float does not grow by 1, so a sum of all lanes at once would give more."""
    source = """kernel void run(global atomic_float *sum, global float *seen) {
        seen[get_global_id(0)] = atomic_fetch_add(sum, 1.0f);
    }"""
    count, start = 1 << 16, 2**24 - 60001
    total, seen = np.float32([start]), np.zeros(count, np.float32)
    launch(queue, build(queue, source).run, (count,), None, total, seen)
    assert total[0] == 2**24
    assert_array_equal(np.sort(seen), np.minimum(start + np.arange(count), 2**24))
