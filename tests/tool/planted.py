"""Kernels with a planted fault, and right ones that look much like them, in OpenCL C 1.2.

They run in groups of 16. A fault's line has the comment `/* KERNEL */`, and its other line `/* KERNEL too */`.
"""

import re

PREAMBLE = """
#define K(name) kernel void name(global int *out, global const int *in, local int *shared, int n)
#define ID get_global_id(0)
#define SIZE get_global_size(0)
#define LID get_local_id(0)
#define WAIT barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define CALL __attribute__((noinline))
struct padded { char tag; int value; short last; };
"""

RACES = """
K(reduction) { shared[LID] = in[ID]; WAIT;
    for (int half_size = 8; half_size > 0; half_size /= 2)
        if (LID < half_size) shared[LID] += shared[LID + half_size]; /* reduction */ /* reduction too */
    if (LID == 0) out[get_group_id(0)] = shared[0]; }
K(cleared_by_all) { local int bins[4];
    for (int i = 0; i < 4; i++) bins[i] = 0; /* cleared_by_all */
    atomic_inc(&bins[in[ID] % 4]); /* cleared_by_all too */
    WAIT; out[ID] = bins[LID % 4]; }
K(two_groups) { if (LID == 3) out[5] = get_group_id(0); /* two_groups */ /* two_groups too */ }
K(barrier_across_groups) { out[ID] = in[ID]; /* barrier_across_groups */
    WAIT; out[SIZE + ID] = out[SIZE - 1 - ID]; /* barrier_across_groups too */ }
K(in_place) { int next = out[ID + 1]; /* in_place too */
    out[ID] = next + 1; /* in_place */ }
K(reused_tile) { int sum = 0;
    for (int i = 0; i < n; i++) { shared[LID] = in[ID] + i; /* reused_tile */
        WAIT; sum += shared[15 - LID]; /* reused_tile too */ }
    out[ID] = sum; }
K(lockstep) { volatile local int *s = shared; s[LID] = in[ID]; WAIT;
    if (LID < 8) { int low = s[LID ^ 1]; /* lockstep too */
        s[LID] = low + 1; /* lockstep */ } }
K(early_total) { local int total; if (LID == 0) total = 0; WAIT;
    atomic_add(&total, in[ID]); /* early_total */
    if (LID == 15) out[ID] = total; /* early_total too */ }
K(byte_in_word) { if (ID == 0) out[2] = 1; /* byte_in_word */
    if (ID == 40) ((global char *)out)[11] = 2; /* byte_in_word too */ }
K(struct_copy) { struct padded own = {1, ID, 2};
    ((global struct padded *)out)[ID / 2] = own; /* struct_copy */ /* struct_copy too */ }
CALL void put(local int *at, int value) { *at = value; /* race_in_call */ /* race_in_call too */ }
K(race_in_call) { put(shared + LID / 2, ID); }
K(early_copy) { shared[LID] = in[ID]; /* early_copy */
    event_t copied = async_work_group_copy(out + ID - LID, shared, 16, 0); /* early_copy too */
    wait_group_events(1, &copied); }
"""

UNSET = """
K(counter) { int count;
    for (int i = 0; i < n; i++)
        if (in[i] > 0) count++; /* counter */
    out[ID] = count; /* counter too */ }
K(local_counter) { local int count;
    atomic_inc(&count); /* local_counter */
    WAIT; out[ID] = count; /* local_counter too */ }
K(one_branch) { int limit; if (ID != 37) limit = in[ID];
    if (limit > 3) out[ID] = 1; /* one_branch */ /* one_branch too */ }
K(short_loop) { int own[8]; for (int i = 0; i < n; i++) own[i] = i;
    int last = own[n]; /* short_loop */
    out[ID] = last; /* short_loop too */ }
K(first_group_only) { if (get_group_id(0) == 0) shared[LID] = 1; WAIT;
    out[ID] = shared[LID]; /* first_group_only */ /* first_group_only too */ }
K(as_index) { int at;
    int index = at & 3; /* as_index */
    out[ID] = in[index]; /* as_index too */ }
K(component) { int4 v; v.x = 1; v.y = 2; v.w = n;
    out[ID] = v.x + v.z; /* component */ /* component too */ }
K(member) { struct padded a[2], b; a[n & 1].tag = 1; b = a[n & 1];
    out[ID] = b.value * 2; /* member */ /* member too */ }
CALL int twice(int x) { return 2 * x; /* unset_in_call */ }
K(unset_in_call) { int x; if (n > 9) x = 1;
    out[ID] = twice(x); /* unset_in_call too */ }
"""

RIGHT = """
K(right_reduction) { shared[LID] = in[ID];
    for (int half_size = 8; half_size > 0; half_size /= 2) {
        WAIT; if (LID < half_size) shared[LID] += shared[LID + half_size]; }
    if (LID == 0) out[get_group_id(0)] = shared[0]; }
K(right_histogram) { local int bins[4]; if (LID < 4) bins[LID] = 0; WAIT;
    atomic_inc(&bins[in[ID] % 4]); WAIT; if (LID < 4) atomic_add(out + LID, bins[LID]); }
K(neighbours) { local char bytes[16]; bytes[LID] = LID; ((global short *)out)[ID] = 1; WAIT;
    ((global char *)out)[2 * SIZE + ID] = bytes[15 - LID]; }
K(threes) { int3 v; v.x = 1; v.y = 2; v.z = n; vstore3(v, ID, out); ((global int3 *)out)[SIZE + ID] = v + 1; }
K(padding) { struct padded a[2], b; a[n & 1].tag = 1; a[n & 1].value = 2; a[n & 1].last = 3; b = a[n & 1];
    ((global struct padded *)out)[ID] = b; }
K(unused_edge) { if (LID < 15) shared[LID] = 1; WAIT; int sum = shared[LID] + 1; if (LID < 15) out[ID] = sum; }
CALL int pick(int first, int a, int b) { if (first) return a; return b; }
CALL void set(int *at, int value) { *at = value; }
K(unused_argument) { int a, b; set(&a, n); out[ID] = pick(n, a, b); }
K(copies) { event_t copied = async_work_group_copy(shared, in + ID - LID, 16, 0); wait_group_events(1, &copied);
    int mirrored = shared[15 - LID]; WAIT; shared[LID] = mirrored; WAIT;
    copied = async_work_group_strided_copy(out + 2 * (ID - LID), shared, 16, 2, 0); wait_group_events(1, &copied); }
K(tickets) { out[1 + atomic_inc(out)] = ID; }
K(masked) { uint word; word = (word & ~255u) | n; out[ID] = (uchar)word; }
"""

SOURCE = PREAMBLE + RACES + UNSET + RIGHT


def arguments(size=64):
    """Of `launch` in tools.py, after the name."""
    return f"({size},), (16,), buffer([0] * {16 * size}), buffer(range(1, {size + 1})), cl.LocalMemory(64), np.int32(3)"


def kernels_in(source):
    return re.findall(r"^K\((\w+)\)", source, re.MULTILINE)
