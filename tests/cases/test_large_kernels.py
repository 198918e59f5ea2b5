"""Kernels with much private memory, or with long chains of operations."""

import threading

import numpy as np
import pyopencl as cl
from launching import build_program, download, run, upload
from numpy import int32 as i32
from numpy.testing import assert_array_equal


def test_large_private_array_across_barrier_at_reported_group_size(queue):
    """A kernel with 16 KiB of private data runs at the CL_KERNEL_WORK_GROUP_SIZE it reports."""
    kernel = build_program(
        queue,
        """
    kernel void lookup(global const uint *picks, global uint *out) {
        uint i = get_global_id(0), table[4096];
        for (uint k = 0; k < 4096; k++) table[k] = k * k + i;
        table[picks[i]] = 0;
        barrier(CLK_GLOBAL_MEM_FENCE);
        uint sum = 0;
        for (uint k = picks[i] % 64; k < 4096; k += 64) sum += table[k];
        out[i] = sum;
    }""",
    ).lookup
    size = min(
        queue.device.max_work_item_sizes[0],
        kernel.get_work_group_info(cl.kernel_work_group_info.WORK_GROUP_SIZE, queue.device),
    )
    i = np.arange(2 * size)
    picks = i * 131 % 4096
    k = picks[:, None] % 64 + np.arange(0, 4096, 64)
    want = np.where(k == picks[:, None], 0, k * k + i[:, None]).sum(axis=1)
    chosen, out = upload(queue, picks.astype(np.uint32)), upload(queue, np.zeros(2 * size, np.uint32))
    kernel(queue, (2 * size,), (size,), chosen, out)
    assert_array_equal(download(queue, out, np.uint32), want.astype(np.uint32))


def test_private_memory_of_a_group_past_2_gib_works_or_is_refused(queue):
    out = np.zeros(1024, i32)
    try:
        run(
            queue,
            """kernel __attribute__((reqd_work_group_size(1024, 1, 1))) void k(global int *out, int j) {
            char p[3 << 20]; int i = get_global_id(0);
            p[j] = i; p[j - 1] = 1; barrier(CLK_LOCAL_MEM_FENCE); out[i] = p[j - out[i]]; }""",
            (1024,),
            (1024,),
            out,
            i32((3 << 20) - 1),
        )
    except cl.Error:
        return
    assert_array_equal(out, np.arange(1024).astype(np.int8))


def test_large_frames_of_calls_on_a_small_stack(queue):
    calls = "".join(f"sum += deep(i + {step}, n);" for step in range(3))
    source = f"""__attribute__((noinline)) int deep(int i, int n) {{
            volatile int all[1500000]; for (int j = 0; j < n; j++) all[j * 1000] = i + j; return all[(n - 1) * 1000]; }}
        kernel void k(global int *out, int n) {{ int i = get_global_id(0), sum = 0; {calls} out[i] = sum; }}"""
    out = np.zeros(4, i32)
    before = threading.stack_size(1200 << 10)
    thread = threading.Thread(target=run, args=(queue, source, (4,), None, out, i32(1500)))
    thread.start()
    thread.join()
    threading.stack_size(before)
    assert_array_equal(out, 3 * (np.arange(4) + 1500))


def test_long_chain_of_index_steps(queue):
    """It would take years if the time doubled with each step."""
    masks = [3 << step % 3 for step in range(60)]
    steps = "".join(f"i += i & {mask}; sum += a[i];" for mask in masks)
    a, out = np.arange(1024, dtype=i32), np.zeros(64, i32)
    source = f"kernel void k(global int *a, global int *out) {{ int i = get_local_id(0), sum = 0; {steps}"
    run(queue, source + "out[get_local_id(0)] = sum; }", (64,), (64,), a, out)
    i, expected = np.arange(64), 0
    for mask in masks:
        i = i + (i & mask)
        expected = expected + i
    assert_array_equal(out, expected)
