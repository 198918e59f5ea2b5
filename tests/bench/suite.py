"""The workloads. Each function is named after its kernel in kernels/."""

import numpy as np
from numpy import float32 as f32
from numpy import int32 as i32
from numpy import uint32 as u32
from numpy.random import Generator
from workload import Image, Local, Workload


def black_scholes(rng: Generator) -> Workload:
    n, rate, sigma = 1 << 21, 0.02, 0.3
    spot, strike, years = (rng.uniform(lo, hi, n).astype(f32) for lo, hi in ((5, 30), (1, 100), (0.25, 10)))

    def cdf(x: np.ndarray) -> np.ndarray:
        k = 1 / (1 + 0.2316419 * abs(x))
        series = np.polyval([1.330274429, -1.821255978, 1.781477937, -0.356563782, 0.31938153, 0], k)
        tail = 0.39894228 * np.exp(-x * x / 2) * series
        return np.where(x > 0, 1 - tail, tail)

    spread = sigma * np.sqrt(years.astype(float))
    d1 = (np.log(spot / strike) + (rate + sigma**2 / 2) * years) / spread
    call = spot * cdf(d1) - strike * np.exp(-rate * years) * cdf(d1 - spread)
    return Workload(call.astype(f32), [spot, strike, years, f32(rate), f32(sigma)], (n,), None, 1e-4)


def nbody(rng: Generator) -> Workload:
    n = 4096
    body = rng.random((n, 4), f32)
    total = np.zeros((n, 4))
    for other in body.astype(float):
        d = other[:3] - body[:, :3]
        total[:, :3] += d * (other[3] * ((d * d).sum(1) + 0.01) ** -1.5)[:, None]
    return Workload(total.astype(f32), [body, Local(128 * 16), i32(n)], (n,), (128,), 0.1)


def mandelbrot(rng: Generator) -> Workload:
    side, limit = 768, 256
    axis = np.arange(side) * 3 / side
    c = ((axis - 2)[None, :] + 1j * (axis - 1.5)[:, None]).ravel()
    steps, live, z = np.zeros(c.size, i32), np.arange(c.size), np.zeros_like(c)
    for _ in range(limit):
        steps[live] += 1
        z = z * z + c[live]
        inside = abs(z) <= 2
        live, z = live[inside], z[inside]
    return Workload(steps, [i32(side), f32(3 / side), i32(limit)], (side, side), None, 0, 0.003)


def sgemm_naive(rng: Generator) -> Workload:
    n = 500
    a, b = rng.random((2, n, n), f32)
    return Workload(a @ b, [a, b, i32(n)], (512, 512), (16, 16), 2e-3)


def sgemm_tiled(rng: Generator) -> Workload:
    n = 640
    a, b = rng.random((2, n, n), f32)
    return Workload(a @ b, [a, b, i32(n)], (n, n), (16, 16), 2e-3)


def arx_hash(rng: Generator) -> Workload:
    n, rounds = 1 << 18, 32
    seed = rng.integers(0, 1 << 32, n, u32)
    s = [seed + u32(i * 0x9E3779B9 % (1 << 32)) for i in range(16)]
    for diagonal in [0, 1] * rounds:
        for a in range(4):
            b, c, d = (4 * row + (a + diagonal * row) % 4 for row in (1, 2, 3))
            for x, y, z, bits in ((a, b, d, 16), (c, d, b, 12), (a, b, d, 8), (c, d, b, 7)):
                s[x] += s[y]
                mixed = s[z] ^ s[x]
                s[z] = mixed << u32(bits) | mixed >> u32(32 - bits)
    return Workload(np.bitwise_xor.reduce(s), [seed, i32(rounds)], (n,), (64,))


def great_circle(rng: Generator) -> Workload:
    n = 1 << 19
    start, end = rng.uniform(-1.5, 1.5, (2, n, 2))
    half = np.sin((end - start) / 2) ** 2
    h = half[:, 0] + np.cos(start[:, 0]) * np.cos(end[:, 0]) * half[:, 1]
    return Workload(2 * np.arctan2(np.sqrt(h), np.sqrt(1 - h)), [start, end], (n,), None, 1e-12)


def triad(rng: Generator) -> Workload:
    n = 1 << 24
    b, c = rng.random((2, n), f32)
    return Workload(b + 3 * c, [b, c, f32(3)], (n,), None, 1e-6)


def stencil(rng: Generator) -> Workload:
    side = 2000
    now = rng.random((side, side), f32)
    after = now.copy()
    after[1:-1, 1:-1] = 0.2 * (now[1:-1, 1:-1] + now[1:-1, :-2] + now[1:-1, 2:] + now[:-2, 1:-1] + now[2:, 1:-1])
    return Workload(after, [now, i32(side), i32(side)], (side, side), (16, 16), 1e-6)


def transpose(rng: Generator) -> Workload:
    side = 2000
    matrix = rng.random((side, side), f32)
    return Workload(matrix.T.copy(), [matrix, u32(side)], (side, side), (16, 16))


