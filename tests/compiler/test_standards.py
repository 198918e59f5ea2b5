"""The languages of -cl-std: OpenCL C 2.0 and 3.1, and C++ for OpenCL."""

import pyopencl as cl
import pytest
from building import build, compiled, linked, refusal, run

CL2, CXX = "-cl-std=CL2.0", "-cl-std=CLC++"


@pytest.mark.parametrize(
    ("standard", "value", "expected"),
    [
        ("CL2.0", "__OPENCL_C_VERSION__", 200),
        ("CL3.1", "__OPENCL_C_VERSION__", 310),
        ("CL1.2", "CL_VERSION_3_1 + __OPENCL_VERSION__", 620),
        ("CL3.1", "__opencl_c_subgroups + sub_group_rotate(2, 0)", 3),
        ("CLC++", "__OPENCL_CPP_VERSION__", 100),
        ("clc++2021", "__OPENCL_CPP_VERSION__", 202100),
    ],
)
def test_macros(queue, standard, value, expected):
    source = f"kernel void k(global int *p) {{ *p = {value}; }}"
    assert run(queue, build(queue, source, f"-cl-std={standard} -Werror")) == [expected]


def test_opencl_c_2_0_is_whole(queue):
    source = """#if !defined(__opencl_c_pipes) || !defined(__opencl_c_device_enqueue)
        #error absent
        #endif
        global int counter = 4;
        kernel void k(global int *p) { int (^add)(int) = ^(int x) { return x + counter + *p; }; *p = add(3); }"""
    assert run(queue, build(queue, source, CL2)) == [7]
    assert any(version.version >> 22 == 2 for version in queue.device.opencl_c_all_versions)


COUNTER = """struct Counter { int value; Counter(int start) : value(3 * start) {} ~Counter() { value = 0; } };
    """


def test_program_scope_objects_are_constructed_once_and_in_order(queue):
    source = (
        COUNTER
        + """Counter first(2), second(first.value + 1);
        kernel void k(global int *p) { *p = second.value++; }"""
    )
    program = build(queue, source, CXX)
    assert (run(queue, program), run(queue, program)) == ([21], [22])
    assert program.get_info(cl.program_info.KERNEL_NAMES) == "k"


def test_the_objects_of_linked_programs_are_all_constructed(queue):
    library = compiled(queue, COUNTER + "Counter far(1); int get() { return far.value; }", CXX)
    main = compiled(
        queue, COUNTER + "int get(); Counter near(2); kernel void k(global int *p) { *p = get() + near.value; }", CXX
    )
    assert run(queue, linked(queue, [library, main])) == [9]


@pytest.mark.parametrize("standard", ["CL3.1", "CLC++"])
def test_printf_of_sizes_and_differences(queue, capfd, standard):
    source = 'kernel void k(global int *p) { printf("%zu %td;", sizeof *p << 32, p - (p + 3)); }'
    run(queue, build(queue, source, f"-cl-std={standard}"))
    assert capfd.readouterr().out == f"{4 << 32} -3;"


@pytest.mark.parametrize(("call", "cause"), [('printf("x")', "printf"), ("absent()", "absent")])
def test_a_constructor_that_cannot_run_is_refused(queue, call, cause):
    source = f"void absent(); struct Loud {{ Loud() {{ {call}; }} }} loud; kernel void k() {{}}"
    assert cause in refusal(queue, source, CXX)


def test_intel_sub_group_functions_are_found_in_a_header(queue):
    header = ("shuffle.h", "int get(int x) { return intel_sub_group_shuffle(x, 0); }")
    source = '#include "shuffle.h"\nkernel void k(global int *p) { *p = get(6); }'
    assert run(queue, linked(queue, [compiled(queue, source, "-Werror", [header])])) == [6]


def test_hints_change_no_result(queue):
    source = "kernel void k(global int *p) { __builtin_assume(*p >= 0); *p = __builtin_expect(*p + 9, 0) % 4; }"
    assert run(queue, build(queue, source)) == [1]
