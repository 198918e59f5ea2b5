"""Comparisons, selections and shuffles."""

import math
import operator

import numpy as np
from batch import FLOATS, ITEMS, Case, build, check, launch

MASKS = {"half": "short", "float": "int", "double": "long"}


def relations(name):
    least_normal = float(np.finfo(FLOATS[name]).tiny)
    return {
        "isequal(x, y)": operator.eq,
        "isequal(x, x)": lambda x, _: not math.isnan(x),
        "isnotequal(x, y)": operator.ne,
        "isgreater(x, y)": operator.gt,
        "isgreaterequal(x, y)": operator.ge,
        "isless(x, y)": operator.lt,
        "islessequal(x, y)": operator.le,
        "islessgreater(x, y)": lambda x, y: x < y or x > y,
        "isordered(x, y)": lambda x, y: not (math.isnan(x) or math.isnan(y)),
        "isunordered(x, y)": lambda x, y: math.isnan(x) or math.isnan(y),
        "isnan(x)": lambda x, _: math.isnan(x),
        "isinf(x)": lambda x, _: math.isinf(x),
        "isfinite(x)": lambda x, _: math.isfinite(x),
        "isnormal(x)": lambda x, _: least_normal <= abs(x) < math.inf,
        "signbit(x)": lambda x, _: math.copysign(1, x) < 0,
    }


def test_true_is_one_in_scalars_and_minus_one_in_vectors(queue):
    cases = []
    for name in FLOATS:
        for expression, holds in relations(name).items():
            cases.append(Case(expression, "int", [name] * 2, holds))
            cases.append(Case(expression, MASKS[name], [name] * 2, lambda x, y, holds=holds: -holds(x, y), 2))
    check(queue, cases)


def test_select_tests_a_scalar_for_zero_and_a_vector_for_its_sign(queue):
    cases = []
    for name, mask in [*MASKS.items(), ("char", "char"), ("ulong", "long")]:
        cases.append(Case("select(x, y, z)", name, [name, name, mask], lambda x, y, z: y if z else x))
        cases.append(Case("select(x, y, z)", name, [name, name, mask], lambda x, y, z: y if z < 0 else x, 3))
    cases += [
        Case("select(x, y, z)", "int", ["int", "int", "uint"], lambda x, y, z: y if z >> 31 else x, 2),
        Case("bitselect(x, y, z)", "short", ["short"] * 3, lambda x, y, z: x & ~z | y & z),
        Case("bitselect(x, y, -0.0)", "double", ["double"] * 2, math.copysign),
        Case("any((char3)(x, y, z))", "int", ["char"] * 3, lambda *lanes: any(lane < 0 for lane in lanes)),
        Case("all((long3)(x, y, z))", "int", ["long"] * 3, lambda *lanes: all(lane < 0 for lane in lanes)),
        Case("any(x)", "int", ["int"], lambda x: x < 0),
    ]
    check(queue, cases)


def test_shuffles_use_the_low_bits_of_their_mask(queue):
    random = np.random.default_rng(2)
    values = random.random((ITEMS, 8), np.float32)
    masks = random.integers(0, 1 << 32, (ITEMS, 4), np.uint32)
    one, two = np.zeros((ITEMS, 4), np.float32), np.zeros((ITEMS, 2), np.float32)
    source = """kernel void run(global float8 *values, global uint4 *masks, global float4 *one, global float2 *two) {
        int i = get_global_id(0);
        one[i] = shuffle(values[i].s01, masks[i]);
        two[i] = shuffle2(values[i].lo, values[i].hi, masks[i].lo);
    }"""
    launch(queue, build(queue, source).run, (ITEMS,), None, values, masks, one, two)
    assert (one == np.take_along_axis(values, masks % 2, 1)).all()
    assert (two == np.take_along_axis(values, masks[:, :2] % 8, 1)).all()


def test_a_programs_own_overload_is_not_what_the_library_calls(queue):
    source = """
        float __attribute__((overloadable)) floor(float x) { return 7; }
        kernel void run(global int *out, float x) { out[0] = floor(x); out[1] = convert_int_rtn(x); }"""
    out = np.zeros(2, np.int32)
    launch(queue, build(queue, source).run, (1,), None, out, np.float32(-1.5))
    assert out.tolist() == [7, -2]
