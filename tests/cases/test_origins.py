"""The failures of other CPU drivers that Lanewise was started to end."""

import numpy as np
import pyopencl as cl
import pyopencl.array as cla
import pytest
from shorthand import build


@pytest.mark.parametrize("count", [1, 15, 16, 17, 32, 64, 1000, 4096])
def test_conditional_store_of_a_uniform_builtin(queue, count):
    """A built-in with constant arguments under a divergent branch is right at every size."""
    program = build(
        queue,
        """
        kernel void mark(global float *out, global const float *flag) {
            size_t i = get_global_id(0);
            out[i] = 0;
            if (flag[i] == 1.0f) out[i] = 1.0f + pow(1.0f, 1.0f);
        }""",
    )
    flag = (np.arange(count) % 3 != 1).astype(np.float32)
    out = cla.to_device(queue, np.full(count, -1, np.float32))
    program.mark(queue, (count,), None, out.data, cla.to_device(queue, flag).data)
    np.testing.assert_array_equal(out.get(), 2 * flag)


@pytest.mark.parametrize("width", [2, 4, 8, 16])
def test_double_vector_builtins_with_scalar_bounds(queue, width):
    """clamp(doubleN, double, double) and pow(double, double) link and are right."""
    program = build(
        queue,
        f"""
        kernel void bound(global double{width} *v, double base) {{
            size_t i = get_global_id(0);
            v[i] = clamp(v[i], -0.25, pow(base, 3.0));
        }}""",
    )
    values = np.linspace(-1, 1, 37 * width)
    on_device = cla.to_device(queue, values)
    program.bound(queue, (37,), None, on_device.data, np.float64(0.5))
    np.testing.assert_allclose(on_device.get(), values.clip(-0.25, 0.125), rtol=1e-14)


@pytest.mark.parametrize("functions", [1000, 10000])
def test_large_source(queue, functions):
    """Sources of about 80 KB and 800 KB build and run."""
    source = "".join(
        f"uint generated_step_{n}(uint x) {{ return (x ^ (x >> {n % 13 + 1})) * 31u + {n}u; }}\n"
        for n in range(functions)
    )
    calls = "".join(f"x = generated_step_{n}(x);\n" for n in range(functions))
    program = build(
        queue,
        f"{source} kernel void chain(global uint *v) {{"
        f" uint x = v[get_global_id(0)]; {calls} v[get_global_id(0)] = x; }}",
    )
    expected = np.arange(100, dtype=np.uint32)
    on_device = cla.to_device(queue, expected)
    program.chain(queue, (100,), None, on_device.data)
    for n in range(functions):
        expected = (expected ^ expected >> np.uint32(n % 13 + 1)) * np.uint32(31) + np.uint32(n)
    np.testing.assert_array_equal(on_device.get(), expected)


def test_union_with_anonymous_struct_by_value(queue):
    """A union holding an anonymous struct is a valid kernel argument."""
    program = build(
        queue,
        """
        typedef union { struct { float x, y, z; }; float axis[3]; } Point;
        kernel void pick(global float *out, Point p) {
            size_t i = get_global_id(0);
            out[i] = p.axis[i % 3] + p.z;
        }""",
    )
    point = np.array((1, 2, 40), "f4,f4,f4")[()]
    out = cla.zeros(queue, 48, np.float32)
    program.pick(queue, (48,), None, out.data, point)
    np.testing.assert_array_equal(out.get(), np.tile([41, 42, 80], 16))


def test_single_item_groups_in_double_precision(queue):
    """reqd_work_group_size(1, 1, 1) with a data-dependent loop over doubles."""
    program = build(
        queue,
        """
        kernel __attribute__((reqd_work_group_size(1, 1, 1)))
        void total(global double *out, global const double *in) {
            double sum = 0;
            for (size_t i = 0; i <= get_group_id(0); i++) sum += in[i];
            out[get_group_id(0)] = sum;
        }""",
    )
    values = np.arange(70, dtype=np.float64) / 4
    out = cla.zeros(queue, 70, np.float64)
    program.total(queue, (70,), (1,), out.data, cla.to_device(queue, values).data)
    np.testing.assert_array_equal(out.get(), values.cumsum())


def test_local_atomics_of_the_1_0_extension_feed_an_image(queue):
    """atom_inc on local memory, a divergent continue and an image write in 16 x 16 groups."""
    program = build(
        queue,
        """
        #pragma OPENCL EXTENSION cl_khr_local_int32_base_atomics : enable
        kernel __attribute__((reqd_work_group_size(16, 16, 1)))
        void tally(write_only image2d_t out, global const float *level, int rows) {
            local uint hits[16][16];
            int x = get_local_id(0), y = get_local_id(1), column = get_global_id(0);
            hits[y][x] = 0;
            barrier(CLK_LOCAL_MEM_FENCE);
            for (int row = y; row < rows; row += 16) {
                int bin = (int)round(level[row * get_global_size(0) + column]);
                if (bin < 0 || bin > 15) continue;
                atom_inc(&hits[bin][x]);
            }
            barrier(CLK_LOCAL_MEM_FENCE);
            write_imagef(out, (int2)(column, y), (float)hits[y][x]);
        }""",
    )
    bins = np.random.default_rng(3).integers(-3, 20, (100, 64))
    level = cla.to_device(queue, (bins + 0.2).astype(np.float32))
    red = cl.ImageFormat(cl.channel_order.R, cl.channel_type.FLOAT)
    image = cl.Image(queue.context, cl.mem_flags.WRITE_ONLY, red, (64, 16))
    program.tally(queue, (64, 16), (16, 16), image, level.data, np.int32(100))
    got = np.empty((16, 64), np.float32)
    cl.enqueue_copy(queue, got, image, origin=(0, 0), region=(64, 16))
    np.testing.assert_array_equal(got, [(bins == n).sum(0) for n in range(16)])


def test_program_linked_from_separate_files(queue):
    """Two sources compile apart and link into one program."""
    sources = [
        "int triple(int x) { return 3 * x; }",
        "int triple(int); kernel void apply(global int *v) { v[get_global_id(0)] = triple(get_global_id(0)); }",
    ]
    program = cl.link_program(queue.context, [cl.Program(queue.context, s).compile() for s in sources])
    out = cla.zeros(queue, 33, np.int32)
    program.apply(queue, (33,), None, out.data)
    np.testing.assert_array_equal(out.get(), 3 * np.arange(33))


def test_queue_keeps_its_context_alive(queue):
    """A context lives until the objects attached to it are released too."""
    own = cl.CommandQueue(cl.Context([queue.device]))
    np.testing.assert_array_equal(cla.to_device(own, np.arange(5)).get(), np.arange(5))
