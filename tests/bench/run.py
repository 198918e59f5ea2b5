#!/usr/bin/python3
"""Time OpenCL drivers side by side on checked workloads.

Each driver runs in its own process and they take turns, so noise hits all alike.
The first driver is the subject: its ratio is the fastest other driver's time over its own.
Where a workload has a twin, the room is the subject's time over its time for the twin, and at least 1.
"""

import argparse
import statistics
import sys
from pathlib import Path

from drivers import Driver, measure
from workload import load_suite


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
    parser.add_argument("--room", type=float, nargs=2, metavar=("MEAN", "MOST"), help="fail above this much room")
    options = parser.parse_args()
    if len(options.drivers) < 2:
        parser.error("name a subject and at least one peer")
    return options


def summarize(subject: str, ratios: dict[str, float], rooms: dict[str, float], options: argparse.Namespace) -> bool:
    """Whether the figures are within the limits that the options set."""
    geomean, worst = statistics.geometric_mean(ratios.values()), min(ratios, key=ratios.get)
    print(f"{subject} over the fastest peer: geomean {geomean:.2f}, worst {ratios[worst]:.2f} ({worst})")
    passed = geomean >= options.geomean and ratios[worst] >= options.floor
    if rooms:
        mean, most = statistics.geometric_mean(rooms.values()), max(rooms, key=rooms.get)
        print(f"room: geomean {mean:.2f}, most {rooms[most]:.2f} ({most})")
        passed &= all(room <= limit for room, limit in zip((mean, rooms[most]), options.room or ()))
    return passed


def main() -> int:
    options = parse_arguments()
    suite = load_suite(options.suite)
    icds = dict(spec.split("=", 1) for spec in options.drivers)
    drivers = [Driver(icds[name], {key: value for who, key, value in options.set if who == name}) for name in icds]
    ratios, rooms, failed = {}, {}, []
    print(f"{'best ms':18}" + "".join(f"{name:>11}" for name in icds) + f"{'ratio':>8}")
    for name in options.only.split(",") if options.only else suite:
        source, work = suite[name]()
        subject, *peers = times = measure(drivers, name, source, work, options.rounds)
        twin = work.twin and measure(drivers[:1], name, source, work.twin, options.rounds)[0]
        if subject is None or (work.twin and twin is None):
            failed.append(name)
        elif any(peers):
            ratios[name] = min(filter(None, peers)) / subject
        cells = "".join(f"{t * 1e3:11.2f}" if t else f"{'FAILED':>11}" for t in times)
        cells += f"{ratios[name]:8.2f}" if name in ratios else " " * 8
        if subject and twin:
            rooms[name] = max(subject / twin, 1)
            cells += f"   twin {twin * 1e3:6.2f}, room {rooms[name]:5.2f}"
        print(f"{name:18}{cells}".rstrip(), flush=True)
    for driver in drivers:
        driver.process.kill()

    if failed or not ratios:
        print(f"{next(iter(icds))} failed: {', '.join(failed) or 'no peer to compare with'}")
        return 1
    return int(not summarize(next(iter(icds)), ratios, rooms, options))


if __name__ == "__main__":
    sys.exit(main())
