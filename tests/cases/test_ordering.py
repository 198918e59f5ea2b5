"""Locks, flags and waits: between threads, between the lanes of a vector, and with the host."""

import mmap

import numpy as np
import pytest
from launching import build, in_place, run
from numpy import int32 as i32
from numpy import uint32 as u32
from numpy.testing import assert_array_equal

CL3 = "-cl-std=CL3.0"


def test_lock_in_kept_functions_guards_another_argument(queue):
    total = np.zeros(1, i32)
    run(
        queue,
        """__attribute__((noinline)) void lock(global atomic_int *l) { while (atomic_exchange(l, 1)); }
        __attribute__((noinline)) void unlock(global atomic_int *l) { atomic_store(l, 0); }
        kernel void k(global atomic_int *l, global int *total, global uint *out) {
        lock(l); *total += 1; unlock(l);
        uint x = get_global_id(0);
        for (int j = 0; j < 50000; j++) x = x * x + j;
        out[get_global_id(0)] = x;
        lock(l); *total += 1; unlock(l); }""",
        (256,),
        (1,),
        np.zeros(1, i32),
        total,
        np.zeros(256, u32),
        options=CL3,
    )
    assert total[0] == 512


def test_mutex_of_opencl_1_with_no_fence_in_a_loop(queue):
    total = np.zeros(1, i32)
    run(
        queue,
        """kernel void k(volatile global int *mutex, global int *total, int n) {
        for (int j = 0; j < n; j++) {
            while (atomic_cmpxchg(mutex, 0, 1));
            *total += 1;
            atomic_xchg(mutex, 0); } }""",
        (64,),
        (1,),
        np.zeros(1, i32),
        total,
        i32(20000),
    )
    assert total[0] == 64 * 20000


def test_value_read_under_a_lock_crosses_a_barrier(queue):
    out = np.zeros(256, i32)
    run(
        queue,
        """kernel void k(global atomic_int *lock, global int *next, global int *out) {
        while (atomic_exchange(lock, 1));
        int mine = *next; *next = mine + 1;
        atomic_store(lock, 0);
        barrier(CLK_GLOBAL_MEM_FENCE);
        out[get_global_id(0)] = mine; }""",
        (256,),
        (64,),
        np.zeros(1, i32),
        np.zeros(1, i32),
        out,
        options=CL3,
    )
    assert_array_equal(np.sort(out), np.arange(256))


def test_pool_of_spin_locks(queue):
    count = np.zeros(4, i32)
    run(
        queue,
        """kernel void k(global int *locks, global int *count) {
        uint s = get_global_id(0);
        while (atomic_cmpxchg(&locks[s & 3], 0, 1)) s++;
        mem_fence(CLK_GLOBAL_MEM_FENCE); count[s & 3]++; mem_fence(CLK_GLOBAL_MEM_FENCE);
        atomic_xchg(&locks[s & 3], 0); }""",
        (64,),
        (64,),
        np.zeros(4, i32),
        count,
    )
    assert count.sum() == 64


def test_counting_semaphore_whose_count_is_used(queue):
    seen = np.zeros(4, i32)
    run(
        queue,
        """kernel void k(global int *inside, global int *seen) {
        int t; while ((t = atomic_inc(inside)) >= 4) atomic_dec(inside);
        atomic_inc(&seen[t]); atomic_dec(inside); }""",
        (64,),
        (64,),
        np.zeros(1, i32),
        seen,
    )
    assert seen.sum() == 64


def test_spin_lock_with_back_off_and_a_time_out(queue):
    count = np.zeros(1, i32)
    run(
        queue,
        """kernel void k(global int *lock, global int *count, global uint *state) {
        uint r = get_global_id(0) + 1; bool got = false;
        for (int t = 0; t < 100000 && !got; t++)
            if (!(got = !atomic_cmpxchg(lock, 0, 1))) {
                r ^= r << 13; r ^= r >> 17; r ^= r << 5;
                for (int w = r & 15; w > 0; w--) { r = r * 1664525 + 1013904223; r ^= r >> 7; } }
        state[get_global_id(0)] = r;
        if (!got) return;
        mem_fence(CLK_GLOBAL_MEM_FENCE); ++*count; mem_fence(CLK_GLOBAL_MEM_FENCE);
        atomic_xchg(lock, 0); }""",
        (64,),
        (64,),
        np.zeros(1, i32),
        count,
        np.zeros(64, i32),
    )
    assert count[0] == 64


def test_sub_group_polls_mailboxes_in_turn(queue):
    out = np.zeros(1, i32)
    run(
        queue,
        """kernel void k(global atomic_int *box, global int *out) {
        if (get_sub_group_local_id()) return;
        if (get_sub_group_id() == 0) { int v; for (uint j = 0; !(v = atomic_load(box + (j & 3))); j++); *out = v; }
        else if (get_sub_group_id() == 1) atomic_store(box + 2, 7); }""",
        (64,),
        (64,),
        np.zeros(4, i32),
        out,
        options=CL3,
    )
    assert out[0] == 7


