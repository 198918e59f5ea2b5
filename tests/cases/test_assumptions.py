"""Kernels that go against what an optimization's file says it assumes. Each is named for the optimization."""

import numpy as np
import pytest
from launching import run
from numpy.testing import assert_array_equal

ITEMS, GROUP = 256, 64
N = np.arange(ITEMS)
L = N % GROUP
PREAMBLE = """#define KEPT __attribute__((noinline))
    #define BARRIER barrier(CLK_LOCAL_MEM_FENCE)
    typedef struct { int a[40]; } row;
    KEPT void count(global int *at) { atomic_inc(at); }
    KEPT int local_id(void) { return get_local_id(0); }
    KEPT int changed(row copy, int at) { copy.a[at] = 5; return copy.a[at]; }
    KEPT void try_lock(global int *lock, int *is_busy) { *is_busy = atomic_xchg(lock, 1); }"""
# They leave their answer in out[i]. `z` is all zeros at first.
CASES = {
    "combine-atomics/tickets": ("out[atomic_add(z, 2) / 2] = 1;", 1),
    "combine-atomics/generic-pointer": (
        """local atomic_int t; if (!l) atomic_init(&t, 0); BARRIER;
        atomic_int *p = seven ? (atomic_int *)(global atomic_int *)z : (atomic_int *)&t;
        for (int j = 0; j < 999; j++) atomic_fetch_add(p, 1);
        out[atomic_inc(z + 1)] = atomic_load(p) >= 999;""",
        1,
    ),
    "limit-regions/atomic-outside-the-bound": (
        """local int t; if (!l) t = 0; BARRIER;
        atomic_add(&t, 2); if (l < seven) z[i] = 1; BARRIER; out[i] = t;""",
        2 * GROUP,
    ),
    "limit-regions/negative-bound": (
        "local int t; BARRIER; t = seven; if (l < 3 - seven) out[i] = 1; BARRIER; out[i] += t;",
        7,
    ),
    "limit-regions/call-before-the-bound": (
        "count(z + i); if (i >= seven) { out[i] = z[i]; return; } out[i] = 2;",
        np.where(N < 7, 2, 1),
    ),
    "uniform-regions/call": ("int g = get_group_id(0); BARRIER; count(z + g); BARRIER; out[i] = z[g];", GROUP),
    "uniform-regions/private-array": (
        "int a[9]; BARRIER; for (int j = 0; j <= seven; j++) a[j] = j; BARRIER; out[i] = a[l & seven];",
        L & 7,
    ),
    "rematerialize/changed-memory": ("int at = z[i] + l; BARRIER; z[i] = 9; BARRIER; out[i] = at;", L),
    "rematerialize/division-by-zero": ("int q = l / z[0]; z[i + 1] = q; BARRIER; out[i] = z[i + 1] == q;", 1),
    "coalesce-slots/rotation": (
        """int a = z[i] + 1, b = z[i] + 2, c = z[i] + i;
        for (int j = 0; j < seven; j++) { BARRIER; int t = a; a = b; b = c; if (l & 1) BARRIER; else BARRIER; c = t; }
        out[i] = a * 10000 + b * 10 + c;""",
        20001 + 10 * N,
    ),
    "interleave-private/pointer-as-number": (
        """int a[9]; for (int j = 0; j < 9; j++) a[j] = i + j;
        out[i] = *(private int *)((size_t)(private int *)a + 4 * seven) + (&a[l & 7] - a);""",
        N + 7 + (L & 7),
    ),
    "interleave-private/pointer-in-memory": (
        """int a[9], b[9]; private int *p[2] = {a, b}; for (int j = 0; j < 9; j++) a[j] = i, b[j] = j;
        BARRIER; out[i] = p[l & 1][seven];""",
        np.where(N & 1, 7, N),
    ),
    "interleaved-groups/gaps-of-other-groups": (
        """global int *own = z + l * 8 + get_group_id(0);
        for (int j = 0; j < 9999; j++) { own[0]++; own[4] += 2; mem_fence(CLK_GLOBAL_MEM_FENCE); }
        out[i] = own[0] + own[4];""",
        3 * 9999,
    ),
    "patterns/butterfly-under-a-mask": (
        """local int t[64]; t[l] = 1; BARRIER; if (l % 3) t[l ^ seven] = l; BARRIER; out[i] = t[l];""",
        np.where((L ^ 7) % 3, L ^ 7, 1),
    ),
    "speculate/call-before-the-edge": ("count(z + i); out[i] = z[i] + min(i, 30 * seven);", 1 + N.clip(0, 210)),
    "test-strides/nearly-contiguous": (
        "out[i == 3 * seven ? 22 : i == 22 + z[i] ? 21 : i] = i;",
        N + (N == 21) - (N == 22),
    ),
    "step-pointers/index-that-wraps": (
        "for (uint j = -seven; j != 3; j++) { z[(j + seven) * 256 + i] += 2; out[i] += z[(j + seven) * 256 + i]; }",
        20,
    ),
    "index-pointers/far-and-back": (
        "global int *p = out + ((long)seven << 33); for (int j = 0; j < seven; j++) p -= 1L << 33; p[i] = i;",
        N,
    ),
    "keep-selects/payload-of-nan": (
        "z[i] = l; BARRIER; out[i] = as_int(z[i - l] < seven ? as_float(0x7f800001 + z[i - l + 1]) : 1.0f);",
        0x7F800002,
    ),
    "free-tiles/id-in-a-call": ("out[i] = local_id();", L),
    "own-vectors/component-by-number": (
        """global int4 *p = (global int4 *)z + i; int4 v = *p + (int4)(0, 1, 2, 3); v[l & 3] += 10; *p = v.wzyx * 2;
        out[i] = v[(l + 1) & 3] + (*p)[3 - (l & 3)];""",
        (L + 1) % 4 + 2 * (L % 4 + 10),
    ),
    "inline-small-calls/struct-by-value": ("row r = {{i, 2}}; out[i] = changed(r, i & 1) + r.a[0] + r.a[1];", N + 7),
    "overlay-variables/jump-into-a-block": (
        """for (int t = 0; t < 2; t++) { int a[9000]; a[i] = 5; if (t) goto in;
            { int b[9000]; b[i] = 1; in: b[i + seven] = 2; out[i] += b[i + 7]; }
            { int c[9000]; c[i] = 3; c[i + seven] = 9; out[i] += c[i]; }
            out[i] += a[i + seven - 7]; }""",
        20,
    ),
    "index-pointers/odd-integers": (
        "_BitInt(24) a[5]; for (int j = 0; j < 5; j++) a[j] = i * j - 9; BARRIER; out[i] = a[i % 5];",
        N * (N % 5) - 9,
    ),
    "atomic-updates/operand-under-another-name": (
        """global int *word = z + i, *same = z + (i + seven) - 7 + z[999]; *word = 3;
        int seen; do seen = *word; while (atomic_cmpxchg(word, seen, seen + *same) != seen);
        out[i] = *word;""",
        6,
    ),
    "atomic-updates/lock-that-holds-a-sum": (
        """global float *sum = (global float *)z; float taken;
        if (!i) atomic_xchg(sum, 1.0f);
        while ((taken = atomic_xchg(sum, 0.0f)) == 0);
        atomic_xchg(sum, taken + 1); out[(int)taken - 1] = 1;""",
        1,
    ),
    "share-tables/written-through-a-choice": (
        """int a[] = {3, 1, 4, 1, 5, 9, 2, 6, 5}, b[9], *p = l & 1 ? a : b; p[seven] = i; out[i] = a[seven + z[0]];""",
        np.where(N & 1, N, 6),
    ),
    "share-tables/still-private": (
        "int a[] = {3, 1, 4, 1, 5, 9, 2, 6, 5}, *p = seven ? a : (int *)z; out[i] = to_private(p) ? p[seven] : 0;",
        6,
    ),
    "pick-elements/overlapping-places": (
        "int a[2] = {0, 0}; *(int *)((char *)a + l % 4) = -1; out[i] = a[0] - a[1];",
        (-1 << 8 * (L % 4)) - ((1 << 8 * (L % 4)) - 1),
    ),
    "fast-division/lowest-dividend": (
        """long a = (int)(INT_MIN + z[i]), b = (l & 1 ? -1L : 1L) << (l / 2 + z[0]);
        out[i] = a / b * b + a % b == a && a % b == 0 && a % ((l + 1L) << 32) == a;""",
        1,
    ),
    "merge-arms/one-arm-would-fault": (
        """global int *nowhere = (global int *)(size_t)z[0]; int a = 0, b = 0;
        for (int j = 0; j < seven; j++) if (z[a + i]) out[i] += nowhere[b++]; else out[i] += z[a++] + 1;""",
        7,
    ),
    "unswitch-loops/condition-that-a-call-changes": (
        "for (int j = 0; j < seven; j++) { if (z[i]) out[i] += 2; else out[i] += 100; count(z + i); }",
        112,
    ),
    "shorten-round-trips/negative-zero": ("out[i] = signbit((double)(long)(z[i] - 0.5));", 0),
}
LOCKS = {
    "two-entries": "if (i & 1) goto b; a: if (!atomic_xchg(z, 1)) goto c; b: if (atomic_cmpxchg(z, 0, 1)) goto a; c:",
    "count-of-an-inner-loop": "int n; do for (n = 0; n < 5 && atomic_xchg(z, 1);) n++; while (n == 5);",
    "exchange-that-succeeds-in-vain": """int old;
        do old = *(volatile global int *)z; while (atomic_cmpxchg(z, old, 1) != old || old);""",
    "private-array": "int s[4] = {1, 1, 1, 1}, j = 0; do s[j & 3] = atomic_xchg(z, 1); while (s[j++ & seven & 3]);",
    "result-of-a-call": "int is_busy; do try_lock(z, &is_busy); while (is_busy);",
    "counted-loop": "for (ulong t = 0; t < ~0ul; t++) if (!atomic_xchg(z, 1)) break;",
}


