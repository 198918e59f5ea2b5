"""OpenCL behaviour that applications depend on, checked against numpy."""

import ctypes
import threading

import numpy as np
import pyopencl as cl
from numpy.testing import assert_array_equal
from shorthand import build, download, upload


def test_barrier_in_first_rounds_of_loop_with_uneven_trip_counts(queue):
    """A loop may run longer for some work-items if all of them reach each barrier it executes."""
    kernel = build(
        queue,
        """
    kernel void relay(global const int *extra, global int *out, int shared_rounds) {
        local int ring[64];
        int me = get_local_id(0), n = get_local_size(0);
        int value = get_global_id(0);
        int rounds = shared_rounds + extra[get_global_id(0)];
        for (int r = 0; r < rounds; r++) {
            if (r < shared_rounds) {
                ring[me] = value;
                barrier(CLK_LOCAL_MEM_FENCE);
                value += ring[(me + 1) % n];
                barrier(CLK_LOCAL_MEM_FENCE);
            }
            value = 3 * value + r;
        }
        out[get_global_id(0)] = value;
    }""",
    ).relay
    groups, size, shared = 3, 20, 2
    extra = (np.arange(groups * size, dtype=np.int32) * 7 % 5).reshape(groups, size)
    want = np.arange(groups * size, dtype=np.int32).reshape(groups, size)
    for r in range(shared + extra.max()):
        if r < shared:
            want = want + np.roll(want, -1, axis=1)
        want = np.where(r < shared + extra, 3 * want + r, want)
    counts, out = upload(queue, extra), upload(queue, np.zeros_like(extra))
    kernel(queue, (groups * size,), (size,), counts, out, np.int32(shared))
    assert_array_equal(download(queue, out, np.int32), want.ravel())


def test_negated_factor_stays_private_across_barrier(queue):
    """A value and its negation, used on both sides of a barrier, belong to one work-item."""
    kernel = build(
        queue,
        """
    #pragma OPENCL EXTENSION cl_khr_fp64 : enable
    kernel void mix_twice(global double *sums, global double *diffs, global const double *weights) {
        size_t i = get_global_id(0);
        double w = weights[i], s0 = sums[i], d0 = diffs[i];
        double s1 = fma(w, d0, s0), d1 = fma(-w, d0, s0);
        barrier(CLK_LOCAL_MEM_FENCE);
        sums[i] = fma(w, d1, s1);
        diffs[i] = fma(-w, d1, s1);
    }""",
    ).mix_twice
    i = np.arange(192.0)
    s, d, w = i + 1, 5 - i, i % 37 + 2  # small integers, so every step is exact
    sums, diffs, weights = upload(queue, s), upload(queue, d), upload(queue, w)
    kernel(queue, (192,), (64,), sums, diffs, weights)
    for _ in range(2):
        s, d = s + w * d, s - w * d
    assert_array_equal(download(queue, sums, np.float64), s)
    assert_array_equal(download(queue, diffs, np.float64), d)


def test_do_while_on_private_arrays_with_inner_uniform_loops(queue):
    """A do-while whose exit test reads private arrays ends separately for each work-item."""
    kernel = build(
        queue,
        """
    void assign(ulong *to, const ulong *from, ulong words) {
        for (ulong w = 0; w < words; w++) to[w] = from[w];
    }
    void spread(ulong *bits, ulong words) {
        for (ulong w = 0; w < words; w++) bits[w] |= bits[w] >> 1;
    }
    kernel void saturate(global int *out) {
        ulong id = get_global_id(0);
        ulong now[2], before[2];
        now[0] = id;
        now[1] = 4;
        do {
            assign(before, now, 2);
            spread(now, 2);
        } while (now[0] != before[0]);
        out[id] = 100 * popcount(now[0]) + popcount(now[1]);
    }""",
    ).saturate
    want = []
    for item in range(96):
        now = [item, 4]
        while True:
            before, now = now, [word | word >> 1 for word in now]
            if now[0] == before[0]:
                break
        want.append(100 * bin(now[0]).count("1") + bin(now[1]).count("1"))
    for local in (None, (1,), (32,)):
        out = upload(queue, np.full(96, -1, np.int32))
        kernel(queue, (96,), local, out)
        assert_array_equal(download(queue, out, np.int32), want)


