"""The runner of whole programs sees every launch, keeps caches apart, and marks failures. Nothing is timed."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

# It asks for no profiling, and makes more launches than the layer reads in one batch.
CLIENT = """
import os, pathlib, numpy, pyopencl as cl
seen = pathlib.Path(os.environ["XDG_CACHE_HOME"], "seen")
print(os.environ["WHO"], "warm" if seen.exists() else "cold", file=open("runs", "a"))
seen.touch()
context = cl.Context(cl.get_platforms()[0].get_devices())
queue = cl.CommandQueue(context)
count = numpy.zeros(1, numpy.int32)
buffer = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=count)
program = cl.Program(context, "kernel void add(global int *n) { ++*n; } kernel void twice(global int *n) { *n *= 2; }")
add, twice = program.build().add, program.twice
for _ in range(1500):
    add(queue, (1,), None, buffer)
twice(queue, (1,), None, buffer).wait()
cl.enqueue_copy(queue, count, buffer)
assert count[0] == 3000
"""


def test_programs_are_compared_and_saved_peers_do_not_run_again(build_dir, tmp_path):
    (tmp_path / "client.py").write_text(CLIENT)
    (tmp_path / "list").write_text(
        f"# A comment.\n\nours good {sys.executable} client.py\nours wrong false | cat\n(aside) idle true\n"
    )
    icd = build_dir / "vendors/lanewise.icd"

    def compare(*options):
        command = [Path(__file__).with_name("programs.py"), f"a={icd}", f"b={icd}", tmp_path / "list", "--rounds=1"]
        command += ["--set", "a", "WHO", "a", "--set", "b", "WHO", "b", "--saved", tmp_path / "saved", *options]
        done = subprocess.run(command, capture_output=True, text=True)
        rows = [line.split("|") for line in done.stdout.splitlines()]
        return done.returncode, {label.strip(): [column.split() for column in columns] for label, *columns in rows}

    status, rows = compare("--by-kernel")
    assert status == 1
    assert rows["ours wrong"] == rows["(aside) idle"] == [["FAILED", "FAILED", "-"]] * 3
    assert {"add", "twice", "a failed: wrong, idle"} <= rows.keys()
    for (subject, peer, ratio), mean in zip(rows["ours good"][1:], rows["geomean overall"][1:]):
        assert float(ratio) == pytest.approx(float(peer) / float(subject), rel=0.01, abs=0.01)
        assert mean[-1] == ratio
    [times] = (times for key, times in json.loads((tmp_path / "saved").read_text())["b"].items() if "client" in key)
    assert times["kernel"] == pytest.approx(times["kernel add"] + times["kernel twice"])

    status, again = compare("--only=good", "--figures=cold")
    assert status == 0
    assert again["ours good"][0][1] == rows["ours good"][1][1]
    runs = (tmp_path / "runs").read_text().splitlines()
    assert runs == ["a cold", "a warm", "a warm", "b cold", "b warm", "b warm", "a cold"]
