"""`lanewise check --all` pins down races, unset values and tolerated faults, and lets right kernels be."""

import planted
import pytest
from tools import BENCHMARKS, Tool, client, has, line_of

LAUNCH_ALL = f'for name in program.kernel_names.split(";"): assert launch(name, {planted.arguments()}), name'


def findings_of(tool, source, statements=LAUNCH_ALL, options="", checks=("--all",)):
    """A list for each kernel that has any."""
    report = tool.report("check", *checks, "--", *client(source, statements, options))
    assert report["exit_code"] == 0, report["stderr"]
    assert report["exit"] == any(found["severity"] == "error" for found in report["faults"])
    kernels = {found["kernel"] for found in report["faults"]}
    return {kernel: [found for found in report["faults"] if found["kernel"] == kernel] for kernel in kernels}


# A kernel that uses sub-groups is checked in lanes, and any other at width 1.
@pytest.fixture(scope="module", params=["width 1", "lanes"])
def found(build_dir, request):
    lanes = "#undef ID\n#define ID (get_global_id(0) + get_sub_group_local_id() / 99)"
    source = (
        planted.SOURCE.replace("\nK(reduction)", f"{lanes}\nK(reduction)")
        if request.param == "lanes"
        else planted.SOURCE
    )
    return source, findings_of(Tool(build_dir), source)


@pytest.mark.parametrize(
    ("kernel", "kind"),
    [(name, "race") for name in planted.kernels_in(planted.RACES)]
    + [(name, "uninitialized") for name in planted.kernels_in(planted.UNSET)],
)
def test_a_planted_fault_has_both_its_lines(found, kernel, kind):
    source, findings = found
    errors = [
        (at["kind"], at["line"], at["other_line"]) for at in findings.get(kernel, []) if at["severity"] == "error"
    ]
    assert errors == [(kind, line_of(source, f"/* {kernel} */"), line_of(source, f"/* {kernel} too */"))]


def test_right_kernels_have_no_findings(found):
    _, findings = found
    assert {name: findings[name] for name in planted.kernels_in(planted.RIGHT) if name in findings} == {}


def test_findings_name_work_items_and_objects(found):
    first = {kernel: findings[0] for kernel, findings in found[1].items()}
    assert has(first["two_groups"], work_item=[3], other_work_item=[19], argument=0, offset=20, memory="global")
    assert has(first["reduction"], access="write", other_access="read", object="shared", memory="local")
    assert has(first["cleared_by_all"], access="write", other_access="atomic operation", object="bins")
    assert has(first["byte_in_word"], work_item=[0], other_work_item=[40], offset=11)
    assert has(first["counter"], object="count", memory="private", work_item=[0], use="store")
    assert has(first["one_branch"], object="limit", work_item=[37], use="branch")
    assert has(first["first_group_only"], argument=2, memory="local", work_item=[16])
    assert has(first["as_index"], use="address")


ONE_OF_EACH = """kernel void k(global int *out, int n)
{
    int count, i = get_global_id(0);
    count += n;
    out[i / 2] = count + i;
    out[2] = 7;
    *(global int *)((global char *)out + 13 + 4 * i) = n * i;
}"""
LAUNCH_ONE = 'for _ in range(2): assert launch("k", (4,), None, buffer([0] * 8), np.int32(2**30))'


def test_the_report_as_text(tool):
    result = tool.run("check", "--all", "--", *client(ONE_OF_EACH, LAUNCH_ONE))
    assert result.returncode == 1
    assert result.stderr == (
        "<source>:5: error: race in kernel k\n"
        "  access:     write by work-item (0) at <source>:5\n"
        "  against:    write by work-item (1) at <source>:5\n"
        "  place:      offset 0\n"
        "  argument:   0 (out), in global memory\n"
        "<source>:6: note: race between writes of the same value in kernel k\n"
        "  access:     write by work-item (0) at <source>:6\n"
        "  against:    write by work-item (1) at <source>:6\n"
        "  place:      offset 8\n"
        "  argument:   0 (out), in global memory\n"
        "<source>:4: error: read of an uninitialized value in kernel k\n"
        "  work-item:  (0)\n"
        "  object:     count, in private memory\n"
        "  use:        the value goes to global memory at <source>:5\n"
        "<source>:7: note: misaligned access in kernel k\n"
        "  work-item:  (0)\n"
        "  access:     write of 4 bytes at offset 13, which is no multiple of 4\n"
        "  argument:   0 (out), in global memory\n"
        "<source>:7: note: signed overflow in kernel k\n"
        "  work-item:  (2)\n"
        "  operation:  1073741824 * 2 does not fit 32 bits\n"
        "Checked 2 launches: 2 errors, 3 notes.\n"
    )


