"""Built-in functions with vectors of unusual types."""

import ctypes

import numpy as np
import pyopencl.array as cla
import pytest
from launching import build_program, upload


@pytest.mark.parametrize("width", [2, 4, 8, 16])
def test_double_vector_builtins_with_scalar_bounds(queue, width):
    """clamp(doubleN, double, double) and pow(double, double) link and are right."""
    program = build_program(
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


def test_printf_of_narrow_and_wide_vectors(queue, capfd):
    """printf applies flags, width and precision to every component of a vector of any size."""
    kernel = build_program(
        queue,
        r"""
    kernel void show(global const ulong *wide) {
        printf("A %v16lx %d\n", vload16(0, wide), -5);
        printf("B %v3hhd|%#v2hx|%c\n", (char3)(-1, 2, -128), (ushort2)(48879, 10), 'z');
        printf("C %+08.2v2hlf %-4v3hld|\n", (float2)(1.5f, -20.25f), (int3)(1, -22, 333));
        printf("D %.1v8hle %5s %.2s 100%%\n", (float8)(1, 20, 300, 0.5f, -4, 0, 6e10f, 0.25f),
               "ab", "xyz");
    }""",
    ).show
    wide = [0x0101010101010101 * (k + 1) + (1 << 63) for k in range(16)]
    values = upload(queue, np.array(wide, np.uint64))
    capfd.readouterr()
    kernel(queue, (1,), (1,), values)
    queue.finish()
    ctypes.CDLL(None).fflush(None)

    def each(form, *parts):
        return ",".join(form % part for part in parts)

    assert capfd.readouterr().out.splitlines() == [
        f"A {each('%x', *wide)} -5",
        f"B {each('%d', -1, 2, -128)}|{each('%#x', 48879, 10)}|z",
        f"C {each('%+08.2f', 1.5, -20.25)} {each('%-4d', 1, -22, 333)}|",
        f"D {each('%.1e', 1, 20, 300, 0.5, -4, 0, 6e10, 0.25)}    ab xy 100%",
    ]


def test_printf_of_more_than_a_thousand_values(queue, capfd):
    source = f'kernel void show(int n) {{ printf("{"%d" * 1100}"{", n" * 1100}); }}'
    build_program(queue, source).show(queue, (1,), None, np.int32(7)).wait()
    assert capfd.readouterr().out == "7" * 1100
