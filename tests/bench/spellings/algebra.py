"""Products of dense and sparse matrices, and sums over all pairs."""

import numpy as np
from numpy import float32 as f32
from numpy import int32 as i32

from .writer import BARRIER


def matrix_product(rng):
    side = 320
    a, b = rng.uniform(-1, 1, (2, side, side)).astype(f32)
    expected = a @ b

    def through_tiles(w, n):
        tile = w.pick("tile", 8, 16, 32)
        w.launch([side, side], [tile, tile])
        step = f"""part_a[r][c] = a[y * n + t * {tile} + c];
            part_b[r][c] = b[(t * {tile} + r) * n + x];
            {BARRIER}
            {w.loop("k", tile, "sum += part_a[r][k] * part_b[k][c];")}
            {BARRIER}"""
        return f"""local float part_a[{tile}][{tile}], part_b[{tile}][{tile}];
            {w.index} c = get_local_id(0), r = get_local_id(1), x = {w.own_id(0)}, y = {w.own_id(1)};
            float sum = 0;
            {w.loop("t", n // tile, step)}
            out[y * n + x] = sum;"""

    def spell(w):
        w.buffers(a=a, b=b)
        (n,) = w.sizes(n=side)
        form = w.pick("form", "sum", "sum", "sum", "in-place", "tiles")
        if form == "tiles":
            return w.kernel(through_tiles(w, n), expected, 1e-3)
        if form == "in-place":
            body = "out[y * n + x] = 0;\n" + w.loop("k", n, "out[y * n + x] += a[y * n + k] * b[k * n + x];")
            return w.kernel(w.each_2d(n, n, body), expected, 1e-3)
        kind = w.vector("float")
        row = n // w.lanes
        code = f"{kind} sum = 0;\n" + w.loop("k", n, f"sum += a[y * n + k] * {w.load('b', f'k * {row} + x')};")
        body = w.value(kind, "sum", code, "x", "y") + "\n" + w.store(f"y * {row} + x", "sum")
        return w.kernel(w.each_2d(row, n, body), expected, 1e-3)

    return spell


def matrix_vector(rng):
    a, v = rng.uniform(-1, 1, (1600, 1280)).astype(f32), rng.uniform(-1, 1, 1280).astype(f32)
    expected = a @ v

    def spell(w):
        w.buffers(a=a, v=v)
        (rows, columns), kind = w.sizes(rows=1600, columns=1280), w.vector("float")
        row = columns // w.lanes
        step = f"sums += {w.load('a', f'i * {row} + k')} * {w.load('v', 'k')};"
        first, last = f"{kind} sums = 0;\n", f"\nfloat sum = {w.across('sums')};\n"
        if w.pick("row", "item", "item", "group") == "group":
            body = first + w.group_for_each("i", rows, "k", 0, row, step) + last + w.group_sum("out[i]")
        else:
            body = w.each(
                "i", rows, w.value("float", "sum", first + w.loop("k", row, step) + last, "i") + "\nout[i] = sum;"
            )
        return w.kernel(body, expected, 1e-3)

    return spell


def vector_matrix(rng):
    a, v = rng.uniform(-1, 1, (400, 4800)).astype(f32), rng.uniform(-1, 1, 400).astype(f32)
    expected = v @ a

    def spell(w):
        w.buffers(a=a, v=v)
        (rows, columns), kind = w.sizes(rows=400, columns=4800), w.vector("float")
        row = columns // w.lanes
        code = f"{kind} sum = 0;\n" + w.loop("k", rows, f"sum += v[k] * {w.load('a', f'k * {row} + i')};")
        body = w.value(kind, "sum", code, "i") + "\n" + w.store("i", "sum")
        return w.kernel(w.each("i", row, body), expected, 1e-3)

    return spell


def sparse_rows(rng):
    count = 16_000
    starts = np.r_[0, rng.integers(24, 72, count).cumsum()].astype(i32)
    column = rng.integers(0, count, starts[-1], i32)
    entry, v = rng.uniform(-1, 1, starts[-1]).astype(f32), rng.random(count, f32)
    expected = np.add.reduceat(entry * v[column], starts[:-1])

    def spell(w):
        w.buffers(starts=starts, column=column, entry=entry, v=v)
        (rows,), step = w.sizes(rows=count), "sum += entry[k] * v[column[k]];"
        if w.pick("row", "item", "item", "item", "group") == "group":
            body = "float sum = 0;\n" + w.group_for_each("i", rows, "k", "starts[i]", "starts[i + 1]", step)
            return w.kernel(body + "\n" + w.group_sum("out[i]"), expected, 1e-4)
        code = w.loop("k", "starts[i + 1]", step, "starts[i]")
        if w.pick("end", "reread", "kept") == "kept":
            code = f"{w.index} end = starts[i + 1];\n" + w.loop("k", "end", step, "starts[i]")
        body = w.value("float", "sum", "float sum = 0;\n" + code, "i") + "\nout[i] = sum;"
        return w.kernel(w.each("i", rows, body), expected, 1e-4)

    return spell


def all_pairs(rng):
    """The potential at each body. A body is x, y, z and its mass."""
    count = 1536
    bodies = rng.random((count, 4), f32)
    squares = sum((axis[:, None] - axis) ** 2 for axis in bodies.T[:3])
    expected = (bodies[:, 3] / np.sqrt(squares + f32(0.01))).sum(1)
    distances = {
        "fields": "float dx = q.x - p.x, dy = q.y - p.y, dz = q.z - p.z;\nfloat r2 = dx * dx + dy * dy + dz * dz;",
        "dot": "float3 d = q.xyz - p.xyz;\nfloat r2 = dot(d, d);",
    }
    roots = {"rsqrt": "q.w * rsqrt(r2 + 0.01f)", "divide": "q.w / sqrt(r2 + 0.01f)"}
    reads = {
        "cast": "((global const float4 *)bodies)[{0}]",
        "vload": "vload4({0}, bodies)",
        "floats": "(float4)(bodies[4 * {0}], bodies[4 * {0} + 1], bodies[4 * {0} + 2], bodies[4 * {0} + 3])",
    }

    def spell(w):
        w.buffers(bodies=bodies)
        (n,), body_at = w.sizes(n=count), reads[w.pick("access", *reads)].format
        first = f"float4 p = {body_at('i')};\nfloat sum = 0;\n"
        step = f"{distances[w.pick('distance', *distances)]}\nsum += {roots[w.pick('root', *roots)]};"
        if w.pick("form", "plain", "plain", "plain", "tiles") == "plain":
            code = w.value("float", "sum", first + w.loop("k", n, f"float4 q = {body_at('k')};\n{step}"), "i")
            return w.kernel(w.each("i", n, code + "\nout[i] = sum;"), expected, 0.05)
        group = w.pick("local", 16, 64, 128)
        w.launch([count], [group])
        inner = w.loop("k", group, f"float4 q = tile[k];\n{step}")
        outer = f"{w.index} at = t * {group} + me;\ntile[me] = {body_at('at')};\n{BARRIER}\n{inner}\n{BARRIER}"
        body = f"local float4 tile[{group}];\n{w.index} i = {w.own_id(0)}, me = get_local_id(0);\n{first}"
        return w.kernel(body + w.loop("t", n // group, outer) + "\nout[i] = sum;", expected, 0.05)

    return spell


COMPUTATIONS = matrix_product, matrix_vector, vector_matrix, sparse_rows, all_pairs
