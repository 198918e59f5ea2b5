"""Shapes that lost time in real programs, each with a twin. Each function is named after its kernel in kernels/."""

import numpy as np
from numpy import float32 as f32
from numpy import float64 as f64
from numpy import int32 as i32
from numpy import int64 as i64
from numpy import uint8 as u8
from numpy import uint32 as u32
from numpy import uint64 as u64
from numpy.lib.stride_tricks import sliding_window_view
from numpy.random import Generator
from numpy.typing import NDArray
from workload import UNWRITTEN, Local, Workload


def rotated(words: NDArray[u32], by: int) -> NDArray[u32]:
    return words << u32(by) | words >> u32(32 - by)


def column_groups(rng: Generator) -> Workload:
    width, height, reach, tall = 1800, 1200, 2, 256
    image = rng.random((height, width), f32)
    padded = np.pad(image, ((reach, reach), (0, 0)), "edge")
    out = sum(padded[k : k + height] for k in range(2 * reach + 1))
    inputs, strip = [image, i32(width), i32(height), i32(reach)], 4 * (tall + 2 * reach)
    work = Workload(out, [*inputs, Local(strip)], (width, 1280), (1, tall), 1e-6)
    return work.with_twin(inputs=[*inputs, Local(16 * strip)], global_size=(1808, 1280), local_size=(16, tall))


def hash_chain(rng: Generator) -> Workload:
    items, count = 2048, 1024
    bases, tails = rng.integers(0, 1 << 32, (items, 65), u32), rng.integers(0, 1 << 32, count, u32)
    w = [bases[:, :1] ^ tails, *bases.T[1:16, :, None]]
    a, b, c, d = (np.full((items, count), start, u32) for start in (1, 2, 3, 4))
    for step in range(64):
        k = step + step // 16
        mixed = a + w[k % 16] + u32(0x9E3779B9 * k % (1 << 32)) + (b & c | ~b & d)
        a, b, c, d = d, rotated(mixed, (5, 11, 19, 26)[step % 4]) + b, b, c
    inputs = [bases, tails, u32(count), a[1000, 300], np.zeros(8, u32)]
    return Workload(np.bitwise_xor.reduce(a, 1), inputs, (items,)).with_twin()


def mirror_bytes(rng: Generator) -> Workload:
    width, height, group = 2048, 1080, 256
    image = rng.integers(0, 256, (height, width), u8)
    padded = np.pad(image.astype(f32), 2, "reflect")
    sums = sliding_window_view(padded[:, :width], 5, 0).sum(2).reshape(-1, group)
    out = sums + sums[:, np.minimum(np.arange(group) + 1, group - 1)]
    inputs = [image, i32(width), i32(height)]
    return Workload(np.ascontiguousarray(out), inputs, (width, height), (group, 1)).with_twin()


def rare_branches(rng: Generator) -> Workload:
    n, rules = 4096, np.zeros(64, u32)
    rules[9] = 3
    lengths, words = rng.integers(0, 8, n, u32), rng.integers(0, 256, (n, 64), u8)
    me, text = np.arange(n, dtype=u32), words.copy()
    w = [me, *(np.full(n, start, u32) for start in (1, 2, 3))]
    for rule in rules.tolist():
        if rule:
            for j in range(lengths.max()):
                text[me, (j * rule + w[0]) % 64] += text[me, (w[1] >> j) % 64] * (j < lengths)
            w[2] = w[2] + text[me, w[3] % 64]
        for k in range(64):
            w = [*w[1:], rotated(w[0] + (w[1] ^ w[2]), 1 + k * 7 % 31) + w[3]]
    return Workload(sum(w), [lengths, words, np.zeros_like(words), rules, i32(rules.size)], (n,)).with_twin()


def strided_dot(rng: Generator) -> Workload:
    n, groups, group = 1 << 22, 64, 128
    a, b = rng.uniform(-1, 1, (2, n)).astype(f32)
    sums = (a.astype(float) * b).reshape(-1, groups, group).sum((0, 2))
    inputs = [i32(n), a, i32(0), i32(1), b, i32(0), i32(1)]
    return Workload(sums.astype(f32), inputs, (groups * group,), (group,), 5e-4).with_twin()