@pytest.mark.parametrize(
    ("checks", "kinds"), [((), []), (("--races",), ["race", "same-value"]), (("--uninitialized",), ["uninitialized"])]
)
def test_each_option_finds_its_own(tool, checks, kinds):
    assert [at["kind"] for at in findings_of(tool, ONE_OF_EACH, LAUNCH_ONE, checks=checks).get("k", [])] == kinds


def test_a_replay_has_the_findings_of_its_application(tool, tmp_path):
    command = client(ONE_OF_EACH, LAUNCH_ONE)
    assert tool.run("trace", "--capture", tmp_path, "--", *command).returncode == 0
    direct, replayed = (tool.run("check", "--all", "--", *each) for each in (command, [tool.path, "replay", tmp_path]))
    assert (replayed.returncode, replayed.stderr) == (1, direct.stderr)


NOTES = (
    planted.PREAMBLE
    + """
K(odd_private) { uchar text[16] = {0}; *(uint *)(text + n) = ID; out[ID] = text[4]; }
K(odd_constant_offset) { uint words[4] = {0}; *(uint *)((uchar *)words + 1) = ID; out[ID] = words[1]; }
struct text { int length; uchar bytes[16]; };
K(odd_member) { if (ID == 0) *(global uint *)&((global struct text *)out)->bytes[n] = 1; }
K(odd_local) { local uchar bytes[8]; if (LID == 0) *(local uint *)&bytes[1] = n; }
K(odd_vector) { out[ID] = ((global const int4 *)(in + 1))[0].w; }
K(wide_overflow) { out[ID] = (LONG_MIN + in[ID] - n) >> 60; }
K(all_write_and_read) { local int size; size = n; out[ID] = size + get_sub_group_id(); }
struct __attribute__((packed)) tight { char tag; int value; };
K(defined) { local struct tight own; if (LID == 0) own.value = n; WAIT; out[ID] = own.value
    + vload4(0, in + 1).w + ((global const struct tight *)in)[1].value % 9 + (n * 0x7fffffffu) % 9
    + mul_hi(INT_MAX, n) + add_sat(INT_MAX, n) % 9; }
"""
)


def test_what_is_tolerated_is_only_a_note(tool):
    found = {kernel: only for kernel, [only] in findings_of(tool, NOTES).items()}
    assert {at["severity"] for at in found.values()} == {"note"}
    assert has(found.pop("odd_private"), kind="misaligned", line=line_of(NOTES, "odd_private"), object="text", offset=3)
    assert has(found.pop("odd_constant_offset"), kind="misaligned", object="words", offset=1, access="write")
    assert has(found.pop("odd_member"), kind="misaligned", argument=0, offset=7, alignment=4)
    assert has(found.pop("odd_local"), kind="misaligned", memory="local", offset=1)
    assert has(found.pop("odd_vector"), kind="misaligned", argument=1, offset=4, bytes=16, alignment=16)
    assert has(found.pop("wide_overflow"), kind="overflow", operator="-", operands=[1 - 2**63, 3], bytes=8)
    assert has(found.pop("all_write_and_read"), kind="same-value", object="size")
    assert found == {}


