"""Pipes keep every packet once, and the order of reservations."""

import time

import numpy as np
import pyopencl as cl
import pytest
from launching import run, upload
from numpy.testing import assert_array_equal

SOURCE = """
#define I get_global_id(0)
typedef struct { int id; short twice[3]; } packet;
kernel void put(write_only pipe packet out, global int *status) {
    packet p = {I, {0, 0, 2 * I}}; status[I] = write_pipe(out, &p); }
kernel void get(read_only pipe packet in, global int *ids) {
    packet p; ids[I] = read_pipe(in, &p) || p.twice[2] != (short)(2 * p.id) ? -1 : p.id; }
#define RUNS(group, size, rank) \\
    kernel void put_##group(write_only pipe packet out, global int *status) { \\
        reserve_id_t run = group##_reserve_write_pipe(out, size); packet p = {I}; \\
        status[I] = write_pipe(out, run, rank, &p); group##_commit_write_pipe(out, run); } \\
    kernel void get_##group(read_only pipe packet in, global int *ids) { \\
        reserve_id_t run = group##_reserve_read_pipe(in, size); packet p; read_pipe(in, run, rank, &p); \\
        ids[I] = p.id - rank; group##_commit_read_pipe(in, run); }
RUNS(work_group, get_local_size(0), get_local_id(0))
RUNS(sub_group, get_sub_group_size(), get_sub_group_local_id())
kernel void out_of_turn(write_only pipe packet out, global int *seen) {
    reserve_id_t first = reserve_write_pipe(out, 2), second = reserve_write_pipe(out, 1);
    for (int i = 0; i < 3; i++) { packet p = {i, {0, 0, 2 * i}}; write_pipe(out, i < 2 ? first : second, i % 2, &p); }
    commit_write_pipe(out, second); seen[0] = get_pipe_num_packets(out);
    commit_write_pipe(out, first); seen[1] = get_pipe_num_packets(out);
    seen[2] = get_pipe_max_packets(out);
    seen[3] = is_valid_reserve_id(reserve_write_pipe(out, 2)) + is_valid_reserve_id(CLK_NULL_RESERVE_ID); }
kernel void insist(write_only pipe packet out, global int *unused) {
    packet p = {I, {0, 0, 2 * I}}; while (write_pipe(out, &p)); }
"""


@pytest.fixture
def use(queue):
    program = cl.Program(queue.context, SOURCE).build("-cl-std=CL2.0")

    def launch(name, pipe, items, local=None, count=None):
        values = np.zeros(count or items, np.int32)
        buffer = upload(queue, values)
        cl.Kernel(program, name)(queue, (items,), local, pipe, buffer)
        cl.enqueue_copy(queue, values, buffer)
        return values

    return launch


def pipe_of(queue, capacity):
    return cl.Pipe(queue.context, cl.mem_flags.READ_WRITE, 12, capacity, ())


def test_a_full_pipe_refuses_and_an_empty_one_too(queue, use):
    pipe = pipe_of(queue, 10007)
    for items in 6000, 30000, 9000:
        taken = np.flatnonzero(use("put", pipe, items) == 0)
        ids = use("get", pipe, 20000)
        assert len(taken) == min(items, 10007)
        assert_array_equal(np.sort(ids[ids >= 0]), taken)


@pytest.mark.parametrize("group", ["work_group", "sub_group"])
def test_a_group_s_packets_stay_together_across_the_end_of_the_ring(queue, use, group):
    pipe = pipe_of(queue, 4096 + 5)
    for _ in range(2):
        assert not use(f"put_{group}", pipe, 4096, (64,)).any()
        starts = use(f"get_{group}", pipe, 4096, (64,))
        size = 4096 // len(set(starts))
        assert_array_equal(np.sort(starts[::size]).repeat(size), np.arange(4096) // size * size)
        assert_array_equal(starts, starts[::size].repeat(size))


def test_packets_appear_once_all_earlier_runs_are_committed(queue, use):
    pipe = pipe_of(queue, 4)
    for _ in range(3):
        assert use("out_of_turn", pipe, 1, count=4).tolist() == [0, 3, 4, 0]
        assert [use("get", pipe, 1)[0] for _ in range(4)] == [0, 1, 2, -1]


def test_a_writer_that_waits_for_room_lets_a_reader_on_another_queue_go_on(queue, use):
    if queue.device.max_compute_units < 2:
        pytest.skip("needs two threads")
    pipe, other = pipe_of(queue, 3), cl.CommandQueue(queue.context)
    done = cl.Program(queue.context, SOURCE).build("-cl-std=CL2.0").insist(other, (32,), (32,), pipe, None)
    ids, deadline = [], time.monotonic() + 60
    while len(ids) < 32:
        assert time.monotonic() < deadline
        ids += [each for each in use("get", pipe, 2) if each >= 0]
    done.wait()
    assert sorted(ids) == list(range(32))


def test_readers_that_wait_let_the_writers_of_their_group_go_on(queue):
    source = """kernel void k(read_only pipe int in, write_only pipe int out, global int *values) {
        int i = get_local_id(0), value = i;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (i < 64) while (read_pipe(in, &value)); else while (write_pipe(out, &value));
        values[i] = value; }"""
    pipe, values = cl.Pipe(queue.context, 0, 4, 8, ()), np.zeros(128, np.int32)
    run(queue, source, (128,), (128,), pipe, pipe, values, options="-cl-std=CL2.0")
    assert sorted(values[:64]) == list(range(64, 128))
