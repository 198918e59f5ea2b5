"""`lanewise check` pins down bad accesses and missed barriers, and lets right kernels be."""

import os

import pytest
from tools import BENCHMARKS, client, has, line_of


def faults_of(tool, source, statements, options=""):
    report = tool.report("check", "--", *client(source, statements, options))
    assert report["exit_code"] == 0, report["stderr"]
    assert report["exit"] == bool(report["faults"])
    return {fault["kernel"]: fault for fault in report["faults"]}


SPARSE = """
kernel void product(global float *y, global const int *row_start, global const int *column, global const float *x)
{
    int row = get_global_id(0);
    float sum = 0;
    for (int at = row_start[row]; at < row_start[row + 1]; at++)
        sum += x[column[at]];
    y[row] = sum;
}"""
ONE_WILD_COLUMN = """
    column = np.arange(200) % 100
    column[2 * 37 + 1] = 1_000_000_000
    y = buffer([-1] * 100, np.float32)
    assert not launch("product", (100,), None, y, buffer(range(0, 202, 2)), buffer(column), buffer([1] * 100, "f"))
    queue = cl.CommandQueue(context)
    assert read(y, np.float32) == [-1 if row == 37 else 2 for row in range(100)]"""


def test_one_wild_column_index(tool):
    fault = faults_of(tool, SPARSE, ONE_WILD_COLUMN)["product"]
    assert has(fault, kind="out-of-bounds", access="read", line=line_of(SPARSE, "sum +="), work_item=[37], work_items=1)
    assert has(fault, argument=3, object="x", memory="global", offset=4_000_000_000, bytes=4, size=400)


ROW_SUMS = """
kernel void sums(global float *y, global const float *x, global const int *start, int past)
{
    int row = get_global_id(0), own[2] = {0};
    float sum[2] = {0};
    for (int at = start[row]; at < start[row + 1]; at++) {
        float square;
        if (at & 1) square = x[at] * x[at]; else square = 1;
        sum[0] += x[at] * x[at + 1], sum[1] += square;
    }
    y[row] = sum[0] - sum[1] + (past ? own[2] : 0);
}"""
SUMS_LAUNCH = """
    x, y = buffer(np.random.default_rng(0).random({floats}), "f"), buffer([0] * 16)
    launch("sums", (16,), None, y, x, buffer(range(0, 1700, 100)), np.int32({past}))
    queue = cl.CommandQueue(context)
    print(read(y))"""


@pytest.mark.parametrize("options", ["", "-cl-fast-relaxed-math"])
def test_sums_have_the_digits_of_a_normal_run(tool, options):
    command = client(ROW_SUMS, SUMS_LAUNCH.format(floats=1601, past=0), options)
    normal, *checked = (tool.run(*words, "--", *command) for words in (["run"], ["check"], ["check", "--all"]))
    assert normal.stdout and [(each.returncode, each.stdout) for each in checked] == [(0, normal.stdout)] * 2


def test_faults_in_and_beside_reordered_sums(tool):
    for floats, past, text in [(1550, 0, "sum[0] +="), (1601, 1, "own[2] :")]:
        fault = faults_of(tool, ROW_SUMS, SUMS_LAUNCH.format(floats=floats, past=past), "-cl-fast-relaxed-math")["sums"]
        assert has(fault, kind="out-of-bounds", line=line_of(ROW_SUMS, text))


def test_the_report_as_text(tool):
    result = tool.run("check", "--", *client(SPARSE, ONE_WILD_COLUMN))
    assert result.returncode == 1
    assert result.stderr == (
        "<source>:7: error: out-of-bounds access in kernel product\n"
        "  work-item:  (37)\n"
        "  access:     read of 4 bytes at offset 4000000000\n"
        "  argument:   3 (x), 400 bytes of global memory\n"
        "Checked 1 launch: 1 failed.\n"
    )


CALL_TREE = (
    "void level0(global int *p, int *own, int n) {\n own[n] = 1;\n p[get_global_id(0)] += 1;\n}\n"
    + "".join(
        f"void level{i + 1}(global int *p, int *own, int n) {{ if (n > 9) level{i}(p, own, 1); level{i}(p, own, n); }}"
        for i in range(30)
    )
    + """kernel void shifted(global int *a, int n) { int own[4]; level30(a + 1, own, n); a[get_global_id(0)] = 7; }
    kernel void indexed(global int *a, int n) { int own[4]; level30(a, own, n); }"""
)
CALL_TREE_LAUNCHES = """
    a = buffer([0] * 8)
    assert not launch("shifted", (8,), None, a, np.int32(3))
    queue = cl.CommandQueue(context)
    assert read(a)[7] == 1
    assert not launch("indexed", (8,), None, a, np.int32(4))"""


