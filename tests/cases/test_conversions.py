"""Conversions that LLVM's SLP vectorizer gets wrong."""

import numpy as np
import pytest
from launching import run
from numpy.testing import assert_array_equal


@pytest.mark.parametrize(("narrow", "dtype"), [("int", np.int32), ("short", np.int16)])
def test_negative_numbers_widened_to_unsigned_and_then_to_float(queue, narrow, dtype):
    numbers, floats = np.arange(-128, 128, dtype=dtype), np.zeros(256, np.float32)
    source = f"""kernel void k(global float4 *to, global ulong4 *wide, global {narrow}4 *from) {{
        size_t i = get_global_id(0);
        ulong4 widened = convert_ulong4(from[i]);
        to[i] = convert_float4(widened);
        wide[i] = widened; }}"""
    run(queue, source, (64,), None, floats, np.zeros(256, np.uint64), numbers)
    assert_array_equal(floats, numbers.astype(np.uint64).astype(np.float32))
