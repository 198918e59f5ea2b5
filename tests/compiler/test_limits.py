"""What is past a limit of docs/compiler.md is refused with its cause. See also test_language.py and test_helper.c."""

import pyopencl as cl
import pytest
from building import build, log_of, refusal, run, value_of

MOST_SOURCE_BYTES = 64 << 20


def test_a_header_past_the_size_limit_is_refused(queue, tmp_path):
    with (tmp_path / "large.h").open("wb") as header:
        header.truncate(MOST_SOURCE_BYTES + 1)
    assert "File too large" in refusal(queue, '#include "large.h"', f'-I "{tmp_path}"')


def test_includes_nest_up_to_the_limit(queue, tmp_path):
    for depth in range(1, 200):
        (tmp_path / f"{depth}.h").write_text(f'#include "{depth - 1}.h"')
    (tmp_path / "0.h").write_text("#define DEEPEST 5")
    options = f'-I "{tmp_path}"'
    assert value_of(queue, "DEEPEST", options, before='#include "198.h"') == 5
    assert "nested too deeply" in refusal(queue, '#include "199.h"', options)


def test_brackets_nest_up_to_the_limit(queue):
    assert value_of(queue, "(" * 256 + "5" + ")" * 256) == 5
    assert "maximum of 256" in refusal(queue, "constant int c = " + "(" * 257 + "5" + ")" * 257 + ";")


def test_a_variable_is_aligned_up_to_the_limit(queue):
    variables = "global char first = 1; global char aligned __attribute__((aligned({}))) = 2;"
    assert value_of(queue, "(ulong)&aligned % 128 + first + aligned", "-cl-std=CL3.0", variables.format(128)) == 3
    source = variables.format(256) + "kernel void k() { aligned = first; }"
    assert "aligned to 256 bytes, and the limit is 128" in refusal(queue, source, "-cl-std=CL3.0")


def test_private_memory_is_usable_up_to_the_limit(queue):
    source = (
        "kernel void k(global int *out) {{ volatile char all[{0}]; all[{0} - 1 - *out] = 5; *out = all[{0} - 1]; }}"
    )
    assert run(queue, build(queue, source.format((8 << 20) - 64))) == [5]
    assert "private memory" in refusal(queue, source.format((8 << 20) + 1))


def test_local_memory_is_usable_up_to_the_limit(queue):
    source = "kernel void k(global int *out) {{ local char all[{0}]; all[{0} - 1 - *out] = 5; *out = all[{0} - 1]; }}"
    assert run(queue, build(queue, source.format(queue.device.local_mem_size))) == [5]
    program = build(queue, source.format(queue.device.local_mem_size + 1))
    with pytest.raises(cl.Error) as failure:
        run(queue, program)
    assert failure.value.code == cl.status_code.OUT_OF_RESOURCES


def doubling_calls(leaf, levels):
    calls = "".join(f"void f{i + 1}(global int *p) {{ f{i}(p); f{i}(p); }}" for i in range(levels))
    return f"void f0(global int *p) {{ {leaf} }} {calls} kernel void k(global int *p) {{ f{levels}(p); }}"


def test_a_call_tree_has_no_limit_without_barriers(queue):
    assert run(queue, build(queue, doubling_calls("p[get_global_id(0)]++;", 24))) == [1 << 24]


def test_too_much_code_that_must_be_inlined_fails_the_launch_or_the_build(queue):
    leaf = "p[get_global_id(0)]++; barrier(CLK_GLOBAL_MEM_FENCE);"
    program = build(queue, doubling_calls(leaf, 20))
    with pytest.raises(cl.Error) as failure:
        run(queue, program)
    assert failure.value.code == cl.status_code.OUT_OF_RESOURCES
    assert "more than 4000000 instructions" in log_of(queue, program)
    assert "limit of 50000000 instructions" in refusal(queue, doubling_calls(leaf, 30))
