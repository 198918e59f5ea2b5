"""The setting `disable`. That answers stay right with it is shown in tests/random."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

LAUNCH = """
import pyopencl as cl
from building import build, run
context = cl.Context(cl.get_platforms()[0].get_devices())
queue = cl.CommandQueue(context)
program = build(queue, "kernel void k(global int *out) { out[get_global_id(0)] = get_global_id(0); }")
assert run(queue, program, 100, items=100) == list(range(100))
"""

WIDE_SUMS = """
import pyopencl as cl
from building import build, run
queue = cl.CommandQueue(cl.Context(cl.get_platforms()[0].get_devices()))
program = build(queue, '''kernel void k(global float16 *all) {
    float16 sum = 1;
    _Pragma("unroll") for (int k = 1; k <= 16; k++) sum += all[k * 256 + get_global_id(0)];
    float total = 0;
    for (int k = 0; k < 16; k++) total += ((float *)&sum)[k];
    ((global int *)all)[get_global_id(0)] = total;
}''')
assert run(queue, program, 17 * 256 * 16, items=256)[:256] == [16] * 256
"""

LONE_ITEMS = """
import numpy as np, pyopencl as cl
queue = cl.CommandQueue(cl.Context(cl.get_platforms()[0].get_devices()))
program = cl.Program(queue.context, '''kernel void k(global uint *out, local uint *sum, int rounds) {
    sum[get_local_id(0)] = get_group_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    uint value = sum[0];
    for (int round = 0; round < rounds; round++) value = value * value + 1;
    out[get_group_id(0)] = value;
}''').build()
got, expected = np.empty(40, np.uint32), np.arange(40, dtype=np.uint32)
out = cl.Buffer(queue.context, cl.mem_flags.WRITE_ONLY, got.nbytes)
program.k(queue, (40,), (1,), out, cl.LocalMemory(4), np.int32(3))
cl.enqueue_copy(queue, got, out)
assert list(got) == list(((expected**2 + 1) ** 2 + 1) ** 2 + 1)
"""

FLAT_TRANSPOSE = """
import numpy as np, pyopencl as cl
queue = cl.CommandQueue(cl.Context(cl.get_platforms()[0].get_devices()))
kernel = cl.Program(queue.context, '''kernel void k(global int *out, global const int *in, int width, int height) {
    int at = get_global_id(0);
    out[at] = in[at % height * width + at / height + (height < 0) * (width - 1)];
}''').build().k
matrix, got = np.arange(96 * 200, dtype=np.int32).reshape(96, 200), np.empty((200, 96), np.int32)
source = cl.Buffer(queue.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=matrix)
out = cl.Buffer(queue.context, cl.mem_flags.WRITE_ONLY, got.nbytes)
for sign in (1, -1):
    kernel(queue, (got.size,), None, out, source, np.int32(200), np.int32(96 * sign))
    cl.enqueue_copy(queue, got, out)
    assert (got == matrix.T[::sign]).all()
"""


TILED_TRANSPOSE = """
import numpy as np, pyopencl as cl
queue = cl.CommandQueue(cl.Context(cl.get_platforms()[0].get_devices()))
kernel = cl.Program(queue.context, '''kernel void k(global int *out, global const int *in, int n) {
    local int tile[32][33];
    int c = get_local_id(0), x = get_group_id(0) * 32, y = get_group_id(1) * 32;
    for (int r = get_local_id(1); r < 32; r += 8) tile[r][c] = in[(y + r) * n + x + c];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int r = get_local_id(1); r < 32; r += 8) out[(x + r) * n + y + c] = tile[c][r];
}''').build().k
matrix, got = np.arange(64 * 64, dtype=np.int32).reshape(64, 64), np.empty((64, 64), np.int32)
source = cl.Buffer(queue.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=matrix)
out = cl.Buffer(queue.context, cl.mem_flags.WRITE_ONLY, got.nbytes)
kernel(queue, (64, 16), (32, 8), out, source, np.int32(64))
cl.enqueue_copy(queue, got, out)
assert (got == matrix.T).all()
"""


@pytest.fixture
def log_without(tmp_path):
    """Launches a kernel in a new process. All share a cache."""

    def launch(names, script=LAUNCH, **settings):
        settings |= {"LANEWISE_DISABLE": names, "LANEWISE_LOG": "1", "LANEWISE_CACHE_DIR": str(tmp_path)}
        return subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parent, env=os.environ | settings,
                              check=True, capture_output=True, text=True).stderr  # fmt: skip

    return launch


def applied(log):
    return re.search(r"optimizations:(.*)", log)[1].split()


def has_compiled(log):
    return re.search(r"started \S*lanewise-cc", log) is not None


def test_the_setting_is_part_of_the_cache_key(log_without):
    assert {"spans", "clean-up"} <= set(applied(log_without("")))
    log = log_without("spans,clean-up")
    assert has_compiled(log)
    assert not {"spans", "clean-up"} & set(applied(log))
    assert not has_compiled(log_without("clean-up, spans"))
    assert not has_compiled(log_without(""))


def test_own_vectors_are_kept_where_they_are_a_little_cheaper(log_without):
    log = log_without("", WIDE_SUMS, LANEWISE_VARIANT="avx2", LANEWISE_TUNING="generic", LANEWISE_BACKGROUND="0")
    if "on avx2" not in log:
        pytest.skip("needs AVX2")
    assert "own-vectors" in applied(log)


def test_groups_are_merged_as_soon_as_they_fill_vectors(log_without):
    log = log_without("", LONE_ITEMS, LANEWISE_THREADS="1", LANEWISE_BACKGROUND="0")
    assert "merge-groups" in applied(log)


def test_flat_rows_of_a_signed_length_are_transposed(log_without):
    log = log_without("", FLAT_TRANSPOSE, LANEWISE_THREADS="1", LANEWISE_BACKGROUND="0")
    assert {"unflatten", "transpose-rows"} <= set(applied(log))


def test_a_tile_of_which_each_work_item_has_several_rows_is_transposed(log_without):
    log = log_without("", TILED_TRANSPOSE, LANEWISE_VARIANT="avx2", LANEWISE_TUNING="zen5", LANEWISE_BACKGROUND="0")
    if "on avx2" not in log:
        pytest.skip("needs AVX2")
    assert "transpose-rows" in applied(log)


def test_an_unknown_name_is_reported_and_the_others_hold(build_dir, log_without):
    message = "LANEWISE_DISABLE=spans,span: lanewise.conf(5) lists no optimization span;"
    log = log_without("spans,span")
    assert message in log
    assert "spans" not in applied(log)
    probe = subprocess.run([build_dir / "bin/lanewise", "probe"], env=os.environ | {"LANEWISE_DISABLE": "spans,span"},
                           check=False, capture_output=True, text=True)  # fmt: skip
    assert message in probe.stderr


def test_the_manual_page_describes_every_optimization(build_dir):
    listing = subprocess.check_output([build_dir / "tests/bin/lanewise-opt", "--list"], text=True)
    page = (build_dir / "lanewise.conf.5").read_text().replace("\\-", "-")
    entries = re.findall(
        r"^\.TP\n\.B (\S+)\n.+\.$", page.split(".SH OPTIMIZATIONS")[1].split("\n.SH ")[0], re.MULTILINE
    )
    assert entries == re.findall(r"^optimization (.*)", listing, re.MULTILINE)
