"""What applications rely on in buffers, contexts and events."""

import threading

import numpy as np
import pyopencl as cl
import pyopencl.array as cla
from launching import build_program, download, upload
from numpy.testing import assert_array_equal


def test_a_new_buffer_holds_zeros(queue):
    """ffmpeg's tonemap filter takes an index from a buffer that it never wrote."""
    contents = np.empty(532, np.uint8)
    for _ in range(20):
        cl.Buffer(queue.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=np.full(532, 0xC0, np.uint8)).release()
        cl.enqueue_copy(queue, contents, cl.Buffer(queue.context, cl.mem_flags.READ_WRITE, 532))
        assert not contents.any()


def test_queue_keeps_its_context_alive(queue):
    """A context lives until the objects attached to it are released too."""
    own = cl.CommandQueue(cl.Context([queue.device]))
    np.testing.assert_array_equal(cla.to_device(own, np.arange(5)).get(), np.arange(5))


def test_complete_callback_runs_when_user_event_fails(queue):
    """A CL_COMPLETE callback also runs on abnormal termination and receives the negative status."""
    seen = {}
    for status in (cl.command_execution_status.COMPLETE, -42):
        called = threading.Event()

        def note(received, status=status, called=called):
            seen[status] = received
            called.set()

        event = cl.UserEvent(queue.context)
        event.set_callback(cl.command_execution_status.COMPLETE, note)
        event.set_status(status)
        assert called.wait(5), f"no callback for status {status}"
        assert event.command_execution_status == status
    assert seen == {0: 0, -42: -42}


def test_odd_sized_sub_buffers_update_their_parent(queue):
    """Writes through short-lived sub-buffers of any size appear in the parent, and only there."""
    kernel = build_program(
        queue,
        """
    kernel void accumulate(global uchar *into, global const uchar *from) {
        into[get_global_id(0)] += from[get_global_id(0)];
    }""",
    ).accumulate
    step = queue.device.mem_base_addr_align // 8
    want = (np.arange(4 * step) * 5 % 251).astype(np.uint8)
    parent = upload(queue, want)
    for into, source, size in ((0, 1, step - 3), (2, 0, step + 1), (1, 3, 1), (3, 2, step)):
        a = parent.get_sub_region(into * step, size)
        b = parent.get_sub_region(source * step, size)
        kernel(queue, (size,), None, a, b)
        cl.enqueue_fill_buffer(queue, b, np.uint8(into + 1), size - 1, 1)
        queue.finish()
        want[into * step :][:size] += want[source * step :][:size]
        want[source * step + size - 1] = into + 1
        assert_array_equal(download(queue, parent, np.uint8), want)
        a.release()
        b.release()
        assert_array_equal(download(queue, parent, np.uint8), want)


def test_rect_copy_between_disjoint_regions_of_one_buffer(queue):
    """A rectangular copy inside one buffer succeeds for disjoint regions and is refused for overlapping ones."""
    row, plane, region = 16, 96, (4, 3, 2)

    def offsets(origin):
        x, y, z = (start + np.arange(length) for start, length in zip(origin, region))
        return (z[:, None, None] * plane + y[:, None] * row + x).ravel()

    cases = [
        ((0, 0, 0), (4, 0, 0)),  # side by side in the same rows
        ((0, 0, 0), (0, 3, 0)),  # in the gap between slices
        ((2, 1, 0), (14, 1, 0)),  # rows that wrap past the pitch
        ((0, 8, 0), (0, 5, 1)),  # origins beyond one slice
        ((0, 0, 0), (0, 4, 1)),  # rows that run on into the next slice
        ((1, 0, 0), (2, 9, 0)),  # target wholly after the source
        ((0, 0, 0), (3, 2, 1)),
    ]  # a single shared byte
    got, want = [], []
    for source, target in cases:
        data = (np.arange(5 * plane) % 251).astype(np.uint8)
        buffer = upload(queue, data)
        shared = np.intersect1d(offsets(source), offsets(target)).size
        want.append(cl.status_code.MEM_COPY_OVERLAP if shared else 0)
        try:
            cl.enqueue_copy(
                queue,
                buffer,
                buffer,
                src_origin=source,
                dst_origin=target,
                region=region,
                src_pitches=(row, plane),
                dst_pitches=(row, plane),
            )
            got.append(0)
        except cl.Error as error:
            got.append(error.code)
        if not shared and not got[-1]:
            data[offsets(target)] = data[offsets(source)]
            assert_array_equal(download(queue, buffer, np.uint8), data)
        queue.finish()
    assert got == want
