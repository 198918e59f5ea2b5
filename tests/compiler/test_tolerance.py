"""What OpenCL C forbids, but programs written for other drivers do."""

import math

import pytest
from building import build, refusal, run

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
