"""Workloads in the styles of Rodinia, SHOC and Parboil, and from attention_scores on, one for each optimization that
no other gains from. Each function is named after its kernel in kernels/."""

import numpy as np
from numpy import float32 as f32
from numpy import int32 as i32
from numpy.random import Generator
from workload import UNWRITTEN, Local, Workload


def hotspot(rng: Generator) -> Workload:
    side, steps, across, down, ambient = 1000, 2, 0.1, 0.01, 80
    before, power = rng.uniform(320, 340, (side, side)).astype(f32), rng.random((side, side), f32)
    now = before.astype(float)
    for _ in range(steps):
        edged = np.pad(now, 1, "edge")
        around = edged[2:, 1:-1] + edged[:-2, 1:-1] + edged[1:-1, 2:] + edged[1:-1, :-2]
        now = now + power + (around - 4 * now) * across + (ambient - now) * down
    size = 16 * -(-side // (16 - 2 * steps))
    inputs = [before, power, i32(side), i32(side), i32(steps), f32(across), f32(down), f32(ambient)]
    return Workload(now.astype(f32), inputs, (size, size), (16, 16), 1e-3)


def kmeans(rng: Generator) -> Workload:
    points, clusters, dimensions = 100_000, 12, 34
    features, centres = rng.random((dimensions, points), f32), rng.random((clusters, dimensions), f32)
    distances = [((features - centre[:, None]) ** 2).sum(0) for centre in centres]
    inputs = [features, centres, i32(points), i32(clusters), i32(dimensions)]
    return Workload(np.argmin(distances, 0).astype(i32), inputs, (-(-points // 256) * 256,), (256,), 0, 1e-4)


def pathfinder(rng: Generator) -> Workload:
    columns, rows, group = 200_000, 20, 256
    wall, start = rng.integers(0, 10, (rows, columns), i32), rng.integers(0, 100, columns, i32)
    best = start
    for row in wall:
        edged = np.pad(best, 1, "edge")
        best = row + np.minimum.reduce([edged[:-2], best, edged[2:]])
    inputs = [wall, start, i32(columns), i32(rows), Local(4 * group), Local(4 * group)]
    return Workload(best, inputs, (-(-columns // (group - 2 * rows)) * group,), (group,))


def breadth_first(rng: Generator) -> Workload:
    count, level = 1_000_000, 6
    degree = rng.integers(2, 11, count, i32)
    nodes = np.stack([degree.cumsum(dtype=i32) - degree, degree], 1)
    edges = rng.integers(0, count, degree.sum(), i32)
    frontier = rng.random(count) < 0.15
    visited = frontier | (rng.random(count) < 0.1)
    reached = edges[np.repeat(frontier, degree)]
    cost = np.full(count, UNWRITTEN, i32)
    cost[reached[~visited[reached]]] = level + 1
    inputs = [nodes, edges, frontier.astype(np.int8), visited.astype(np.int8), i32(level), i32(count)]
    return Workload(cost, inputs, (-(-count // 256) * 256,), (256,))


def lennard_jones(rng: Generator) -> Workload:
    side, cutoff_squared, repulsion, attraction = 28, 6.25, 1.5, 2.0
    atoms = side**3
    cells = np.indices((side,) * 3).reshape(3, -1).T
    position = np.pad(cells + rng.uniform(-0.1, 0.1, cells.shape), ((0, 0), (0, 1))).astype(f32)
    steps = [step for step in np.indices((5,) * 3).reshape(3, -1).T - 2 if step.any()]
    lists = np.array([np.ravel_multi_index((cells + step).T, (side,) * 3, "wrap") for step in steps], i32)
    neighbours = rng.permuted(lists, axis=0)
    force = np.zeros((atoms, 4))
    for others in neighbours:
        apart = position - position[others]
        r2 = (apart.astype(float) ** 2).sum(1)
        force += apart * np.where(r2 < cutoff_squared, (repulsion / r2**3 - attraction) / r2**4, 0)[:, None]
    inputs = [position, neighbours, i32(len(steps)), f32(cutoff_squared), f32(repulsion), f32(attraction), i32(atoms)]
    return Workload(force.astype(f32), inputs, (atoms,), (64,), 1e-3, 1e-3)


def mri_q(rng: Generator) -> Workload:
    voxels, count = 8192, 512
    x, y, z = place = rng.uniform(-0.5, 0.5, (3, voxels)).astype(f32)
    samples = rng.uniform([-16, -16, -16, 0], [16, 16, 16, 1], (count, 4)).astype(f32)
    q = samples[:, 3] @ np.exp(2j * np.pi * samples[:, :3].astype(float) @ place)
    return Workload(q.astype(np.complex64).view(f32), [x, y, z, samples, i32(count)], (voxels,), (256,), 2e-3)


def lattice_boltzmann(rng: Generator) -> Workload:
    width, height, omega = 768, 512, 1.7
    steps = np.array([(0, 0), (1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)])
    weight = np.array([16, 4, 4, 4, 4, 1, 1, 1, 1])[:, None, None] / 36
    now = (weight * rng.uniform(0.9, 1.1, (9, height, width))).astype(f32)
    y, x = np.mgrid[:height, :width]
    obstacle = (np.hypot(x - 200, y - 256) < 60) | (y == 0) | (y == height - 1)
    f = np.array([np.roll(plane, step, (1, 0)) for plane, step in zip(now.astype(float), steps)])
    density = f.sum(0)
    velocity = np.tensordot(steps.T, f, 1) / density
    along = 3 * np.tensordot(steps, velocity, 1)
    equilibrium = weight * density * (1 + along + along**2 / 2 - 1.5 * (velocity**2).sum(0))
    after = np.where(obstacle, f[[0, 3, 4, 1, 2, 7, 8, 5, 6]], f + omega * (equilibrium - f))
    inputs = [now, obstacle.astype(np.uint8), i32(width), i32(height), f32(omega)]
    return Workload(np.ascontiguousarray(after, f32), inputs, (width, height), (64, 4), 1e-5)


def block_match(rng: Generator) -> Workload:
    width, height, block, reach = 352, 288, 8, 8
    frame, reference = rng.integers(0, 256, (2, height, width), np.uint8)
    edged = np.pad(reference, reach, "edge").astype(np.int16)
    sums = np.empty((height // block, width // block, 2 * reach, 2 * reach), np.uint16)
    for y, x in np.ndindex(sums.shape[2:]):
        difference = abs(frame - edged[y : y + height, x : x + width])
        sums[..., y, x] = difference.reshape(-1, block, width // block, block).sum((1, 3))
    size = (width // block * 2 * reach, height // block * 2 * reach)
    return Workload(sums, [frame, reference, i32(width), i32(height)], size, (2 * reach, 2 * reach))


def needleman_wunsch(rng: Generator) -> Workload:
    pairs, length, penalty = 2048, 32, 4
    first, second = rng.integers(0, 20, (2, pairs, length), np.uint8)
    similarity = rng.integers(-4, 10, (20, 20), i32)
    row = np.tile(-penalty * np.arange(length + 1, dtype=i32), (pairs, 1))
    for y in range(length):
        above, row = row, np.full_like(row, -penalty * (y + 1))
        for x in range(length):
            diagonal = above[:, x] + similarity[first[:, y], second[:, x]]
            row[:, x + 1] = np.maximum(diagonal, np.maximum(row[:, x], above[:, x + 1]) - penalty)
    return Workload(row[:, 1:].copy(), [first, second, similarity, i32(penalty)], (pairs * length,), (length,))


def angular_pairs(rng: Generator) -> Workload:
    count, other_count, group, bins = 2048, 512, 128, 20
    points = rng.standard_normal((count + other_count, 3)) + [0, 0, 2]
    stars, others = np.split((points / np.linalg.norm(points, axis=1, keepdims=True)).astype(f32), [count])
    edges = np.cos(np.geomspace(0.02, 2, bins + 1)).astype(f32)
    cosines = (stars.astype(float) @ others.T).reshape(count // group, -1)
    counts = [np.bincount(np.searchsorted(-edges[1:], -part), minlength=bins + 1)[:bins] for part in cosines]
    # Rounding moves a few pairs across an edge.
    return Workload(np.array(counts, np.uint32), [stars, others, edges, i32(other_count)], (count,), (group,), 3)


def attention_scores(rng: Generator) -> Workload:
    count, length, scale = 16384, 128, f32(0.125)
    keys, query = rng.uniform(-1, 1, (count, length)).astype(f32), rng.uniform(-1, 1, length).astype(f32)
    return Workload(keys @ query * scale, [keys, query, i32(length), scale], (count,), (64,), 1e-5)


def sparse_logistic(rng: Generator) -> Workload:
    samples, known = 1 << 17, 10_000
    starts = np.r_[0, rng.geometric(0.15, samples).cumsum()].astype(i32)
    features, values = rng.integers(0, known, starts[-1], i32), rng.random(starts[-1], f32)
    weights, labels = rng.uniform(-0.5, 0.5, known).astype(f32), rng.integers(0, 2, samples).astype(f32)
    sums = np.add.reduceat(values * weights[features], starts[:-1])
    loss = np.logaddexp(0, sums) - labels * sums
    return Workload(loss, [starts, features, values, weights, labels], (samples,), (128,), 1e-4)


def edit_distance(rng: Generator) -> Workload:
    count, length = 16384, 32
    words, pattern = rng.integers(0, 4, (length, count), np.uint8), rng.integers(0, 4, length, np.uint8)
    row = np.arange(length + 1, dtype=i32)[:, None].repeat(count, 1)
    for y, letters in enumerate(words):
        above, row = row, np.full_like(row, y + 1)
        for x in range(length):
            row[x + 1] = np.minimum(np.minimum(above[x + 1], row[x]) + 1, above[x] + (letters != pattern[x]))
    return Workload(row[-1], [words, pattern, i32(count), i32(length)], (count,), (64,))


def normalize_rows(rng: Generator) -> Workload:
    count, width, group = 2048, 768, 256
    rows = rng.uniform(-1, 1, (count, width)).astype(f32)
    expected = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    return Workload(expected, [rows, Local(4 * group), i32(width)], (count * group,), (group,), 1e-6)


def count_inliers(rng: Generator) -> Workload:
    count, points, group, margin = 256, 16384, 128, f32(100_000.5)
    # Whole numbers make the distances exact.
    lines, (xs, ys) = rng.integers(-500, 500, (count, 4)).astype(f32), rng.integers(-500, 500, (2, points)).astype(f32)
    near = abs(lines[:, :1] * xs + lines[:, 1:2] * ys + lines[:, 2:3]) < margin
    return Workload(near.sum(1, i32), [lines, xs, ys, i32(points), margin], (count * group,), (group,))


def rounded_range(rng: Generator) -> Workload:
    width, height = 1201, 900
    a, b = rng.random((2, height, width), f32)
    return Workload(a + b, [a, b, np.uint64(width), np.uint64(height)], (1216, height))
