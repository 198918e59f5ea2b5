"""Unified shared memory, device addresses and command buffers, under `trace`, `check`, `verify` and `replay`."""

import pytest
from tools import client

SOURCE = """
#define I get_global_id(0)
kernel void right(global int *a) { a[I] += 2; }
kernel void wrong(global int *a) { a[I] += I == 4 ? 9 : 2; }
kernel void hop(global ulong *p) { ((global int *)*p)[I] += 2; }
kernel void wrong_hop(global ulong *p) { ((global int *)*p)[I] += I == 4 ? 9 : 2; }
"""

# PyOpenCL knows none of these calls. Every argument goes as a word of 64 bits.
CALLS = """
    import ctypes as c
    loader, word = c.CDLL("libOpenCL.so.1"), c.c_uint64
    loader.clGetExtensionFunctionAddressForPlatform.restype = word
    def find(name): return loader.clGetExtensionFunctionAddressForPlatform(word(cl.get_platforms()[0].int_ptr), name)
    def call(name, *given): return c.CFUNCTYPE(word)(find(name.encode()))(*map(word, given))
    def do(name, *given): assert call(name, *given) % 2**32 == 0, name
    kept = []
    def words(*values): kept.append((word * len(values))(*values)); return c.addressof(kept[-1])
    def usm(): return call("clHostMemAllocINTEL", context.int_ptr, 0, 68, 0, 0)
    def ints(address): return list((c.c_int * 17).from_address(address))
    def play(items): b = call("clCreateCommandBufferKHR", 1, words(queue.int_ptr), 0, 0); record(b, items); end(b)
    def record(b, items): do("clCommandNDRangeKernelKHR", b, 0, 0, k.int_ptr, 1, 0, words(items), 0, 0, 0, words(0), 0)
    def end(b): do("clFinalizeCommandBufferKHR", b); do("clEnqueueCommandBufferKHR", 0, 0, b, 0, 0, 0); finish()
    def finish(): loader.clFinish(word(queue.int_ptr))
    k = cl.Kernel(program, "right")"""

USM = """
    data = usm()
    do("clSetKernelArgMemPointerINTEL", k.int_ptr, 0, data)"""
DEVICE_ADDRESS = """
    loader.clCreateBufferWithProperties.restype = word
    memory = loader.clCreateBufferWithProperties(*map(word, (context.int_ptr, words(0x5000, 1, 0), 0, 68, 0, 0)))
    assert loader.clGetMemObjectInfo(*map(word, (memory, 0x5001, 8, words(0), 0))) == 0
    data = kept[-1][0]
    do("clSetKernelArgDevicePointerEXT", k.int_ptr, 0, data)"""
INDIRECT = """
    k, data, place = cl.Kernel(program, "hop"), usm(), usm()
    word.from_address(place).value = data
    do("clSetKernelArgMemPointerINTEL", k.int_ptr, 0, place)
    assert loader.clSetKernelExecInfo(*map(word, (k.int_ptr, 0x4200, 4, words(1)))) == 0"""


def program(memory, ending):
    return client(SOURCE, f"{CALLS}{memory}\n{ending}")


@pytest.mark.parametrize("memory", [USM, DEVICE_ADDRESS], ids=["usm", "address"])
def test_check_knows_the_bounds(tool, memory):
    report = tool.report("check", "--", *program(memory, "play(17); play(18)"))
    [fault] = report["faults"]
    assert (report["launches"], fault["work_item"], fault["offset"], fault["size"]) == (2, [17], 68, 68)


def test_check_finds_a_pointer_from_memory_just_past_its_allocation(tool):
    report = tool.report("check", "--", *program(INDIRECT, "play(17); play(19)"))
    [fault] = report["faults"]
    assert (report["launches"], fault["kind"], fault["work_item"], fault["work_items"]) == (2, "stray", [17], 2)


@pytest.mark.parametrize("memory", [USM, DEVICE_ADDRESS, INDIRECT], ids=["usm", "address", "indirect"])
def test_verify_leaves_the_real_memory_to_the_real_launch(tool, memory):
    report = tool.report("verify", "--", *program(memory, "play(17); assert ints(data) == [2] * 17"))
    assert (report["findings"], report["launches"], report["exit"]) == ([], 1, 0), report["stderr"]


@pytest.mark.parametrize(
    ("memory", "twin", "name"),
    [(USM, "wrong", "a"), (INDIRECT, "wrong_hop", "an allocation that a pointer leads to")],
    ids=["usm", "indirect"],
)
def test_verify_finds_a_miscompile(tool, tmp_path, memory, twin, name):
    tool.miscompile(tmp_path, twin)
    [found] = tool.report("verify", "--", *program(memory, "play(17)"))["findings"]
    assert (found["object"], found["offset"], found["values"], found["work_item"]) == (name, 16, 1, [4])


def test_verify_skips_a_pointer_to_memory_that_it_cannot_copy(tool):
    ending = "data = word.from_address(place).value = words(*[0] * 9); play(17); assert ints(data) == [2] * 17"
    report = tool.report("verify", "--", *program(INDIRECT, ending))
    assert (report["skipped_launches"], report["exit"]) == (1, 0), report["stderr"]


def test_trace_shows_the_calls_and_the_replayed_launch(tool):
    ending = 'play(17); call("clCommandCopyBufferRectKHR", *[0] * 11, 12, 2, words(3 | 4 << 32), 0, 0)'
    text = tool.run("trace", "--", *program(USM, ending)).stderr
    assert "properties=NULL, size=68, alignment=0) = 0x" in text
    assert "<right>, work_dim=1, global_work_offset=NULL, global_work_size={17}" in text
    assert "= CL_SUCCESS, sync_point=1" in text
    assert "dst_slice_pitch=12, num_sync_points_in_wait_list=2, sync_point_wait_list={3, 4})" in text
    assert "= CL_INVALID_COMMAND_BUFFER_KHR" in text
    assert text.rstrip().endswith("right")


@pytest.mark.parametrize("memory", [USM, DEVICE_ADDRESS, INDIRECT], ids=["usm", "address", "indirect"])
def test_a_capture_holds_the_launches_of_a_command_buffer(tool, tmp_path, memory):
    capture = tmp_path / "capture"
    report = tool.report("trace", "--capture", capture, "--", *program(memory, "play(17); play(16)"))
    assert (report["capture"]["launches"], report["capture"]["warnings"]) == (2, []), report["stderr"]
    assert [launch["result"] for launch in tool.report("replay", capture)["launches"]] == ["same", "same"]
