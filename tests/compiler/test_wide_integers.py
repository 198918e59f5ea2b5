"""Arithmetic on `long long`, which has 128 bits, against Python's integers."""

import random

import numpy as np
import pyopencl as cl
import pytest
from building import build

COUNT = 2000
TYPES = {"unsigned long long": (128, False), "long long": (128, True), "_BitInt(100)": (100, True)}


def numbers(seed, bits, signed):
    """Of every length, and often just beside a power of two or a tie between two floats."""
    generator = random.Random(seed)
    result = []
    for _ in range(COUNT):
        length = generator.randint(1, bits - signed)
        top = 1 << length - 1
        ties = [top + (top >> digits) + step for digits in (24, 53) for step in (0, top > 1)]
        size = generator.choice([top | generator.getrandbits(length)] * 6 + [top, 2 * top - 1, *ties])
        result.append(-size if signed and generator.getrandbits(1) else size)
    return result


def packed(values):
    return np.frombuffer(b"".join((value % 2**128).to_bytes(16, "little") for value in values), np.uint64)


def compute(queue, parameters, statement, *arrays):
    """The last array takes the result."""
    source = f"""#pragma OPENCL EXTENSION cl_khr_fp16 : enable
        typedef long long wide;
        kernel void k({parameters}) {{ int i = get_global_id(0); {statement}; }}"""
    buffers = [cl.Buffer(queue.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=array) for array in arrays]
    cl.Kernel(build(queue, source), "k")(queue, (COUNT,), None, *buffers)
    result = np.empty_like(arrays[-1])
    cl.enqueue_copy(queue, result, buffers[-1])
    return result.tolist()


def quotient(x, y):
    return abs(x) // abs(y) * (1 if (x < 0) == (y < 0) else -1)


OPERATIONS = {
    "x / y": quotient,
    "x % y": lambda x, y: x - quotient(x, y) * y,
    "x % 2147483647": lambda x, _: x - quotient(x, 2147483647) * 2147483647,
    "x >> (y & 63) + 30": lambda x, y: x >> (y & 63) + 30,
    "(y / (x - x), x)": lambda x, _: x,
}


@pytest.mark.parametrize("expression", OPERATIONS)
@pytest.mark.parametrize("name", TYPES)
def test_operation(queue, name, expression):
    xs, ys = numbers(1, *TYPES[name]), numbers(2, *TYPES[name])
    statement = f"{name} x = a[i], y = b[i]; b[i] = {expression}"
    result = compute(queue, "global wide *a, global wide *b", statement, packed(xs), packed(ys))
    assert result == packed(map(OPERATIONS[expression], xs, ys)).tolist()


def test_vectors_divide(queue):
    xs, ys = numbers(1, 128, True), numbers(2, 128, True)
    statement = "typedef wide pair __attribute__((ext_vector_type(2))); b[i] = ((pair)(1, a[i]) / (pair)(1, b[i])).y"
    result = compute(queue, "global wide *a, global wide *b", statement, packed(xs), packed(ys))
    assert result == packed(map(quotient, xs, ys)).tolist()


def rounded(value, dtype):
    spare = max(abs(value).bit_length() - np.finfo(dtype).nmant - 1, 0)
    leading, rest = divmod(value, 1 << spare)
    leading += 2 * rest + (leading & 1) > 1 << spare
    with np.errstate(over="ignore"):
        return float(dtype(float(leading << spare)))


@pytest.mark.parametrize(("real", "dtype"), [("half", np.float16), ("float", np.float32), ("double", np.float64)])
@pytest.mark.parametrize("name", TYPES)
def test_conversions(queue, name, real, dtype):
    xs = numbers(3, *TYPES[name])
    reals = compute(
        queue, f"global wide *a, global {real} *b", f"b[i] = ({name})a[i]", packed(xs), np.zeros(COUNT, dtype)
    )
    assert reals == [rounded(x, dtype) for x in xs]
    reals = np.nan_to_num(np.array(reals, dtype)) * dtype(0.75)
    result = compute(queue, f"global {real} *a, global wide *b", f"b[i] = ({name})a[i]", reals, packed(xs))
    assert result == packed(map(int, reals)).tolist()
