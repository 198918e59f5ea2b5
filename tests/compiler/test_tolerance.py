"""What OpenCL C forbids, but programs written for other drivers do."""

import ctypes
import math

import pyopencl as cl
import pytest
from building import build, linked, log_of, refusal, run

ITEMS = 40


def values_of(queue, before, expression, options=""):
    source = f"{before}\nkernel void k(global int *out) {{ int i = get_global_id(0); out[i] = {expression}; }}"
    return run(queue, build(queue, source, options), ITEMS, items=ITEMS)


def triangle(n):
    return n * (n + 1) // 2


TAIL_RECURSION = {
    "variables": "int f(int n, int s) { if (!n) return s; int m = n - 1; { int t = s + n; return f(m, t); } }",
    "two calls": "int f(int n, int s) { return n > 1 ? n & 1 ? f(n - 1, s + n) : f(n - 2, s + 2 * n - 1) : s + n; }",
    "a sum": "int f(int n, int s) { return n ? n + f(n - 1, s) : s; }",
    "no result": """void g(int n, int *s) { if (n) { *s += n; g(n - 1, s); } }
        int f(int n, int s) { g(n, &s); return s; }""",
    "a helper": "void add(int *s, int n) { *s += n; } int f(int n, int s) { add(&s, n); return n ? f(n - 1, s) : s; }",
    "an array": "int f(int n, int s) { int a[2] = {s, s}; a[n & 1] += n; if (n) return f(n - 1, a[n & 1]); return s; }",
    "a struct": """typedef struct { int n, s; } pair;
        pair g(pair p) { if (!p.n) return p; pair q = {p.n - 1, p.s + p.n}; return g(q); }
        int f(int n, int s) { pair p = {n, s}; return g(p).s; }""",
    "a loop": "int f(int n, int s) { for (int j = 0; j < n; j++) if (j == n - 1) return f(j, s + n); return s; }",
    "a switch": "int f(int n, int s) { int m = n - 1; switch (n) { case 0: return s; default: return f(m, s + n); } }",
    "unset": "int f(int n, int s) { int u, v[1]; if (u) s++, s--; if (*v) s++, s--; return n ? f(n - 1, s + n) : s; }",
}


@pytest.mark.parametrize("options", ["", "-g -cl-opt-disable -cl-std=CL3.0"])
@pytest.mark.parametrize("name", TAIL_RECURSION)
def test_tail_recursion(queue, name, options):
    assert values_of(queue, TAIL_RECURSION[name], "f(i, 0)", options) == [triangle(i) for i in range(ITEMS)]


def test_a_recursive_product_wraps(queue):
    expected = [(math.factorial(i) + 2**31) % 2**32 - 2**31 for i in range(ITEMS)]
    assert values_of(queue, "int f(int n) { return n ? n * f(n - 1) : 1; }", "f(i)") == expected


@pytest.mark.parametrize(
    "function",
    [
        "int deep(int n, int *p) { return n < 2 ? n : deep(n - 1, p) + deep(n - 2, p); }",
        "int deep(int n, int *p) { int own = n; return n ? deep(n - 1, &own) : *p; }",
    ],
)
def test_other_recursion_is_named(queue, function):
    assert "'deep' is recursive" in refusal(queue, function + "kernel void k(global int *p) { *p = deep(*p, 0); }")


HIDDEN_ADDRESSES = {
    "a number": "return deep((ulong)own, p, n - 1)",
    "a callee's number": "return deep(number(own), p, n - 1)",
    "a callee's result": "return deep((ulong)same(own), p, n - 1)",
    "memory": "*(int *global *)p = own; return deep(0, p, n - 1)",
    "a union": "union { int *at; ulong n; } u = {own}; return deep(u.n, p, n - 1)",
}


@pytest.mark.parametrize("name", HIDDEN_ADDRESSES)
def test_a_tail_call_that_can_reach_its_caller_s_variable_is_no_loop(queue, name):
    source = f"""ulong number(int *at) {{ return (ulong)at; }} int *same(int *at) {{ return at; }}
        int deep(ulong before, global ulong *p, int n) {{ int own[1] = {{n + 7}};
            if (!n) return *own + *(int *)(before + *p);
            {HIDDEN_ADDRESSES[name]}; }}
        kernel void k(global ulong *p) {{ *p = deep(0, p, p[1]); }}"""
    assert "'deep' is recursive" in refusal(queue, source)


