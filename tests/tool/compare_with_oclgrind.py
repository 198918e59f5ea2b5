#!/usr/bin/python3
"""Sets `lanewise check` beside Oclgrind: their findings on the planted faults, and their CPU times.

Usage: compare_with_oclgrind.py BUILD_DIRECTORY
"""

import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import planted
from benchmark_once import launches
from tools import client

OCLGRIND = ["oclgrind", "--global-mem-size", str(1 << 30)]
ALL = ["--data-races", "--uninitialized"]
SHARE = 64  # of each benchmark's range, one part in this many runs
PLANTED_SIZE = 4096  # work-items


def best_time(run, repeats):
    """Lanewise compiles at a kernel's first launch, so it gets more than one."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        run()
        times.append(time.process_time() - start)
    return min(times)


def benchmark_times(repeats):
    return {name: best_time(launch.run, repeats) for name, launch in launches(SHARE)}


def planted_times(repeats):
    names = {}
    exec(client(planted.SOURCE, f"given = {planted.arguments(PLANTED_SIZE)}", "-cl-opt-disable")[-1], names)

    def run(kernel):
        kernel(names["queue"], *names["given"]).wait()

    return {kernel.function_name: best_time(partial(run, kernel), repeats) for kernel in names["program"].all_kernels()}


SETS = {"planted": planted_times, "benchmarks": benchmark_times}


def times_under(prefix, kernels, repeats):
    command = [*prefix, sys.executable, __file__, "--time", kernels, str(repeats)]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)


def their_times(kernels, options):
    return times_under([*OCLGRIND, *options, "--log", os.devnull], kernels, 1)


def compare_times(lanewise, kernels, our_options, theirs):
    ours = times_under([lanewise, "check", *our_options, "--output", os.devnull, "--"], kernels, 3)
    ratios = {name: theirs[name] / ours[name] for name in ours}
    print(f"\n{kernels + ', ms':24}{' '.join(['check', *our_options]):>12}{'Oclgrind':>10}{'ratio':>8}")
    for name, ratio in ratios.items():
        print(f"{name:24}{ours[name] * 1e3:12.2f}{theirs[name] * 1e3:10.0f}{ratio:8.0f}")
    mean = statistics.geometric_mean(ratios.values())
    print(f"{len(ratios)} kernels, geometric mean {mean:.0f}, lowest {min(ratios.values()):.0f}", flush=True)


def planted_client(kernel):
    """Oclgrind's optimizer would delete the reads of unset variables."""
    return client(planted.SOURCE, f'assert launch("{kernel}", {planted.arguments()})', "-cl-opt-disable")


def our_findings(lanewise, kernel):
    """The kinds, each with its lines. Oclgrind gives only the line where an unset value is used."""
    command = [lanewise, "check", "--all", "--json", "--", *planted_client(kernel)]
    faults = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)["faults"]
    return {
        (at["kind"], frozenset([at["other_line"], at["line" if at["kind"] == "race" else "other_line"]]))
        for at in faults
        if at["severity"] == "error"
    }


def their_findings(kernel):
    with tempfile.NamedTemporaryFile("r") as log:
        ended = subprocess.run([*OCLGRIND, *ALL, "--log", log.name, *planted_client(kernel)], check=False)
        messages = re.split(r"\n(?=\S)", log.read())[1:]
    kinds = [
        "race" if "data race" in text else "uninitialized" if "ninitialized" in text else text.split("\n")[0]
        for text in messages
    ]
    found = {(kind, frozenset(map(int, re.findall(r"At line (\d+)", text)))) for kind, text in zip(kinds, messages)}
    return found | ({("failure", frozenset())} if ended.returncode else set())


def words(findings):
    return "; ".join(sorted(f"{kind} {sorted(lines)}" for kind, lines in findings)) or "nothing"


def compare_findings(lanewise):
    print(f"{'':24}{'check --all':26}Oclgrind, where it differs")
    for kernel in planted.kernels_in(planted.SOURCE):
        ours, theirs = our_findings(lanewise, kernel), their_findings(kernel)
        print(f"{kernel:24}{words(ours):26}{'' if ours == theirs else words(theirs)}", flush=True)


def main(lanewise):
    compare_findings(lanewise)
    compare_times(lanewise, "planted", ["--all"], their_times("planted", ALL))
    # With its options, Oclgrind needs more than 15 GB for the benchmarks' buffers.
    theirs = their_times("benchmarks", [])
    compare_times(lanewise, "benchmarks", [], theirs)
    compare_times(lanewise, "benchmarks", ["--all"], theirs)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--time"]:
        print(json.dumps(SETS[sys.argv[2]](int(sys.argv[3]))))
    elif len(sys.argv) == 2:
        main(Path(sys.argv[1]) / "bin/lanewise")
    else:
        sys.exit(__doc__)
