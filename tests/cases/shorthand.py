"""Short forms of the PyOpenCL calls that most cases make."""

import numpy as np
import pyopencl as cl


def build(queue, source, options=()):
    return cl.Program(queue.context, source).build(options=list(options))


def upload(queue, array):
    flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
    return cl.Buffer(queue.context, flags, hostbuf=np.ascontiguousarray(array))


def download(queue, buffer, dtype):
    array = np.empty(buffer.size // np.dtype(dtype).itemsize, dtype)
    cl.enqueue_copy(queue, array, buffer)
    return array