def convolve(rng: Generator) -> Workload:
    width, height, radius = 1280, 720, 3
    picture, weight = rng.random((height, width), f32), rng.random((7, 7), f32)
    padded = np.pad(picture, radius, "edge")
    out = sum(w * padded[y : y + height, x : x + width] for (y, x), w in np.ndenumerate(weight))
    return Workload(out, [picture, weight, i32(width), i32(height), i32(radius)], (width, height), None, 1e-4)


def tone_map(rng: Generator) -> Workload:
    n, gain = 1 << 22, 1.4
    pixels = rng.integers(0, 256, (n, 4), np.uint8)
    colour = pixels.astype(f32)
    luma = (colour[:, :3] @ f32([0.299, 0.587, 0.114]))[:, None]
    colour[:, :3] = luma + (colour[:, :3] - luma) * gain
    return Workload(colour.round().clip(0, 255).astype(np.uint8), [pixels, f32(gain)], (n,), None, 0, 0.001)


def reduce(rng: Generator) -> Workload:
    values = rng.random((1 << 14, 256), f32)
    return Workload(values.sum(1), [values, Local(1024)], (values.size,), (256,), 1e-3)


def scan(rng: Generator) -> Workload:
    values = rng.integers(0, 1000, (1 << 13, 256), u32)
    return Workload(values.cumsum(1, u32), [values, Local(1024)], (values.size,), (256,))


def fft(rng: Generator) -> Workload:
    rows = 1024
    signal = rng.standard_normal((rows, 2048), f32)
    spectrum = np.fft.fft(signal.view(np.complex64)).astype(np.complex64)
    return Workload(spectrum.view(f32), [signal], (rows * 256,), (256,), 0.1)


def bitonic(rng: Generator) -> Workload:
    keys = rng.integers(0, 1 << 32, (1 << 11, 256), u32)
    return Workload(np.sort(keys), [keys, Local(1024)], (keys.size,), (256,))


def spmv(rng: Generator) -> Workload:
    rows = 1 << 17
    start = np.concatenate([[0], rng.integers(1, 40, rows).cumsum()]).astype(i32)
    column = rng.integers(0, rows, start[-1], i32)
    value, x = rng.random(start[-1], f32), rng.random(rows, f32)
    return Workload(np.add.reduceat(value * x[column], start[:-1]), [start, column, value, x], (rows,), (128,), 1e-4)


def histogram(rng: Generator) -> Workload:
    data = rng.integers(0, 256, (128, 1 << 16), np.uint8)
    counts = np.array([np.bincount(part, minlength=256) for part in data], u32)
    return Workload(counts, [data, i32(1 << 16)], (128 * 256,), (256,))


def grid_stride_dot(rng: Generator) -> Workload:
    a, b = rng.random((2, 512, 16384), f32)
    return Workload((a * b).sum(0), [a, b, u32(a.size)], (16384,), (256,), 1e-3)


def ray_spheres(rng: Generator) -> Workload:
    side, count = 512, 128
    spheres = rng.uniform([-4, -4, 6, 0.1], [4, 4, 12, 0.5], (count, 4)).astype(f32)
    y, x = np.mgrid[:side, :side] / side - 0.5
    ray = np.stack([x, y, np.ones_like(x)], -1)
    ray /= np.linalg.norm(ray, axis=-1, keepdims=True)
    best, nearest = np.full(x.shape, np.inf), np.full(x.shape, -1, i32)
    for index, sphere in enumerate(spheres.astype(float)):
        along = ray @ sphere[:3]
        room = sphere[3] ** 2 - sphere[:3] @ sphere[:3] + along**2
        distance = along - np.sqrt(room.clip(0))
        closer = (room > 0) & (distance < best)
        best[closer], nearest[closer] = distance[closer], index
    return Workload(nearest, [spheres, i32(count), i32(side)], (side, side), None, 0, 0.001)


def resize(rng: Generator) -> Workload:
    side, scale = 1024, 0.75
    source = rng.integers(0, 256, (768, 768, 4), np.uint8)
    at = (np.arange(side) + 0.5) * scale - 0.5
    low = np.floor(at).astype(int)
    out = source.astype(float)
    for _ in range(2):
        share = (at - low)[:, None, None]
        out = (out[low.clip(0)] * (1 - share) + out[(low + 1).clip(0, 767)] * share).swapaxes(0, 1)
    pixels = np.ascontiguousarray(out.round().astype(np.uint8))
    return Workload(Image(pixels), [Image(source), f32(scale)], (side, side), None, 1)


def waterfall(rng: Generator) -> Workload:
    bins, rows = 1024, 1024
    spectra = rng.standard_normal((rows, bins, 2), f32)
    level = np.log10(np.hypot(spectra[..., 0], spectra[..., 1])) * 0.999 ** (rows - np.arange(rows))[:, None]
    return Workload(Image(level.astype(f32)), [spectra, i32(bins), i32(rows)], (bins, 16), (16, 16), 5e-3)