LATER_FEATURES = {
    "a group function": ("", "i + work_group_all(1) - 1"),
    "a variable": ("global int base = 3; int f(int i) { static int two = 2; return i + base - two - 1; }", "f(i)"),
    "atomics": ("", "i + atomic_fetch_add_explicit((global atomic_int *)out + i, 0, memory_order_relaxed)"),
    "generic pointers": ("int f(generic int *p) { return to_private(p) ? *p : -1; }", "f(&i)"),
    "ids": ("", "get_global_linear_id() + ctz(1) + (get_enqueued_local_size(0) == 0)"),
    "old atomics too": ("int f(int *p) { return atomic_add(p, ctz(1)); }", "i + f(out + i)"),
    "an image": ("void f(read_write image2d_t image) {}", "i"),
}


@pytest.mark.parametrize("name", LATER_FEATURES)
def test_later_features_need_no_version(queue, name):
    assert values_of(queue, *LATER_FEATURES[name], "-Werror") == list(range(ITEMS))


def test_later_features_keep_groups_uniform_and_are_refused_in_an_earlier_version(queue):
    source = "kernel void k(global int *p) { *p = work_group_reduce_add(1); }"
    with pytest.raises(cl.Error, match="INVALID_WORK_GROUP_SIZE"):
        cl.Kernel(build(queue, source), "k")(queue, (5,), (2,), None)
    assert "work_group_reduce_add" in refusal(queue, source, "-cl-std=CL1.2")


def test_the_log_of_a_program_with_later_features_shows_only_its_own_fault(queue):
    log = refusal(queue, "kernel void k(global int *p) {\n*p = work_group_reduce_add(1);\n*p = typo; }")
    assert "typo" in log
    assert "work_group_reduce_add" not in log


OVERLOADS = {
    "calls the built-in": "OWN int max(pair p) { return max(p.a, p.b); } int f(int i) { return max((pair){i, 7}); }",
    "a prototype": "OWN int max(pair p); int f(int i) { return max(i, 7); }",
    "replaces one": """OWN int min(int a, int b) { return a < b ? b : a; }
        int f(int i) { return min(i, (int)min(7u, 9u)); }""",
    "static, after a use": """static OWN int min(pair p) { return min(p.a, p.b); }
        static OWN long min(long a, long b) { return a < b ? b : a; }
        int f(int i) { return min((long)i, (long)min(7, min((pair){8, 9}))); }""",
    "a variable of its name": """OWN int max(pair p);
        int f(int i) { { int max = 3; i += max; } return max(i - 3, 7); }""",
    "a name out of scope": """OWN int max(pair p);
        int f(int i) { { int n = 1; { int n = 2; i += n; } i += n; } int n = 3; return max(i - n, 7); }""",
    "needs the others hidden": """OWN float fmax(float a, float b) { return a < b ? b : a; }
        int f(int i) { return fmax(i, 7); }""",
}


@pytest.mark.parametrize("name", OVERLOADS)
def test_own_overload(queue, name):
    before = "#define OWN __attribute__((overloadable))\ntypedef struct { int a, b; } pair;"
    assert values_of(queue, before + OVERLOADS[name], "f(i)", "-Werror") == [max(i, 7) for i in range(ITEMS)]


PLAIN_POINTERS = {
    "a parameter": "void set(int *p, int n) { *p = n; } KERNEL { int own; set(&own, i); set(out + i, own); }",
    "local memory": "KERNEL { local int all[64]; int *p = all + get_local_id(0); *p = i; out[i] = *p; }",
    "a cast": "KERNEL { ((uchar *)out)[4 * i] = i; }",
    "a field": "KERNEL { struct { int *p; } view = {out}; view.p[i] = i; }",
    "built-ins": """KERNEL { int *p = out + i; frexp(0.0f, p); atomic_add(p, i - 1);
        atom_inc(out + vload2(0, (int[2]){i}).x); }""",
    "the version": "KERNEL { int *p = out; p[i] = i + __OPENCL_C_VERSION__ - 120; }",
}


