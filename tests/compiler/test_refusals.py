"""What builds also launches, and means what it says. All else fails the build by name."""

import pyopencl as cl
import pytest
from building import build, refusal, run

CL3 = "-cl-std=CL3.0"


def kernel(body, before=""):
    return f"""#pragma OPENCL EXTENSION cl_khr_fp16 : enable
        {before} kernel void k(global int *p) {{ {body}; }}"""


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("*p = __builtin_lroundf(*p - 2.5f) * 10 + __builtin_llrint(*p + 2.5)", -28),
        ("int e; float f = __builtin_frexpf(*p + 24.0f, &e); *p = 100 * f + e", 80),
        ("*p = __builtin_fmaxf16(*p + 2, p[1] + 3) * 10 + fmin((half)(*p + 2), (half)(p[1] + 3))", 32),
        ("*p = __builtin_canonicalize(*p + 3.0)", 3),
        ("long double x = *p + 1.5L; *p = x * x / 0.25L + __builtin_powl(2, x + 0.5L)", 13),
        ("global struct { char c; int n __attribute__((packed)); } *s = p; __atomic_fetch_add(&s->n, 1, 0)", 256),
    ],
)
def test_extension_of_clang(queue, body, expected):
    assert run(queue, build(queue, kernel(body)), 2)[0] == expected


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("__atomic_fetch_add((global long long *)p, 1, 0)", "more than 64 bits"),
        ("__atomic_fetch_add((global half *)p, 1, 0)", "atomic operation on half"),
        ("*p = __builtin_reduce_max(*(global half4 *)p)", "__builtin_reduce"),
        ("*p = __builtin_readcyclecounter()", "readcyclecounter"),
        ("*(global int *)__builtin_assume_aligned(p, 4) = 1", "__builtin_assume_aligned"),
        ("for (int i = 0; i < *p; i++) p[i] = (size_t)__builtin_alloca(4)", "__builtin_alloca in a branch or a loop"),
        ('__asm__ goto("" :::: end); *p = 1; end:', "asm goto"),
        ('} __asm__("nop"); void f(void) {', "inline assembly"),
    ],
)
def test_extension_of_clang_that_cannot_launch(queue, body, cause):
    assert cause in refusal(queue, kernel(body))


@pytest.mark.parametrize(
    ("declaration", "call"),
    [
        ("float atomic_add(volatile global float *, float)", "atomic_add((global float *)p, 1.0f)"),
        ("double atom_max(volatile global double *, double)", "atom_max((global double *)p, 1.0)"),
        ("int atomic_max(volatile global int *, uint)", "atomic_max(p, 1u)"),
        ("int atomic_inc(volatile global int *, int)", "atomic_inc(p, 9)"),
        ("float abs(float)", "abs(1.0f)"),
        ("float popcount(float)", "popcount(1.0f)"),
        ("int min(int, uint)", "min(1, 1u)"),
        ("int min(int, long)", "min(1, 1l)"),
        ("float8 normalize(float8)", "normalize((float8)1)"),
        ("int4 sub_group_reduce_add(int2)", "sub_group_reduce_add((int2)1)"),
        ("int shuffle(int, int)", "shuffle(1, 1)"),
        ("int lw_sampler(uint)", "lw_sampler(1u)"),
    ],
)
def test_an_undefined_overload_is_not_taken_for_a_built_in(queue, declaration, call):
    log = refusal(
        queue, kernel(f"volatile __auto_type x = {call}", f"__attribute__((overloadable)) {declaration};"), "-w"
    )
    assert call.split("(")[0] in log
    assert "not defined" in log or "does not match" in log


def required(size, body):
    return kernel(body, f"__attribute__((intel_reqd_sub_group_size({size})))")


def sub_group_size(queue, program):
    query = cl.kernel_sub_group_info.MAX_SUB_GROUP_SIZE_FOR_NDRANGE
    return cl.Kernel(program, "k").get_sub_group_info(queue.device, query, (64,))


@pytest.mark.parametrize("size", [4, 8, 16, 32])
def test_a_required_sub_group_size_is_the_largest_even_in_a_smaller_group(queue, size):
    program = build(queue, required(size, "*p = get_max_sub_group_size()"), CL3)
    assert (run(queue, program), sub_group_size(queue, program)) == ([size], size)


@pytest.mark.parametrize("size", [2, 12, 128])
def test_another_sub_group_size_is_refused(queue, size):
    assert "intel_reqd_sub_group_size" in refusal(queue, required(size, "*p = sub_group_reduce_add(1)"), CL3)


def test_a_kernel_without_sub_groups_may_require_any_size(queue):
    program = build(queue, required(64, "*p = 5"))
    assert (run(queue, program), sub_group_size(queue, program)) == ([5], 64)
