"""cl_intel_subgroups, and its forms for char, short and long."""

import numpy as np
import pyopencl as cl
import pytest
from batch import TYPES, build, launch
from numpy.testing import assert_array_equal

SIZE = 8
KERNEL = f"__attribute__((intel_reqd_sub_group_size({SIZE}))) kernel void run"
BLOCKS = [("uint", "", 8), ("uint", "_ui", 1), ("uchar", "_uc", 16), ("ushort", "_us", 2), ("ulong", "_ul", 4)]


@pytest.mark.parametrize(("name", "length"), [("char", 16), ("short", 1), ("float", 4), ("half", 1), ("ulong", 1)])
def test_shuffles_with_two_sources(queue, name, length):
    vector = f"{name}{length if length > 1 else ''}"
    source = f"""{KERNEL}(global {vector} *in, global {vector} *out) {{
        uint i = get_global_id(0);
        out[i] = intel_sub_group_shuffle_down(in[i], in[i + {SIZE}], i % 3 + 2);
        out[i + {SIZE}] = intel_sub_group_shuffle_up(in[i], in[i + {SIZE}], i % 3 + 2);
        out[i + 2 * {SIZE}] = intel_sub_group_shuffle_xor(in[i], 5);
        out[i + 3 * {SIZE}] = intel_sub_group_shuffle(in[i], 7 - i);
    }}"""
    data = np.random.default_rng(1).integers(0, 100, (2 * SIZE, length)).astype(TYPES[name])
    out, lanes = np.zeros((4 * SIZE, length), data.dtype), np.arange(SIZE)
    launch(queue, build(queue, source).run, (SIZE,), (SIZE,), data, out)
    delta = lanes % 3 + 2
    assert_array_equal(out, data[np.concatenate([lanes + delta, SIZE + lanes - delta, lanes ^ 5, 7 - lanes])])


def test_narrow_scans_and_broadcasts(queue):
    source = f"""{KERNEL}(global char *data) {{
        char x = data[get_global_id(0)];
        data[get_global_id(0)] = intel_sub_group_scan_inclusive_min(x) + intel_sub_group_broadcast((ushort)x, 1);
    }}"""
    data = np.int8([5, 7, -3, 4, -9, 0, -20, 1])
    expected = np.minimum.accumulate(data) + 7
    launch(queue, build(queue, source, ["-cl-std=CL1.2"]).run, (SIZE,), (SIZE,), data)
    assert_array_equal(data, expected)


def functions(name, suffix, length):
    count = length if length > 1 else ""
    return f"{name}{count}", *(f"intel_sub_group_block_{verb}{suffix}{count}" for verb in ("read", "write"))


@pytest.mark.parametrize(("name", "suffix", "length"), BLOCKS)
def test_blocks_of_a_buffer_are_transposed(queue, name, suffix, length):
    vector, read, write = functions(name, suffix, length)
    source = f"""{KERNEL}(global {name} *in, global {vector} *own, global {name} *out) {{
        own[get_global_id(0)] = {read}(in);
        {write}(out, own[get_global_id(0)]);
    }}"""
    data = np.arange(SIZE * length, dtype=TYPES[name])
    own, out = np.zeros((SIZE, length), data.dtype), np.zeros_like(data)
    launch(queue, build(queue, source).run, (SIZE,), (SIZE,), data, own, out)
    assert_array_equal(own, data.reshape(length, SIZE).T)
    assert_array_equal(out, data)


@pytest.mark.parametrize(("name", "suffix", "length"), BLOCKS)
@pytest.mark.parametrize(("x", "y"), [(4, 1), (-4, -1), (76, 19)])
def test_blocks_of_an_image_repeat_its_edges_and_write_only_inside(queue, name, suffix, length, x, y):
    vector, read, write = functions(name, suffix, length)
    source = f"""{KERNEL}(read_only image2d_t in, global {vector} *own, write_only image2d_t out, int x, int y) {{
        own[get_global_id(0)] = {read}(in, (int2)(x, y));
        {write}(out, (int2)(x, y), own[get_global_id(0)]);
    }}"""
    pixels = np.random.default_rng(2).integers(1, 256, (20, 20, 4), np.uint8)
    written, own = np.zeros_like(pixels), np.zeros((SIZE, length), TYPES[name])
    form = cl.ImageFormat(cl.channel_order.RGBA, cl.channel_type.UNORM_INT8)
    images = [cl.Image(queue.context, cl.mem_flags.COPY_HOST_PTR, form, (20, 20), hostbuf=a) for a in (pixels, written)]
    launch(queue, build(queue, source).run, (SIZE,), (SIZE,), images[0], own, images[1], np.int32(x), np.int32(y))
    cl.enqueue_copy(queue, written, images[1], origin=(0, 0), region=(20, 20))

    padded = np.pad(pixels, ((20, 20), (20, 20), (0, 0)), "edge").reshape(60, -1)
    block = np.s_[20 + y : 20 + y + length, 80 + x : 80 + x + SIZE * own.itemsize]
    assert_array_equal(own.T, padded[block].copy().view(own.dtype))
    expected = np.zeros_like(padded)
    expected[block] = padded[block]
    assert_array_equal(written.reshape(20, -1), expected[20:40, 80:160])
