"""What real applications rely on, reduced to small programs."""

import numpy as np
import pyopencl as cl


def test_a_new_buffer_holds_zeros(queue):
    """ffmpeg's tonemap filter takes an index from a buffer that it never wrote."""
    contents = np.empty(532, np.uint8)
    for _ in range(20):
        cl.Buffer(queue.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=np.full(532, 0xC0, np.uint8)).release()
        cl.enqueue_copy(queue, contents, cl.Buffer(queue.context, cl.mem_flags.READ_WRITE, 532))
        assert not contents.any()
