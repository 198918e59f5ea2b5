"""Work-items that do not take a branch or a round of a loop cause no store, trap or wild read."""

import ctypes
import math
import mmap

import numpy as np
import pyopencl.array as cla
import pytest
from launching import build_program, download, in_place, run, upload
from numpy import float32 as f32
from numpy import int32 as i32
from numpy.testing import assert_allclose, assert_array_equal


@pytest.mark.parametrize("count", [1, 15, 16, 17, 32, 64, 1000, 4096])
def test_conditional_store_of_a_uniform_builtin(queue, count):
    """A built-in with constant arguments under a divergent branch is right at every size."""
    program = build_program(
        queue,
        """
        kernel void mark(global float *out, global const float *flag) {
            size_t i = get_global_id(0);
            out[i] = 0;
            if (flag[i] == 1.0f) out[i] = 1.0f + pow(1.0f, 1.0f);
        }""",
    )
    flag = (np.arange(count) % 3 != 1).astype(np.float32)
    out = cla.to_device(queue, np.full(count, -1, np.float32))
    program.mark(queue, (count,), None, out.data, cla.to_device(queue, flag).data)
    np.testing.assert_array_equal(out.get(), 2 * flag)


def test_integer_division_in_untaken_branch_does_not_trap(queue):
    """Work-items that branch around a division are unaffected by their zero or overflowing operands."""
    for name, dtype in (("int", np.int32), ("long", np.int64)):
        lowest = int(np.iinfo(dtype).min)
        kernel = build_program(
            queue,
            """
        kernel void divide(global const T *num, global const T *den, global T *out,
                           T lowest, T common) {
            size_t i = get_global_id(0);
            T a = num[i], b = den[i];
            if (b == 0) return;
            if (b == 99) out[i] = 1000 / common;
            else if (a != lowest || b != -1) out[i] = (a / b) ^ (a % b);
        }""",
            ["-DT=" + name],
        ).divide
        pairs = [(a, b) for a in (lowest, -77, -1, 0, 5, 1234567, ~lowest) for b in (0, -1, 3, 0, -8, 1, lowest, 0, 41)]
        want = []
        for a, b in pairs:
            if b == 0 or (a, b) == (lowest, -1):
                want.append(7)
            else:
                q = abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)
                want.append(q ^ (a - q * b))
        num, den = (upload(queue, np.array(column, dtype)) for column in zip(*pairs))
        for local in (None, (21,), (63,)):
            out = upload(queue, np.full(63, 7, dtype))
            kernel(queue, (63,), local, num, den, out, dtype(lowest), dtype(0))
            assert_array_equal(download(queue, out, dtype), np.array(want, dtype))


def test_library_call_under_a_mask_that_differs_by_row(queue):
    out = np.zeros((64, 64), f32)
    run(
        queue,
        """kernel void k(global float *out) {
        int x = get_global_id(0), y = get_global_id(1);
        if ((x + y) & 1) out[y * 64 + x] = lgamma(x + 3.f); }""",
        (64, 64),
        None,
        out,
    )
    y, x = np.mgrid[:64, :64]
    assert_allclose(out, (x + y) % 2 * np.vectorize(math.lgamma)(x + 3), rtol=1e-4)


def test_lowest_by_minus_one_in_a_sparse_row_does_not_trap(queue):
    done = np.zeros(64, i32)
    run(
        queue,
        """kernel void k(global int *rows, global int *column, global int *x, global int *d,
                                global uint *out, global int *done) {
        int i = get_global_id(0); uint sum = 0;
        for (int j = rows[i]; j < rows[i + 1]; j++) sum += x[column[j]] / d[column[j]];
        out[i] = sum; done[i] = 1; }""",
        (64,),
        None,
        np.arange(65, dtype=i32),
        np.zeros(64, i32),
        i32([-(2**31)]),
        i32([-1]),
        np.zeros(64, i32),
        done,
    )
    assert_array_equal(done, 1)


