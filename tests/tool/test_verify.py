"""`lanewise verify` finds a miscompiled kernel, and tells it from one that has a race."""

import pytest
from tools import BENCHMARKS, client, has, line_of

TWINS = """
#define I get_global_id(0)
kernel void right(global const int *in, global float *out) { out[I] = in[I] / 2.0f; }
kernel void wrong(global const int *in, global float *out) { out[I] = I == 4 ? 3126 : in[I] / 2.0f; }
kernel void close(global const int *in, global float *out) { out[I] = in[I] * 0.50000006f; }
"""
RUN_RIGHT = """
    out = buffer([0] * 17, np.float32)
    assert launch("right", (17,), None, buffer(range(17)), out)
    print(read(out, np.float32)[4])"""


def test_a_planted_miscompile(tool, tmp_path):
    tool.miscompile(tmp_path, "wrong")
    report = tool.report("verify", "--", *client(TWINS, RUN_RIGHT))
    [found] = report["findings"]
    assert (report["exit"], report["exit_code"], report["stderr"]) == (1, 0, "3126.0\n")
    assert (found["kernel"], found["argument"], found["object"]) == ("right", 1, "out")
    assert (found["offset"], found["values"], found["explanation"]) == (16, 1, "none")
    assert (found["vectorized"], found["reference"]) == ("3126 (0x45436000)", "2 (0x40000000)")
    assert has(found, stored=1, line=line_of(TWINS, "void right"), work_item=[4], optimization="")
    assert "this is a fault of Lanewise" in tool.run("verify", "--", *client(TWINS, RUN_RIGHT)).stderr


SCALED = """
void put(global float *to, float value) {
    *to = value; }
kernel void pairs(global float *out, global const float *in, int n) {
    int i = get_global_id(0);
    if (i >= n) return;
    out[i] = 0;
    if (i >= 37) put(out + i, in[2 * i] * in[2 * i + 1]); }
kernel void counted(global float *out, global const float *in, int n) {
    atomic_inc((global int *)out + n);
    put(out + get_global_id(0), get_global_id(0) < 37 ? 0 : in[0] * in[1]); }
"""


def run_scaled(name):
    return f'assert launch("{name}", (256,), None, buffer([0] * 257, "f"), buffer([3] * 512, "f"), np.int32(256))'


@pytest.mark.parametrize(
    ("kernel", "optimization"),
    [("pairs", name) for name in ("interleaved-groups", "simplify", "free-tiles", "speculate")]
    + [("counted", "combine-atomics")],
)
def test_names_the_store_and_the_optimization_of_a_planted_miscompile(tool, tmp_path, kernel, optimization):
    tool.plant_fault(tmp_path, optimization)
    [found] = tool.report("verify", "--", *client(SCALED, run_scaled(kernel)))["findings"]
    assert has(found, optimization=optimization, file="<source>", line=line_of(SCALED, "*to = "), work_item=[37])


def test_the_cure_that_it_prints_works(tool, tmp_path):
    tool.plant_fault(tmp_path, "interleaved-groups")
    result = tool.run("verify", "--", *client(SCALED, run_scaled("pairs")))
    assert "  store:      <source>:3, by work-item (37)\n" in result.stderr
    assert "  cure:       LANEWISE_DISABLE=interleaved-groups" in result.stderr
    tool.env["LANEWISE_DISABLE"] = "interleaved-groups"
    assert tool.run("verify", "--", *client(SCALED, run_scaled("pairs"))).returncode == 0


def test_last_bits_are_a_note_unless_exactness_is_asked_for(tool, tmp_path):
    tool.miscompile(tmp_path, "close")
    report = tool.report("verify", "--", *client(TWINS, RUN_RIGHT))
    [found] = report["findings"]
    assert (report["exit"], found["severity"], found["explanation"], found["values"]) == (0, "note", "rounding", 16)
    assert tool.run("verify", "--exact", "--", *client(TWINS, RUN_RIGHT)).returncode == 1


MIXED = """
typedef float real;
typedef struct { int count; real sum[2]; double wide; } cell;
#define KERNEL(name, type, work) kernel void name(global type *out) { work; }
KERNEL(reals, real, *out = 1) KERNEL(close_reals, real, *out = 1.0000001f)
KERNEL(atomics, atomic_float, *(global real *)out = 1)
KERNEL(cells, cell, out[1] = ((cell){1 << 30, {1, 1}, 1}))
KERNEL(close_cells, cell, out[1] = ((cell){1 << 30, {1, 1.0000001f}, 1.0000000000000002}))
KERNEL(miscounted, cell, out[1] = ((cell){(1 << 30) + 1, {1, 1.0000001f}, 1}))
"""


