#!/usr/bin/python3
"""Time OpenCL drivers side by side on checked workloads.

Each driver runs in its own process and they take turns, so noise hits all alike.
The first driver is the subject: its ratio is the fastest other driver's time over its own.
"""

import argparse
import multiprocessing
import os
import statistics
import sys
import warnings
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from workload import Workload, load_suite

ANSWER_SECONDS = 120


def serve(variables: dict[str, str], pipe: Connection) -> None:
    os.environ.update(variables, PYOPENCL_NO_CACHE="1")
    # The loader reads its variable when PyOpenCL is imported.
    import pyopencl as cl
    from launch import Launch

    warnings.simplefilter("ignore")
    context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
    queue = cl.CommandQueue(context)
    launch = None
    while True:
        method, args = pipe.recv()
        if method == "load":
            launch = Launch(queue, *args)
            pipe.send(launch.best_time() and launch.is_right())
        else:
            pipe.send(getattr(launch, method)())


class Driver:
    """A driver's process, started again after a crash or a hang."""

    def __init__(self, spec: str, settings: list[list[str]]) -> None:
        self.name, icd = spec.split("=", 1)
        self.variables = {variable: value for name, variable, value in settings if name == self.name}
        self.variables["OCL_ICD_VENDORS"] = icd
        self.start()

    def start(self) -> None:
        self.pipe, theirs = multiprocessing.Pipe()
        self.process = multiprocessing.get_context("spawn").Process(
            target=serve, args=(self.variables, theirs), daemon=True
        )
        self.process.start()
        theirs.close()

    def ask(self, method: str, *args: Any) -> Any:
        try:
            self.pipe.send((method, args))
            if self.pipe.poll(ANSWER_SECONDS):
                return self.pipe.recv()
        except (EOFError, OSError):
            pass
        self.process.kill()
        self.start()
        return None


def measure(drivers: list[Driver], name: str, source: str, work: Workload, rounds: int) -> list[float | None]:
    """Each driver's best time, or None where it crashed or answered wrongly."""
    times: dict[Driver, list[float]] = {d: [] for d in drivers if d.ask("load", name, source, work)}
    for _ in range(rounds):
        for driver in list(times):
            times[driver].append(driver.ask("best_time"))
            if times[driver][-1] is None:
                del times[driver]
    return [min(times[d]) if d in times and d.ask("is_right") else None for d in drivers]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("drivers", nargs="+", metavar="NAME=ICD_FILE")
    parser.add_argument("--suite", type=Path, default=Path(__file__).parent, help="folder with suite.py and kernels/")
    parser.add_argument("--only", help="comma-separated workloads")
    parser.add_argument(
        "--set", nargs=3, action="append", default=[], metavar=("NAME", "VARIABLE", "VALUE"), help="for one driver"
    )
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--geomean", type=float, default=0.0, help="fail below this geometric mean")
    parser.add_argument("--floor", type=float, default=0.0, help="fail if any ratio is below this")
    options = parser.parse_args()
    if len(options.drivers) < 2:
        parser.error("name a subject and at least one peer")
    return options


def main() -> int:
    options = parse_arguments()
    suite = load_suite(options.suite)
    names = options.only.split(",") if options.only else list(suite)
    drivers = [Driver(spec, options.set) for spec in options.drivers]
    ratios, failed = {}, []
    print(f"{'best ms':18}" + "".join(f"{d.name:>11}" for d in drivers) + f"{'ratio':>8}")
    for name in names:
        subject, *peers = times = measure(drivers, name, *suite[name](), options.rounds)
        if subject is None:
            failed.append(name)
        elif any(peers):
            ratios[name] = min(filter(None, peers)) / subject
        cells = "".join(f"{t * 1e3:11.2f}" if t else f"{'FAILED':>11}" for t in times)
        print(f"{name:18}{cells}" + (f"{ratios[name]:8.2f}" if name in ratios else ""), flush=True)
    for driver in drivers:
        driver.process.kill()

    if failed or not ratios:
        print(f"{drivers[0].name} failed: {', '.join(failed) or 'no peer to compare with'}")
        return 1
    geomean, worst = statistics.geometric_mean(ratios.values()), min(ratios, key=ratios.__getitem__)
    print(f"{drivers[0].name} over the fastest peer: geomean {geomean:.2f}, worst {ratios[worst]:.2f} ({worst})")
    return int(geomean < options.geomean or ratios[worst] < options.floor)


if __name__ == "__main__":
    sys.exit(main())
