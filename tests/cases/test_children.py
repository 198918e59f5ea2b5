"""Device-side enqueue."""

import numpy as np
import pyopencl as cl
import pytest
from launching import run, upload
from numpy.testing import assert_array_equal

CL2 = "-cl-std=CL2.0"
ENQUEUE = "#define ENQUEUE(...) enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, __VA_ARGS__)\n"
pytestmark = pytest.mark.usefixtures("default_queue")


@pytest.mark.parametrize("options", [CL2, "", "-cl-std=CL3.0 -g -cl-opt-disable"])
def test_a_kernel_sorts_by_enqueueing_itself(queue, options):
    data = np.random.default_rng(0).permutation(20000).astype(np.int32)
    source = """kernel void k(global int *a, int n) {
        int low = 0, pivot = a[n - 1];
        for (int i = 0; i < n; i++) if (a[i] <= pivot) { int t = a[i]; a[i] = a[low]; a[low++] = t; }
        if (low > 2) ENQUEUE(ndrange_1D(1), ^{ k(a, low - 1); });
        if (n - low > 1) ENQUEUE(ndrange_1D(1), ^{ k(a + low, n - low); }); }"""
    run(queue, ENQUEUE + source, (1,), None, data, np.int32(len(data)), options=options)
    assert_array_equal(data, np.arange(20000))


def test_a_child_has_its_range_its_local_memory_and_what_it_has_captured(queue):
    out = np.zeros((3, 6, 10), np.int32)
    source = """constant int table[2] = {0, 1000}; global int base = 7;
        kernel void k(global int *out) {
        int layer = get_global_id(0); struct { char c; long16 v; } wide = {1, 10000 * layer};
        constant int *from = table;
        size_t offset[] = {2, 1}, size[] = {10, 6}, group[] = {4, 3};
        ENQUEUE(ndrange_2D(offset, size, group), ^(local void *memory) {
            local int *row = (local int *)memory + 4 * get_local_id(1);
            row[get_local_id(0)] = get_global_id(0); barrier(CLK_LOCAL_MEM_FENCE);
            out[(layer * 6 + get_global_id(1) - 1) * 10 + get_global_id(0) - 2] =
                row[get_local_size(0) - 1] + wide.v.sf + from[wide.c] + base; }, 48u); }"""
    run(queue, ENQUEUE + source, (3,), None, out, options=CL2)
    last = np.minimum(np.arange(10) | 3, 9) + 2
    assert_array_equal(out, np.broadcast_to(last + 1007 + 10000 * np.arange(3)[:, None, None], out.shape))


def test_an_event_completes_with_the_descendants_of_its_launch(queue):
    log = np.zeros(8, np.int64)
    source = """void note(global long *log, int what) { log[++log[0]] = what; }
        kernel void k(global long *log) {
        clk_event_t gate = create_user_event(), first, mark; ndrange_t one = ndrange_1D(1);
        ENQUEUE(one, 1, &gate, &first, ^{ note(log, 2); ENQUEUE(one, ^{ ENQUEUE(one, ^{ note(log, 3); }); }); });
        enqueue_marker(get_default_queue(), 1, &first, &mark);
        ENQUEUE(one, 1, &mark, 0, ^{ note(log, 4); });
        ENQUEUE(one, ^{ note(log, 1); set_user_event_status(gate, CL_COMPLETE); release_event(gate); });
        capture_event_profiling_info(first, CLK_PROFILING_COMMAND_EXEC_TIME, log + 6);
        log[5] = is_valid_event(first) + 2 * is_valid_event(CLK_NULL_EVENT);
        log[5] += 4 * (get_default_queue() == CLK_NULL_QUEUE);
        release_event(first); release_event(mark); }"""
    run(queue, ENQUEUE + source, (1,), None, log, options=CL2)
    assert log[:6].tolist() == [4, 1, 2, 3, 4, 1]
    assert 0 < log[6] < log[7]


