"""`check`, `verify` and `trace` follow pipes and device-side enqueue."""

from tools import client, has, line_of

SOURCE = """
#define I get_global_id(0)
kernel void put(write_only pipe int out, global int *from, int n) {
    write_pipe(out, from + I + n); }
kernel void put_other(write_only pipe int out, global int *from, int n) { int v = I + 1; write_pipe(out, &v); }
kernel void get(read_only pipe int in, global int *to) { int v; if (read_pipe(in, &v) == 0 && v >= 0) to[v] = 2 * v; }
kernel void parent(global int *to, int n) {
    int start = 100 * I;
    enqueue_kernel(get_default_queue(), 0, ndrange_1D(100), ^{
        to[start + I + n] = start + I; }); }
"""
PIPE = "pipe = cl.Pipe(context, 1, 4, 9000, ()); a = buffer(range(8000))\n"
PUT = 'launch("put", (8000,), None, pipe, a, np.int32({}))\n'
DEFAULT_QUEUE = "default = cl.CommandQueue(context, properties=13)\n"
PARENT = 'a = buffer([0] * 300); launch("parent", (3,), None, a, np.int32({})); print(sum(read(a)))\n'
RIGHT = PIPE + PUT.format(0) + 'launch("get", (8000,), None, pipe, a)\n' + DEFAULT_QUEUE + PARENT.format(0)


def watch(tool, statements, *words):
    return tool.report(*words, "--", *client(SOURCE, statements, "-cl-std=CL2.0"))


def test_a_right_program_is_clean_and_its_children_are_seen(tool):
    checked, verified = watch(tool, RIGHT, "check", "--all"), watch(tool, RIGHT, "verify")
    assert has(checked, exit=0, faults=[], launches=6, stderr="44850\n")
    assert has(verified, exit=0, findings=[], launches=6, stderr="44850\n")
    launches = [each for each in watch(tool, RIGHT, "trace")["events"] if each["type"] == "launch"]
    assert [each.get("origin") for each in launches] == [None] * 3 + ["parent"] * 3


def test_the_code_around_a_pipe_or_an_enqueue_has_lanes(tool):
    source = """float work(void) { float x = get_global_id(0); for (int i = 0; i < 99; i++) x = sin(x); return x; }
        kernel void put(write_only pipe float out) { float x = work(); write_pipe(out, &x); }
        kernel void parent(global float *to) { int i = get_global_id(0); to[i] = work();
            if (!i) enqueue_kernel(get_default_queue(), 0, ndrange_1D(512), ^{ to[get_global_id(0)] += work(); }); }"""
    statements = PIPE + DEFAULT_QUEUE + 'launch("put", (512,), None, pipe); launch("parent", (512,), None, a)'
    kernels = tool.report("trace", "--", *client(source, statements, "-cl-std=CL2.0"))["kernels"]
    assert [each["width"] > 1 for each in kernels] == [True] * 3


def test_check_finds_a_packet_and_a_child_s_store_outside_their_buffers(tool):
    [packet] = watch(tool, PIPE + PUT.format(1), "check")["faults"]
    assert has(packet, kernel="put", object="from", line=line_of(SOURCE, "from + I"), work_item=[7999])
    [store] = watch(tool, DEFAULT_QUEUE + PARENT.format(1), "check")["faults"]
    assert has(store, origin="parent", line=line_of(SOURCE, "to[start"), work_item=[99])


def test_verify_finds_wrong_packets(tool, tmp_path):
    tool.miscompile(tmp_path, "put_other")
    [found] = watch(tool, PIPE + PUT.format(0), "verify")["findings"]
    assert has(found, type="difference", severity="error", object="out")


def test_trace_says_that_there_is_no_default_queue(tool):
    [error] = [each for each in watch(tool, PARENT.format(0), "trace")["events"] if "reason" in each]
    assert "CL_QUEUE_ON_DEVICE" in error["reason"]
