"""Work-items of a group meet at barriers, share local memory, and keep their own values meanwhile."""

import numpy as np
import pyopencl as cl
import pyopencl.array as cla
from launching import build_program, download, run, upload
from numpy import int32 as i32
from numpy.testing import assert_array_equal


def test_barrier_in_first_rounds_of_loop_with_uneven_trip_counts(queue):
    """A loop may run longer for some work-items if all of them reach each barrier it executes."""
    kernel = build_program(
        queue,
        """
    kernel void relay(global const int *extra, global int *out, int shared_rounds) {
        local int ring[64];
        int me = get_local_id(0), n = get_local_size(0);
        int value = get_global_id(0);
        int rounds = shared_rounds + extra[get_global_id(0)];
        for (int r = 0; r < rounds; r++) {
            if (r < shared_rounds) {
                ring[me] = value;
                barrier(CLK_LOCAL_MEM_FENCE);
                value += ring[(me + 1) % n];
                barrier(CLK_LOCAL_MEM_FENCE);
            }
            value = 3 * value + r;
        }
        out[get_global_id(0)] = value;
    }""",
    ).relay
    groups, size, shared = 3, 20, 2
    extra = (np.arange(groups * size, dtype=np.int32) * 7 % 5).reshape(groups, size)
    want = np.arange(groups * size, dtype=np.int32).reshape(groups, size)
    for r in range(shared + extra.max()):
        if r < shared:
            want = want + np.roll(want, -1, axis=1)
        want = np.where(r < shared + extra, 3 * want + r, want)
    counts, out = upload(queue, extra), upload(queue, np.zeros_like(extra))
    kernel(queue, (groups * size,), (size,), counts, out, np.int32(shared))
    assert_array_equal(download(queue, out, np.int32), want.ravel())


def test_negated_factor_stays_private_across_barrier(queue):
    """A value and its negation, used on both sides of a barrier, belong to one work-item."""
    kernel = build_program(
        queue,
        """
    #pragma OPENCL EXTENSION cl_khr_fp64 : enable
    kernel void mix_twice(global double *sums, global double *diffs, global const double *weights) {
        size_t i = get_global_id(0);
        double w = weights[i], s0 = sums[i], d0 = diffs[i];
        double s1 = fma(w, d0, s0), d1 = fma(-w, d0, s0);
        barrier(CLK_LOCAL_MEM_FENCE);
        sums[i] = fma(w, d1, s1);
        diffs[i] = fma(-w, d1, s1);
    }""",
    ).mix_twice
    i = np.arange(192.0)
    s, d, w = i + 1, 5 - i, i % 37 + 2  # small integers, so every step is exact
    sums, diffs, weights = upload(queue, s), upload(queue, d), upload(queue, w)
    kernel(queue, (192,), (64,), sums, diffs, weights)
    for _ in range(2):
        s, d = s + w * d, s - w * d
    assert_array_equal(download(queue, sums, np.float64), s)
    assert_array_equal(download(queue, diffs, np.float64), d)


def test_single_item_groups_in_double_precision(queue):
    """reqd_work_group_size(1, 1, 1) with a data-dependent loop over doubles."""
    program = build_program(
        queue,
        """
        kernel __attribute__((reqd_work_group_size(1, 1, 1)))
        void total(global double *out, global const double *in) {
            double sum = 0;
            for (size_t i = 0; i <= get_group_id(0); i++) sum += in[i];
            out[get_group_id(0)] = sum;
        }""",
    )
    values = np.arange(70, dtype=np.float64) / 4
    out = cla.zeros(queue, 70, np.float64)
    program.total(queue, (70,), (1,), out.data, cla.to_device(queue, values).data)
    np.testing.assert_array_equal(out.get(), values.cumsum())


def test_local_atomics_of_the_1_0_extension_feed_an_image(queue):
    """atom_inc on local memory, a divergent continue and an image write in 16 x 16 groups."""
    program = build_program(
        queue,
        """
        #pragma OPENCL EXTENSION cl_khr_local_int32_base_atomics : enable
        kernel __attribute__((reqd_work_group_size(16, 16, 1)))
        void tally(write_only image2d_t out, global const float *level, int rows) {
            local uint hits[16][16];
            int x = get_local_id(0), y = get_local_id(1), column = get_global_id(0);
            hits[y][x] = 0;
            barrier(CLK_LOCAL_MEM_FENCE);
            for (int row = y; row < rows; row += 16) {
                int bin = (int)round(level[row * get_global_size(0) + column]);
                if (bin < 0 || bin > 15) continue;
                atom_inc(&hits[bin][x]);
            }
            barrier(CLK_LOCAL_MEM_FENCE);
            write_imagef(out, (int2)(column, y), (float)hits[y][x]);
        }""",
    )
    bins = np.random.default_rng(3).integers(-3, 20, (100, 64))
    level = cla.to_device(queue, (bins + 0.2).astype(np.float32))
    red = cl.ImageFormat(cl.channel_order.R, cl.channel_type.FLOAT)
    image = cl.Image(queue.context, cl.mem_flags.WRITE_ONLY, red, (64, 16))
    program.tally(queue, (64, 16), (16, 16), image, level.data, np.int32(100))
    got = np.empty((16, 64), np.float32)
    cl.enqueue_copy(queue, got, image, origin=(0, 0), region=(64, 16))
    np.testing.assert_array_equal(got, [(bins == n).sum(0) for n in range(16)])


def test_sub_group_waits_on_a_semaphore(queue):
    """The device reports independent forward progress. Both peers hang."""
    count = np.zeros(1, i32)
    run(
        queue,
        """kernel void k(global atomic_int *count) {
        if (get_sub_group_local_id()) return;
        if (get_sub_group_id() == 0) {
            int seen;
            do seen = atomic_load(count); while (!seen || !atomic_compare_exchange_strong(count, &seen, seen - 1));
        } else if (get_sub_group_id() == 1) atomic_store(count, 5); }""",
        (64,),
        (64,),
        count,
        options="-cl-std=CL3.0",
    )
    assert count[0] == 4
