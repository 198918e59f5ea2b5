"""A load sees the stores before it, under whatever name they reached the memory."""

import numpy as np
import pyopencl as cl
from launching import in_place, run
from numpy import int32 as i32
from numpy.testing import assert_array_equal


def test_load_sees_an_earlier_store_when_both_are_grouped(queue):
    out = np.zeros(64, np.uint32)
    run(
        queue,
        """kernel void k(global uint *a, global uint *out) {
        global uint *words = a + get_global_id(0) * 8;
        global uchar *bytes = (global uchar *)words;
        bytes[0] = 1;
        bytes[4] = words[2];
        out[get_global_id(0)] = words[0]; }""",
        (64,),
        None,
        np.zeros(64 * 8, np.uint32),
        out,
    )
    assert_array_equal(out, 1)


def test_pointer_read_from_memory_may_alias_an_argument(queue):
    nodes = cl.fsvm_empty(queue.context, (64, 2), np.uint64)
    nodes[:, 0] = nodes.ctypes.data + 16 * np.arange(64) + 8
    out = np.zeros(64, np.int64)
    run(
        queue,
        """typedef struct { global long *link; long value; } Node;
        kernel void k(global Node *nodes, global long *out) {
        int i = get_global_id(0);
        nodes[i].value = 1; *nodes[i].link = 2; out[i] = nodes[i].value; }""",
        (64,),
        None,
        in_place(queue, nodes),
        out,
        options="-cl-std=CL3.0",
    )
    assert_array_equal(out, 2)


def test_pointer_in_a_struct_argument_may_alias_another_argument(queue):
    data, out = cl.fsvm_empty(queue.context, 64, i32), np.zeros(64, i32)
    source = """typedef struct { ulong address; } Handle;
        kernel void k(global int *data, Handle other, global int *out) {
        int i = get_global_id(0);
        data[i] = 1; ((global int *)other.address)[i] = 2; out[i] = data[i]; }"""
    run(queue, source, (64,), None, in_place(queue, data), np.uint64(data.ctypes.data), out)
    assert_array_equal(out, 2)


def test_kept_call_that_only_reads_is_made_for_each_row(queue):
    table, out = np.arange(64, dtype=i32) * 3, np.zeros((64, 64), i32)
    source = """__attribute__((noinline, pure)) int look(global const int *table, int x) { return table[x]; }
        kernel void k(global int *out, global const int *table) {
        int x = get_global_id(0), y = get_global_id(1);
        if ((x + y) & 1) out[y * 64 + x] = look(table, x); }"""
    run(queue, source, (64, 64), None, out, table)
    y, x = np.mgrid[:64, :64]
    assert_array_equal(out, (x + y) % 2 * 3 * x)
