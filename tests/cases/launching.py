"""Builds a kernel named k and runs it on numpy arrays."""

import struct

import numpy as np
import pyopencl as cl


def upload(queue, array):
    return cl.Buffer(queue.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=np.ascontiguousarray(array))


def download(queue, buffer, dtype):
    array = np.empty(buffer.size // np.dtype(dtype).itemsize, dtype)
    cl.enqueue_copy(queue, array, buffer)
    return array


def in_place(queue, array):
    return cl.Buffer(queue.context, cl.mem_flags.USE_HOST_PTR, hostbuf=array)


def build_program(queue, source, options=""):
    return cl.Program(queue.context, source).build(options)


def build(queue, source, options=""):
    return build_program(queue, source, options).k


def run(queue, source, size, local, *arguments, options=""):
    """Arrays are copied in and back."""
    given = [upload(queue, a) if isinstance(a, np.ndarray) else a for a in arguments]
    build(queue, source, options)(queue, size, local, *given).wait()
    for array, buffer in zip(arguments, given):
        if isinstance(array, np.ndarray):
            cl.enqueue_copy(queue, array, buffer)


def op(code, *words):
    return [(len(words) + 1) << 16 | code, *words]


def text(string):
    padded = string.encode() + b"\0" * (4 - len(string) % 4)
    return struct.unpack(f"<{len(padded) // 4}I", padded)


def spirv(minor, *instructions):
    words = [0x07230203, 0x10000 | minor << 8, 0, 100, 0, *(word for each in instructions for word in each)]
    return struct.pack(f"<{len(words)}I", *words)


def float_atomic(capability, extension, opcode, operand):
    """SPIR-V for `kernel k(global float *to)`, which applies one atomic operation with a constant."""
    k, void, u32, f32, pointer, signature, device, relaxed, constant, to, entry, old = range(1, 13)
    return spirv(
        2,
        op(17, 4),
        op(17, 6),
        op(17, capability),
        op(10, *text(extension)),
        op(14, 2, 2),
        op(15, 6, k, *text("k")),
        op(19, void),
        op(21, u32, 32, 0),
        op(22, f32, 32),
        op(32, pointer, 5, f32),
        op(33, signature, void, pointer),
        op(43, u32, device, 1),
        op(43, u32, relaxed, 0),
        op(43, f32, constant, int(np.float32(operand).view(np.uint32))),
        op(54, void, k, 0, signature),
        op(55, pointer, to),
        op(248, entry),
        op(opcode, f32, old, to, device, relaxed, constant),
        op(253),
        op(56),
    )
