"""Computations whose branches or numbers of rounds depend on the data."""

import numpy as np
from numpy import float32 as f32
from numpy import int32 as i32


def binary_search(rng):
    """The number of keys that are less than each query."""
    keys, queries = np.sort(rng.integers(0, 1 << 30, 4095, i32)), rng.integers(0, 1 << 30, 64_000, i32)
    expected = np.searchsorted(keys, queries).astype(i32)
    halve = "{T} high = count;\nwhile (low < high) {{\n{T} middle = "
    forms = {
        "if": halve + "(low + high) / 2;\nif (keys[middle] < query) low = middle + 1;\nelse high = middle;\n}}",
        "?:": halve + """low + ((high - low) >> 1);
            bool is_less = keys[middle] < query;
            low = is_less ? middle + 1 : low;
            high = is_less ? high : middle;
            }}""",
        "steps": """for ({T} step = (count + 1) / 2; step > 0; step /= 2) {{
            if (keys[low + step - 1] < query) low += step;
            }}""",
    }  # fmt: skip

    def spell(w):
        w.buffers(keys=keys, queries=queries)
        n, _ = w.sizes(n=queries.size, count=keys.size)
        code = f"int query = queries[i];\n{w.index} low = 0;\n" + forms[w.pick("form", *forms)].format(T=w.index)
        return w.kernel(w.each("i", n, w.value(w.index, "low", code, "i") + "\nout[i] = low;"), expected)

    return spell


def nearest_centre(rng):
    # Whole numbers make the distances exact.
    points, centres = rng.integers(0, 1000, (64_000, 2)).astype(f32), rng.integers(0, 1000, (64, 2)).astype(f32)
    expected = sum((points[:, None, axis] - centres[:, axis]) ** 2 for axis in (0, 1)).argmin(1).astype(i32)
    distances = {
        "floats": """float dx = points[2 * i] - centres[2 * k], dy = points[2 * i + 1] - centres[2 * k + 1];
            float d = dx * dx + dy * dy;""",
        "float2": "float2 apart = vload2(i, points) - vload2(k, centres);\nfloat d = dot(apart, apart);",
    }
    choices = {
        "if": "if (d < least) {\nleast = d;\nbest = k;\n}",
        "?:": "best = d < least ? k : best;\nleast = d < least ? d : least;",
        "fmin": "best = select(best, (int)k, d < least);\nleast = fmin(least, d);",
    }

    def spell(w):
        w.buffers(points=points)
        w.tables(centres=centres)
        (n,), (count,) = w.sizes(n=len(points)), w.sizes("counts", count=len(centres))
        step = distances[w.pick("distance", *distances)] + "\n" + choices[w.pick("choice", *choices)]
        code = "int best = 0;\nfloat least = INFINITY;\n" + w.loop("k", count, step)
        return w.kernel(w.each("i", n, w.value("int", "best", code, "i") + "\nout[i] = best;"), expected)

    return spell


def escape_time(_rng):
    """The Mandelbrot set."""
    most = 64
    c = np.add.outer(1j * (np.arange(256) / 128 - 1), np.arange(320) / 128 - 2)
    z, expected = np.zeros_like(c), np.zeros(c.shape, i32)
    for _ in range(most):
        is_near = abs(z) <= 2
        expected += is_near
        z = np.where(is_near, z * z + c, z)
    step, near = (
        "float next = re * re - im * im + c_re;\nim = 2 * re * im + c_im;\nre = next;",
        "re * re + im * im <= 4",
    )
    forms = {
        "while": f"while (steps < most && {near}) {{\n{step}\nsteps++;\n}}",
        "break": f"for (; steps < most; steps++) {{\nif (!({near})) break;\n{step}\n}}",
        "do": f"do {{\n{step}\n}} while (++steps < most && {near});",
        "flag": f"""for (bool is_done = false; !is_done;) {{
            {step}
            if (++steps == most || !({near})) is_done = true;
            }}""",
    }

    def spell(w):
        (width, height), _ = w.sizes(width=320, height=256), w.sizes("counts", most=most)
        code = f"float c_re = x / 128.0f - 2, c_im = y / 128.0f - 1, re = 0, im = 0;\n{w.index} steps = 0;\n"
        body = w.value(w.index, "steps", code + forms[w.pick("form", *forms)], "x", "y")
        return w.kernel(w.each_2d(width, height, body + "\nout[y * width + x] = steps;"), expected, outliers=2e-3)

    return spell


COMPUTATIONS = binary_search, nearest_centre, escape_time