@pytest.mark.parametrize("name", PLAIN_POINTERS)
def test_a_pointer_with_no_qualifier_holds_any_address_unless_a_version_is_given(queue, name):
    source = "#define i (int)get_global_id(0)\n#define KERNEL kernel void k(global int *out)\n" + PLAIN_POINTERS[name]
    program = build(queue, source)
    assert run(queue, program, ITEMS, items=ITEMS) == list(range(ITEMS))
    assert "error" not in log_of(queue, program)
    assert "address space" in refusal(queue, source, "-cl-std=CL1.2")


def test_in_a_valid_program_a_pointer_with_no_qualifier_is_private(queue):
    before = "int f(int i) { int *plain = &i; private int *own = plain; return *own; }"
    assert values_of(queue, before, "f(i)") == list(range(ITEMS))


def with_strings(queue, *strings):
    create = ctypes.CDLL("libOpenCL.so.1").clCreateProgramWithSource
    create.restype = ctypes.c_void_p
    count = len(strings)
    pointers, lengths = (ctypes.c_char_p * count)(*strings), (ctypes.c_size_t * count)(*map(len, strings))
    handle = create(ctypes.c_void_p(queue.context.int_ptr), count, pointers, lengths, None)
    return cl._cl._Program.from_int_ptr(handle, retain=False)


def test_each_string_and_header_ends_at_its_nul(queue):
    header = with_strings(queue, b"#define A 4\0 + 1")
    program = with_strings(
        queue, b'#include "a.h"\n\0}', b"kernel void k(global int *out) { *out = A\0/*", b"; }\0\xcd"
    )
    program.compile(b"", [queue.device], [("a.h", header)])
    assert run(queue, linked(queue, [program])) == [4]


@pytest.mark.parametrize(
    "statement",
    [
        '__asm volatile(""); y = x',
        '__asm__ volatile(" \\n\\t" ::: "memory", "cc"); y = x',
        '__asm__("" : "+r"(x)); y = x',
        '__asm__("" : "=r"(y) : "0"(x))',
        '__asm__ volatile("" :: "r"(x), "m"(y)); y = x',
        'float f = x; long other; __asm__("" : "+m"(y), "=r"(other), "+r"(f), "+r"(x) : "r"(3)); y = 2 * f - x',
        'int4 v = x; int *p = &v; __asm__("" : "+r"(v), "+r"(p)); y = p[2]',
    ],
)
def test_empty_assembly(queue, statement):
    assert values_of(queue, f"int f(int x) {{ int y = 0; {statement}; return y; }}", "f(i)") == list(range(ITEMS))


DEAD_CODE = {
    "an argument": "int g(int i, int m) { return m == 2 ? absent(i) : i; } int f(int i) { return g(g(i, 0), 1); }",
    "a function": "bool on(void) { return 0; } int f(int i) { while (on()) i = absent(i); return i; }",
    "a field": "int f(int i) { struct { int on[2]; } s = {{1, 0}}; return s.on[1] ? absent(i) : i; }",
    "an empty loop": "int f(int i) { int n = 0; for (int j = 0; j < n; j++) i += absent(j); return i; }",
    "a variable": "extern constant int c[9]; int f(int i) { int on = 0; return on ? c[3] : i; }",
    "assembly": 'int f(int i) { int ptx = 0; if (ptx) __asm__("brev.b32 %0, %0;" : "+r"(i)); return i; }',
    "a callee": "int g(int i) { return absent(i); } int f(int i) { int on = 0; return on ? g(i) : i; }",
}


@pytest.mark.parametrize("options", ["", "-g -cl-opt-disable"])
@pytest.mark.parametrize("name", DEAD_CODE)
def test_dead_code_need_not_be_able_to_run(queue, name, options):
    assert values_of(queue, "int absent(int);" + DEAD_CODE[name], "f(i)", options) == list(range(ITEMS))


@pytest.mark.parametrize("condition", ["*p", "*p + 1 < *p"])
def test_of_two_undefined_functions_the_live_one_is_named(queue, condition):
    body = f"int on = 0, unset; if (unset) ++*p; if (on) dead(); if ({condition}) live();"
    log = refusal(queue, f"void dead(void), live(void); kernel void k(global int *p) {{ {body} }}")
    assert "'live' is called but not defined" in log
