"""The device is a GPU on request, and `trace` says when a program passes it over."""

import sys

import pytest
from tools import client

LISTING = """import pyopencl as cl
platform = cl.get_platforms()[0]
for kind in "CPU", "GPU", "DEFAULT", "ACCELERATOR":
    print(kind, [cl.device_type.to_string(each.type) for each in platform.get_devices(getattr(cl.device_type, kind))])
[device] = platform.get_devices()
print(device.vendor, device.vendor_id)"""
ASKS = "cl.CommandQueue(cl.Context(dev_type=cl.device_type.{}))"
FILTERS = "[cl.CommandQueue(cl.Context([d])) for d in cl.get_platforms()[0].get_devices() if d.type & 4]"


def python(statement):
    return sys.executable, "-c", f"import pyopencl as cl\ntry: {statement}\nexcept cl.Error: pass"


def found(tool, *options):
    lines = tool.run("run", *options, "--", sys.executable, "-c", LISTING).stdout.splitlines()
    assert lines[-1] == "Lanewise 0"
    return {line.split()[0]: "GPU" if "GPU'" in line else "CPU" for line in lines[:-1] if "[]" not in line}


def test_the_device_has_one_type(tool, tmp_path):
    assert found(tool) == {"CPU": "CPU", "DEFAULT": "CPU"}
    assert found(tool, "--as-gpu") == {"GPU": "GPU", "DEFAULT": "GPU"}
    (tmp_path / "conf").write_text("Device-Type = GPU\n")
    tool.env["LANEWISE_CONFIG"] = str(tmp_path / "conf")
    assert found(tool) == {"GPU": "GPU", "DEFAULT": "GPU"}
    tool.env["LANEWISE_DEVICE_TYPE"] = "fpga"
    assert "expected cpu or gpu" in tool.run("run", "--", "true").stderr


def test_run_lets_sycl_see_the_device_unless_the_user_has_a_list(tool):
    command = "run", "--", "printenv", "SYCL_DEVICE_ALLOWLIST"
    assert tool.run(*command).stdout == "BackendName:opencl\n"
    tool.env["SYCL_DEVICE_ALLOWLIST"] = "DeviceType:cpu"
    assert tool.run(*command).stdout == "DeviceType:cpu\n"


@pytest.mark.parametrize("statement", [ASKS.format("GPU"), FILTERS])
def test_trace_names_the_cure_for_a_program_that_wants_a_gpu(tool, statement):
    assert "lanewise run --as-gpu -- COMMAND" in tool.run("trace", "--", *python(statement)).stderr
    report = tool.report("trace", "--as-gpu", "--", *python(statement))
    assert "rejected_device" not in report
    assert any("clCreateCommandQueue" in event["function"] for event in report["events"])


def test_trace_names_the_cure_for_a_program_that_wants_a_cpu(tool):
    command = python(ASKS.format("CPU"))
    assert "without --as-gpu" in tool.report("trace", "--as-gpu", "--", *command)["rejected_device"]
    assert "rejected_device" not in tool.report("trace", "--", *command)


WARP_SUM = """kernel void sum(global int *data, local volatile int *part) {
    int i = get_local_id(0) + get_local_id(1) * get_local_size(0), group = get_group_id(0) * 64;
    part[i] = data[group + i];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int step = 32; step; step /= 2)
        if (i < step) part[i] += part[i + step];
    if (!i) data[group] = *part; }"""


@pytest.mark.parametrize("variant", ["sse2", "auto"])
@pytest.mark.parametrize("subcommand", ["run", "verify"])
def test_a_gpu_runs_as_many_work_items_in_lockstep_as_it_prefers(tool, subcommand, variant):
    tool.env["LANEWISE_VARIANT"] = variant
    statements = """
        def add(x, y, d): launch("sum", (2 * x, y), (x, y), d, cl.LocalMemory(256)); print(read(d)[::64])
        for shape in (64, 1), (4, 16): add(*shape, buffer(range(128)))
        query = cl.kernel_work_group_info.PREFERRED_WORK_GROUP_SIZE_MULTIPLE
        print(program.sum.get_work_group_info(query, queue.device), queue.device.max_work_group_size)"""
    result = tool.run(subcommand, "--as-gpu", "--", *client(WARP_SUM, statements))
    assert (result.returncode, result.stdout) == (0, "[2016, 6112]\n" * 2 + "32 1024\n")
