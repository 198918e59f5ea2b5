"""Long loops over large arrays run in stretches, and each work-item still does everything once."""

import numpy as np
import pytest
from launching import run
from numpy import int32 as i32
from numpy.testing import assert_array_equal

ROWS, COLUMNS, DEEPEST = 523, 517, 600
HEAD = """kernel void k(global int *c, global const int *a, global const int *b, int rows, int columns, int depth) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= columns || y >= rows) return;
    global int *own = c + y * columns + x;"""
LOOP = "for (int k = 0; k < depth; k++)"
TERM = "a[y * depth + k] * b[k * columns + x]"
FORMS = {
    "added after": (f"int sum = 0; {LOOP} sum += {TERM}; *own += sum;", lambda c, product, _: c + product),
    "scaled before": (f"*own *= 3; {LOOP} *own += {TERM};", lambda c, product, _: 3 * c + product),
    "read before a store": (
        f"int old = *own; *own = 1; {LOOP} *own += old + {TERM};",
        lambda c, product, depth: 1 + c * depth + product,
    ),
    "by pointers": (
        "int sum = *own; a += y * depth; b += x; for (int k = depth; k > 0; k--, b += columns) sum += *a++ * *b;"
        "*own = sum;",
        lambda c, product, _: c + product,
    ),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("depth", [0, 1, 64, 65, DEEPEST])
def test_matrix_product(queue, form, depth):
    rng = np.random.default_rng(depth)
    a, b, c = (rng.integers(-9, 9, size, i32) for size in (ROWS * DEEPEST, (DEEPEST, COLUMNS), (ROWS, COLUMNS)))
    body, expected = FORMS[form]
    wanted = expected(c, a[: ROWS * depth].reshape(ROWS, depth).astype(float) @ b[:depth], depth)
    run(queue, f"{HEAD} {body} }}", (544, 528), (32, 8), c, a, b, i32(ROWS), i32(COLUMNS), i32(depth))
    assert_array_equal(c, wanted)