HABITS = (
    planted.PREAMBLE
    + """
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define LANE get_sub_group_local_id()
K(float_sum) { int old = out[0], seen;
    while ((seen = atomic_cmpxchg(out, old, as_int(as_float(old) + 1))) != old) old = seen; }
K(peek) { if (in[ID] > out[n]) atomic_max(out + n, in[ID]); atomic_min(out, -in[ID]); }
K(lock) { while (atomic_cmpxchg(out, 0, 1)) {} out[1] += ID; atomic_xchg(out, 0); }
K(last_group_sums) { local int is_last; out[1 + ID] = in[ID]; WAIT;
    if (LID == 0) is_last = atomic_inc(out) == 3;
    WAIT; if (is_last) { out[100 + LID] = out[1 + LID]; if (LID == 0) out[0] = 0; } }
K(last_of_the_last) { local int done; if (LID == 0) done = 0; WAIT; out[1 + ID] = 1;
    if (atomic_inc(&done) == 15 && atomic_inc(out) == 3) out[100] = out[1] + out[50]; }
K(flags) { volatile global int *ready = out; int group = get_group_id(0); if (LID) return;
    if (group) while (!ready[group - 1]) {}
    out[9 + group] = out[8 + group] + 1; mem_fence(CLK_GLOBAL_MEM_FENCE); ready[group] = 1; }
K(ordered_flags) { global atomic_int *ready = (global atomic_int *)out; if (ID) while (!atomic_load(ready + ID - 1)) {}
    out[65 + ID] = out[64 + ID] + 1; atomic_store(ready + ID, 1); }
K(sub_group_exchange) { shared[LID] = in[ID]; sub_group_barrier(CLK_LOCAL_MEM_FENCE); out[ID] = shared[LID - LANE]; }
K(broadcasts) { int a, b; if (LANE == 0) a = n; if (LID == 5) b = n;
    out[ID] = sub_group_broadcast(a, 0) + work_group_broadcast(b, 5); }
K(group_functions) { out[ID] = work_group_reduce_add(n) + work_group_scan_inclusive_max((long)n) + work_group_any(n)
    + sub_group_scan_exclusive_add(n) + sub_group_any(n); }
CALL void add(int *to, const int *from) { *to = *from + 1; }
K(generic_pointers) { int own; add(&own, in + ID); add(shared + LID, &own); add(out + ID, shared + LID);
    int *anywhere[3] = {&own, shared + LID, out + ID}; *anywhere[LID % 3] += 1; }
K(library) { float whole, cosine; int sign; float4 v; v.xy = (float2)(n, 2);
    out[ID] = fract(1.5f * n, &whole) + sincos(whole, &cosine) + lgamma_r(cosine, &sign) + sign + fabs(v * 2).y; }
K(bytes_of_a_union) { union { uint word; uchar bytes[4]; } u;
    u.bytes[0] = n; u.bytes[1] = 2; out[ID] = u.word & 0xffff; }
K(moved) { int a[8]; a[0] = a[1] = n; __builtin_memmove(a + 1, a, 4 * n); out[ID] = a[n - 1]; }
K(float_atomics) { local atomic_float sum; local atomic_half small[2];
    if (LID < 2) atomic_store(small + LID, (half)0); if (LID == 0) atomic_init(&sum, 0); WAIT;
    atomic_fetch_add(&sum, 1.0f); atomic_fetch_max(small + LID % 2, (half)n); WAIT;
    atomic_fetch_add((global atomic_double *)out, atomic_load(&sum) + (double)atomic_load(small)); }
K(some_lanes) { int own; if (LID % 3) own = n;
    if (LID % 3) out[ID] = sub_group_non_uniform_scan_exclusive_add(own) + sub_group_clustered_reduce_min(own, 4); }
__attribute__((intel_reqd_sub_group_size(32)))
K(blocks) { global uint *row = (global uint *)out + 64 * get_group_id(0); uint next;
    intel_sub_group_block_write2(row, (uint2)(n));
    out[512 + ID] = intel_sub_group_block_read(row) + intel_sub_group_shuffle_down((uint)n, next, LID < 15); }

K(wrong_float_sum) { local atomic_float sum; atomic_fetch_add(&sum, 1.0f); WAIT; out[ID] = atomic_load(&sum); }
K(wrong_block) { intel_sub_group_block_write((global uint *)out, ID); }
K(wrong_past_the_sub_group) { shared[LID] = 0; WAIT; shared[LID] = 1; sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    out[ID] = shared[LID] + out[63 - ID]; }
K(wrong_outside_the_lock) { while (atomic_cmpxchg(out, 0, 1)) {} atomic_xchg(out, 0); out[1] += ID; }
K(wrong_scope) { local int count; if (LID == 0) count = 0; WAIT;
    if (atomic_inc(&count) == 15) out[0] += 1; atomic_xchg(shared, 1); }
K(wrong_lane) { int a; if (LANE != 0) a = n; out[ID] = sub_group_broadcast(a, 0); }
K(wrong_generic) { int own; add(out + ID, &own); }
K(wrong_printed) { int own; if (ID == 9) printf("%d", own); }
"""
)


def test_atomics_group_functions_and_calls_raise_no_false_alarm(tool):
    kinds = {
        name: {at["kind"] for at in found} for name, found in findings_of(tool, HABITS, options="-cl-std=CL3.0").items()
    }
    races = {f"wrong_{name}": {"race"} for name in ("past_the_sub_group", "outside_the_lock", "scope", "block")}
    assert kinds == races | {f"wrong_{name}": {"uninitialized"} for name in ("lane", "generic", "printed", "float_sum")}


