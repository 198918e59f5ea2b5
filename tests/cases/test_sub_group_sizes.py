"""A kernel gets the sub-groups that it requires, whatever the registers hold."""

import math

import numpy as np
import pytest
from launching import run
from numpy.testing import assert_allclose


@pytest.mark.parametrize("size", [4, 32])
def test_sums_ballots_and_library_calls(queue, size):
    data, out = np.arange(128) / 128, np.zeros((4, 128))
    source = f"""__attribute__((intel_reqd_sub_group_size({size})))
        kernel void k(global double *data, global double *out) {{
            int i = get_global_id(0);
            out[i] = sub_group_reduce_add(data[i]);
            out[128 + i] = erf(data[i]) + native_recip(2.0f + i);
            out[256 + i] = sub_group_ballot_bit_count(sub_group_ballot(1) & get_sub_group_le_mask());
            if (i % 3)
                out[384 + i] = sub_group_non_uniform_reduce_max(i);
        }}"""
    run(queue, source, (128,), (64,), data, out, options="-cl-std=CL3.0")
    ids = np.arange(128)
    assert_allclose(out[0], data.reshape(-1, size).sum(axis=1).repeat(size))
    assert_allclose(out[1], np.vectorize(math.erf)(data) + 1 / (2 + ids), rtol=1e-3)
    assert_allclose(out[2], ids % size + 1)
    assert_allclose(out[3], (ids * (ids % 3 > 0)).reshape(-1, size).max(axis=1).repeat(size) * (ids % 3 > 0))
