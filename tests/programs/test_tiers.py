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


@pytest.fixture
def codes_of(tmp_path):
    """Runs the application, and gives the tier of each code that it has loaded, with "cached" where that holds."""

    def run(seconds=0, threads=1, **settings):
        environment = os.environ | {"LANEWISE_CACHE_DIR": str(tmp_path), "LANEWISE_LOG": "1"}
        environment |= {"LANEWISE_BACKGROUND": "1"} | settings
        command = [sys.executable, "-c", APPLICATION, str(seconds), str(threads)]
        log = subprocess.run(command, env=environment, check=True, capture_output=True, text=True).stderr
        return [
            ("quick" if "quick code" in line else "tuned") + " cached" * line.endswith("(cached)")
            for line in re.findall(r"kernel stir: .*optimizations:.*", log)
        ]

    return run


def test_a_program_that_always_exits_early_comes_to_its_tuned_code(codes_of):
    runs = [codes_of(0.03)]
    while runs[-1] != ["tuned cached"]:
        assert len(runs) < 12, runs
        runs.append(codes_of(0.03))
    assert runs[0][0] == "quick"


def test_without_background_work_the_first_code_is_tuned_and_serves_later_processes(codes_of):
    assert codes_of(LANEWISE_BACKGROUND="0") == ["tuned"]
    assert codes_of() == ["tuned cached"]


def test_threads_that_miss_together_compile_once(codes_of):
    assert codes_of(threads=4, LANEWISE_BACKGROUND="0", LANEWISE_CACHE_SIZE="0") == ["tuned"]
