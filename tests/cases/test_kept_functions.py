"""Functions that stay calls do what they would do inlined."""

import mmap

import numpy as np
import pyopencl as cl
import pytest
from launching import build_program, download, run, upload
from numpy import float32 as f32
from numpy import int32 as i32
from numpy import uint32 as u32
from numpy.testing import assert_array_equal

CL3 = "-cl-std=CL3.0"


def test_kept_function_reads_far_into_system_memory(queue):
    big = np.frombuffer(mmap.mmap(-1, 5 << 30, flags=mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS | 0x4000), np.uint8)
    first, out = (1 << 32) + 4096, np.zeros(64, np.uint8)
    big[first : first + 64] = np.arange(1, 65)
    run(
        queue,
        """typedef struct { global uchar *data; ulong first; } View;
        __attribute__((noinline)) uchar get(global uchar *p, size_t i) { return p[i]; }
        kernel void k(global View *v, global uchar *out) {
        size_t i = get_global_id(0); out[i] = get(v->data, v->first + i); }""",
        (64,),
        None,
        np.uint64([big.ctypes.data, first]),
        out,
        options=CL3,
    )
    assert_array_equal(out, np.arange(1, 65))


def test_kept_function_compares_a_pointer_past_its_buffer(queue):
    length, out = np.full(64, 4, u32), np.zeros(64, i32)
    length[5] = 0xFFFFFFF0
    run(
        queue,
        """__attribute__((noinline)) bool fits(global uchar *p, global uchar *end) { return p <= end; }
        kernel void k(global uchar *data, global uint *length, global int *out) {
        int i = get_global_id(0); out[i] = fits(data + i * 16 + length[i], data + 1024); }""",
        (64,),
        None,
        np.zeros(1024, np.uint8),
        length,
        out,
    )
    assert_array_equal(out, length == 4)


def test_kept_function_returns_a_vector_of_32(queue):
    out = np.zeros(64 * 32, i32)
    run(
        queue,
        """typedef int row __attribute__((ext_vector_type(32)));
        __attribute__((noinline)) row count_from(int x) {
        row r; _Pragma("unroll") for (int j = 0; j < 32; j++) r[j] = x + j; return r; }
        kernel void k(global int *out) { int i = get_global_id(0); row r = count_from(32 * i);
        _Pragma("unroll") for (int j = 0; j < 32; j++) out[i * 32 + j] = r[j]; }""",
        (64,),
        None,
        out,
    )
    assert_array_equal(out, np.arange(64 * 32))


def test_trap_in_a_kept_function_at_width_1(queue):
    data = np.arange(64, dtype=i32)
    run(
        queue,
        """__attribute__((noinline)) int next(int x) { if (x == 5) __builtin_trap(); return x + 1; }
        kernel void k(global int *data) { local int l; l = next(data[get_global_id(0)]);
        barrier(CLK_LOCAL_MEM_FENCE); data[get_global_id(0)] = l; }""",
        (64,),
        (1,),
        data,
    )
    assert_array_equal(data[6:], np.arange(7, 65))


def test_sparse_loop_calls_a_kept_function_without_stepping_down(queue):
    random = np.random.default_rng(0)
    rows = np.r_[0, np.cumsum(random.integers(0, 9, 256))].astype(i32)
    x = random.integers(0, 100, rows[-1]).astype(i32)
    out = np.zeros_like(x)
    program = cl.Program(
        queue.context,
        """__attribute__((noinline)) int triple(int v) { return v * 3; }
        __attribute__((noinline)) void put(global int *to, int v) { *to = triple(v); }
        kernel void k(global int *rows, global int *x, global int *out, global float *y) {
        int i = get_global_id(0); float s = 0;
        for (int j = rows[i], e = rows[i + 1]; j < e; j++) {
            int v = x[x[x[x[j]]]]; s += x[v] + x[v * 2] + x[v * 3] + x[v * 5] + x[v * 7];
            if (__builtin_expect(v < 50, 0)) put(out + j, v); }
        for (int j = 0; j < 200; j++) s = s * s + 1.f;
        y[i] = s; }""",
    ).build()
    buffers = [upload(queue, a) for a in (rows, x, out, np.zeros(256, f32))]
    program.k(queue, (256,), None, *buffers)
    cl.enqueue_copy(queue, out, buffers[2])
    v = x[x[x[x]]]
    assert_array_equal(out, np.where(v < 50, 3 * v, 0))
    assert "failed to compile" not in program.get_build_info(queue.device, cl.program_build_info.LOG)


@pytest.mark.parametrize("far", [1 << 31, 3 << 31, 1 << 40])
@pytest.mark.parametrize("read", [
    "get(a - far, i + far)",
    "outer(a - far, i + far)",
    "(which ? a - far : b - far)[i + far]",
])  # fmt: skip
@pytest.mark.parametrize("group", [1, 64])
def test_pointer_leaves_its_buffer_and_comes_back(queue, far, read, group):
    data, out = np.arange(64, dtype=np.uint8), np.zeros(64, np.uint8)
    run(
        queue,
        f"""__attribute__((noinline)) uchar get(global uchar *p, long i) {{ return p[i]; }}
        __attribute__((noinline)) uchar outer(global uchar *p, long i) {{ return get(p + 1, i - 1); }}
        kernel void k(global uchar *a, global uchar *b, global uchar *out, long far, int which) {{
        local uchar copy[64]; long i = get_global_id(0);
        copy[get_local_id(0)] = {read}; barrier(CLK_LOCAL_MEM_FENCE); out[i] = copy[get_local_id(0)]; }}""",
        (64,),
        (group,),
        data,
        data.copy(),
        out,
        np.int64(far),
        i32(1),
    )
    assert_array_equal(out, data)


def test_kept_function_returns_a_wide_integer(queue):
    out = np.zeros(64, np.uint64)
    run(
        queue,
        """__attribute__((noinline)) unsigned long long square(ulong x) { return (unsigned long long)x * x; }
        kernel void k(global ulong *out) { ulong i = get_global_id(0); out[i] = square(i << 40) >> 80; }""",
        (64,),
        None,
        out,
    )
    assert_array_equal(out, np.arange(64) ** 2)


def test_call_that_turns_out_dead_leaves_the_kernel_its_lanes(queue):
    out = upload(queue, np.zeros(16, i32))
    program = build_program(
        queue,
        """__attribute__((noinline)) int never(int at) {
            double row[33];
            for (int i = 0; i < 33; i++) row[i] = cbrt((double)(at + i));
            return sin(row[at & 31]) > 0; }
        __attribute__((noinline)) void seldom(int at, private int *sum) { *sum = *sum * 3 + never(at); }
        __attribute__((noinline)) int often(int at) {
            int sum = 0;
            for (int i = 0; i < 3; i++) if (11 < 2 - i) seldom(at, &sum);
            return sum + at; }
        kernel void k(global int *out) {
            for (int i = 0; i < get_local_id(0); i++) out[get_global_id(0)] += often(i + 1); }""",
    )
    program.k(queue, (16,), (4,), out).wait()
    assert_array_equal(download(queue, out, i32), [0, 1, 3, 6] * 4)
    assert "failed to compile" not in program.get_build_info(queue.device, cl.program_build_info.LOG)
