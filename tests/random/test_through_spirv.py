"""Some random kernels stay right through each producer of SPIR-V."""

import shutil

import pytest
from through_spirv import ROUTES, results

KERNELS = 32
LEAST_MADE = 10  # unoptimized, the back end makes invalid modules of about half


@pytest.mark.parametrize("route", ROUTES)
def test_kernels_are_right(build_dir, route):
    producer = "clang-22" if route.startswith("backend") else "llvm-spirv-19"
    if not shutil.which(producer):
        pytest.skip(f"needs {producer}")
    first = ROUTES.index(route) * KERNELS
    runs = list(results(build_dir, range(first, first + KERNELS), route))
    assert [(kernel.seed, verdict) for kernel, _, _, verdict in runs if verdict.state not in ("right", "unmade")] == []
    assert sum(verdict.state == "right" for *_, verdict in runs) >= LEAST_MADE