def test_integer_division_in_untaken_branch_does_not_trap(queue):
    """Work-items that branch around a division are unaffected by their zero or overflowing operands."""
    for name, dtype in (("int", np.int32), ("long", np.int64)):
        lowest = int(np.iinfo(dtype).min)
        kernel = build(
            queue,
            """
        kernel void divide(global const T *num, global const T *den, global T *out,
                           T lowest, T common) {
            size_t i = get_global_id(0);
            T a = num[i], b = den[i];
            if (b == 0) return;
            if (b == 99) out[i] = 1000 / common;
            else if (a != lowest || b != -1) out[i] = (a / b) ^ (a % b);
        }""",
            ["-DT=" + name],
        ).divide
        pairs = [(a, b) for a in (lowest, -77, -1, 0, 5, 1234567, ~lowest) for b in (0, -1, 3, 0, -8, 1, lowest, 0, 41)]
        want = []
        for a, b in pairs:
            if b == 0 or (a, b) == (lowest, -1):
                want.append(7)
            else:
                q = abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)
                want.append(q ^ (a - q * b))
        num, den = (upload(queue, np.array(column, dtype)) for column in zip(*pairs))
        for local in (None, (21,), (63,)):
            out = upload(queue, np.full(63, 7, dtype))
            kernel(queue, (63,), local, num, den, out, dtype(lowest), dtype(0))
            assert_array_equal(download(queue, out, dtype), np.array(want, dtype))


def test_struct_union_and_three_vector_arguments_by_value(queue):
    """Each aggregate is one kernel argument, laid out naturally, and each work-item has its own copy."""
    kernel = build(
        queue,
        """
    typedef struct { float re, im; } pair;
    typedef union { uint word; uchar bytes[4]; } blend;
    typedef struct { char tag; float3 pos; short steps[3]; long big; } record;
    kernel void unpack(char c, pair p, uchar3 u, record r, blend b, long3 l, global long *out) {
        int i = get_global_id(0);
        r.steps[i % 3] += i;
        b.bytes[i % 4] = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        long fields[] = { c, p.re, p.im, u.x, u.y, u.z, r.tag, r.pos.x, r.pos.y, r.pos.z,
                          r.steps[0], r.steps[1], r.steps[2], r.big, b.word, l.x, l.y, l.z };
        for (int f = 0; f < 18; f++) out[18 * i + f] = fields[f];
    }""",
    ).unpack
    assert kernel.num_args == 7
    record = np.zeros(
        1,
        np.dtype(
            {
                "names": ["tag", "pos", "steps", "big"],
                "formats": ["i1", "3f4", "3i2", "i8"],
                "offsets": [0, 16, 32, 40],
                "itemsize": 48,
            }
        ),
    )
    record[0] = (-9, (10, 20, 30), (100, 200, 300), 1 << 40)
    blend = np.array([0x11, 0x22, 0x33, 0x44], np.uint8)
    out = upload(queue, np.zeros(24 * 18, np.int64))
    kernel(
        queue,
        (24,),
        (12,),
        np.int8(-3),
        np.array([6, -7], np.float32),
        np.array([250, 251, 252, 0], np.uint8),
        record,
        blend,
        np.array([-1 << 35, 2, 3 << 50, 0], np.int64),
        out,
    )
    want = []
    for i in range(24):
        steps, own = [100, 200, 300], blend.copy()
        steps[i % 3] += i
        own[i % 4] = 0
        want += [
            -3,
            6,
            -7,
            250,
            251,
            252,
            -9,
            10,
            20,
            30,
            *steps,
            1 << 40,
            int(own.view(np.uint32)[0]),
            -1 << 35,
            2,
            3 << 50,
        ]
    assert_array_equal(download(queue, out, np.int64), want)