@pytest.mark.parametrize("options", [CL2, "-cl-std=CLC++2021"])
def test_a_queue_compares_with_zero(queue, options):
    out = np.zeros(1, np.int32)
    source = """int is_null(queue_t queue) { return (queue == 0) + 2 * (0 != queue) + 4 * (queue == CLK_NULL_QUEUE); }
        kernel void k(global int *out) { *out = is_null(CLK_NULL_QUEUE); }"""
    run(queue, source, (1,), None, out, options=options)
    assert out.tolist() == [5]


@pytest.mark.parametrize(
    ("call", "code"),
    [
        ("enqueue_kernel(CLK_NULL_QUEUE, 0, ndrange_1D(1), ^{ *out = 1; })", "CLK_INVALID_QUEUE"),
        ("ENQUEUE(ndrange_1D(1 << 20, 1 << 20), ^{ *out = 1; })", "CLK_INVALID_NDRANGE"),
        ("ENQUEUE(ndrange_1D(1), 1, &none, 0, ^{ *out = 1; })", "CLK_INVALID_EVENT_WAIT_LIST"),
        ("ENQUEUE(ndrange_1D(1), ^(local void *p) { *out = 1; }, 0u)", "CLK_INVALID_ARG_SIZE"),
        ("ENQUEUE(ndrange_1D(1), ^(local void *p) { *out = 1; }, ~0u)", "CLK_OUT_OF_RESOURCES"),
    ],
)
@pytest.mark.parametrize("debugged", [False, True])
def test_a_wrong_enqueue_runs_nothing_and_is_precise_when_debugged(queue, call, code, debugged):
    out, code = np.zeros(2, np.int32), code if debugged else "CLK_ENQUEUE_FAILURE"
    source = f"kernel void k(global int *out) {{ clk_event_t none = CLK_NULL_EVENT; out[1] = {call} == {code}; }}"
    run(queue, ENQUEUE + source, (1,), None, out, options=CL2 + " -g" * debugged)
    assert out.tolist() == [0, 1]


@pytest.mark.parametrize("ending", ["", "set_user_event_status(gate, -1);"])
def test_a_child_that_can_never_start_fails_the_launch(queue, ending):
    source = f"""kernel void k(global int *out) {{ clk_event_t gate = create_user_event();
        ENQUEUE(ndrange_1D(1), 1, &gate, 0, ^{{ out[0] = 1; }});
        ENQUEUE(ndrange_1D(1), ^{{ out[1] = 1; }}); {ending} }}"""
    out = np.zeros(2, np.int32)
    buffer = upload(queue, out)
    with pytest.raises(cl.Error):
        cl.Program(queue.context, ENQUEUE + source).build(CL2).k(queue, (1,), None, buffer).wait()
    cl.enqueue_copy(cl.CommandQueue(queue.context), out, buffer)
    assert out.tolist() == [0, 1]


@pytest.mark.filterwarnings("ignore:Pre-build attribute")
def test_blocks_survive_linking_and_binaries_and_have_no_names(queue):
    parts = [
        cl.Program(queue.context, ENQUEUE + text).compile(CL2)
        for text in (
            "void fill(global int *p) { ENQUEUE(ndrange_1D(4), ^{ p[get_global_id(0)] = 1; }); }",
            """void fill(global int *p); kernel void k(global int *p) { fill(p); void (^last)(void) = ^{ p[4] = 2; };
            ENQUEUE(ndrange_1D(1), last); p[5] = get_kernel_work_group_size(last); }""",
        )
    ]
    binaries = cl.link_program(queue.context, parts).binaries
    program = cl.Program(queue.context, [queue.device], binaries).build()
    out = np.zeros(6, np.int32)
    buffer = upload(queue, out)
    program.k(queue, (1,), None, buffer)
    cl.enqueue_copy(queue, out, buffer)
    assert (out.tolist(), program.kernel_names) == ([1, 1, 1, 1, 2, queue.device.max_work_group_size], "k")
