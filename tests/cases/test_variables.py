"""Variables that are large, many or strictly aligned."""

import numpy as np
import pyopencl as cl
import pytest
from launching import run
from numpy import int32 as i32
from numpy.testing import assert_array_equal

CL3 = "-cl-std=CL3.0"


def test_private_array_of_a_function_that_is_called_often(queue):
    out = np.zeros(40, i32)
    run(
        queue,
        "int f(int n, int v) { char p[1 << 20]; p[n] = v; p[n / 2] = 1; return p[n - (v > 99)]; }"
        "kernel void k(global int *out, int n) { int i = get_global_id(0); out[i] = "
        + "+".join(f"f(n - {j}, i)" for j in range(80))
        + "; }",
        (40,),
        None,
        out,
        i32(999999),
    )
    assert_array_equal(out, 80 * np.arange(40))


def test_largest_group_of_the_device_with_a_private_row(queue):
    out = np.zeros(queue.device.max_work_group_size, i32)
    run(
        queue,
        """kernel void k(global int *out, int n) {
        int row[1024], i = get_global_id(0);
        for (int j = 0; j < n; j++) row[j] = i + j;
        out[i] = row[i % n]; }""",
        out.shape,
        out.shape,
        out,
        i32(1024),
    )
    assert_array_equal(out, np.arange(out.size) + np.arange(out.size) % 1024)


def test_large_arrays_of_blocks_that_follow_each_other_share_their_memory(queue):
    out = np.zeros(40, i32)
    block = "{{ char p[1 << 16]; p[n - {0}] = i; p[n / 2] = 1; sum += p[n - {0} - (i > 99)] + outer[n]; }}"
    run(
        queue,
        "kernel void k(global int *out, int n) { int i = get_global_id(0), sum = 0; char outer[1 << 16]; outer[n] = 1;"
        + "".join(map(block.format, range(20)))
        + "out[i] = sum; }",
        (40,),
        None,
        out,
        i32(60000),
    )
    assert_array_equal(out, 20 * np.arange(1, 41))


@pytest.mark.parametrize("alignment", [256, 4096, 1 << 15])
@pytest.mark.parametrize("address", ["shared", "own", "in_call(zero)", "by_value(wide, zero)"])
def test_alignment_is_kept(queue, alignment, address):
    out = np.ones(64, np.uint64)
    run(
        queue,
        f"""#define ALIGNED __attribute__((aligned({alignment})))
        typedef struct ALIGNED {{ int v[4]; }} Wide;
        __attribute__((noinline)) ulong in_call(int zero) {{ int own[4] ALIGNED; return (ulong)(own + zero); }}
        __attribute__((noinline)) ulong by_value(Wide wide, int zero) {{ return (ulong)(wide.v + zero); }}
        kernel void k(global ulong *out, int zero) {{
        local int shared[64] ALIGNED; int own[4] ALIGNED; Wide wide = {{{{zero}}}};
        shared[get_local_id(0)] = own[zero] = get_local_id(0); barrier(CLK_LOCAL_MEM_FENCE);
        out[get_global_id(0)] = (ulong)({address} + zero) + shared[own[zero]] - get_local_id(0); }}""",
        (64,),
        (64,),
        out,
        i32(0),
    )
    assert_array_equal(out % alignment, 0)


@pytest.mark.parametrize("alignment", [256, 1 << 15])
@pytest.mark.parametrize("group", [1, 16])
def test_local_arguments_are_aligned_as_their_type(queue, alignment, group):
    out = np.ones(256, np.uint64)
    run(
        queue,
        f"""typedef struct __attribute__((aligned({alignment}))) {{ uchar v[{alignment}]; }} Wide;
        kernel void k(global ulong *out, local uchar *before, local Wide *wide, local uchar *after, int last) {{
        int i = get_local_id(0);
        before[i] = 1, wide->v[i] = wide->v[last - i] = 2, after[i] = 3; barrier(CLK_LOCAL_MEM_FENCE);
        out[get_global_id(0)] = ((ulong)wide & last) + before[0] * wide->v[0] * wide->v[last] * after[0]; }}""",
        (256,),
        (group,),
        out,
        *map(cl.LocalMemory, (16, alignment, 16)),
        i32(alignment - 1),
    )
    assert_array_equal(out, 12)


@pytest.mark.parametrize("real", [np.float32, np.float64])
def test_subnormal_numbers_are_flushed_only_when_asked(queue, real):
    source = "kernel void k(global REAL *x) { x[get_global_id(0)] *= 0.25f; }"
    name, least = "float" if real is np.float32 else "double", np.finfo(real).tiny
    for option, expected in [("-cl-denorms-are-zero", 0), ("", least / 4)]:
        data = np.full(64, least, real)
        run(queue, source, (64,), None, data, options=f"-DREAL={name} {option}")
        assert_array_equal(data, expected)