def test_large_private_array_across_barrier_at_reported_group_size(queue):
    """A kernel with 16 KiB of private data runs at the CL_KERNEL_WORK_GROUP_SIZE it reports."""
    kernel = build(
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


def test_printf_of_narrow_and_wide_vectors(queue, capfd):
    """printf applies flags, width and precision to every component of a vector of any size."""
    kernel = build(
        queue,
        r"""
    kernel void show(global const ulong *wide) {
        printf("A %v16lx %d\n", vload16(0, wide), -5);
        printf("B %v3hhd|%#v2hx|%c\n", (char3)(-1, 2, -128), (ushort2)(48879, 10), 'z');
        printf("C %+08.2v2hlf %-4v3hld|\n", (float2)(1.5f, -20.25f), (int3)(1, -22, 333));
        printf("D %.1v8hle %5s %.2s 100%%\n", (float8)(1, 20, 300, 0.5f, -4, 0, 6e10f, 0.25f),
               "ab", "xyz");
    }""",
    ).show
    wide = [0x0101010101010101 * (k + 1) + (1 << 63) for k in range(16)]
    values = upload(queue, np.array(wide, np.uint64))
    capfd.readouterr()
    kernel(queue, (1,), (1,), values)
    queue.finish()
    ctypes.CDLL(None).fflush(None)

    def each(form, *parts):
        return ",".join(form % part for part in parts)

    assert capfd.readouterr().out.splitlines() == [
        f"A {each('%x', *wide)} -5",
        f"B {each('%d', -1, 2, -128)}|{each('%#x', 48879, 10)}|z",
        f"C {each('%+08.2f', 1.5, -20.25)} {each('%-4d', 1, -22, 333)}|",
        f"D {each('%.1e', 1, 20, 300, 0.5, -4, 0, 6e10, 0.25)}    ab xy 100%",
    ]


def test_guard_with_negated_local_id_selects_exact_work_items(queue):
    """A bound written as limit - id >= 0 enables the same work-items at every group size."""
    kernel = build(
        queue,
        """
    kernel void rows(global int *out, int last) {
        int lane = get_local_id(0), row = get_group_id(0);
        if (last + -1 * lane + -2 * row >= 0)
            for (int k = (lane == 0 && row == 0) ? 0 : 1; k <= lane % 3; k++)
                out[(row * 40 + lane) * 3 + k] = 1000 * row + 10 * lane + k;
    }""",
    ).rows
    for size in (1, 5, 16, 17, 39):
        for last in (-1, 0, 3, 16, 18, 60):
            want = np.full((3, 40, 3), -1, np.int32)
            out = upload(queue, want)
            kernel(queue, (3 * size,), (size,), out, np.int32(last))
            for row, lane in np.ndindex(3, size):
                if lane + 2 * row <= last:
                    for k in range(1 if lane or row else 0, lane % 3 + 1):
                        want[row, lane, k] = 1000 * row + 10 * lane + k
            assert_array_equal(download(queue, out, np.int32), want.ravel())


def test_complete_callback_runs_when_user_event_fails(queue):
    """A CL_COMPLETE callback also runs on abnormal termination and receives the negative status."""
    seen = {}
    for status in (cl.command_execution_status.COMPLETE, -42):
        called = threading.Event()

        def note(received, status=status, called=called):
            seen[status] = received
            called.set()

        event = cl.UserEvent(queue.context)
        event.set_callback(cl.command_execution_status.COMPLETE, note)
        event.set_status(status)
        assert called.wait(5), f"no callback for status {status}"
        assert event.command_execution_status == status
    assert seen == {0: 0, -42: -42}


def test_odd_sized_sub_buffers_update_their_parent(queue):
    """Writes through short-lived sub-buffers of any size appear in the parent, and only there."""
    kernel = build(
        queue,
        """
    kernel void accumulate(global uchar *into, global const uchar *from) {
        into[get_global_id(0)] += from[get_global_id(0)];
    }""",
    ).accumulate
    step = queue.device.mem_base_addr_align // 8
    want = (np.arange(4 * step) * 5 % 251).astype(np.uint8)
    parent = upload(queue, want)
    for into, source, size in ((0, 1, step - 3), (2, 0, step + 1), (1, 3, 1), (3, 2, step)):
        a = parent.get_sub_region(into * step, size)
        b = parent.get_sub_region(source * step, size)
        kernel(queue, (size,), None, a, b)
        cl.enqueue_fill_buffer(queue, b, np.uint8(into + 1), size - 1, 1)
        queue.finish()
        want[into * step :][:size] += want[source * step :][:size]
        want[source * step + size - 1] = into + 1
        assert_array_equal(download(queue, parent, np.uint8), want)
        a.release()
        b.release()
        assert_array_equal(download(queue, parent, np.uint8), want)


def test_quoted_include_directories_with_spaces(queue, tmp_path):
    """A double-quoted -I directory is one option, whatever spaces or dashes it holds."""
    first, second = tmp_path / "my kernels -g", tmp_path / "old  copy -w (2)"
    for folder, name, text in ((first, "scale.h", "#define SCALE 6\n"), (second, "shift.h", "#define SHIFT 11\n")):
        folder.mkdir()
        (folder / name).write_text(text)
    kernel = build(
        queue,
        """
    #include "scale.h"
    #include "shift.h"
    kernel void line(global int *out) {
        int i = get_global_id(0);
        out[i] = SCALE * i + SHIFT + LAST;
    }""",
        [f'-I "{first}"', f'-I "{second}"', "-D LAST=100"],
    ).line
    out = upload(queue, np.zeros(8, np.int32))
    kernel(queue, (8,), None, out)
    assert_array_equal(download(queue, out, np.int32), 6 * np.arange(8) + 111)


def test_rect_copy_between_disjoint_regions_of_one_buffer(queue):
    """A rectangular copy inside one buffer succeeds for disjoint regions and is refused for overlapping ones."""
    row, plane, region = 16, 96, (4, 3, 2)

    def offsets(origin):
        x, y, z = (start + np.arange(length) for start, length in zip(origin, region))
        return (z[:, None, None] * plane + y[:, None] * row + x).ravel()

    cases = [
        ((0, 0, 0), (4, 0, 0)),  # side by side in the same rows
        ((0, 0, 0), (0, 3, 0)),  # in the gap between slices
        ((2, 1, 0), (14, 1, 0)),  # rows that wrap past the pitch
        ((0, 8, 0), (0, 5, 1)),  # origins beyond one slice
        ((0, 0, 0), (0, 4, 1)),  # rows that run on into the next slice
        ((1, 0, 0), (2, 9, 0)),  # target wholly after the source
        ((0, 0, 0), (3, 2, 1)),
    ]  # a single shared byte
    got, want = [], []
    for source, target in cases:
        data = (np.arange(5 * plane) % 251).astype(np.uint8)
        buffer = upload(queue, data)
        shared = np.intersect1d(offsets(source), offsets(target)).size
        want.append(cl.status_code.MEM_COPY_OVERLAP if shared else 0)
        try:
            cl.enqueue_copy(
                queue,
                buffer,
                buffer,
                src_origin=source,
                dst_origin=target,
                region=region,
                src_pitches=(row, plane),
                dst_pitches=(row, plane),
            )
            got.append(0)
        except cl.Error as error:
            got.append(error.code)
        if not shared and not got[-1]:
            data[offsets(target)] = data[offsets(source)]
            assert_array_equal(download(queue, buffer, np.uint8), data)
        queue.finish()
    assert got == want
