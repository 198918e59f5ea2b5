"""Runs each benchmark kernel once, and fails if a result is wrong. A part of a range has no result to judge."""

import argparse
import sys
from pathlib import Path

BENCH = Path(__file__).parent.parent / "bench"
sys.path.insert(0, str(BENCH))


def launches(share, suite=BENCH):
    """Each kernel's name and launch, on whole groups from the start of its range's last dimension."""
    import pyopencl as cl
    from launch import Launch
    from workload import load_suite

    queue = cl.CommandQueue(cl.Context(cl.get_platforms()[0].get_devices()))
    for name, load in load_suite(suite).items():
        source, work = load()
        step = work.local_size[-1] if work.local_size else 1
        if share > 1:
            work.global_size = (*work.global_size[:-1], max(work.global_size[-1] // share // step, 1) * step)
        yield name, Launch(queue, name, source, work)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--share", type=int, default=1, help="run one part in this many of each range")
    parser.add_argument("--suite", type=Path, default=BENCH, help="a folder with a suite.py")
    options = parser.parse_args()
    for name, launch in launches(options.share, options.suite):
        launch.run()
        assert options.share > 1 or launch.is_right(), name