def test_spin_lock_beside_a_sub_group_function(queue):
    count = np.zeros(1, i32)
    run(
        queue,
        """kernel void k(global int *lock, global int *count) {
        int one = sub_group_reduce_add(1) > 0;
        while (atomic_cmpxchg(lock, 0, 1));
        mem_fence(CLK_GLOBAL_MEM_FENCE); *count += one; mem_fence(CLK_GLOBAL_MEM_FENCE);
        atomic_xchg(lock, 0); }""",
        (64,),
        (64,),
        np.zeros(1, i32),
        count,
        options=CL3,
    )
    assert count[0] == 64


def test_kernel_polls_a_volatile_flag_in_host_memory(queue):
    flags = np.frombuffer(mmap.mmap(-1, 4096), i32)
    kernel = build(queue, "kernel void k(volatile global int *f) { while (!f[0]); f[1]++; }")
    buffer = in_place(queue, flags)
    flags[0] = 1
    for _ in range(5):
        kernel(queue, (1,), None, buffer).wait()
    flags[0] = 0
    kernel(queue, (1,), None, buffer)
    flags[0] = 1
    queue.finish()
    assert flags[1] == 6


def test_first_work_item_prepares_a_value_for_all_groups(queue):
    out = np.zeros(4096, i32)
    run(
        queue,
        """kernel void k(global int *out, global int *total, global const int *parts, int n) {
        if (get_global_id(0) == 0) { int sum = 0; for (int j = 0; j < n; j++) sum = sum * parts[j] + 1; *total = sum; }
        barrier(CLK_GLOBAL_MEM_FENCE);
        out[get_global_id(0)] = *total; }""",
        (4096,),
        (256,),
        out,
        np.zeros(1, i32),
        np.ones(1 << 22, i32),
        i32(1 << 22),
    )
    assert_array_equal(out, 1 << 22)


LOCK = "while (atomic_cmpxchg(lock, 0, 1)); int mine = *next; *next = mine + 1; atomic_xchg(lock, 0);"


def tickets_of(queue, body, size=256, group=64, before="", options=CL3):
    out = np.zeros(size, i32)
    source = f"""{before} kernel void k(global int *lock, global int *next, global int *out, int one) {{
        int id = get_global_id(0), lid = get_local_id(0); {body} }}"""
    run(queue, source, (size,), (group,), np.zeros(1, i32), np.zeros(1, i32), out, i32(1), options=options)
    return out


@pytest.mark.parametrize("options", [CL3, CL3 + " -cl-opt-disable"])
def test_sub_group_comes_together_again_after_a_lock(queue, options):
    body = LOCK + "out[id] = sub_group_reduce_add(mine >= 0) - get_sub_group_size() + 1 + mine;"
    assert_array_equal(np.sort(tickets_of(queue, body, options=options)), np.arange(1, 257))


def test_rounds_of_a_loop_with_a_lock_and_a_sub_group_function_stay_apart(queue):
    body = f"""int wrong = 0;
        for (int round = 0; round < 5 * one; round++) {{
            wrong += sub_group_reduce_max(round) != sub_group_reduce_min(round);
            wrong += sub_group_reduce_add(1) != get_sub_group_size();
            if ((id + round) % 3) {{ {LOCK} wrong += mine < 0; }} }}
        out[id] = wrong;"""
    assert_array_equal(tickets_of(queue, body), 0)


def test_uniform_values_survive_a_pause_and_the_barrier_after_it(queue):
    body = f"""int sum = 0, step = 3 * one;
        for (int round = 0; round < 4 * one; round++) {{
            step = step * step % 11;
            int at = step + lid;
            {LOCK}
            barrier(CLK_GLOBAL_MEM_FENCE);
            sum += at + (mine < 0); }}
        out[id] = sum;"""
    assert_array_equal(tickets_of(queue, body), 9 + 4 + 5 + 3 + 4 * (np.arange(256) % 64))


def test_two_locks_are_held_at_once(queue):
    count = np.zeros(8, i32)
    run(
        queue,
        """kernel void k(global int *locks, global int *count) {
        int a = get_global_id(0) % 4, b = 4 + get_global_id(0) / 4 % 4;
        while (atomic_xchg(locks + a, 1));
        while (atomic_xchg(locks + b, 1));
        count[a]++; count[b]++;
        atomic_xchg(locks + b, 0); atomic_xchg(locks + a, 0); }""",
        (256,),
        (64,),
        np.zeros(8, i32),
        count,
    )
    assert_array_equal(count, 64)


