"""What the front end accepts, what it refuses, and what it says."""

import pyopencl as cl
import pytest
from building import build, log_of, refusal, run, value_of

CL3 = "-cl-std=CL3.0"


def test_an_error_has_its_line_and_a_caret_and_stays_off_stderr(queue, capfd):
    log = refusal(queue, "kernel void k()\n{\n    missing = 1;\n}")
    assert "<source>:3:5: error" in log
    assert "^" in log
    assert capfd.readouterr() == ("", "")


def test_a_source_with_a_bom_and_crlf_builds(queue):
    assert value_of(queue, "A", before="\ufeff#define A \\\r\n 3\r") == 3


@pytest.mark.parametrize("options", ["-Werror", f"-Werror {CL3}"])
def test_every_extension_has_its_macro_and_its_pragma(queue, options):
    names = queue.device.extensions.split()
    pragmas = "".join(f"#pragma OPENCL EXTENSION {name} : enable\n" for name in names)
    assert value_of(queue, " + ".join(names), options, pragmas) == len(names)


def test_the_pragma_of_a_missing_extension_is_still_warned_of(queue):
    source = '_Pragma("OPENCL EXTENSION cl_khr_subgroup_rotate : enable")\n#pragma OPENCL EXTENSION cl_none : enable\n'
    log = refusal(queue, source, "-Werror")
    assert "'cl_none'" in log
    assert "rotate" not in log


@pytest.mark.parametrize("name", ["cl_khr_mipmap_image", "__SPIR__"])
def test_what_the_device_lacks_has_no_macro(queue, name):
    assert value_of(queue, name, CL3, f"#ifndef {name}\n#define {name} -1\n#endif") == -1


def test_incompatible_pointers_only_warn_and_may_pun(queue):
    program = build(queue, "kernel void k(global int *out) { global float *f = out; *out = 1; *f = 2; out[1] = *out; }")
    assert "incompatible pointer" in log_of(queue, program)
    assert run(queue, program, 2) == [0x40000000] * 2


@pytest.mark.parametrize("name", ["memset", "memcpy", "lw_barrier", "lw_launch", "lw_code", "sinf"])
def test_a_program_may_use_the_names_of_the_generated_code(queue, name):
    body = "(global int *out) { int a[999] = {0}; a[*out] = 5; barrier(CLK_LOCAL_MEM_FENCE); *out = a[out[1]]; }"
    assert run(queue, build(queue, f"kernel void {name}{body}"), 2, name=name) == [5, 0]
    assert run(queue, build(queue, f"void {name}{body} kernel void k(global int *out) {{ {name}(out); }}"), 2) == [5, 0]


def test_a_kernel_may_call_a_kernel(queue):
    source = """typedef struct { int a, b; } pair;
        kernel void inner(global int *out, pair p) { p.a *= 2; *out += p.a + p.b; }
        kernel void k(global int *out) { pair p = {1, 10}; inner(out, p); inner(out, p); }"""
    assert run(queue, build(queue, source)) == [24]


def test_events_may_lie_in_arrays(queue):
    source = """kernel void k(global int *out) {
        local int a[2];
        event_t events[2];
        a[0] = 3, a[1] = 4;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = 0; i < 2; i++)
            events[i] = async_work_group_copy(out + i, a + i, 1, 0);
        wait_group_events(2, events);
    }"""
    assert run(queue, build(queue, source), 2) == [3, 4]


def test_attributes_are_reported(queue):
    attributes = ["reqd_work_group_size(1,2,3)", "work_group_size_hint(4,5,6)", "vec_type_hint(ushort3)"]
    program = build(queue, f"kernel __attribute__(({', '.join(attributes)})) void k() {{}}")
    assert cl.Kernel(program, "k").get_info(cl.kernel_info.ATTRIBUTES).split() == attributes


def test_program_variables_start_with_their_values_and_keep_them(queue):
    source = """global int numbers[3] = {10, 20, 30}, calls;
        global struct { char tag; global int *at[2]; constant char *text; } links = {1, {0, &numbers[2]}, "ab"};
        global int *constant fixed = &numbers[1];
        int next(void) { static global int counter = 100; return counter++; }
        kernel void change(global int *out) { numbers[1]++; numbers[2]++; *out = next(); }
        kernel void k(global int *out) {
            out[0] = *links.at[1], out[1] = *fixed, out[2] = links.text[1], out[3] = next(), out[4] = calls++;
        }"""
    program = build(queue, source, CL3)
    assert run(queue, program, 5) == [30, 20, ord("b"), 100, 0]
    assert run(queue, program, name="change") == [101]
    assert run(queue, program, 5) == [31, 21, ord("b"), 102, 1]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("int f(int); kernel void k(global int *p) { *p = f(1); }", "'f' is called but not defined"),
        ("__attribute__((overloadable)) int f(int); kernel void k() { f(1); }", "'f(int)' is called but not defined"),
        ("extern constant int c; kernel void k(global int *p) { *p = c; }", "'c' is used but not defined"),
        ("void g(void); void f(void) { g(); } void g(void) { f(); } kernel void k() { f(); }", "is recursive"),
        ('kernel void k() { __asm__("nop"); }', "inline assembly"),
        ("kernel void k(global int *p) { *p = __builtin_cbrtf(*p); }", "not defined"),
        ("kernel void k(global int *p) { int a[1 << 22]; *p = a[*p]; }", "private memory"),
        ("global char big[(64 << 20) + 1]; kernel void k() { big[0] = 1; }", "'big' has 67108865 bytes"),
        ("constant int c = " + "(" * 2000 + "1" + ")" * 2000 + ";", "nesting level"),
    ],
    ids=lambda value: value[:30],
)
def test_what_cannot_run_is_refused_at_build_time(queue, source, cause):
    assert cause in refusal(queue, source, CL3)


def test_what_no_kernel_calls_need_not_be_able_to_run(queue):
    assert value_of(queue, "3", before="int absent(void); int unused(void) { return unused() + absent(); }") == 3


def test_long_expressions_and_chains_of_else_build(queue):
    chain = "int f(int x) {" + "".join(f"if (x == {i}) return {2 * i}; else " for i in range(1000)) + "return -1; }"
    assert value_of(queue, "f(777)" + " + 1" * 20000, before=chain) == 21554


def test_each_of_many_kernels_gets_its_own_code_and_the_shared_variables(queue):
    for step in (1, 2):
        shared = f"global int total = 5; constant int steps[] = {{{step}}}; int add(int n) {{ return total += n; }}"
        kernels = (f"kernel void k{i}(global int *out) {{ *out = add({i} * steps[*out]); }}" for i in range(300))
        program = build(queue, shared + "".join(kernels), CL3)
        results = [run(queue, program, name=f"k{i}")[0] for i in (7, 299, 100)]
        assert results == [5 + 7 * step, 5 + 306 * step, 5 + 406 * step]
