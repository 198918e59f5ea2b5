"""What background work does over several processes, and what turns it off."""

import os
import re
import subprocess
import sys

import pytest

# It leaves at once after launching for argv[1] seconds, from argv[2] threads. Its kernel is slow to compile.
APPLICATION = """
import os, sys, threading, time
import numpy as np, pyopencl as cl
SOURCE = '''kernel void stir(global uint *out) {
    uint at = get_global_id(0);
    %s
    out[get_global_id(0)] = at;
}''' % ("at = (at ^ at >> 7) * 5 + 1;" * 1000)
context = cl.Context(cl.get_platforms()[0].get_devices())
program = cl.Program(context, SOURCE).build()

def launch(kernel):
    queue, out = cl.CommandQueue(context), cl.Buffer(context, cl.mem_flags.READ_WRITE, 4 * 8192)
    kernel(queue, (8192,), None, out).wait()
    end = time.monotonic() + float(sys.argv[1])
    while time.monotonic() < end:
        kernel(queue, (8192,), None, out).wait()

threads = [threading.Thread(target=launch, args=[cl.Kernel(program, "stir")]) for _ in range(int(sys.argv[2]))]
[thread.start() for thread in threads]
[thread.join() for thread in threads]
os._exit(0)
"""

# The second kernel is compiled ahead for whole rows, which its launch does not have and its code does not count on.
TWO_KERNELS = """
import time
import pyopencl as cl
SOURCE = "kernel void first(global int *x) { x[get_global_id(0)] = 1; }"
context = cl.Context(cl.get_platforms()[0].get_devices())
program = cl.Program(context, SOURCE + SOURCE.replace("first", "second")).build()
first, second = cl.Kernel(program, "first"), cl.Kernel(program, "second")
queue, out = cl.CommandQueue(context), cl.Buffer(context, cl.mem_flags.READ_WRITE, 4 * 8192)
first(queue, (8192,), None, out).wait()
time.sleep(0.3)
second(queue, (8191,), None, out).wait()
"""


@pytest.fixture
def log_of(tmp_path):
    def run(application, *arguments, **settings):
        environment = os.environ | {"LANEWISE_CACHE_DIR": str(tmp_path), "LANEWISE_LOG": "1"}
        environment |= {"LANEWISE_BACKGROUND": "1", "PYOPENCL_NO_CACHE": "1"} | settings
        command = [sys.executable, "-c", application, *map(str, arguments)]
        return subprocess.run(command, env=environment, check=True, capture_output=True, text=True).stderr

    return run


@pytest.fixture
def codes_of(log_of):
    """Runs the application, and gives the tier of each code that it has loaded, with "cached" where that holds."""

    def run(seconds=0, threads=1, **settings):
        log = log_of(APPLICATION, seconds, threads, **settings)
        return [
            ("quick" if "quick code" in line else "tuned") + " cached" * line.endswith("(cached)")
            for line in re.findall(r"kernel stir: .*optimizations:.*", log)
        ]

    return run


def test_a_program_that_always_exits_early_comes_to_its_tuned_code(codes_of):
    runs = [codes_of(0.1)]
    while runs[-1] != ["tuned cached"]:
        assert len(runs) < 12, runs
        runs.append(codes_of(0.1))
    assert runs[0][0] == "quick"


def test_without_background_work_the_first_code_is_tuned_and_serves_later_processes(codes_of):
    assert codes_of(LANEWISE_BACKGROUND="0") == ["tuned"]
    assert codes_of() == ["tuned cached"]


def test_threads_that_miss_together_compile_once(codes_of):
    assert codes_of(threads=4, LANEWISE_BACKGROUND="0", LANEWISE_CACHE_SIZE="0") == ["tuned"]


def test_a_second_run_finds_what_was_compiled_ahead_for_a_launch_of_another_shape(log_of):
    assert "started" in log_of(TWO_KERNELS)
    assert "started" not in log_of(TWO_KERNELS)


def test_a_forced_plan_has_entries_of_its_own_in_the_cache(log_of):
    for settings in {}, {"LANEWISE_PLAN": "1"}, {}:
        log = log_of(TWO_KERNELS, LANEWISE_BACKGROUND="0", **settings)
        assert ("that was asked for" in log) == bool(settings)