def test_a_fault_deep_in_calls_that_stay_names_its_object_and_ends_the_work_item(tool):
    faults = faults_of(tool, CALL_TREE, CALL_TREE_LAUNCHES)
    assert has(faults["shifted"], line=line_of(CALL_TREE, "+= 1"), work_item=[7], work_items=1, object="a", offset=32)
    assert has(faults["indexed"], line=line_of(CALL_TREE, "own[n]"), work_items=8, object="own", offset=16, size=16)


OVERRUNS = """
constant int table[3] = {1, 2, 3};
struct view { global int *data; };
struct four { int values[4]; };
void put(int *array, int at) { array[at] = 1; }
#define K(name) kernel void name(global int *a, global int *b, local int *shared, int n)
#define ID get_global_id(0)
K(local_array) { local int tile[8], next[8]; next[ID] = 0;
    tile[ID + 1] = 1;
    barrier(CLK_LOCAL_MEM_FENCE); a[ID] = tile[ID] + next[ID]; }
K(local_argument) { shared[ID + 2] = 1; }
K(private_array) { int mine[4] = {0}; mine[n] = 1; a[ID] = mine[0]; }
K(private_constant_index) { int mine[4] = {0}; put(mine, 4); a[ID] = mine[0]; }
K(constant_table) { a[ID] = table[ID]; }
K(before_start) { a[ID] = b[(int)ID - 1]; }
K(chosen_pointer) { global int *p = ID == 5 ? b : a; for (int i = 0; i < n; i++) p++; *p = 1; }
K(vector) { a[ID] = vload4(ID / 4, b).w; }
K(atomic) { atomic_inc(b + ID); }
K(copy) { ((global struct four *)b)[1] = ((global struct four *)a)[0]; }
K(in_struct) { struct view v = {b}; v.data[ID] = 1; }
K(from_table) { global int *rows[2] = {a, b}; rows[n & 1][0] = 1; rows[n / 4][ID] = 1; }
K(null_buffer) { a[ID] = b[2]; }
"""


def test_every_kind_of_memory_and_access(tool):
    faults = faults_of(
        tool,
        OVERRUNS,
        """
        a, b, shared = buffer([0] * 16), buffer([0] * 4), cl.LocalMemory(32)
        names = program.kernel_names.split(";")
        assert not any(launch(n, (8,), (8,), a, None if "null" in n else b, shared, np.int32(4)) for n in names)""",
    )
    assert has(faults["local_array"], line=line_of(OVERRUNS, "tile[ID + 1]"), memory="local", object="tile")
    assert has(faults["local_array"], access="write", work_item=[7], offset=32, size=32)
    assert has(faults["local_argument"], argument=2, memory="local", work_item=[6], work_items=2, offset=32, size=32)
    assert has(faults["private_array"], memory="private", offset=16, size=16, work_items=8)
    assert has(faults["private_constant_index"], line=line_of(OVERRUNS, "void put"), offset=16, size=16)
    assert has(faults["constant_table"], memory="constant", object="table", work_item=[3], offset=12, size=12)
    assert has(faults["before_start"], argument=1, work_item=[0], offset=-4)
    assert has(faults["chosen_pointer"], argument=1, work_item=[5], work_items=1, offset=16)
    assert has(faults["vector"], line=line_of(OVERRUNS, "vload4"), work_item=[4], argument=1)
    assert has(faults["atomic"], access="atomic operation", work_item=[4])
    assert has(faults["copy"], access="write", offset=16, bytes=16)
    assert has(faults["in_struct"], kind="out-of-bounds", argument=1, offset=16)
    assert has(faults["from_table"], kind="stray", work_item=[4], argument=1, offset=16)
    assert has(faults["null_buffer"], kind="null", argument=1, object="b", offset=8, line=line_of(OVERRUNS, "K(null"))


