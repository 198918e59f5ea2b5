"""Conversions and half arithmetic, against exact rational arithmetic."""

import math
import operator
from fractions import Fraction
from functools import partial

import numpy as np
import pytest
from batch import FLOATS, INTEGERS, TYPES, Case, build, check, launch, limits, saturate, wrap

ROUNDINGS = {"_rte": round, "_rtz": math.trunc, "_rtp": math.ceil, "_rtn": math.floor}


def to_float(name, suffix, value):
    if value == 0 or not math.isfinite(value):
        return float(value)
    rounding, info = ROUNDINGS[suffix or "_rte"], np.finfo(TYPES[name])
    exponent = abs(value).bit_length() if isinstance(value, int) else math.frexp(value)[1]
    last_digit = Fraction(2) ** (max(exponent - 1, info.minexp) - info.nmant)
    rounded = rounding(Fraction(value) / last_digit) * last_digit
    if abs(rounded) > float(info.max):
        rounds_outward = rounding(math.copysign(0.75, value)) != 0
        rounded = math.inf if rounds_outward else float(info.max)
    return math.copysign(rounded, value)


def to_integer(name, saturated, suffix, value):
    if isinstance(value, int):
        return saturate(name, value) if saturated else wrap(name, value)
    rounded = ROUNDINGS[suffix or "_rtz"](value) if math.isfinite(value) else value
    if saturated:
        return 0 if math.isnan(value) else saturate(name, rounded)
    least, greatest = limits(name)
    return rounded if least <= rounded <= greatest else None


def conversions(source, target, lanes=1):
    name = f"convert_{target}{lanes if lanes > 1 else ''}"
    suffixes = ["", *ROUNDINGS] if source in FLOATS or target in FLOATS else [""]
    for suffix in suffixes:
        if target in FLOATS:
            yield Case(f"{name}{suffix}(x)", target, [source], partial(to_float, target, suffix), lanes)
            continue
        for sat in ("", "_sat"):
            yield Case(f"{name}{sat}{suffix}(x)", target, [source], partial(to_integer, target, sat, suffix), lanes)


@pytest.mark.parametrize("sources", [INTEGERS, ["half"], ["float"], ["double"]], ids=["integers", *FLOATS])
def test_conversions_round_and_saturate_as_named(queue, sources):
    check(queue, [case for source in sources for target in TYPES for case in conversions(source, target)])


def test_vector_conversions_keep_their_suffixes(queue):
    check(
        queue, [*conversions("float", "uchar", 3), *conversions("double", "half", 2), *conversions("int", "char", 16)]
    )


def in_half(operation):
    def reference(x, y):
        with np.errstate(all="ignore"):
            return to_float("half", "", float(operation(np.float64(x), np.float64(y))))

    return reference


def test_operators_and_casts_on_half_round_correctly(queue):
    operators = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
    cases = [
        Case(f"x {sign} y", "half", ["half"] * 2, in_half(operators[sign]), n) for sign in operators for n in (1, 4)
    ]
    cases += [Case("(half)x", "half", [name], partial(to_float, "half", "")) for name in TYPES]
    cases += [
        Case("-x", "half", ["half"], operator.neg),
        Case("x < y", "int", ["half", "half"], operator.lt),
        Case("x < y ? x : y", "half", ["half", "half"], lambda x, y: x if x < y else y),
        Case("(double)x", "double", ["half"], float),
        Case("(int)x", "int", ["half"], partial(to_integer, "int", "", "")),
        Case("({ half s = x; for (int n = y % 3; n; n--) s = -s; s; })", "half", ["half", "uint"], negated_often),
    ]
    check(queue, cases)


def negated_often(x, times):
    return -x if times % 3 == 1 else x


def test_clangs_own_math_builtins_need_no_libm(queue):
    def remainder(x, y):
        with np.errstate(all="ignore"):
            return float(np.fmod(x, y))

    cases = [
        Case("__builtin_floorf(x)", "float", ["float"], lambda x: float(np.floor(x))),
        Case("__builtin_elementwise_ceil(x)", "double", ["double"], lambda x: float(np.ceil(x)), 2),
        Case("__builtin_fmodf(x, y)", "float", ["float", "float"], remainder),
        Case("__builtin_fmaf(x, x, -(x * x)) != 0", "int", ["float"], has_inexact_square),
    ]
    check(queue, cases)


def has_inexact_square(x):
    return to_float("float", "", x * x) != x * x if 1e-10 < abs(x) < 1e10 else None


def test_every_half_survives_a_load_and_a_store(queue):
    halves = np.arange(1 << 16, dtype=np.uint16).view(np.float16)
    widened, stored = np.zeros(len(halves), np.float32), np.zeros_like(halves)
    source = """kernel void run(global half *in, global float *widened, global half *stored) {
        int i = get_global_id(0);
        widened[i] = vload_half(i, in);
        vstore_half(widened[i], i, stored);
    }"""
    launch(queue, build(queue, source).run, halves.shape, None, halves, widened, stored)
    numbers = ~np.isnan(halves)
    assert widened[numbers].tobytes() == halves[numbers].astype(np.float32).tobytes()
    assert stored[numbers].tobytes() == halves[numbers].tobytes()
    assert np.isnan(widened[~numbers]).all()
    assert np.isnan(stored[~numbers]).all()


def test_aligned_half3_forms_step_by_four(queue):
    values = np.arange(1, 41, dtype=np.float16)
    packed, aligned = np.zeros(40, np.float16), np.zeros(40, np.float16)
    source = """kernel void run(constant half *in, global half *packed, global half *aligned) {
        int i = get_global_id(0);
        vstore_half3_rtp(vloada_half3(i, in) + 0.001f, i, packed);
        vstorea_half3_rtz(convert_double3(vload_half3(i, in)) + 0.0001, i, aligned);
    }"""
    launch(queue, build(queue, source).run, (10,), None, values, packed, aligned)
    above = [to_float("half", "_rtp", value + 0.001) for value in values.reshape(10, 4)[:, :3].flatten().tolist()]
    assert packed.tolist() == above + [0] * 10
    assert aligned.reshape(10, 4).tolist() == [[*row, 0] for row in values[:30].reshape(10, 3).tolist()]