@pytest.mark.parametrize(
    ("kernel", "other", "severity"),
    [
        ("reals", "close_reals", "note"),
        ("atomics", "close_reals", "note"),
        ("cells", "close_cells", "note"),
        ("cells", "miscounted", "error"),
    ],
)
def test_floats_are_known_behind_a_typedef_and_in_a_struct(tool, tmp_path, kernel, other, severity):
    tool.miscompile(tmp_path, other)
    command = client(MIXED, f'assert launch("{kernel}", (1,), None, buffer([0] * 12))')
    [found] = tool.report("verify", "--", *command)["findings"]
    assert found["severity"] == severity


def test_the_launch_that_differed_is_kept_and_its_replay_shows_the_same(tool, tmp_path):
    tool.plant_fault(tmp_path, "combine-atomics")
    command, capture = client(SCALED, f"{run_scaled('pairs')}\n{run_scaled('counted')}"), tmp_path / "capture"
    first = tool.report("verify", "--capture", capture, "--", *command)
    assert (first["launches"], first["capture"]["launches"]) == (2, 1)
    [found] = tool.report("verify", "--", tool.path, "replay", capture)["findings"]
    assert has(found, kernel="counted", optimization="combine-atomics", line=line_of(SCALED, "*to = "), work_item=[37])


ORDERED = """
kernel void race(global int *a) { int i = get_global_id(0); a[i + 1] = a[i] + 1; }
kernel void no_barrier(global int *a) { local int s[65]; int i = get_local_id(0); s[i + 1] = s[0] = 0;
    barrier(CLK_LOCAL_MEM_FENCE); s[i + 1] = s[i] + 1; a[i] = s[i + 1]; }
kernel void tickets(global int *a) { int i = get_global_id(0);
    int first = atomic_inc(a + 64); a[i] = first + atomic_inc(a + 64); }
"""


def test_says_what_could_explain_a_difference(tool):
    statements = 'for name in program.kernel_names.split(";"): assert launch(name, (64,), (64,), buffer([0] * 65))'
    report = tool.report("verify", "--", *client(ORDERED, statements))
    explanations = {found["kernel"]: found["explanation"] for found in report["findings"]}
    assert explanations == {"race": "race", "no_barrier": "group", "tickets": "atomics"}


HARMLESS = """
global int calls;
kernel void once(global int *a, global int *same, global ulong *address)
{
    int i = get_global_id(0);
    a[i] += 1;
    same[i] += sub_group_reduce_add(1) > 0;
    if (i == 0) {
        *address = (ulong)a;
        printf("call %d\\n", ++calls);
    }
}"""


def test_the_program_sees_each_launch_once(tool):
    statements = """
        a = buffer([0] * 32)
        for _ in range(2): assert launch("once", (32,), None, a, a, buffer([0, 0]))
        assert read(a) == [4] * 32"""
    result = tool.run("verify", "--", *client(HARMLESS, statements, "-cl-std=CL3.0"))
    assert (result.returncode, result.stdout) == (0, "call 1\ncall 2\n")
    assert result.stderr == "Verified 2 launches: 0 differed.\n"


def test_system_memory_is_skipped_and_says_so(tool):
    statements = 'assert launch("race", (1,), None, cl.SVM(np.zeros(2, np.int32)))'
    report = tool.report("verify", "--", *client(ORDERED, statements))
    assert (report["exit"], report["skipped_launches"], report["findings"][0]["type"]) == (0, 1, "skipped")


def test_a_kernel_that_reads_the_clock_is_not_blamed_on_the_compiler(tool):
    source = "kernel void k(global ulong *time) { *time = clock_read_device(); }"
    report = tool.report(
        "verify", "--", *client(source, 'assert launch("k", (1,), None, buffer([0, 0]))', "-cl-std=CL3.0")
    )
    [found] = report["findings"]
    assert (report["exit"], found["type"], "clock" in found["reason"]) == (0, "skipped", True)


def test_the_benchmark_kernels_pass(tool):
    report = tool.report("verify", "--", *BENCHMARKS)
    assert (report["findings"], report["launches"], report["exit"]) == ([], 22, 0), report["stderr"]