def test_a_sub_buffer_ends_where_it_ends_and_the_write_is_not_made(tool):
    statements = """
        whole = buffer([0] * 64)
        assert not launch("fill", (4, 3), None, whole.get_sub_region(0, 40))
        queue = cl.CommandQueue(context)
        assert read(whole) == [1] * 10 + [0] * 54"""
    source = "kernel void fill(global int *a) { a[get_global_id(1) * 4 + get_global_id(0)] = 1; }"
    assert has(faults_of(tool, source, statements)["fill"], work_item=[2, 2], offset=40, size=40)


BARRIERS = """
#define WAIT barrier(CLK_LOCAL_MEM_FENCE)
kernel void early_return(global int *a) { if (get_global_id(0) >= 13) return;
    WAIT; /* missed */ }
kernel void first_leaves(global int *a) { if (get_local_id(0)) WAIT; }
kernel void two_barriers(global int *a) {
    if (get_local_id(0) < 3) { a[0] = 1; WAIT; }
    else { WAIT; a[1] = 1; } }
kernel void uneven_loop(global int *a) { for (int i = 0; i < 2 + (get_global_id(0) != 9); i++) WAIT; }
kernel void whole_groups(global int *a) { for (int i = 0; i < get_group_id(0); i++) WAIT; }
"""


def test_missed_barriers(tool):
    statements = """
        names = program.kernel_names.split(";")
        assert [name for name in names if launch(name, (16,), (8,), buffer([0, 0]))] == ["whole_groups"]"""
    faults = faults_of(tool, BARRIERS, statements)
    assert has(faults["early_return"], kind="barrier", line=line_of(BARRIERS, "missed"), work_item=[13])
    assert has(faults["first_leaves"], line=line_of(BARRIERS, "first_leaves"), work_item=[0], other_line=None)
    assert has(faults["two_barriers"], line=line_of(BARRIERS, "< 3"), other_line=line_of(BARRIERS, "else"))
    assert has(faults["uneven_loop"], work_item=[9])


RIGHT = """
global int total, *to_total = &total;
constant int small[2] = {1, 2}, large[3] = {3, 4, 5};
kernel void pointers(global int *a, int n)
{
    local int shared[4];
    int mine[2] = {6, 7}, i = get_local_id(0);
    shared[i] = i;
    barrier(CLK_LOCAL_MEM_FENCE);
    int *anywhere[3] = {a + 7, shared, mine};
    constant int *tables[2] = {small, large};
    global int *before = a - 100;
    atomic_inc(to_total);
    before[100 + get_global_id(0)] = anywhere[n - 1][0] + anywhere[n][1] + anywhere[n + 1][1] + tables[n][2]
        + work_group_reduce_add(1) + sub_group_broadcast(i, 0) % 1;
}"""


def test_no_alarm_on_right_uses_of_pointers_and_uneven_groups(tool):
    statements = """
        a = buffer([0] * 7 + [100])
        assert launch("pointers", (7,), (4,), a, np.int32(1))
        assert read(a) == [117] * 4 + [116] * 3 + [100]"""
    assert faults_of(tool, RIGHT, statements, "-cl-std=CL3.0") == {}


def test_shared_virtual_memory_has_the_bounds_of_its_allocation(tool):
    statements = """
        values = cl.fsvm_empty(context, 16, np.int32)
        assert launch("back", (4,), None, cl.SVM(values[4:]))
        assert not launch("back", (5,), None, cl.SVM(values[3:]))"""
    source = "kernel void back(global int *a) { a[-(int)get_global_id(0)] = 1; }"
    assert has(faults_of(tool, source, statements)["back"], work_item=[4], offset=-4, size=64)


def test_a_repeated_fault_is_shown_once_and_odd_file_names_stay_text(tool, tmp_path):
    name = b'caf\xe9 "a".cl'
    (tmp_path / os.fsdecode(name)).write_text("kernel void k(global int *a) { a[1] = 0; }")
    (tmp_path / "outer.h").write_bytes(b"#include <%s>" % name)
    statements = 'for _ in range(3): launch("k", (1,), None, buffer([0]))'
    report = tool.report("check", "--", *client("#include <outer.h>", statements, ["-I", str(tmp_path)]))
    [fault] = report["faults"]
    assert fault["file"].endswith('/caf\ufffd "a".cl')
    assert report["failed_launches"] == 3


def test_no_alarm_on_the_benchmark_kernels(tool):
    report = tool.report("check", "--", *BENCHMARKS)
    assert has(report, faults=[], launches=22, exit=0), report["stderr"]