def test_ids_in_uneven_groups_with_an_offset_and_one_buffer_given_twice(tool):
    source = """kernel void k(global int *out, global const int *in) { barrier(CLK_GLOBAL_MEM_FENCE);
        if (get_global_id(0) == 15 && get_global_id(1) == 24) out[1] = 1;
        if (get_global_id(0) == 16 && get_global_id(1) == 21) out[0] = in[1]; }"""
    statements = "a = buffer([0, 0]); program.k(queue, (7, 5), (4, 3), a, a, global_offset=(10, 20)).wait()"
    [race] = findings_of(tool, source, statements, "-cl-std=CL3.0")["k"]
    assert has(race, line=2, work_item=[15, 24], other_line=3, other_work_item=[16, 21], offset=4)


REACHED = """
kernel void pixels(write_only image2d_t to, read_only image2d_t from, int step) { int x = get_global_id(0);
    write_imagef(to, (int2)(x / step, 1), read_imagef(from, (int2)(x / 2, 0)) + x); }
kernel void linked(global const int *values, global const ulong *link, int step) { int x = get_global_id(0);
    ((global int *)*link)[x] = values[x + step]; }
"""


@pytest.mark.parametrize("races", [False, True])
def test_images_and_memory_behind_pointers(tool, races):
    statements = f"""
        form = cl.ImageFormat(cl.channel_order.R, cl.channel_type.FLOAT)
        images = [cl.Image(context, cl.mem_flags.READ_WRITE, form, (8, 2)) for _ in range(2)]
        assert launch("pixels", (8,), None, *images, np.int32({1 + races}))
        values = cl.fsvm_empty(context, 9, np.int32)
        linked = program.linked
        import ctypes
        listed = ctypes.c_void_p(values.ctypes.data)
        tell = ctypes.CDLL("libOpenCL.so.1").clSetKernelExecInfo
        assert tell(ctypes.c_void_p(linked.int_ptr), 0x11B6, ctypes.c_size_t(8), ctypes.byref(listed)) == 0  # SVM_PTRS
        linked(queue, (8,), None, cl.SVM(values), buffer([listed.value], np.uint64), np.int32({races:d})).wait()"""
    found = findings_of(tool, REACHED, statements)
    assert set(found) == ({"pixels", "linked"} if races else set())
    if races:
        assert has(found["pixels"][0], kind="race", line=3, argument=0, offset=32, other_work_item=[1])
        assert has(found["linked"][0], kind="race", line=5, work_item=[1], other_work_item=[0])


def test_a_bad_index_still_fails_the_launch_and_its_cause_is_found_too(tool):
    source = "kernel void k(global int *a) { global int *p; if (a[0]) p = a;\n *p = 1; }"
    found = findings_of(tool, source, 'assert not launch("k", (1,), None, buffer([0]))')["k"]
    assert [(at["kind"], at["line"]) for at in found] == [("uninitialized", 2), ("null", 2)]


def test_the_check_keeps_to_its_memory_and_says_what_that_cost(tool):
    source = "kernel void k(global int *a) { a[get_global_id(0) + 1] = 1; if (get_global_id(0) < 2) a[0] += 1; }"
    statements = """
        import resource
        a = buffer(np.zeros(2**22 + 1))
        assert launch("k", (64,), None, buffer([0] * 65))
        before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        assert launch("k", (2**22,), None, a)
        assert resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before < 64 * 1024  # all would take 160 MiB"""
    found = findings_of(tool, source, statements, checks=("--races", "--memory-limit", "8M"))["k"]
    assert {(at["kind"], at["severity"]) for at in found} == {("race", "error"), ("incomplete", "warning")}


@pytest.mark.parametrize("size", ["0", "", "2X", "-1", "9" * 30])
def test_a_wrong_size_is_refused(tool, size):
    result = tool.run("check", "--all", f"--memory-limit={size}", "--", "true")
    assert (result.returncode, f"--memory-limit {size}: " in result.stderr) == (2, True)


def test_no_race_or_unset_value_in_the_benchmark_kernels(tool):
    report = tool.report("check", "--all", "--", *BENCHMARKS, "--share", "16")
    assert has(report, faults=[], launches=22, exit=0), report["stderr"]
