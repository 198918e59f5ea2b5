"""Image formats, addressing and filters, against the specification's formulas in NumPy."""

import itertools

import numpy as np
import pyopencl as cl
import pytest
from batch import build, launch

WIDTH = 19
CL_ARGB = 0x10B7  # PyOpenCL has no name for it
# What each stored channel holds: I is all four components, L the three colours.
ORDERS = {
    "R": "r",
    "A": "a",
    "RG": "rg",
    "RA": "ra",
    "RGBA": "rgba",
    "BGRA": "bgra",
    "ARGB": "argb",
    "ABGR": "abgr",
    "INTENSITY": "I",
    "LUMINANCE": "L",
    "sBGRA": "bgra",
}
STORAGE = {
    "UNORM_INT8": np.uint8,
    "UNORM_INT16": np.uint16,
    "SNORM_INT8": np.int8,
    "SNORM_INT16": np.int16,
    "SIGNED_INT8": np.int8,
    "SIGNED_INT16": np.int16,
    "SIGNED_INT32": np.int32,
    "UNSIGNED_INT8": np.uint8,
    "UNSIGNED_INT16": np.uint16,
    "UNSIGNED_INT32": np.uint32,
    "HALF_FLOAT": np.float16,
    "FLOAT": np.float32,
}
# Every order and every type at least once.
FORMATS = list(
    zip(["BGRA", "RG", "ARGB", "LUMINANCE", "ABGR", "RA", "RG", "A", "RGBA", "R", "RGBA", "INTENSITY"], STORAGE)
)


def make_image(queue, order, channel_type, pixels, shape, *, is_array=False):
    """`shape` has the width first."""
    code = CL_ARGB if order == "ARGB" else getattr(cl.channel_order, order)
    image_format = cl.ImageFormat(code, getattr(cl.channel_type, channel_type))
    return cl.Image(queue.context, cl.mem_flags.COPY_HOST_PTR, image_format, shape, hostbuf=pixels, is_array=is_array)


def read_back(queue, image, pixels):
    cl.enqueue_copy(queue, pixels, image, origin=(0, 0), region=(WIDTH, 1))
    return pixels


def colour_type(channel_type):
    if channel_type.startswith("SIGNED"):
        return "i", "int4", np.int32
    return ("ui", "uint4", np.uint32) if channel_type.startswith("UNSIGNED") else ("f", "float4", np.float32)


def exchange(queue, image, channel_type, colours):
    """Returns what the image held, with the border colour last, and writes `colours` to it unless they are None."""
    suffix, vector, dtype = colour_type(channel_type)
    write = "" if colours is None else f"write_image{suffix}(out, at, colours[at.x]);"
    source = f"""kernel void run(read_only image2d_t in, {"write_only" if write else ""} image2d_t out,
                                 global {vector} *found, global {vector} *colours) {{
        const sampler_t border = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
        int2 at = (int2)(get_global_id(0), 0);
        found[at.x] = read_image{suffix}(in, border, at);
        {write}
    }}"""
    found = np.zeros((WIDTH + 1, 4), dtype)
    launch(queue, build(queue, source).run, (WIDTH + 1,), None, image, image, found, colours)
    return found


def expanded(order, channels):
    colours = np.tile([0.0, 0, 0, 1], (len(channels) + 1, 1))
    for letter, channel in zip(ORDERS[order], channels.T):
        for component in {"I": "rgba", "L": "rgb"}.get(letter, letter):
            colours[:, "rgba".index(component)] = [*channel, 0]
    return colours


def stored(channel_type, values):
    dtype = STORAGE[channel_type]
    if "FLOAT" in channel_type:
        return values.astype(dtype)
    if "NORM" in channel_type:
        values = np.rint(np.nan_to_num(values) * np.float32(np.iinfo(dtype).max))
    return np.clip(values.astype(np.float64), np.iinfo(dtype).min, np.iinfo(dtype).max).astype(dtype)


@pytest.mark.parametrize(("order", "channel_type"), FORMATS)
def test_formats_are_read_and_written(queue, order, channel_type):
    random, dtype = np.random.default_rng(5), colour_type(channel_type)[2]
    if dtype is np.float32:
        before, colours = random.uniform(-1.5, 1.5, (2, WIDTH + 1, 4)).astype(dtype)
        colours[0] = np.nan
    else:
        spread = random.integers(-(1 << 31), 1 << 31, (2, WIDTH + 1, 4)).astype(dtype)
        before, colours = spread >> random.integers(0, 32, spread.shape, dtype)
    places = ["rgba".index(letter) if letter.islower() else 0 for letter in ORDERS[order]]
    pixels = np.ascontiguousarray(stored(channel_type, before[:WIDTH, places]))
    image = make_image(queue, order, channel_type, pixels, (WIDTH, 1))
    found = exchange(queue, image, channel_type, colours)

    channels = np.maximum(pixels / np.iinfo(pixels.dtype).max, -1) if "NORM" in channel_type else pixels
    expected = expanded(order, channels)
    np.testing.assert_allclose(found, expected, rtol=1.8e-7 if "NORM" in channel_type else 0)
    assert (found[abs(expected) == 1] == expected[abs(expected) == 1]).all()
    np.testing.assert_array_equal(read_back(queue, image, pixels), stored(channel_type, colours[:WIDTH, places]))