def results(queue, body):
    out = np.zeros(ITEMS, np.int32)
    source = f"""{PREAMBLE} kernel void k(global int *out, global int *z, int seven) {{
        int i = get_global_id(0), l = get_local_id(0); {body} }}"""
    run(queue, source, (ITEMS,), (GROUP,), out, np.zeros(4096, np.int32), np.int32(7), options="-cl-std=CL3.0")
    return out


@pytest.mark.parametrize("name", CASES)
def test_kernel(queue, name):
    body, expected = CASES[name]
    assert_array_equal(results(queue, body), expected)


@pytest.mark.parametrize("name", LOCKS)
def test_a_wait_in_disguise_ends(queue, name):
    assert_array_equal(results(queue, LOCKS[name] + "out[z[1]++] = 1; atomic_xchg(z, 0);"), 1)


@pytest.mark.parametrize("local", [(16, 16), (2, 64), (1024, 2)])
def test_free_tiles_keep_a_waiting_group_together(queue, local):
    """All wait for the last of their group, which the kernel finds without asking about groups."""
    source = """kernel void k(global int *out, int width, int height) {
        int x = get_global_id(0), y = get_global_id(1);
        global int *last = out + (y | (height - 1)) * 2048 + (x | (width - 1)), *own = out + y * 2048 + x;
        if (own != last) while (!atomic_or(last, 0));
        atomic_xchg(own, 1); }"""
    out = np.zeros(2048 * 64, np.int32)
    run(queue, source, (2048, 64), local, out, *np.int32(local))
    assert_array_equal(out, 1)
