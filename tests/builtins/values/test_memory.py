"""Atomics, async copies and the queries on generic pointers."""

import operator
from functools import reduce

import numpy as np
import pytest
from batch import INTEGERS, build, launch, samples, wrap

GROUP, GROUPS = 37, 40
OPERATIONS = {
    "add": operator.add,
    "sub": operator.sub,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "min": min,
    "max": max,
}
SPELLINGS = {
    "atom": "atom_{0}({1}, x)",
    "c11": "atomic_fetch_{0}((ATOMIC *)({1}), x)",
    "explicit": "atomic_fetch_{0}_explicit((ATOMIC *)({1}), x, memory_order_relaxed, memory_scope_device)",
}


@pytest.mark.parametrize(
    ("name", "spelling"), [("int", "atom"), ("ulong", "atom"), ("uint", "c11"), ("long", "explicit")]
)
def test_no_atomic_update_is_lost(queue, name, spelling):
    count, start = len(OPERATIONS), 0x55
    updates = "".join(
        SPELLINGS[spelling].format(operation, f"{place} + {index}") + ";"
        for index, operation in enumerate(OPERATIONS)
        for place in ("total", "own")
    )
    source = f"""typedef atomic_{name} ATOMIC;
    kernel void run(global {name} *values, global {name} *total, global {name} *by_group) {{
        local {name} own[{count}];
        {name} x = values[get_global_id(0)];
        if (get_local_id(0) < {count}) own[get_local_id(0)] = {start};
        barrier(CLK_LOCAL_MEM_FENCE);
        {updates}
        barrier(CLK_LOCAL_MEM_FENCE);
        if (get_local_id(0) < {count}) by_group[get_group_id(0) * {count} + get_local_id(0)] = own[get_local_id(0)];
    }}"""
    values = samples(name, GROUP * GROUPS, np.random.default_rng(3))
    total, by_group = np.full(count, start, INTEGERS[name]), np.zeros((GROUPS, count), INTEGERS[name])
    launch(queue, build(queue, source).run, values.shape, (GROUP,), values, total, by_group)

    def combined(part):
        return [wrap(name, reduce(operation, part.tolist(), start)) for operation in OPERATIONS.values()]

    assert total.tolist() == combined(values)
    assert by_group.tolist() == [combined(part) for part in values.reshape(GROUPS, GROUP)]


def test_each_work_item_gets_its_own_previous_value(queue):
    source = """kernel void run(global int *counters, global float *last, global int *tickets) {
        int i = get_global_id(0), seen = 0, next;
        global int *own = tickets + 5 * i;
        own[0] = atomic_inc(counters);
        own[1] = -atomic_dec(counters + 1);
        while ((next = atomic_cmpxchg(counters + 2, seen, seen + 1)) != seen) seen = next;
        own[2] = seen;
        atomic_int *counter = (global atomic_int *)(counters + 3);
        seen = atomic_load(counter);
        while (!atomic_compare_exchange_weak(counter, &seen, seen + 1)) {}
        own[3] = seen;
        own[4] = atomic_xchg(last, i + 1.0f);
    }"""
    count = GROUP * GROUPS
    counters, last, tickets = np.zeros(4, np.int32), np.zeros(1, np.float32), np.zeros((count, 5), np.int32)
    launch(queue, build(queue, source).run, (count,), (GROUP,), counters, last, tickets)
    assert counters.tolist() == [count, -count, count, count]
    assert (np.arange(count) == np.sort(tickets[:, :4], axis=0).T).all()
    assert sorted([*tickets[:, 4], last[0]]) == list(range(count + 1))


def test_one_work_item_wins_a_flag(queue):
    source = """kernel void run(global atomic_flag *flags, global atomic_double *stored, global int *winners) {
        if (!atomic_flag_test_and_set(flags)) {
            atomic_inc(winners);
            atomic_store_explicit(stored, 2.5, memory_order_release);
            atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_seq_cst, memory_scope_device);
            atomic_flag_clear(flags + 1);
        }
    }"""
    flags, stored, winners = np.array([0, 1], np.int32), np.zeros(1), np.zeros(1, np.int32)
    launch(queue, build(queue, source).run, (GROUP * GROUPS,), (GROUP,), flags, stored, winners)
    assert (flags.tolist(), stored[0], winners[0]) == ([1, 0], 2.5, 1)


def test_async_copies_count_whole_elements(queue):
    source = """kernel void run(global short3 *in, global short3 *out) {
        local short3 own[10];
        size_t at = get_group_id(0) * 20;
        prefetch(in + at, 20);
        event_t done = async_work_group_copy(own, in + at, 5, 0);
        done = async_work_group_strided_copy(own + 5, in + at, 5, 3, done);
        wait_group_events(1, &done);
        done = async_work_group_strided_copy(out + at, own, 10, 2, 0);
        wait_group_events(1, &done);
    }"""
    values = np.arange(3 * 20 * 4, dtype=np.int16).reshape(3, 20, 4)
    out, expected = np.zeros_like(values), np.zeros_like(values)
    launch(queue, build(queue, source).run, (3 * 7,), (7,), values, out)
    expected[:, ::2] = values[:, [0, 1, 2, 3, 4, 0, 3, 6, 9, 12]]
    assert (out[..., :3] == expected[..., :3]).all()


def test_a_generic_pointer_tells_its_address_space(queue):
    source = """kernel void run(global int *out) {
        local int shared;
        int own, i = get_global_id(0);
        int *p = i % 3 == 0 ? (int *)out : i % 3 == 1 ? (int *)&shared : (int *)&own;
        out[i] = !!to_global(p) + 2 * !!to_local(p) + 4 * !!to_private(p) + 8 * (get_fence(p) == CLK_LOCAL_MEM_FENCE);
    }"""
    out = np.zeros(21, np.int32)
    launch(queue, build(queue, source).run, out.shape, out.shape, out)
    assert out.tolist() == [1, 10, 4] * 7
