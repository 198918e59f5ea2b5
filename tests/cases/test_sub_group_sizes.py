"""A kernel gets the sub-groups that it requires, whatever the registers hold."""

import math

import numpy as np
import pyopencl as cl
import pytest
from launching import build, run
from numpy.testing import assert_allclose, assert_array_equal


@pytest.mark.parametrize("size", [4, 32])
def test_sums_ballots_and_library_calls(queue, size):
    data, out = np.arange(128) / 128, np.zeros((4, 128))
    source = f"""__attribute__((intel_reqd_sub_group_size({size})))
        kernel void k(global double *data, global double *out) {{
            int i = get_global_id(0);
            out[i] = sub_group_reduce_add(data[i]);
            out[128 + i] = erf(data[i]) + native_recip(2.0f + i);
            out[256 + i] = sub_group_ballot_bit_count(sub_group_ballot(1) & get_sub_group_le_mask());
            if (i % 3)
                out[384 + i] = sub_group_non_uniform_reduce_max(i);
        }}"""
    run(queue, source, (128,), (64,), data, out, options="-cl-std=CL3.0")
    ids = np.arange(128)
    assert_allclose(out[0], data.reshape(-1, size).sum(axis=1).repeat(size))
    assert_allclose(out[1], np.vectorize(math.erf)(data) + 1 / (2 + ids), rtol=1e-3)
    assert_allclose(out[2], ids % size + 1)
    assert_allclose(out[3], (ids * (ids % 3 > 0)).reshape(-1, size).max(axis=1).repeat(size) * (ids % 3 > 0))


INTEL = """int last(int x) { return intel_sub_group_shuffle(x, 7); }
    kernel void k(global int *data) { int i = get_global_id(1) * 8 + get_global_id(0);
    data[i] = last(data[i]) + 100 * get_max_sub_group_size() + 1000 * get_num_sub_groups(); }"""


def test_a_kernel_with_intel_s_functions_gets_8_as_opencv_expects(queue):
    data = np.arange(64, dtype=np.int32)
    run(queue, INTEL, (8, 8), (8, 4), data)
    assert_array_equal(data, (np.arange(64) | 7) + 4800)
    kernel, info = build(queue, INTEL), cl.kernel_sub_group_info
    assert kernel.get_sub_group_info(queue.device, info.MAX_SUB_GROUP_SIZE_FOR_NDRANGE, (8, 4)) == 8
    assert kernel.get_sub_group_info(queue.device, info.SUB_GROUP_COUNT_FOR_NDRANGE, (8, 4)) == 4
    assert kernel.get_sub_group_info(queue.device, info.LOCAL_SIZE_FOR_SUB_GROUP_COUNT, 3)[0] == 24


def test_a_group_of_8_is_one_sub_group_as_opencv_expects(queue):
    if queue.device.preferred_work_group_size_multiple == 1:
        pytest.skip("vectorize = 0 promises sub-groups of 1")
    data = np.zeros(16, np.int32)
    run(queue, "kernel void k(global int *p) { p[get_global_id(0)] = sub_group_reduce_add(1); }", (16,), (8,), data)
    assert_array_equal(data, 8)
