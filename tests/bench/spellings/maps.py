"""Computations in which each result depends on one place of the input."""

import numpy as np
from numpy import float32 as f32
from numpy import uint8 as u8
from numpy import uint32 as u32

from .writer import BARRIER


def saxpy(rng):
    a, b = rng.random((2, 1_024_000), f32)
    expected = f32(2.5) * a + b

    def spell(w):
        w.buffers(a=a, b=b)
        w.parameter("factor", "float ", f32(2.5))
        (n,), kind = w.sizes(n=a.size), w.vector("float")
        code = w.value(kind, "sum", f"{kind} sum = factor * {w.load('a', 'i')} + {w.load('b', 'i')};", "i")
        return w.kernel(w.each("i", n // w.lanes, code + "\n" + w.store("i", "sum")), expected, 1e-6)

    return spell


def polynomial(rng):
    a, terms = rng.uniform(-1, 1, 512_000).astype(f32), rng.uniform(-1, 1, 24).astype(f32)
    expected = np.polyval(terms.astype(float), a).astype(f32)

    def spell(w):
        w.buffers(a=a)
        w.tables(terms=terms)
        (n,), (count,), kind = w.sizes(n=a.size), w.sizes("counts", count=terms.size), w.vector("float")
        step = w.pick("product", "p*x+c", "mad", "fma")
        step = "p * x + terms[k]" if step == "p*x+c" else f"{step}(p, x, ({kind})terms[k])"
        code = f"{kind} x = {w.load('a', 'i')}, p = 0;\n" + w.loop("k", count, f"p = {step};")
        body = w.value(kind, "p", code, "i") + "\n" + w.store("i", "p")
        return w.kernel(w.each("i", n // w.lanes, body), expected, 1e-4)

    return spell


def activation(rng):
    """An exponential linear unit, in doubles."""
    a = rng.uniform(-4, 4, 256_000)
    expected = np.where(a > 0, a, np.exp(a) - 1)

    def spell(w):
        w.buffers(a=a)
        (n,), kind = w.sizes(n=a.size), w.vector("double")
        forms = {
            "?:": "y = x > 0 ? x : exp(x) - 1;",
            "select": f"y = select(exp(x) - 1, x, {'(long)' * (w.lanes == 1)}(x > 0));",
            "fmax": "y = fmax(x, 0.0) + (exp(fmin(x, 0.0)) - 1);",
        } | ({"if": "if (x > 0) y = x;\nelse y = exp(x) - 1;"} if w.lanes == 1 else {})
        code = f"{kind} x = {w.load('a', 'i', 'double')}, y;\n" + forms[w.pick("choice", *forms)]
        body = w.value(kind, "y", code, "i") + "\n" + w.store("i", "y", "double")
        return w.kernel(w.each("i", n // w.lanes, body), expected, 1e-14)

    return spell


def luma(rng):
    """Grey from interleaved bytes of red, green, blue and alpha."""
    image = rng.integers(0, 256, (768, 1280, 4), u8)
    expected = (image[..., :3] @ np.array([77, 150, 29]) >> 8).astype(u8)
    reads = {
        "bytes": "int r = image[4 * at], g = image[4 * at + 1], b = image[4 * at + 2];",
        "uchar4": "uchar4 p = ((global const uchar4 *)image)[at];\nint r = p.x, g = p.y, b = p.z;",
        "vload": "int4 p = convert_int4(vload4(at, image));\nint r = p.x, g = p.y, b = p.z;",
        "word": "uint p = ((global const uint *)image)[at];\nint r = p & 255, g = p >> 8 & 255, b = p >> 16 & 255;",
    }

    def spell(w):
        w.buffers(image=image)
        width, height = w.sizes(width=1280, height=768)
        code = reads[w.pick("pixel", *reads)] + "\nuchar grey = (77 * r + 150 * g + 29 * b) >> 8;"
        body = f"{w.index} at = y * width + x;\n{w.value('uchar', 'grey', code, 'at')}\nout[at] = grey;"
        return w.kernel(w.each_2d(width, height, body), expected)

    return spell


def hash_rounds(rng):
    keys = rng.integers(0, 1 << 32, 128_000, u32)
    a, b = keys, np.full_like(keys, 0x9E3779B9)
    for k in range(64):
        a = a + b + u32(k)
        b = (b << u32(13) | b >> u32(19)) ^ a

    def spell(w):
        w.buffers(keys=keys)
        (n,), (rounds,), kind = w.sizes(n=keys.size), w.sizes("counts", rounds=64), w.vector("uint")
        turned = (
            f"rotate(b, ({kind})13)" if w.pick("rotate", "builtin", "shifts") == "builtin" else "(b << 13 | b >> 19)"
        )
        code = f"{kind} a = {w.load('keys', 'i', 'uint')}, b = 0x9E3779B9;\n"
        code += w.loop("k", rounds, f"a += b + (uint)k;\nb = {turned} ^ a;")
        body = w.value(kind, "b", code, "i") + "\n" + w.store("i", "b", "uint")
        return w.kernel(w.each("i", n // w.lanes, body), b)

    return spell


def transpose(rng):
    matrix = rng.random((800, 1056), f32)
    expected = matrix.T.copy()

    def through_tiles(w):
        side = w.pick("tile", 8, 16, 32)
        rows = w.pick("rows", side, side // 4)
        w.launch([1056, 800 // side * rows], [side, rows])
        each_row = f"for ({w.index} r = get_local_id(1); r < {side}; r += {rows})"
        return f"""local float tile[{side}][{side + w.pick("padding", 0, 1)}];
            {w.index} c = get_local_id(0), x = get_group_id(0) * {side}, y = get_group_id(1) * {side};
            {each_row} tile[r][c] = matrix[(y + r) * width + x + c];
            {BARRIER}
            {each_row} out[(x + r) * height + y + c] = tile[c][r];"""

    def spell(w):
        w.buffers(matrix=matrix)
        width, height = w.sizes(width=1056, height=800)
        form = w.pick("form", "scatter", "gather", "tiles")
        if form == "tiles":
            return w.kernel(through_tiles(w), expected)
        if form == "scatter":
            return w.kernel(w.each_2d(width, height, "out[x * height + y] = matrix[y * width + x];"), expected)
        return w.kernel(w.each_2d(height, width, "out[y * height + x] = matrix[x * width + y];"), expected)

    return spell


COMPUTATIONS = saxpy, polynomial, activation, luma, hash_rounds, transpose
