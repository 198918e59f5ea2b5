#!/usr/bin/python3
"""Times CLBlast's SGEMM on matrices of 1024 by 1024, and checks it against numpy. Needs libclblast1."""

import ctypes
import sys
import timeit

import numpy as np
import pyopencl as cl

SIDE, ROW_MAJOR, NOT_TRANSPOSED = 1024, 101, 111

context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
queue = cl.CommandQueue(context)
sgemm = ctypes.CDLL("libclblast.so.1").CLBlastSgemm
a, b, c = np.random.default_rng(1).random((3, SIDE, SIDE), np.float32)
buffers = [cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=matrix) for matrix in (a, b, c)]


def multiply():
    side = ctypes.c_size_t(SIDE)
    left, right, result = ((ctypes.c_void_p(buffer.int_ptr), ctypes.c_size_t(0), side) for buffer in buffers)
    shape = ROW_MAJOR, NOT_TRANSPOSED, NOT_TRANSPOSED, side, side, side
    handle = ctypes.byref(ctypes.c_void_p(queue.int_ptr))
    status = sgemm(*shape, ctypes.c_float(1), *left, *right, ctypes.c_float(0), *result, handle, None)
    if status:
        sys.exit(f"CLBlast failed with {status}")
    queue.finish()


seconds = min(timeit.repeat(multiply, number=1, repeat=6))
cl.enqueue_copy(queue, c, buffers[2])
if not np.allclose(c, a @ b, rtol=1e-4):
    sys.exit("the product is wrong")
print(f"{2e-9 * SIDE**3 / seconds:.1f} GFLOP/s")
