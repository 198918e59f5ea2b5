#!/usr/bin/python3
"""Find the spellings of a computation that a driver runs much slower than others.

Writes kernels from seeds, checks and times each, and ranks them by time over that of the best spelling of the same
computation. The seeds of a range are dealt to the computations in turn.
"""

import argparse
import os
import statistics
import sys
from collections import defaultdict
from typing import NamedTuple

from drivers import Driver
from spellings import COMPUTATIONS, spell

NEAR = 1.5
WORST_SHOWN = 30


class Row(NamedTuple):
    loss: float
    seconds: float
    name: str
    choices: str


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__, epilog=f"The computations: {', '.join(COMPUTATIONS)}.")
    parser.add_argument("icd", nargs="?", metavar="ICD_FILE", help="without it, the spellings are printed")
    parser.add_argument("--seeds", type=int, nargs=2, default=(0, 500), metavar=("FIRST", "COUNT"), help="(0 500)")
    parser.add_argument("--only", help="comma-separated computations, or single spellings as COMPUTATION:SEED")
    parser.add_argument("--seconds", type=float, default=0.01, help="of launches in one turn (0.01)")
    parser.add_argument("--rounds", type=int, default=3, help="take the best of this many turns (3)")
    parser.add_argument("--all", action="store_true", help=f"list every spelling, not the worst {WORST_SHOWN}")
    options = parser.parse_args()
    options.chosen, whole = defaultdict(list), []
    for word in options.only.split(",") if options.only else COMPUTATIONS:
        computation, _, seed = word.partition(":")
        if computation not in COMPUTATIONS or (seed and not seed.isdecimal()):
            parser.error(f"no such computation or spelling: {word}")
        if seed:
            options.chosen[computation].append(int(seed))
        else:
            whole.append(computation)
    first, count = options.seeds
    for seed in range(first, first + count) if whole else ():
        options.chosen[whole[seed % len(whole)]].append(seed)
    return options


def print_sources(chosen):
    for computation, seeds in chosen.items():
        for seed in seeds:
            source, work, choices = spell(computation, seed)
            scalars = ", ".join(str(value) for value in work.inputs if not value.shape)
            print(f"// {computation}:{seed} {choices}")
            print(f"// global {work.global_size}, local {work.local_size}, scalars ({scalars}) {work.options}".rstrip())
            print(source)


def time_spellings(driver, computation, seeds, options):
    """The rows of those that are right, and the names of the others. They take turns, so noise hits all alike."""
    spellings = {f"{computation}:{seed}": spell(computation, seed) for seed in seeds}
    times = {name: [] for name in spellings}
    for _ in range(options.rounds):
        for name in list(times):
            source, work, _ = spellings[name]
            times[name].append(
                driver.ask("load", computation, source, work) and driver.ask("best_time", options.seconds)
            )
            if not times[name][-1]:
                del times[name]
    best = {name: min(turns) for name, turns in times.items()}
    rows = [Row(seconds / min(best.values()), seconds, name, spellings[name][2]) for name, seconds in best.items()]
    return sorted(rows), [name for name in spellings if name not in best]


def share_near(rows):
    return sum(row.loss <= NEAR for row in rows) / len(rows)


def main():
    options = parse_arguments()
    if not options.icd:
        print_sources(options.chosen)
        return 0
    driver, rows, failed = (
        Driver(options.icd, {"LANEWISE_BACKGROUND": os.environ.get("LANEWISE_BACKGROUND", "0")}),
        [],
        [],
    )
    print(f"{'':20}{'best ms':>8}{'count':>7}{f'<= {NEAR}':>8}{'median':>8}{'worst':>8}  the best")
    for computation, seeds in options.chosen.items():
        own, wrong = time_spellings(driver, computation, seeds, options)
        rows, failed = rows + own, failed + wrong
        if own:
            best, median = own[0], statistics.median(row.loss for row in own)
            figures = f"{best.seconds * 1e3:8.3f}{len(own):7}{share_near(own):8.0%}{median:8.2f}{own[-1].loss:8.2f}"
            print(f"{computation:20}{figures}  {best.name} {best.choices}", flush=True)
    driver.process.kill()

    rows.sort(reverse=True)
    print(f"\n{'':20}{'ms':>8}{'/ best':>8}")
    for row in rows if options.all else rows[:WORST_SHOWN]:
        print(f"{row.name:20}{row.seconds * 1e3:8.3f}{row.loss:8.2f}  {row.choices}")
    if rows:
        mean = statistics.geometric_mean(row.loss for row in rows)
        print(f"\nof {len(rows)} spellings, {share_near(rows):.0%} are within {NEAR} times the best;", end=" ")
        print(f"geomean {mean:.2f}, worst {rows[0].loss:.2f} ({rows[0].name})")
    if failed:
        print(f"failed: {','.join(failed)}")
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