def test_neighbours_try_two_locks_in_opposite_orders(queue):
    count = np.zeros(1, i32)
    run(
        queue,
        """kernel void k(global int *locks, global int *count) {
        global int *first = locks + get_global_id(0) % 2, *second = locks + 1 - get_global_id(0) % 2;
        for (;;) {
            if (atomic_cmpxchg(first, 0, 1)) continue;
            if (!atomic_cmpxchg(second, 0, 1)) break;
            atomic_xchg(first, 0); }
        ++*count;
        atomic_xchg(second, 0); atomic_xchg(first, 0); }""",
        (64,),
        (64,),
        np.zeros(2, i32),
        count,
    )
    assert count[0] == 64


@pytest.mark.parametrize("wait", [
    "while (!flags[lid + 1]);",
    "int seen[2] = {0, 0}; while (!seen[one]) seen[lid >= 0] = flags[lid + 1];",
    "for (out[id] = 0; !out[id];) if (flags[lid + 1]) out[id] = 1;",
    "bool got = false; while (!got) look(flags + lid + 1, &got);",
    "while (!((local int *)flags)[lid + 1]) mem_fence(CLK_LOCAL_MEM_FENCE);",
    "wait_for(flags + lid + 1);",
])  # fmt: skip
def test_work_item_waits_for_a_later_one(queue, wait):
    before = """__attribute__((noinline)) void look(volatile local int *flag, bool *got) { *got = *flag; }
        __attribute__((noinline)) void wait_for(volatile local int *flag) { while (!*flag); }"""
    body = f"""volatile local int flags[65];
        flags[lid] = 0; flags[64] = 1; barrier(CLK_LOCAL_MEM_FENCE);
        {wait}
        flags[lid] = flags[lid + 1] + 1; out[id] = flags[lid];"""
    assert_array_equal(tickets_of(queue, body, before=before), 65 - np.arange(256) % 64)


@pytest.mark.parametrize("group", [3, 64, 100, 1023])
def test_kernel_that_knows_no_groups_waits_for_the_last_of_its_own(queue, group):
    flags = np.zeros(group * 9, i32)
    source = """kernel void k(volatile global int *flags, int group) {
        int id = get_global_id(0), last = id / group * group + group - 1;
        if (id == last) flags[id] = id + 1; else { while (!flags[last]); flags[id] = flags[last]; } }"""
    run(queue, source, flags.shape, (group,), flags, i32(group))
    assert_array_equal(flags, (np.arange(flags.size) // group + 1) * group)


def test_lock_and_its_data_in_one_struct(queue):
    guarded = np.zeros(2, i32)
    run(
        queue,
        """typedef struct { int lock, total; } Guarded;
        kernel void k(global Guarded *g, int n) {
        for (int j = 0; j < n; j++) { while (atomic_xchg(&g->lock, 1)); g->total++; atomic_xchg(&g->lock, 0); } }""",
        (64,),
        (4,),
        guarded,
        i32(5000),
    )
    assert guarded[1] == 64 * 5000


def test_value_that_is_overwritten_after_its_load_crosses_a_barrier(queue):
    """The others race with work-item 0, but it must keep what it has read itself."""
    body = "int x = *next; if (lid == 0) *next = x + 1; barrier(CLK_GLOBAL_MEM_FENCE); out[id] = x;"
    assert tickets_of(queue, body, size=256, group=256)[0] == 0


def test_lock_among_groups_of_one_that_see_their_ids(queue):
    total, seen = np.zeros(1, i32), np.zeros(33, i32)
    source = """kernel void k(global int *lock, global int *total, global int *seen) {
        while (atomic_xchg(lock, 1));
        *total += 1;
        atomic_xchg(lock, 0);
        seen[get_group_id(0)] = 1; }"""
    run(queue, source, (33,), (1,), np.zeros(1, i32), total, seen)
    assert (total[0], seen.sum()) == (33, 33)


@pytest.mark.parametrize(("size", "row"), [((3, 192), 1), ((64, 9), 8), ((512, 8), 4)], ids=str)
def test_groups_of_a_plane_wait_for_the_one_before(queue, size, row):
    counts = np.zeros(size[0] // row * size[1], i32)
    source = """kernel void k(volatile global int *counts, global float *noise) {
        int group = get_group_id(1) * get_num_groups(0) + get_group_id(0), before = 0;
        if (get_local_id(0)) return;
        while (group > 0 && (before = atomic_or(counts + group - 1, 0)) == 0) {}
        atomic_xchg(counts + group, before + 1);
        noise[group] = pow(noise[group], noise[group]); }"""
    run(queue, source, size, (row, 1), counts, np.ones(counts.size, np.float32))
    assert_array_equal(counts, np.arange(counts.size) + 1)
