"""Structs, unions and vectors as a kernel's arguments."""

import numpy as np
import pyopencl.array as cla
from launching import build_program, download, upload
from numpy.testing import assert_array_equal


def test_union_with_anonymous_struct_by_value(queue):
    """A union holding an anonymous struct is a valid kernel argument."""
    program = build_program(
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


def test_struct_union_and_three_vector_arguments_by_value(queue):
    """Each aggregate is one kernel argument, laid out naturally, and each work-item has its own copy."""
    kernel = build_program(
        queue,
        """
    typedef struct { float re, im; } pair;
    typedef union { uint word; uchar bytes[4]; } blend;
    typedef struct { char tag; float3 pos; short steps[3]; long big; } record;
    kernel void unpack(char c, pair p, uchar3 u, record r, blend b, long3 l, global long *out) {
        int i = get_global_id(0);
        r.steps[i % 3] += i;
        b.bytes[i % 4] = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        long fields[] = { c, p.re, p.im, u.x, u.y, u.z, r.tag, r.pos.x, r.pos.y, r.pos.z,
                          r.steps[0], r.steps[1], r.steps[2], r.big, b.word, l.x, l.y, l.z };
        for (int f = 0; f < 18; f++) out[18 * i + f] = fields[f];
    }""",
    ).unpack
    assert kernel.num_args == 7
    record = np.zeros(
        1,
        np.dtype(
            {
                "names": ["tag", "pos", "steps", "big"],
                "formats": ["i1", "3f4", "3i2", "i8"],
                "offsets": [0, 16, 32, 40],
                "itemsize": 48,
            }
        ),
    )
    record[0] = (-9, (10, 20, 30), (100, 200, 300), 1 << 40)
    blend = np.array([0x11, 0x22, 0x33, 0x44], np.uint8)
    out = upload(queue, np.zeros(24 * 18, np.int64))
    kernel(
        queue,
        (24,),
        (12,),
        np.int8(-3),
        np.array([6, -7], np.float32),
        np.array([250, 251, 252, 0], np.uint8),
        record,
        blend,
        np.array([-1 << 35, 2, 3 << 50, 0], np.int64),
        out,
    )
    want = []
    for i in range(24):
        steps, own = [100, 200, 300], blend.copy()
        steps[i % 3] += i
        own[i % 4] = 0
        want += [
            -3,
            6,
            -7,
            250,
            251,
            252,
            -9,
            10,
            20,
            30,
            *steps,
            1 << 40,
            int(own.view(np.uint32)[0]),
            -1 << 35,
            2,
            3 << 50,
        ]
    assert_array_equal(download(queue, out, np.int64), want)
