"""Programs that are large, or come from several files."""

import numpy as np
import pyopencl as cl
import pyopencl.array as cla
import pytest
from launching import build_program, download, upload
from numpy.testing import assert_array_equal


@pytest.mark.parametrize("functions", [1000, 10000])
def test_large_source(queue, functions):
    """Sources of about 80 KB and 800 KB build and run."""
    source = "".join(
        f"uint generated_step_{n}(uint x) {{ return (x ^ (x >> {n % 13 + 1})) * 31u + {n}u; }}\n"
        for n in range(functions)
    )
    calls = "".join(f"x = generated_step_{n}(x);\n" for n in range(functions))
    program = build_program(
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


def test_quoted_include_directories_with_spaces(queue, tmp_path):
    """A double-quoted -I directory is one option, whatever spaces or dashes it holds."""
    first, second = tmp_path / "my kernels -g", tmp_path / "old  copy -w (2)"
    for folder, name, text in ((first, "scale.h", "#define SCALE 6\n"), (second, "shift.h", "#define SHIFT 11\n")):
        folder.mkdir()
        (folder / name).write_text(text)
    kernel = build_program(
        queue,
        """
    #include "scale.h"
    #include "shift.h"
    kernel void line(global int *out) {
        int i = get_global_id(0);
        out[i] = SCALE * i + SHIFT + LAST;
    }""",
        [f'-I "{first}"', f'-I "{second}"', "-D LAST=100"],
    ).line
    out = upload(queue, np.zeros(8, np.int32))
    kernel(queue, (8,), None, out)
    assert_array_equal(download(queue, out, np.int32), 6 * np.arange(8) + 111)
