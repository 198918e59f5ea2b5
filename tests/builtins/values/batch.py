"""Evaluates many expressions in one kernel, and compares each with a reference written in Python."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pyopencl as cl

ITEMS = 83
SIGNED = {"char": np.int8, "short": np.int16, "int": np.int32, "long": np.int64}
UNSIGNED = {"uchar": np.uint8, "ushort": np.uint16, "uint": np.uint32, "ulong": np.uint64}
INTEGERS = SIGNED | UNSIGNED
FLOATS = {"half": np.float16, "float": np.float32, "double": np.float64}
TYPES = INTEGERS | FLOATS
PRELUDE = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"


def build(queue, source, options=("-cl-std=CL3.0",)):
    return cl.Program(queue.context, PRELUDE + source).build(options=list(options))


def launch(queue, kernel, global_size, local_size, *arguments):
    """Arrays become buffers, and hold their final contents afterwards."""
    flags = cl.mem_flags.COPY_HOST_PTR
    passed = [cl.Buffer(queue.context, flags, hostbuf=a) if isinstance(a, np.ndarray) else a for a in arguments]
    kernel(queue, global_size, local_size, *passed)
    for argument, buffer in zip(arguments, passed):
        if isinstance(argument, np.ndarray):
            cl.enqueue_copy(queue, argument, buffer)


def bits(name):
    return 8 * np.dtype(TYPES[name]).itemsize


def limits(name):
    return int(np.iinfo(TYPES[name]).min), int(np.iinfo(TYPES[name]).max)


def wrap(name, value):
    least, _ = limits(name)
    return (value - least) % (1 << bits(name)) + least


def saturate(name, value):
    least, greatest = limits(name)
    return min(max(value, least), greatest)


def integer_samples(name, count, random):
    least, greatest = limits(name)
    edges = [0, 1, -1, least, least + 1, greatest, greatest - 1, 65519, 65520, 2049, -2051]
    edges += [(1 << shift) + step for shift in (7, 8, 15, 24, 31, 32, 53) for step in (-1, 1)]
    spread = random.integers(least, greatest, count, TYPES[name]) >> random.integers(0, bits(name), count, TYPES[name])
    return [wrap(name, edge) for edge in edges] + spread.tolist()


def float_samples(count, random):
    edges = [0.0, 0.5, 1.5, 2.5, 127.5, 255.5, 65504.0, 65520.0, 2.0**-24, 2.0**-25, 2.0**-14, 1e-40, 1e-310, 1e300]
    edges += [2.0**31, 2.0**31 - 0.5, 2.0**32, 2.0**63, 2.0**64, 1 + 2.0**-11, 1 + 2.0**-11 + 2.0**-40, math.inf]
    spread = random.uniform(-1, 1, count) * 2.0 ** random.integers(-28, 40, count)
    return [math.nan, *edges, *(-edge for edge in edges), *spread]


def samples(name, count, random):
    """Every edge case of the type and random numbers of all sizes, in random order."""
    values = integer_samples(name, count, random) if name in INTEGERS else float_samples(count, random)
    with np.errstate(over="ignore"):
        return random.permutation(np.array(values[:count], TYPES[name]))


@dataclass
class Case:
    """`expression` uses x, y and z. `reference` gives one lane's result, or None where any will do."""

    expression: str
    result: str
    operands: list[str]
    reference: Callable
    lanes: int = 1


def load(name, lanes, offset):
    pointer = f"(global const {name} *)(in + {offset})"
    return f"({pointer})[i]" if lanes == 1 else f"vload{lanes}(i, {pointer})"


def statement(case, input_offsets, output_offset):
    operands = zip("xyz", case.operands, input_offsets)
    text = "".join(f"__auto_type {letter} = {load(name, case.lanes, at)}; " for letter, name, at in operands)
    pointer = f"(global {case.result} *)(out + {output_offset})"
    if case.lanes == 1:
        return f"{{ {text}({pointer})[i] = {case.expression}; }}"
    return f"{{ {text}vstore{case.lanes}({case.expression}, i, {pointer}); }}"


def same(found, expected):
    if isinstance(found, int):
        return found == expected
    return math.isnan(found) if math.isnan(expected) else float(expected).hex() == found.hex()


def mismatch(case, inputs, results):
    for *operands, found in zip(*(column.tolist() for column in inputs), results.tolist()):
        expected = case.reference(*operands)
        if expected is not None and not same(found, expected):
            return f"{case.expression} of {case.operands} {operands} is {found}, not {expected}"
    return None


def check(queue, cases):
    random = np.random.default_rng(1)
    slot = 8 * ITEMS * max(case.lanes for case in cases)
    inputs = [[samples(name, ITEMS * case.lanes, random) for name in case.operands] for case in cases]
    source, target = np.zeros((len(cases), 3, slot), np.uint8), np.zeros((len(cases), slot), np.uint8)
    lines = []
    for index, case in enumerate(cases):
        for place, column in enumerate(inputs[index]):
            source[index, place, : column.nbytes] = column.view(np.uint8)
        lines.append(statement(case, [(3 * index + place) * slot for place in range(3)], index * slot))
    body = "\n".join(lines)
    program = build(queue, f"kernel void run(global char *out, global char *in) {{ int i = get_global_id(0); {body} }}")
    launch(queue, program.run, (ITEMS,), None, target, source)
    results = (row.view(TYPES[case.result]) for row, case in zip(target, cases))
    faults = [fault for fault in map(mismatch, cases, inputs, results) if fault]
    assert not faults, "\n".join(faults)
