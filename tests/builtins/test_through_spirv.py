"""Built-in functions give the same bytes from source and through SPIR-V, in a seeded choice of their overloads.

LANEWISE_OVERLOADS says how many of each name are tried."""

import itertools
import os
import random
import re
import shutil
import subprocess

import numpy as np
import pyopencl as cl
import pytest
from test_overloads import clang, declared_overloads, parameter_types

ITEMS, SLOT, CALLS_A_KERNEL = 16, 128, 40
NUMBER = re.compile(r"(u?(?:char|short|int|long)|half|float|double|size_t|bool)(\d*)")
CONSTANTS = {"memory_order": "memory_order_relaxed", "memory_scope": "memory_scope_device"}
# Their integers after the first operand are the same in all work-items, or must be small.
INDEXED = re.compile(r".*group_|vstore|bitfield_(?!insert)")
# The clock differs, and the others need more than numbers and a slot of memory.
LEFT_OUT = re.compile("clock_read|prefetch|async_|.*(block_|event|_queue|ndrange|pipe)")


def argument(name, position, type_name, place):
    bare = re.sub(r"\b(const|volatile|restrict|__global|__private)\b| ", "", type_name)
    if bare in CONSTANTS:
        return CONSTANTS[bare]
    if bare.endswith("*"):
        is_named = re.search("__local|__constant|__private", type_name)
        return None if is_named or "void" in bare else f"(global {bare})({place} + {SLOT * (2 if position else 1)})"
    match = NUMBER.fullmatch(bare)
    if not match:
        return None
    is_index = bare in ("int", "uint", "size_t", "ulong")
    if is_index and (
        name.startswith(("vload", "get_"))
        or (INDEXED.match(name) and position)
        or (name.startswith("bitfield_insert") and position > 1)
    ):
        return f"({bare})1" if "work_group_broadcast" not in name or position == 1 else f"({bare})0"
    real = "* 0.37f" if match[1] in ("half", "float", "double") else ""
    source = "abs" if name.startswith("convert_u") and "_sat" not in name and real else ""
    parts = [f"({match[1]})({source}(in[{position * 16 + lane}]) {real})" for lane in range(int(match[2] or 1))]
    return f"({bare})({', '.join(parts)})"


def statement(index, name, function_type):
    place = f"out + {index * 3 * SLOT}"
    arguments = [argument(name, *each, place) for each in enumerate(parameter_types(function_type))]
    if None in arguments or LEFT_OUT.match(name):
        return None
    call = f"{name}({', '.join(arguments)})"
    if function_type.startswith("void"):
        return f"{call};\n"
    return f"{{ __auto_type r = {call}; STORE(r, {place}); }}\n"


PRELUDE = """#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define STORE(r, to) *(global __typeof__(+r) *)(to) = r
"""


def kernels(overloads):
    chooser, count = random.Random(1), int(os.environ.get("LANEWISE_OVERLOADS", "1"))
    chosen = []
    for name, group in itertools.groupby(overloads, lambda overload: overload[0]):
        usable = [each for each in group if statement(0, *each) and not re.search(r"type\((8|16)\)", each[1])]
        if not name.startswith("convert_") or chooser.random() < 0.1 * count:
            chosen += chooser.sample(usable, min(count, len(usable)))
    for first in range(0, len(chosen), CALLS_A_KERNEL):
        calls = chosen[first : first + CALLS_A_KERNEL]
        body = "".join(statement(index, *call) for index, call in enumerate(calls))
        yield (
            calls,
            f"""{PRELUDE}kernel void k(global uchar *out, global int *in) {{
            out += get_global_id(0) * {CALLS_A_KERNEL * 3 * SLOT}, in += get_global_id(0) * 80;\n{body}}}""",
        )


def results(queue, program):
    data = np.random.default_rng(1).integers(-100, 100, ITEMS * 80, np.int32)
    out = np.full((ITEMS, CALLS_A_KERNEL, 3 * SLOT), 0x3A, np.uint8)
    buffers = [cl.Buffer(queue.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=array) for array in (out, data)]
    program.k(queue, (ITEMS,), (ITEMS,), *buffers)
    cl.enqueue_copy(queue, out, buffers[0])
    return out


@pytest.mark.skipif(not shutil.which("llvm-spirv-19"), reason="needs llvm-spirv-19")
def test_the_same_bytes(queue, build_dir, tmp_path):
    differing, tried = [], 0
    for calls, source in kernels(declared_overloads(build_dir, queue.device, "CL3.0")):
        compiled = clang(build_dir, queue.device, "CL3.0", source, "-c", "-emit-llvm", "-O0", "-o", tmp_path / "k.bc")
        assert compiled.returncode == 0, compiled.stderr[:2000]
        command = ["llvm-spirv-19", "--spirv-ext=+all", tmp_path / "k.bc", "-o", "-"]
        module = subprocess.run(command, capture_output=True, check=True).stdout
        expected = results(queue, cl.Program(queue.context, source).build("-cl-std=CL3.0 -w"))
        actual = results(queue, cl.Program(queue.context, module).build())
        differing += [call for index, call in enumerate(calls) if (expected[:, index] != actual[:, index]).any()]
        tried += len(calls)
    assert tried > 300
    assert differing == []
