"""Computations in which each result depends on its neighbours, with the ways to say what lies past a border."""

import numpy as np
from numpy import float32 as f32
from numpy import uint8 as u8
from numpy.lib.stride_tricks import sliding_window_view

from .writer import Size

# For each of numpy's modes of padding, the ways to bring a signed `v` into [0, n).
BORDERS = {
    "edge": {
        "clamp": "v = clamp(v, ({T})0, n - 1);",
        "min-max": "v = min(max(v, ({T})0), n - 1);",
        "?:": "v = v < 0 ? 0 : v >= n ? n - 1 : v;",
        "if": "if (v < 0) v = 0;\nif (v > n - 1) v = n - 1;",
    },
    "reflect": {
        "abs": "v = n - 1 - ({T})abs(n - 1 - ({T})abs(v));",
        "?:": "v = v < 0 ? -v : v >= n ? 2 * n - 2 - v : v;",
        "if": "if (v < 0) v = -v;\nif (v >= n) v = 2 * n - 2 - v;",
    },
    "wrap": {
        "remainder": "v = (v + n) % n;",
        "?:": "v = v < 0 ? v + n : v >= n ? v - n : v;",
        "if": "if (v < 0) v += n;\nelse if (v >= n) v -= n;",
    },
}


def neighbours(w, mode):
    """Gives a function that writes the element of `image` at an offset from `x` and `y`."""
    kind = w.signed
    code = BORDERS[mode][w.pick("border", *BORDERS[mode])].format(T=kind)
    w.preamble.append(f"{kind} inside({kind} v, {kind} n)\n{{\n{code}\nreturn v;\n}}")

    def at(dx, dy, is_interior=False):
        x, y = (
            i if offset == 0 else f"({kind}){i} + {offset}" if is_interior else f"inside(({kind}){i} + {offset}, {n})"
            for i, offset, n in (("x", dx, "width"), ("y", dy, "height"))
        )
        return f"image[({y}) * width + {x}]"

    return at


def window_sum(w, mode, kind, reach, term):
    """Code that declares `sum`, of term(element, dx, dy) over a square. `reach` is a Size."""
    at, offsets = neighbours(w, mode), range(-reach.value, reach.value + 1)

    def add_up(is_interior):
        if w.pick("window", "loops", "loops", "written-out") == "written-out":
            return "\n".join(f"sum += {term(at(dx, dy, is_interior), dx, dy)};" for dy in offsets for dx in offsets)
        heads = (f"for (int {d} = -(int){reach}; {d} <= (int){reach}; {d}++) {{\n" for d in ("dy", "dx"))
        return f"{''.join(heads)}sum += {term(at('dx', 'dy', is_interior), 'dx', 'dy')};\n}}\n}}"

    code = add_up(False)
    if w.pick("interior", "same", "same", "apart") == "apart":
        is_inside = f"x >= {reach} && x < width - {reach} && y >= {reach} && y < height - {reach}"
        code = f"if ({is_inside}) {{\n{add_up(True)}\n}} else {{\n{code}\n}}"
    return w.value(kind, "sum", f"{kind} sum = 0;\n{code}", "x", "y")


def windows(image, reach, mode):
    return sliding_window_view(np.pad(image, reach, mode), (2 * reach + 1,) * 2)


def jacobi(rng):
    image = rng.random((768, 1200), f32)
    around = windows(image, 1, "edge")
    expected = (around[..., 1, 0] + around[..., 1, 2] + around[..., 0, 1] + around[..., 2, 1]) / 4

    def spell(w):
        w.buffers(image=image)
        width, height = w.sizes(width=1200, height=768)
        if w.pick("edges", "indices", "indices", "values") == "indices":
            at = neighbours(w, "edge")
            terms = at(-1, 0), at(1, 0), at(0, -1), at(0, 1)
        else:
            steps = {"x > 0": "- 1", "x < width - 1": "+ 1", "y > 0": "- width", "y < height - 1": "+ width"}
            terms = (f"({test} ? image[y * width + x {step}] : image[y * width + x])" for test, step in steps.items())
        body = w.value("float", "sum", f"float sum = {' + '.join(terms)};", "x", "y")
        return w.kernel(w.each_2d(width, height, body + "\nout[y * width + x] = 0.25f * sum;"), expected, 1e-6)

    return spell


def box_blur(rng):
    image = rng.integers(0, 256, (600, 1024), u8)
    expected = (windows(image, 1, "reflect").sum((2, 3)) // 9).astype(u8)

    def spell(w):
        w.buffers(image=image)
        (width, height), (reach,) = w.sizes(width=1024, height=600), w.sizes("counts", reach=1)
        body = window_sum(w, "reflect", "int", reach, lambda element, _dx, _dy: element)
        return w.kernel(w.each_2d(width, height, body + "\nout[y * width + x] = sum / 9;"), expected)

    return spell


def life(rng):
    image = rng.integers(0, 2, (640, 800), np.int32)
    alive = windows(image, 1, "wrap").sum((2, 3))
    expected = ((alive == 3) | (alive == 4) & (image == 1)).astype(np.int32)
    rules = {
        "logic": "out[at] = sum == 3 || (sum == 4 && image[at]);",
        "if": "if (sum == 3) out[at] = 1;\nelse if (sum == 4) out[at] = image[at];\nelse out[at] = 0;",
    }

    def spell(w):
        w.buffers(image=image)
        width, height = w.sizes(width=800, height=640)
        body = window_sum(w, "wrap", "int", Size("1", 1), lambda element, _dx, _dy: element)
        body += f"\n{w.index} at = y * width + x;\n{rules[w.pick('rule', *rules)]}"
        return w.kernel(w.each_2d(width, height, body), expected)

    return spell


def convolution(rng):
    image, weights = rng.random((512, 640), f32), rng.random((5, 5), f32)
    expected = np.einsum("yxij,ij->yx", windows(image, 2, "edge"), weights)

    def term(element, dx, dy):
        return f"{element} * weights[({dy} + reach) * (2 * reach + 1) + {dx} + reach]"

    def spell(w):
        w.buffers(image=image)
        w.tables(weights=weights)
        (width, height), (reach,) = w.sizes(width=640, height=512), w.sizes("counts", reach=2)
        body = window_sum(w, "edge", "float", reach, term) + "\nout[y * width + x] = sum;"
        return w.kernel(w.each_2d(width, height, body), expected, 1e-4)

    return spell


def fir_filter(rng):
    """The signal is longer than the output, so there is no border."""
    signal, taps = rng.random(256_000 + 63, f32), rng.uniform(-1, 1, 64).astype(f32)
    expected = np.correlate(signal, taps)

    def spell(w):
        w.buffers(signal=signal)
        w.tables(taps=taps)
        (n,), (count,), kind = w.sizes(n=expected.size), w.sizes("counts", count=taps.size), w.vector("float")
        sample = "signal[i + k]" if w.lanes == 1 else f"vload{w.lanes}(i, signal + k)"
        code = f"{kind} sum = 0;\n" + w.loop("k", count, f"sum += taps[k] * {sample};")
        body = w.value(kind, "sum", code, "i") + "\n" + w.store("i", "sum")
        return w.kernel(w.each("i", n // w.lanes, body), expected, 1e-4)

    return spell


COMPUTATIONS = jacobi, box_blur, life, convolution, fir_filter