@pytest.mark.parametrize(
    ("channel_type", "dtype", "widths"),
    [
        ("UNORM_SHORT_565", np.uint16, (5, 6, 5)),
        ("UNORM_SHORT_555", np.uint16, (5, 5, 5)),
        ("UNORM_INT_101010", np.uint32, (10, 10, 10)),
    ],
)
def test_packed_formats_have_red_highest(queue, channel_type, dtype, widths):
    greatest, shifts = (1 << np.array(widths)) - 1, [widths[1] + widths[2], widths[2], 0]
    before, after = np.random.default_rng(6).integers(0, greatest + 1, (2, WIDTH + 1, 3))
    before[0] = greatest
    pixels = (before[:WIDTH] << shifts).sum(axis=1).astype(dtype)
    image = make_image(queue, "RGB", channel_type, pixels, (WIDTH, 1))
    found = exchange(queue, image, channel_type, np.pad(after / greatest, [(0, 0), (0, 1)]).astype(np.float32))
    np.testing.assert_allclose(found[:WIDTH, :3], before[:WIDTH] / greatest, rtol=1.8e-7)
    assert (found[0] == 1).all()
    assert (read_back(queue, image, pixels) == (after[:WIDTH] << shifts).sum(axis=1)).all()


def test_srgb_colours_are_linear_and_alpha_is_not_changed(queue):
    pixels = np.linspace(0, 255, WIDTH * 4).astype(np.uint8).reshape(WIDTH, 4)
    image_format = cl.ImageFormat(cl.channel_order.sBGRA, cl.channel_type.UNORM_INT8)
    flags = cl.mem_flags.COPY_HOST_PTR | cl.mem_flags.READ_ONLY
    found = exchange(
        queue, cl.Image(queue.context, flags, image_format, (WIDTH, 1), hostbuf=pixels), "UNORM_INT8", None
    )
    expected = expanded("sBGRA", pixels / 255)
    colours = expected[:, :3]
    colours[:] = np.where(colours <= 0.04045, colours / 12.92, ((colours + 0.055) / 1.055) ** 2.4)
    np.testing.assert_allclose(found, expected, rtol=1e-5)


def taps(coordinate, size, mode, linear):
    """The weight and index of each pixel that one normalized coordinate reaches; None is the border."""
    if mode == "MIRRORED_REPEAT":
        coordinate = abs(coordinate - 2 * round(coordinate / 2))
    position = coordinate * size - (0.5 if linear else 0)
    low, share = int(np.floor(position)), position % 1 if linear else 0
    for weight, index in ((1 - share, low), (share, low + 1)):
        if mode == "CLAMP":
            yield weight, index if 0 <= index < size else None
        else:
            yield weight, index % size if mode == "REPEAT" else min(max(index, 0), size - 1)


def sampled(pixels, coordinates, mode, linear):
    """`pixels` is indexed by x first."""
    axes = [taps(coordinate, size, mode, linear) for coordinate, size in zip(coordinates, pixels.shape)]
    corners = (zip(*corner) for corner in itertools.product(*axes))
    return sum(np.prod(weights) * pixels[indices] for weights, indices in corners if None not in indices)


@pytest.mark.parametrize(
    ("kind", "shape", "lanes", "modes"),
    [
        ("1d", (5,), "x", ["REPEAT", "MIRRORED_REPEAT"]),
        ("2d", (5, 7), "xy", ["CLAMP_TO_EDGE", "CLAMP", "REPEAT", "MIRRORED_REPEAT"]),
        ("2d_array", (5, 7, 3), "xyzw", ["CLAMP_TO_EDGE"]),
        ("3d", (5, 7, 3), "xyzw", ["CLAMP", "REPEAT"]),
    ],
)
def test_samplers_address_and_filter(queue, kind, shape, lanes, modes):
    random, layered = np.random.default_rng(7), kind.endswith("array")
    pixels = random.random(shape[::-1], np.float32)
    image = make_image(queue, "R", "FLOAT", pixels, shape, is_array=layered)
    coordinates = (random.integers(-96, 224, (67, 4)) / 64).astype(np.float32)
    source = f"""kernel void run(read_only image{kind}_t in, sampler_t how, global float4 *at, global float *found) {{
        found[get_global_id(0)] = read_imagef(in, how, at[get_global_id(0)].{lanes}).x;
    }}"""
    kernel, found = build(queue, source).run, np.zeros(len(coordinates), np.float32)
    for mode, linear in itertools.product(modes, (False, True)):
        how = cl.filter_mode.LINEAR if linear else cl.filter_mode.NEAREST
        sampler = cl.Sampler(queue.context, True, getattr(cl.addressing_mode, mode), how)
        launch(queue, kernel, found.shape, None, image, sampler, coordinates, found)
        expected = []
        for at in coordinates.tolist():
            layer = pixels[np.clip(round(at[len(shape) - 1]), 0, shape[-1] - 1)] if layered else pixels
            expected.append(sampled(layer.T, at, mode, linear))
        np.testing.assert_allclose(found, expected, atol=1e-6, err_msg=f"{mode}, linear: {linear}")


def test_wild_coordinates_stay_inside_the_image(queue):
    source = """kernel void run(read_write image3d_t image, image3d_t same, global float *wild, global int4 *out) {
        const sampler_t repeat = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;
        int i = get_global_id(0);
        int4 far = convert_int4_sat((float4)wild[i]) | 64;
        wild[i] = read_imagef(same, repeat, (float4)wild[i]).x + read_imagef(image, far).x;
        write_imagef(image, far, 5);
        *out = get_image_dim(image) + (int4)(0, 0, 0, get_image_channel_order(image) == CLK_R);
    }"""
    pixels, out = np.ones((2, 3, 4), np.float32), np.zeros(4, np.int32)
    wild = np.array([np.nan, np.inf, -np.inf, 1e30, -1e30, 2e9], np.float32)
    image = make_image(queue, "R", "FLOAT", pixels, (4, 3, 2))
    launch(queue, build(queue, source).run, wild.shape, None, image, image, wild, out)
    assert (wild == 1).all()
    assert out.tolist() == [4, 3, 2, 1]
