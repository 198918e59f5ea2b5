"""One workload for each much-used math function and type: a loop that sums the function over ordinary arguments."""

import math
from functools import partial

import numpy as np
from workload import Workload

ITEMS, STEPS = 8192, 256

SOURCE = """
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef {kind} T;
typedef {kind}3 T3;
kernel void {name}(global T *out, global const T *xs, global const T *ys, global const T *steps, int count)
{{
    int i = get_global_id(0);
    T first_x = xs[i], first_y = ys[i], sum = 0, other;
    for (int step = 0; step < count; step++) {{
        T x = first_x + steps[step], y = first_y - steps[step];
        sum += {expression};
    }}
    out[i] = sum;
}}
"""

# The expression, its reference, and the range of x. y lies in [1, 4].
FULL = {
    "exp": ("exp(x)", lambda x, _: np.exp(x), -9, 3),
    "exp2": ("exp2(x)", lambda x, _: np.exp2(x), -9, 3),
    "expm1": ("expm1(x)", lambda x, _: np.expm1(x), -3, 3),
    "log": ("log(x)", lambda x, _: np.log(x), 0.1, 100),
    "log10": ("log10(x)", lambda x, _: np.log10(x), 0.1, 100),
    "log1p": ("log1p(x)", lambda x, _: np.log1p(x), 0, 10),
    "pow": ("pow(x, y)", np.power, 0.1, 3),
    "sin": ("sin(x)", lambda x, _: np.sin(x), -50, 50),
    "cos": ("cos(x)", lambda x, _: np.cos(x), -50, 50),
    "sincos": ("sincos(x, &other), sum += other", lambda x, _: np.sin(x) + np.cos(x), -50, 50),
    "tan": ("tan(x)", lambda x, _: np.tan(x), -1.4, 1.4),
    "asin": ("asin(x)", lambda x, _: np.arcsin(x), -0.9, 0.9),
    "acos": ("acos(x)", lambda x, _: np.arccos(x), -0.9, 0.9),
    "atan": ("atan(x)", lambda x, _: np.arctan(x), -5, 5),
    "atan2": ("atan2(y, x)", lambda x, y: np.arctan2(y, x), -5, 5),
    "sinh": ("sinh(x)", lambda x, _: np.sinh(x), -3, 3),
    "tanh": ("tanh(x)", lambda x, _: np.tanh(x), -5, 5),
    "asinh": ("asinh(x)", lambda x, _: np.arcsinh(x), -5, 5),
    "erf": ("erf(x)", lambda x, _: np.vectorize(math.erf)(x), -3, 3),
    "erfc": ("erfc(x)", lambda x, _: np.vectorize(math.erfc)(x), -3, 3),
    "rsqrt": ("rsqrt(x)", lambda x, _: x**-0.5, 0.1, 100),
    "cbrt": ("cbrt(x)", lambda x, _: np.cbrt(x), 0.1, 100),
    "hypot": ("hypot(x, y)", np.hypot, -5, 5),
    "fmod": ("fmod(x, y)", np.fmod, -100, 100),
    "round": ("round(x)", lambda x, _: np.round(x), -9, 9),
    "normalize": ("normalize((T3)(x, y, 1)).x", lambda x, y: x / np.sqrt(x * x + y * y + 1), -5, 5),
}
NATIVE = {
    f"native_{name}": ("native_" + FULL[name][0], *FULL[name][1:]) for name in ("exp", "log", "sin", "cos", "rsqrt")
} | {"native_powr": ("native_powr(x, y)", *FULL["pow"][1:])}


def workload(name, kind, expression, reference, low, high):
    rng, dtype = np.random.default_rng(1), np.float32 if kind == "float" else np.float64
    ranges = [(low, high, ITEMS), (1, 4, ITEMS), (0, 0.05, STEPS)]
    xs, ys, steps = (rng.uniform(*bounds).astype(dtype) for bounds in ranges)
    expected = reference((xs[:, None] + steps).astype(float), (ys[:, None] - steps).astype(float)).sum(1)
    tolerance = np.abs(expected).max() * (1e-3 if name.startswith("native") else 100 * np.finfo(dtype).eps)
    work = Workload(expected.astype(dtype), [xs, ys, steps, np.int32(STEPS)], (ITEMS,), None, tolerance, 1e-3)
    return SOURCE.format(name=name, kind=kind, expression=expression), work


GENERATED = {
    f"{name}_{kind}": partial(workload, f"{name}_{kind}", kind, *row)
    for kind, rows in (("float", FULL | NATIVE), ("double", FULL))
    for name, row in rows.items()
}
