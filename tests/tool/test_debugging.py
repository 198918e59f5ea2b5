"""With -g, gdb stops at a kernel's source line, and perf names kernels."""

import shutil
import subprocess

import pytest
from tools import client, line_of

SOURCE = """
int step_of(int n)
{
    return n & 1 ? 3 * n + 1 : n / 2;
}
kernel void collatz(global int *steps, int limit)
{
    local int shared[64];
    int n = get_global_id(0) + 1, count = 0;
    for (; count < limit; count++)
        n = step_of(n) + count;
    shared[get_local_id(0)] = n;
    barrier(CLK_LOCAL_MEM_FENCE);
    steps[get_global_id(0)] = shared[63 - get_local_id(0)];
}
"""
LAUNCH = 'assert launch("collatz", (64,), (64,), buffer([0] * 64), np.int32({}))'


def output_of(*words):
    return subprocess.run(words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False).stdout


def debug(command, *orders):
    if not shutil.which("gdb") or "exited normally" not in output_of("gdb", "-nx", "-batch", "-ex", "run", "true"):
        pytest.skip("gdb is absent, or may not trace processes here")
    orders = ["set debuginfod enabled off", "set breakpoint pending on", *orders]
    return output_of("gdb", "-nx", "-batch", *(word for order in orders for word in ("-ex", order)), "--args", *command)


@pytest.mark.parametrize("options", ["-g", "-g -cl-opt-disable"])
def test_gdb_stops_in_a_kernel_and_shows_its_source(options):
    line = line_of(SOURCE, "steps[get")
    shown = debug(client(SOURCE, LAUNCH.format(5), options), "tbreak collatz", "run", f"break {line}", "continue")
    assert "Temporary breakpoint 1, " in shown
    assert f"\n{line}\t    steps[get_global_id(0)] =" in shown


def test_gdb_stops_in_a_function_that_stays_a_call():
    command = client(SOURCE.replace("int step_of", "__attribute__((noinline)) int step_of"), LAUNCH.format(5), "-g")
    shown = debug(command, "break step_of", "run", "backtrace 2")
    assert "\n#0  step_of" in shown or " in step_of" in shown
    assert f".cl:{line_of(SOURCE, 'step_of(n) +')}" in shown


def test_gdb_stops_at_a_line_of_an_included_file(tmp_path):
    (tmp_path / "kernels.cl").write_text(SOURCE)
    command = client('#include "kernels.cl"', LAUNCH.format(5), f"-g -cl-opt-disable -I {tmp_path}")
    line = line_of(SOURCE, "return n")
    shown = debug(command, f"break kernels.cl:{line}", "run", "backtrace 2")
    assert f"\n{line}\t    return n & 1" in shown
    assert "step_of" in shown
    assert f"kernels.cl:{line_of(SOURCE, 'step_of(n) +')}" in shown


def test_perf_names_the_kernel(tmp_path):
    record = [
        "perf",
        "record",
        "--no-buildid-cache",
        "--event",
        "cpu-clock:u",
        "--output",
        tmp_path / "perf.data",
        "--",
    ]
    if not shutil.which("perf") or subprocess.run([*record, "true"], capture_output=True, check=False).returncode:
        pytest.skip("perf is absent, or may not sample here")
    subprocess.run([*record, *client(SOURCE, LAUNCH.format(5_000_000), "-g")], check=True, capture_output=True)
    assert "collatz" in output_of("perf", "report", "--stdio", "--sort", "symbol", "--input", tmp_path / "perf.data")
