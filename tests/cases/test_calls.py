"""Programs whose calls stay calls: because they would explode if inlined, or because they ask for it."""

import numpy as np
import pyopencl as cl
import pytest
from launching import run
from numpy.testing import assert_allclose, assert_array_equal

KEPT = "__attribute__((noinline))"
ITEMS = np.arange(200)


@pytest.mark.parametrize("options", ["", "-g", "-cl-opt-disable"])
def test_material_tree_of_a_renderer(queue, options):
    """Fourteen levels, each with five calls of the level below, of which a work-item takes one."""
    source = "uint level0(uint x, global const uint *table) { return x + table[x % 64] + get_global_id(0); }"
    for level in range(1, 15):
        cases = "".join(f"case {c}: return level{level - 1}(x * {2 * c + 3} + {level}, table) ^ {c};" for c in range(5))
        source += f"""uint level{level}(uint x, global const uint *table) {{
            switch ((x >> 4) % 5) {{ {cases} }}
            return 0; }}"""
    source += """kernel void k(global uint *x, global const uint *table) {
        x[get_global_id(0)] = level14(x[get_global_id(0)], table); }"""
    table, x = np.arange(64, dtype=np.uint32) ** 3, ITEMS.astype(np.uint32) * 977

    def want(level, x, item):
        if level == 0:
            return (x + int(table[x % 64]) + item) % 2**32
        c = (x >> 4) % 5
        return want(level - 1, (x * (2 * c + 3) + level) % 2**32, item) ^ c

    expected = [want(14, int(value), item) for item, value in enumerate(x)]
    run(queue, source, (200,), None, x, table, options=options)
    assert_array_equal(x, expected)


def test_vectors_structs_and_math_pass_through_a_call_under_a_mask(queue):
    out = np.zeros(200, np.float32)
    source = f"""typedef struct {{ float a[3]; }} three;
        {KEPT} float3 turn(float3 v, three by, bool twice) {{ by.a[1] *= twice ? 2 : 1; return v.zxy * by.a[1]; }}
        {KEPT} float wave(float x) {{ return lgamma(x + 3) + native_rsqrt(4.0f) + get_global_id(0); }}
        kernel void k(global float *out) {{
            int i = get_global_id(0);
            three by = {{{{0, i, 0}}}};
            if (i % 3) out[i] = turn((float3)(1, 2, 3), by, i & 1).x + by.a[1] + wave(0); }}"""
    run(queue, source, (200,), None, out)
    assert_allclose(out, (ITEMS % 3 > 0) * (3 * ITEMS * (1 + ITEMS % 2) + 2 * ITEMS + np.log(2) + 0.5), rtol=1e-3)


def test_a_call_reaches_private_and_local_memory_between_barriers(queue):
    out = np.zeros(200, np.int32)
    source = f"""{KEPT} void fill(int *own, local int *shared) {{
            int squares[20];
            for (int j = 0; j < 20; j++) squares[j] = j * j + get_global_id(0);
            own[get_local_id(0) % 4] = shared[get_local_id(0)] = squares[get_local_id(0) % 20]; }}
        {KEPT} int across(local int *shared) {{ barrier(CLK_LOCAL_MEM_FENCE); return shared[49 - get_local_id(0)]; }}
        kernel void k(global int *out) {{
            local int shared[50];
            int own[4] = {{1, 1, 1, 1}};
            fill(own, shared);
            out[get_global_id(0)] = 1000 * across(shared) + own[0] + own[1] + own[2] + own[3]; }}"""
    run(queue, source, (200,), (50,), out)
    own = (ITEMS % 50 % 20) ** 2 + ITEMS
    assert_array_equal(out, 1000 * own.reshape(4, 50)[:, ::-1].ravel() + own + 3)


def test_one_function_reads_images_of_two_formats(queue):
    def image(kind, pixels):
        shape = cl.ImageFormat(cl.channel_order.R, kind)
        return cl.Image(queue.context, cl.mem_flags.COPY_HOST_PTR, shape, (200, 1), hostbuf=pixels)

    out = np.zeros(200, np.float32)
    source = f"""{KEPT} float at(read_only image2d_t image) {{
            return read_imagef(image, (int2)(get_global_id(0), 0)).x; }}
        kernel void k(global float *out, read_only image2d_t a, read_only image2d_t b) {{
            out[get_global_id(0)] = at(a) + at(b); }}"""
    images = image(cl.channel_type.FLOAT, np.float32(ITEMS)), image(cl.channel_type.UNORM_INT8, np.uint8(ITEMS))
    run(queue, source, (200,), None, out, *images)
    assert_allclose(out, ITEMS + ITEMS / 255, rtol=1e-6)


def test_a_sub_group_waits_for_a_later_one_in_a_call(queue):
    out = np.zeros(64, np.int32)
    source = f"""{KEPT} int await(volatile local int *flag) {{ while (!*flag) continue; return *flag; }}
        kernel void k(global int *out) {{
            local int flag;
            flag = 0;
            barrier(CLK_LOCAL_MEM_FENCE);
            if (get_sub_group_id() == get_num_sub_groups() - 1) atomic_xchg(&flag, 5);
            out[get_global_id(0)] = await(&flag); }}"""
    run(queue, source, (64,), (64,), out, options="-cl-std=CL3.0")
    assert_array_equal(out, 5)
