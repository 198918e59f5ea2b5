"""Runs each benchmark kernel once, and fails if a result is wrong."""

import sys
from pathlib import Path

BENCH = Path(__file__).parent.parent / "bench"
sys.path.insert(0, str(BENCH))

if __name__ == "__main__":
    import pyopencl as cl
    from launch import Launch
    from workload import load_suite

    queue = cl.CommandQueue(cl.Context(cl.get_platforms()[0].get_devices()))
    for name, load in load_suite(BENCH).items():
        launch = Launch(queue, name, *load())
        launch.run()
        assert launch.is_right(), name
