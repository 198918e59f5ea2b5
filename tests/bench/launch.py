"""Runs a workload through PyOpenCL."""

import time
from typing import Any

import numpy as np
import pyopencl as cl
from workload import TURN_SECONDS, UNWRITTEN, Image, Local, Workload


class Launch:
    """A workload built and loaded on the one driver that this process sees."""

    def __init__(self, queue: Any, name: str, source: str, work: Workload) -> None:
        self.queue, self.work = queue, work
        self.is_image = isinstance(work.expected, Image)
        shape = work.expected.pixels if self.is_image else work.expected
        self.host = np.full_like(shape, UNWRITTEN)
        output = Image(self.host) if self.is_image else self.host
        self.args = [self.upload(arg) for arg in [output, *work.inputs]]
        self.program = cl.Program(queue.context, source).build(work.options.split())
        self.kernel = cl.Kernel(self.program, name)
        self.kernel.set_args(*self.args)

    def upload(self, arg: Any) -> Any:
        flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
        if isinstance(arg, Local):
            return cl.LocalMemory(arg.size)
        if isinstance(arg, Image):
            order = cl.channel_order.RGBA if arg.pixels.ndim == 3 else cl.channel_order.R
            kind = cl.channel_type.UNORM_INT8 if arg.pixels.dtype == np.uint8 else cl.channel_type.FLOAT
            return cl.Image(
                self.queue.context, flags, cl.ImageFormat(order, kind), arg.pixels.shape[1::-1], hostbuf=arg.pixels
            )
        return cl.Buffer(self.queue.context, flags, hostbuf=arg) if isinstance(arg, np.ndarray) else arg

    def run(self) -> None:
        cl.enqueue_nd_range_kernel(self.queue, self.kernel, self.work.global_size, self.work.local_size)
        self.queue.finish()

    def best_time(self, seconds: float = TURN_SECONDS) -> float:
        times: list[float] = []
        while len(times) < 2 or sum(times) < seconds:
            start = time.perf_counter()
            self.run()
            times.append(time.perf_counter() - start)
        return min(times)

    def is_right(self) -> bool:
        area = {"origin": (0, 0), "region": self.host.shape[1::-1]} if self.is_image else {}
        cl.enqueue_copy(self.queue, self.host, self.args[0], **area)
        return self.work.accepts(self.host)
