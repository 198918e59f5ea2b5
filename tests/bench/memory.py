#!/usr/bin/python3
"""Compare what drivers take for creating, filling and copying memory.

The first driver is the subject; a ratio above 1 is in its favour.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

Line = tuple[str, str, int]


def times(program: str, icd: str, kibibytes: int) -> dict[Line, float]:
    output = subprocess.check_output(
        [program, str(kibibytes << 10)], env={**os.environ, "OCL_ICD_VENDORS": icd}, text=True
    )
    rows = [line.split() for line in output.splitlines()]
    return {(kind, operation, kibibytes): float(time) for kind, operation, _, time in rows}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("drivers", nargs="+", metavar="NAME=ICD_FILE")
    parser.add_argument("--sizes", default="4,64,1024,16384,131072,524288", help="in KiB, each a power of two")
    parser.add_argument("--turns", type=int, default=2, help="processes for each driver and size; the best counts")
    parser.add_argument("--floor", type=float, default=0.0, help="fail if any ratio is below this")
    options = parser.parse_args()
    drivers = dict(spec.split("=", 1) for spec in options.drivers)
    best: dict[Line, dict[str, float]] = {}
    with tempfile.TemporaryDirectory() as folder:
        program = f"{folder}/memory"
        subprocess.check_call(["cc", "-O2", Path(__file__).with_suffix(".c"), "-o", program, "-lOpenCL"])
        for size in options.sizes.split(","):
            for name, icd in list(drivers.items()) * options.turns:
                for line, time in times(program, icd, int(size)).items():
                    best.setdefault(line, {})[name] = min(time, best.get(line, {}).get(name, time))

    subject, *peers = drivers
    ratios = {}
    print(f"{'microseconds':24}{'KiB':>8}" + "".join(f"{name:>11}" for name in drivers) + f"{'ratio':>8}")
    for line, row in best.items():
        ratios[line] = min(row[name] for name in peers if name in row) / row[subject]
        cells = "".join(f"{row.get(name, float('nan')):11.2f}" for name in drivers)
        print(f"{line[0]:7}{line[1]:17}{line[2]:8}{cells}{ratios[line]:8.2f}")
    worst = min(ratios, key=ratios.__getitem__)
    print(f"geometric mean of the ratios to the best peer: {statistics.geometric_mean(ratios.values()):.2f}")
    print(f"worst: {ratios[worst]:.2f} ({worst[0]} {worst[1]}, {worst[2]} KiB)")
    return int(ratios[worst] < options.floor)


if __name__ == "__main__":
    sys.exit(main())