def tile_copy(rng: Generator) -> Workload:
    n = 640
    a, b = rng.uniform(-1, 1, (2, n, n)).astype(f32)
    product = b.T.astype(float) @ a.astype(float)
    return Workload(product.astype(f32), [a, b, i32(n)], (n // 4, n // 2), (8, 16), 1e-4).with_twin()


def two_long_items(rng: Generator) -> Workload:
    rows, seed = 1024, rng.integers(0, 1 << 32, (2, 16, 16), u32)
    quarters = [(0, 4, 8, 12), (5, 9, 13, 1), (10, 14, 2, 6), (15, 3, 7, 11)]
    quarters += [(0, 1, 2, 3), (5, 6, 7, 4), (10, 11, 8, 9), (15, 12, 13, 14)]
    steps = [(q[(k + 1) % 4], q[k], q[k - 1], by) for q in quarters for k, by in enumerate((7, 9, 13, 18))] * 4
    table = np.empty((2, rows, 16, 16), u32)
    for item, block in enumerate(seed.copy()):
        for row in range(rows):
            x = block[-1].tolist()
            for part in block:
                x = (part ^ u32(x)).tolist()
                for to, p, q, by in steps:
                    x[to] ^= ((x[p] + x[q] & 0xFFFFFFFF) * 0x100000001 >> 32 - by) & 0xFFFFFFFF
                part += u32(x)
            table[item, row] = block
    return Workload(table, [seed, i32(rows)], (2,), (1,)).with_twin()


def wide_sum(rng: Generator) -> Workload:
    groups, group = 256, 256
    values = rng.random((groups, 16, group, 16), f32)
    return Workload(values.sum((1, 3), float).astype(f32), [values], (groups * group,), (group,), 1e-4).with_twin()


def local_float_cas(rng: Generator) -> Workload:
    n, groups, group = 1 << 19, 32, 256
    rows, weight = rng.integers(0, 64, (n, 4), u8), rng.integers(1, 1024, n).astype(f32) / f32(1024)  # exact sums
    bins = (np.arange(n) // group % groups * group)[:, None] + 64 * np.arange(4) + rows
    sums = np.bincount(bins.ravel(), weight.repeat(4)).astype(f32)
    return Workload(sums, [rows, weight, i32(n)], (groups * group,), (group,), options="-cl-std=CL3.0").with_twin()


def checked_sort(rng: Generator) -> Workload:
    rows, columns = 32, 4096
    table = rng.random((rows, columns), f32)
    inputs = [table, np.full(1, -1, i32), np.zeros(1, i64), i64(rows), i64(columns), i64(rows)]
    return Workload(np.sort(table, 0), inputs, (columns,), (32,)).with_twin()


def target_blocks(rng: Generator) -> Workload:
    n = 2048
    x, y, charge = rng.random((3, n))
    potential = (charge / np.sqrt((x[:, None] - x) ** 2 + (y[:, None] - y) ** 2 + 1e-3)).sum(1)
    work = Workload(potential, [x, y, charge, i32(n)], (n // 512,), (1,), 1e-10)
    return work.with_twin(global_size=(n,), local_size=(64,))


def long_remainder(rng: Generator) -> Workload:
    groups, group, segment = 1024, 256, 235
    step = np.arange(1, 32)
    counts = ((np.arange(group)[:, None] + step) % segment < step).sum(1, i32)
    return Workload(np.tile(counts, groups), [i64(segment)], (groups * group,), (group,)).with_twin()


def short_merge(rng: Generator) -> Workload:
    pairs = 1 << 15
    keys = np.sort(rng.integers(0, 1 << 30, (pairs, 2, 16), i32))
    return Workload(np.sort(keys.reshape(pairs, -1)), [keys], (pairs,), (1024,)).with_twin()


def short_rows(rng: Generator) -> Workload:
    items, live = 1460, np.arange(20 * 8, 660 * 8)
    images, weights = rng.uniform(-1, 1, (2, 32, 24, 24)).astype(f32), rng.uniform(-1, 1, (2, 32, 20, 20)).astype(f32)
    windows = sliding_window_view(images.astype(float), (20, 20), (2, 3))
    gradient = np.einsum("bircyx,boyx->oirc", windows, weights.astype(float)).reshape(-1, 5)
    out = np.zeros((items * 8, 5), f32)
    out[live] = gradient[live % len(gradient)]
    padded = np.pad(images.ravel(), (0, 3))  # the twin loads 8 floats for each 5
    return Workload(out, [padded, weights], (items,), (4,), 1e-4).with_twin(local_size=(1,))


def eight_long_items(rng: Generator) -> Workload:
    n, each = 16384, 20
    neighbours, child = rng.integers(0, n, (n, each), i32), rng.integers(0, n, (8, n), i32)
    centre, level = rng.random((3, n)), rng.integers(1, 4, n, u8)
    box = child[:, neighbours]
    far = np.abs(centre[:, box] - centre[:, None, :, None]).max(0) > (0.5**level)[box]
    inputs = [np.arange(n + 1, dtype=i32) * each, neighbours, child, centre, level, i32(n)]
    return Workload((far & (box != 0)).sum((0, 2), i32), inputs, (8,), (1,)).with_twin(global_size=(4,))


def near_field(rng: Generator) -> Workload:
    boxes, reach = 256, 13
    starts = np.r_[0, rng.integers(5, 45, boxes).cumsum()].astype(i32)
    points, charge, potential = rng.random((3, starts[-1])), rng.random(starts[-1]), np.empty(starts[-1])
    for box in range(boxes):
        own = slice(starts[box], starts[box + 1])
        near = slice(starts[max(box - reach, 0)], starts[min(box + reach + 1, boxes)])
        apart = np.linalg.norm(points[:, own, None] - points[:, None, near], axis=0)
        potential[own] = (charge[near] / np.where(apart > 0, apart, np.inf)).sum(1)
    inputs = [*points, charge, starts, np.arange(starts[-1], dtype=i32), i32(boxes)]
    work = Workload(potential, inputs, (boxes // 4,), (1,), 1e-9, options="-cl-fast-relaxed-math")
    return work.with_twin(global_size=(boxes // 4 * 8,), local_size=(8,))


def shared_float_cas(rng: Generator) -> Workload:
    groups, group = 256, 256
    values = rng.integers(1, 1024, (groups, group)).astype(f32) / f32(1024)  # exact sums
    sums = np.full_like(values, UNWRITTEN)
    sums[:, 0] = values.sum(1)
    return Workload(sums, [values], (values.size,), (group,), options="-cl-std=CL3.0").with_twin()


def idle_wait(rng: Generator) -> Workload:
    n = 1 << 19
    ratio = rng.uniform(0.5, 0.98, n).astype(f32)
    r = ratio.astype(float)
    return Workload(((1 - r**64) / (1 - r)).astype(f32), [ratio, np.ones(1, i32)], (n,), (256,), 5e-5).with_twin()


def byte_shuffle(rng: Generator) -> Workload:
    n = 1 << 19
    blocks, mask = rng.integers(0, 256, (2, n, 16), u8)
    return Workload(np.take_along_axis(blocks, mask % 16, 1), [blocks, mask], (n,)).with_twin()


def private_table(rng: Generator) -> Workload:
    index = rng.integers(0, 1024, 1 << 18, i32)
    return Workload(index * 37 % 1021, [index], (index.size,), (64,)).with_twin()


def narrow_dot(rng: Generator) -> Workload:
    n = 1 << 21
    x, y = rng.uniform(-1, 1, (2, n))
    narrow, wide = ((x * y).reshape(-1, 2, group).sum((0, 2)) for group in (2, 16))
    work = Workload(narrow, [x, y, Local(8 * 16), i64(n)], (4,), (2,), 1e-9)
    return work.with_twin(expected=wide, global_size=(32,), local_size=(16,))


def guarded_fill(rng: Generator) -> Workload:
    side, value = 130, rng.random()
    inputs = [f64(value), i32(side), i32(side), i32(side)]
    return Workload(np.full((side,) * 3, value), inputs, (1024, 1024), (64, 1)).with_twin()


def clamped_tile(rng: Generator) -> Workload:
    side, steps, rate = 1024, 2, 0.125
    plate = rng.random((side, side), f32)
    heat = plate.astype(float)
    for _ in range(steps):
        p = np.pad(heat, 1, "edge")
        heat += rate * (p[1:-1, :-2] + p[1:-1, 2:] + p[:-2, 1:-1] + p[2:, 1:-1] - 4 * heat)
    size = -(-side // (16 - 2 * steps)) * 16
    inputs = [plate, i32(side), i32(steps), f32(rate)]
    return Workload(heat.astype(f32), inputs, (size, size), (16, 16), 5e-7).with_twin()


def double_random(rng: Generator) -> Workload:
    n, draws, factor = 2048, 2048, 0x2875A2E7B175
    seed = rng.integers(0, 1 << 48, n, u64) | u64(1)
    state, total = seed, np.zeros(n)
    for _ in range(draws):
        state = state * u64(factor) % u64(1 << 48)
        total += state / 2.0**48
    inputs = [seed.astype(float), f64(factor >> 24), f64(factor % (1 << 24)), i32(draws), Local(8 * 64)]
    return Workload(total.reshape(-1, 16).sum(1), inputs, (n,), (16,), 2e-11).with_twin(local_size=(64,))


def sin_and_cos(rng: Generator) -> Workload:
    n, count = 16384, 512
    position, sample = rng.uniform(-1, 1, n).astype(f32), rng.random((count, 2), f32) * f32([64, 1])
    field = np.exp(1j * np.outer(position, sample[:, 0]).astype(float)) @ sample[:, 1]
    return Workload(field.view(float).astype(f32), [position, sample, i32(count)], (n,), (256,), 5e-4).with_twin()


def sparse_chain(rng: Generator) -> Workload:
    rows = 8192
    starts = np.r_[0, rng.integers(100, 200, rows).cumsum()].astype(i32)
    column, entry, x = rng.integers(0, rows, starts[-1], i32), rng.uniform(-1, 1, starts[-1]), rng.random(rows)
    product = np.add.reduceat(entry * x[column], starts[:-1])
    return Workload(product, [starts, column, entry, x, i32(rows)], (2,), (1,), 1e-13).with_twin()


def wide_product(rng: Generator) -> Workload:
    n, rows = 2048, 192
    a, b = rng.uniform(-1, 1, (rows, n)).astype(f32), rng.uniform(-1, 1, (n, n)).astype(f32)
    work = Workload((a.astype(float) @ b.astype(float)).astype(f32), [a, b, i32(n)], (n, rows), None, 3e-4)
    return work.with_twin(global_size=(n, rows // 6), local_size=(64, rows // 6))
