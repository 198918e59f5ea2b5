#!/usr/bin/python3
"""Judge the compiler's cost model by a clock.

Times every candidate plan that the log lists for each benchmark kernel, beside the model's cycles for one work-item.
The loss is the time of the plan that the compiler chooses by itself, over that of the fastest. Contests are off.
"""

import argparse
import os
import re
import statistics
import sys
import tempfile
from functools import cache
from pathlib import Path

from drivers import Driver, measure
from workload import load_suite

HERE = Path(__file__).parent


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("icd", metavar="ICD_FILE")
    parser.add_argument("--suite", type=Path, nargs="+", default=[HERE, HERE / "more", HERE / "hard"], metavar="FOLDER")
    parser.add_argument("--only", help="comma-separated workloads")
    parser.add_argument("--rounds", type=int, default=3, help="take the best of this many turns (3)")
    parser.add_argument("--seconds", type=float, default=0.01, help="of launches in one turn (0.01)")
    parser.add_argument("--loss", type=float, default=float("inf"), help="fail above this geometric mean")
    options = parser.parse_args()
    known = {name: load for folder in options.suite for name, load in load_suite(folder).items()}
    names = options.only.split(",") if options.only else known
    if unknown := [name for name in names if name not in known]:
        parser.error(f"no such workload: {', '.join(unknown)}")
    options.workloads = {name: known[name] for name in names}
    return options


def start_driver(icd, **variables):
    """The cache would answer without the compiler, which alone lists candidates and reads LANEWISE_PLAN."""
    disabled = ",".join(filter(None, [os.environ.get("LANEWISE_DISABLE"), "contest"]))
    steady = {"LANEWISE_CACHE_DIR": os.devnull, "LANEWISE_BACKGROUND": "0"}
    return Driver(icd, steady | {"LANEWISE_DISABLE": disabled} | variables)


def candidates_in(log, name):
    """The model's cycles for each plan."""
    lines = re.findall(rf"kernel {name}: candidates:(.*)", log)
    return {plan: float(cycles) for line in lines[-1:] for plan, cycles in re.findall(r"(\S+) \((\S+)\)", line)}


def main():
    options = parse_arguments()
    losses, failed = {}, []
    # A process keeps its plan, and serves every kernel that has a candidate of that name.
    forced = cache(lambda plan: start_driver(options.icd, LANEWISE_PLAN=plan))
    print(f"{'':18}{'chosen ms':>10}{'loss':>6}  each candidate's ms (model's cycles), with * at the fastest")
    with tempfile.NamedTemporaryFile("r") as log:
        free = start_driver(options.icd, LANEWISE_LOG=log.name)
        for name, load in options.workloads.items():
            source, work = load()
            is_right = free.ask("load", name, source, work)
            cycles = candidates_in(log.read(), name)
            if is_right and not cycles:
                print(f"{name:18}{'':16}  no choice", flush=True)
                continue
            drivers = [free, *map(forced, cycles)]
            chosen, *times = everything = measure(drivers, name, source, work, options.rounds, options.seconds)
            if None in everything:
                failed.append(name)
            else:
                losses[name] = chosen / min(everything)
            fastest = min(filter(None, times), default=None)
            cells = [
                f"{plan} {f'{seconds * 1e3:.2f}' + '*' * (seconds == fastest) if seconds else 'FAILED'} ({model:g})"
                for (plan, model), seconds in zip(cycles.items(), times)
            ]
            figures = f"{chosen * 1e3:10.2f}{losses[name]:6.2f}" if name in losses else f"{'FAILED':>16}"
            print(f"{name:18}{figures}  {'  '.join(cells)}", flush=True)

    if failed or not losses:
        print(f"failed: {', '.join(failed) or 'the log lists no candidates'}")
        return 1
    mean, worst = statistics.geometric_mean(losses.values()), max(losses, key=losses.get)
    print(f"the model's loss on {len(losses)} kernels: geomean {mean:.3f}, worst {losses[worst]:.2f} ({worst})")
    return int(mean > options.loss)


if __name__ == "__main__":
    sys.exit(main())
