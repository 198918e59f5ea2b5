#!/usr/bin/python3
"""The CPU time of the benchmark kernels under `lanewise check` and under Oclgrind, on a part of each range.

Usage: compare_with_oclgrind.py BUILD_DIRECTORY
"""

import json
import statistics
import subprocess
import sys
import time
from pathlib import Path

BENCH = Path(__file__).parent.parent / "bench"
SHARE = 64  # of each range, one part in this many runs


def shrunk(work):
    """Whole groups from the start of the range's last dimension."""
    step = work.local_size[-1] if work.local_size else 1
    return (*work.global_size[:-1], max(work.global_size[-1] // SHARE // step, 1) * step)


def print_times(launches):
    """Lanewise compiles at a kernel's first launch, so it gets more than one; the fastest counts."""
    sys.path.insert(0, str(BENCH))
    import pyopencl as cl
    from launch import Launch
    from workload import load_suite

    queue, times = cl.CommandQueue(cl.Context(cl.get_platforms()[0].get_devices())), {}
    for name, load in load_suite(BENCH).items():
        source, work = load()
        work.global_size = shrunk(work)
        launch = Launch(queue, name, source, work)
        for _ in range(launches):
            start = time.process_time()
            launch.run()
            times[name] = min(time.process_time() - start, times.get(name, float("inf")))
    print(json.dumps(times))


def times_under(prefix, launches):
    return json.loads(subprocess.check_output([*prefix, sys.executable, __file__, "--launches", str(launches)]))


def main(build_dir):
    ours = times_under([Path(build_dir) / "bin/lanewise", "check", "--"], 3)
    theirs = times_under(["oclgrind", "--global-mem-size", str(1 << 30)], 1)
    ratios = {name: theirs[name] / ours[name] for name in ours}
    print(f"{'ms':18}{'check':>10}{'Oclgrind':>10}{'ratio':>8}")
    for name, ratio in ratios.items():
        print(f"{name:18}{ours[name] * 1e3:10.2f}{theirs[name] * 1e3:10.0f}{ratio:8.0f}")
    print(f"geometric mean {statistics.geometric_mean(ratios.values()):.0f}, lowest {min(ratios.values()):.0f}")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--launches"]:
        print_times(int(sys.argv[2]))
    elif len(sys.argv) == 2:
        main(sys.argv[1])
    else:
        sys.exit(__doc__)
