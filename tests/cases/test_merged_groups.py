"""Small groups that run side by side keep their own ids, barriers and local memory."""

import numpy as np
import pyopencl as cl
import pytest
from launching import run
from numpy import int32 as i32
from numpy.testing import assert_array_equal

# Each group turns its values round by one place as often as its id says, so neighbours disagree on the barriers.
ROTATE = """
kernel void k(global int *out, local int *ring, int most) {
    local KIND seen[64];
    int size = get_local_size(0) * get_local_size(1), me = get_local_id(1) * get_local_size(0) + get_local_id(0);
    int group = get_group_id(1) * get_num_groups(0) + get_group_id(0), value = group * 64 + me;
    seen[me] = group & 63;
    for (int turn = 0; turn < TURNS; turn++) {
        ring[me] = value;
        barrier(CLK_LOCAL_MEM_FENCE);
        value = ring[(me + 1) % size];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[group * size + me] = value + seen[size - 1 - me];
}"""


@pytest.mark.parametrize("local_size", [(1, 1), (1, 16), (2, 1), (4, 4), (16, 1), (32, 1)], ids=str)
@pytest.mark.parametrize(("kind", "turns"), [("int", "most"), ("char", "most"), ("int", "group%most")])
def test_rotation_within_each_group(queue, local_size, kind, turns):
    counts, size, most = (1003, 5), local_size[0] * local_size[1], 7
    group, me = np.ogrid[: counts[0] * counts[1], :size]
    out = np.zeros(group.size * size, i32)
    source = f"#define KIND {kind}\n#define TURNS {turns}\n{ROTATE}"
    global_size = (counts[0] * local_size[0], counts[1] * local_size[1])
    run(queue, source, global_size, local_size, out, cl.LocalMemory(4 * size), i32(most))
    shift = most if turns == "most" else group % most
    assert_array_equal(out.reshape(-1, size), group * 64 + (me + shift) % size + group % 64)


def test_misaligned_store_in_groups_of_one(queue):
    out = np.zeros(4096, i32)
    source = """kernel void k(global int *out, int n) {
        local int own[8];
        for (int i = 0; i < n; i++) own[i] = -1;
        *(local int *)((local char *)own + 7) = 0;
        int sum = get_group_id(0);
        for (int i = 0; i < n; i++) sum += own[i] * i;
        out[get_global_id(0)] = sum; }"""
    run(queue, source, out.shape, (1,), out, i32(3))
    assert_array_equal(out, np.arange(out.size) + 0x00FFFFFF - 2 * 0x01000000)


@pytest.mark.parametrize("size", [2, 4])
def test_a_group_may_be_an_outer_round_ahead_of_its_neighbour(queue, size):
    out, rounds = np.zeros(2000 * size, i32), 5
    source = """kernel void k(global int *out, int rounds) {
        local int seen[4];
        int me = get_local_id(0), sum = 0;
        for (int outer = 0; outer < rounds; outer++) {
            seen[me] = outer;
            barrier(CLK_LOCAL_MEM_FENCE);
            for (int inner = get_group_id(0) % 3; inner < rounds; inner++) {
                sum += seen[me ^ 1] + outer;
                barrier(CLK_LOCAL_MEM_FENCE);
            }
        }
        out[get_global_id(0)] = sum; }"""
    run(queue, source, out.shape, (size,), out, i32(rounds))
    assert_array_equal(out, (rounds - np.arange(out.size) // size % 3) * rounds * (rounds - 1))