def test_idle_lanes_do_not_read_through_an_end_pointer(queue):
    def before_a_guard_page():
        array = np.frombuffer(mmap.mmap(-1, 8192), i32)
        assert ctypes.CDLL(None).mprotect(ctypes.c_void_p(array.ctypes.data + 4096), 4096, 0) == 0
        return array[:1024]

    a, b, index = before_a_guard_page(), before_a_guard_page(), np.arange(64, dtype=i32)
    run(
        queue,
        """kernel void k(global int *a, global int *b, global int *index, int n, int rounds) {
        global int *from = a + n, *to = b + n; int i = get_local_id(0);
        for (int r = 0; r < rounds; r++) {
            if (index[i] % 3) to[-1 - i] = from[-1 - index[i]] + 1;
            barrier(CLK_GLOBAL_MEM_FENCE);
            global int *t = from; from = to; to = t; } }""",
        (64,),
        (64,),
        in_place(queue, a),
        in_place(queue, b),
        index,
        i32(1024),
        i32(4),
    )
    assert_array_equal(a[:-65:-1], np.where(index % 3, 4, 0))


@pytest.mark.parametrize(
    "helper, condition",
    [
        pytest.param("int to_int(float x) { return x; }", "i < to_int(MAXFLOAT)", id="conversion"),
        pytest.param("int bin(int x, int n) { return x % n; }", "bin(i, 0) == 1", id="remainder"),
    ],
)
def test_unspecified_value_leaves_the_rest_of_the_kernel(queue, helper, condition):
    out = np.zeros(64, i32)
    run(
        queue,
        helper + "kernel void k(global int *out, global int *other) { int i = get_global_id(0);"
        f"if ({condition}) other[i]++; out[i] = 7; }}",
        (64,),
        None,
        out,
        np.zeros(64, i32),
    )
    assert_array_equal(out, 7)


def test_guard_with_negated_local_id_selects_exact_work_items(queue):
    """A bound written as limit - id >= 0 enables the same work-items at every group size."""
    kernel = build_program(
        queue,
        """
    kernel void rows(global int *out, int last) {
        int lane = get_local_id(0), row = get_group_id(0);
        if (last + -1 * lane + -2 * row >= 0)
            for (int k = (lane == 0 && row == 0) ? 0 : 1; k <= lane % 3; k++)
                out[(row * 40 + lane) * 3 + k] = 1000 * row + 10 * lane + k;
    }""",
    ).rows
    for size in (1, 5, 16, 17, 39):
        for last in (-1, 0, 3, 16, 18, 60):
            want = np.full((3, 40, 3), -1, np.int32)
            out = upload(queue, want)
            kernel(queue, (3 * size,), (size,), out, np.int32(last))
            for row, lane in np.ndindex(3, size):
                if lane + 2 * row <= last:
                    for k in range(1 if lane or row else 0, lane % 3 + 1):
                        want[row, lane, k] = 1000 * row + 10 * lane + k
            assert_array_equal(download(queue, out, np.int32), want.ravel())


def test_do_while_on_private_arrays_with_inner_uniform_loops(queue):
    """A do-while whose exit test reads private arrays ends separately for each work-item."""
    kernel = build_program(
        queue,
        """
    void assign(ulong *to, const ulong *from, ulong words) {
        for (ulong w = 0; w < words; w++) to[w] = from[w];
    }
    void spread(ulong *bits, ulong words) {
        for (ulong w = 0; w < words; w++) bits[w] |= bits[w] >> 1;
    }
    kernel void saturate(global int *out) {
        ulong id = get_global_id(0);
        ulong now[2], before[2];
        now[0] = id;
        now[1] = 4;
        do {
            assign(before, now, 2);
            spread(now, 2);
        } while (now[0] != before[0]);
        out[id] = 100 * popcount(now[0]) + popcount(now[1]);
    }""",
    ).saturate
    want = []
    for item in range(96):
        now = [item, 4]
        while True:
            before, now = now, [word | word >> 1 for word in now]
            if now[0] == before[0]:
                break
        want.append(100 * bin(now[0]).count("1") + bin(now[1]).count("1"))
    for local in (None, (1,), (32,)):
        out = upload(queue, np.full(96, -1, np.int32))
        kernel(queue, (96,), local, out)
        assert_array_equal(download(queue, out, np.int32), want)
