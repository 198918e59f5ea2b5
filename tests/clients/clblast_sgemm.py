#!/usr/bin/python3
"""Times CLBlast's SGEMM on matrices of 1024 by 1024, and checks it against numpy. Needs libclblast1.

Arguments such as MWG=64 replace parameters of its kernel, as the results of its tuner do.
"""

import ctypes
import sys
import timeit

import numpy as np
import pyopencl as cl

SIDE, ROW_MAJOR, NOT_TRANSPOSED, SINGLE = 1024, 101, 111, 32

context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
queue = cl.CommandQueue(context)
sgemm = ctypes.CDLL("libclblast.so.1").CLBlastSgemm
a, b, c = np.random.default_rng(1).random((3, SIDE, SIDE), np.float32)
buffers = [cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=matrix) for matrix in (a, b, c)]


def override(settings):
    defaults = "GEMMK=0 KREG=1 KWG=16 KWI=2 MDIMA=8 MDIMC=8 MWG=32 NDIMB=8 NDIMC=8 NWG=32 SA=0 SB=0 STRM=0 STRN=0"
    parameters = dict(word.split("=") for word in [*defaults.split(), "VWM=1", "VWN=1", *settings])
    names = (ctypes.c_char_p * len(parameters))(*map(str.encode, parameters))
    values = (ctypes.c_size_t * len(parameters))(*map(int, parameters.values()))
    device, count = ctypes.c_void_p(queue.device.int_ptr), ctypes.c_size_t(len(parameters))
    status = ctypes.CDLL("libclblast.so.1").CLBlastOverrideParameters(device, b"Xgemm", SINGLE, count, names, values)
    if status:
        sys.exit(f"CLBlast refuses the parameters with status {status}")


if sys.argv[1:]:
    override(sys.argv[1:])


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
