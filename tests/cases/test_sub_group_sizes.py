"""A kernel gets the sub-groups that it requires, whatever the registers hold."""

import math

import numpy as np
import pyopencl as cl
import pytest
from launching import build, run
from numpy.testing import assert_allclose, assert_array_equal


def need_wide_registers(queue):
    if not queue.device.single_fp_config & cl.device_fp_config.FMA:
        pytest.skip("64 lanes are slow to compile before avx2")


@pytest.mark.parametrize("size", [4, 32, 64])
def test_sums_ballots_and_library_calls(queue, size):
    if size == 64:
        need_wide_registers(queue)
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


def test_the_upper_half_of_64_lanes_votes_scans_and_meets(queue):
    need_wide_registers(queue)
    source = """__attribute__((intel_reqd_sub_group_size(64))) kernel void k(global long *out) {
        local int row[100];
        int i = get_global_id(0), lane = get_sub_group_local_id();
        uint4 votes = sub_group_ballot(lane > 32 && lane % 5 == 0);
        out[i] = sub_group_ballot_find_lsb(votes) + 100 * sub_group_ballot_find_msb(votes);
        out[100 + i] = sub_group_inverse_ballot(votes) + 10 * sub_group_ballot_exclusive_scan(votes);
        out[200 + i] = as_long(get_sub_group_eq_mask().xy);
        row[i] = sub_group_scan_inclusive_add(1);
        barrier(CLK_LOCAL_MEM_FENCE);
        out[300 + i] = row[99 - i];
        if (lane > 33)
            out[400 + i] = sub_group_broadcast_first(i) + 1000 * sub_group_non_uniform_scan_exclusive_add(1);
        out[500 + i] = sub_group_shuffle_xor(i, 32 * (i < 64)) + 1000 * sub_group_clustered_reduce_add(1, 64); }"""
    out, ids = np.zeros((6, 100), np.int64), np.arange(100)
    run(queue, source, (100,), (100,), out, options="-cl-std=CL3.0")
    lanes, is_first = ids % 64, ids < 64
    votes = (lanes > 32) & (lanes % 5 == 0)
    assert_array_equal(out[0], np.where(is_first, 6035, 3535))
    assert_array_equal(out[1], votes + 10 * (votes.cumsum() - votes) * is_first)
    assert_array_equal(out[2], 1 << lanes)
    assert_array_equal(out[3], lanes[::-1] + 1)
    assert_array_equal(out[4], (lanes > 33) * (ids - lanes + 34 + 1000 * (lanes - 34)))
    assert_array_equal(out[5], np.where(is_first, 64000 + (ids ^ 32), 36000 + ids))


def test_blocks_of_local_memory(queue):
    source = """kernel void k(global uint *data) {
        local uint rows[64];
        int i = get_local_id(0), start = 16 * get_sub_group_id();
        intel_sub_group_block_write2(rows + start, (uint2)(i, 100 + i));
        barrier(CLK_LOCAL_MEM_FENCE);
        data[i] = intel_sub_group_block_read_ui(rows + 56 - start / 2); }"""
    data = np.zeros(32, np.uint32)
    run(queue, source, (32,), (32,), data)
    assert_array_equal(data, np.add.outer([124, 24, 116, 16], range(8)).ravel())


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
