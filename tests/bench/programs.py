#!/usr/bin/python3
"""Time whole programs on OpenCL drivers side by side.

The first driver is the subject: its ratio is the fastest other driver's time over its own. The figures are

  kernel  the time for which some kernel was running, by event profiling, with warm caches
  cold    the whole process, with empty caches
  warm    the whole process, with the caches that the cold run left

Each line of LIST is "SUITE NAME COMMAND", a comment after #, or empty. Bash runs the command in the list's folder,
with pipefail set, and it must exit with 0 only if its results are right. A suite written as "(SUITE)" is left out
of the overall mean.
"""

import argparse
import json
import os
import select
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

FIGURES = ["kernel", "cold", "warm"]
CACHE_VARIABLES = ["XDG_CACHE_HOME", "LANEWISE_CACHE_DIR", "POCL_CACHE_DIR"]
LABEL_WIDTH, TIME_WIDTH, RATIO_WIDTH = 32, 10, 7

# Seconds by figure, and by "kernel NAME" for single kernels. None marks a failure.
Times = dict[str, float | None]


class Program(NamedTuple):
    suite: str
    name: str
    command: str


class Failure(Exception):
    pass


def read_list(path: Path) -> list[Program]:
    programs = []
    for number, line in enumerate(path.read_text().splitlines(), 1):
        fields = line.split(maxsplit=2)
        if not fields or fields[0].startswith("#"):
            continue
        if len(fields) < 3:
            raise ValueError(f"{path}:{number}: expected SUITE NAME COMMAND")
        programs.append(Program(*fields))
    return programs


def choose(programs: list[Program], only: str | None) -> list[Program]:
    if not only:
        return programs
    labels = {program: {program.suite.strip("()"), program.name} for program in programs}
    wanted = set(only.split(","))
    if unknown := wanted.difference(*labels.values()):
        raise ValueError(f"no such suite or program: {', '.join(sorted(unknown))}")
    return [program for program in programs if labels[program] & wanted]


def busy_seconds(spans: list[tuple[int, int]]) -> float:
    """Launches on several queues may overlap, and then their time counts once."""
    total = reached = 0
    for start, end in sorted(spans):
        total += max(0, end - max(start, reached))
        reached = max(reached, end)
    return total * 1e-9


def read_launches(path: Path) -> Times:
    spans = defaultdict(list)
    for line in path.read_text().splitlines():
        kernel, *span = line.split()
        if not span:
            raise Failure(f"a launch of {kernel} has no times")
        for key in "kernel", f"kernel {kernel}":
            spans[key].append((int(span[0]), int(span[1])))
    if not spans:
        raise Failure("no kernel ran, or the ICD loader has no layers")
    return {key: busy_seconds(value) for key, value in spans.items()}


def run(command: str, folder: Path, variables: dict[str, str], timeout: float) -> float:
    """Runs a command and gives its seconds."""
    with tempfile.TemporaryFile("w+", errors="replace") as output:
        start = time.perf_counter()
        process = subprocess.Popen(
            ["bash", "-o", "pipefail", "-c", command],
            cwd=folder,
            env=os.environ | variables,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
        # Popen.wait() with a timeout polls, and would add up to 50 ms.
        watcher = os.pidfd_open(process.pid)
        try:
            ended = select.select([watcher], [], [], timeout)[0]
            seconds = time.perf_counter() - start
        finally:
            os.close(watcher)
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        if not ended:
            raise Failure(f"still running after {timeout:g} s")
        if process.returncode:
            output.seek(0)
            raise Failure(f"exit status {process.returncode} {output.read().strip()[-200:]}".strip())
    return seconds


class Bench:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options, self.scratch = options, scratch
        self.drivers = dict(spec.split("=", 1) for spec in options.drivers)
        self.subject, *self.peers = self.drivers
        self.saved = json.loads(options.saved.read_text()) if options.saved and options.saved.exists() else {}
        self.reused = 0
        self.layer = scratch / "launch_times.so"
        if "kernel" in options.figures:
            source = Path(__file__).with_name("launch_times.c")
            subprocess.check_call(["cc", "-O2", "-shared", "-fPIC", "-pthread", source, "-o", self.layer])

    def settings(self, driver: str) -> dict[str, str]:
        given = {variable: value for name, variable, value in self.options.set if name == driver}
        return given | {"OCL_ICD_VENDORS": os.path.abspath(self.drivers[driver])}

    def run_round(self, driver: str, program: Program) -> Times:
        """The cold run is never left out, since it fills the caches. Only the last run has the layer."""
        with tempfile.TemporaryDirectory(dir=self.scratch, ignore_cleanup_errors=True) as cache:
            variables = self.settings(driver) | dict.fromkeys(CACHE_VARIABLES, cache)

            def timed(**more: str) -> float:
                return run(program.command, self.options.list.parent, variables | more, self.options.timeout)

            times: Times = {"cold": timed()}
            if "warm" in self.options.figures:
                times["warm"] = timed()
            if "kernel" in self.options.figures:
                launches = self.scratch / "launches"
                launches.write_text("")
                timed(OPENCL_LAYERS=str(self.layer), LAUNCH_TIMES=str(launches))
                times |= read_launches(launches)
            return times

    def saved_times(self, peer: str, program: Program) -> Times:
        key = " ".join([*(f"{name}={value}" for name, value in self.settings(peer).items()), program.command])
        return self.saved.setdefault(peer, {}).setdefault(key, {})

    def measure(self, program: Program) -> list[Times]:
        """Each driver's best times. They take turns, so noise hits all alike."""
        saved = {peer: self.saved_times(peer, program) for peer in self.peers} if self.options.saved else {}
        reused = {peer: times for peer, times in saved.items() if times.keys() >= set(self.options.figures)}
        self.reused += len(reused)
        best: dict[str, Times] = {driver: {} for driver in self.drivers if driver not in reused}
        running = list(best)
        for _ in range(self.options.rounds):
            for driver in list(running):
                try:
                    for key, seconds in self.run_round(driver, program).items():
                        best[driver][key] = min(seconds, best[driver].get(key, seconds))
                except Failure as failure:
                    print(f"{program.name} on {driver}: {failure}", file=sys.stderr)
                    best[driver] = dict.fromkeys(self.options.figures)
                    running.remove(driver)
        if saved:
            for peer, times in saved.items():
                times |= best.get(peer, {})
            self.options.saved.write_text(json.dumps(self.saved, indent=1))
        return [(best | reused)[driver] for driver in self.drivers]


def ratio(results: list[Times], key: str) -> float | None:
    subject, *peers = (times.get(key) for times in results)
    return min(filter(None, peers)) / subject if subject and any(peers) else None


def cells(results: list[Times], key: str, absent: str) -> str:
    seconds, gain = [times.get(key) for times in results], ratio(results, key)
    texts = [f"{value * 1e3:.1f}" if value is not None else absent for value in seconds]
    return "".join(text.rjust(TIME_WIDTH) for text in texts) + (f"{gain:.2f}" if gain else "-").rjust(RATIO_WIDTH)


def print_row(label: str, columns: list[str]) -> None:
    print(" |".join([label.ljust(LABEL_WIDTH), *columns]), flush=True)


def print_kernels(results: list[Times]) -> None:
    """The subject's slowest first."""
    keys = [key for key in results[0] if key.startswith("kernel ")]
    for key in sorted(keys, key=results[0].get, reverse=True):
        print_row(f"  {key.split()[1]}", [cells(results, key, "-")])


def print_means(results: dict[Program, list[Times]], figures: list[str], width: int) -> None:
    groups = defaultdict(list)
    for program in results:
        groups[program.suite].append(program)
    overall = [program for program in results if not program.suite.startswith("(")]
    for label, programs in [*groups.items(), ("overall", overall)]:
        columns = []
        for figure in figures:
            ratios = [(gain, program.name) for program in programs if (gain := ratio(results[program], figure))]
            text = "-"
            if ratios:
                (worst, name), mean = min(ratios), statistics.geometric_mean(gain for gain, _ in ratios)
                text = f"of {len(ratios)}, worst {worst:.2f} {name[:12]}{mean:{RATIO_WIDTH}.2f}"
            columns.append(text.rjust(width))
        print_row(f"geomean {label}", columns)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("drivers", nargs="+", metavar="NAME=ICD_FILE")
    parser.add_argument("list", type=Path, metavar="LIST")
    parser.add_argument("--only", help="comma-separated suites and programs")
    parser.add_argument(
        "--figures", type=lambda text: text.split(","), default=FIGURES, help="some of kernel,cold,warm"
    )
    parser.add_argument("--by-kernel", action="store_true", help="add a line for each kernel")
    parser.add_argument("--saved", type=Path, metavar="FILE", help="reuse the peers' times in it, and add the missing")
    parser.add_argument(
        "--set", nargs=3, action="append", default=[], metavar=("NAME", "VARIABLE", "VALUE"), help="for one driver"
    )
    parser.add_argument("--rounds", type=int, default=3, help="take the best of this many (3)")
    parser.add_argument("--timeout", type=float, default=120, help="seconds for one run (120)")
    options = parser.parse_args()
    if len(options.drivers) < 2 or not all("=" in spec for spec in options.drivers):
        parser.error("name a subject and at least one peer, and then the list")
    if not set(options.figures) <= set(FIGURES):
        parser.error(f"the figures are {', '.join(FIGURES)}")
    if options.rounds < 1:
        parser.error("there must be at least one round")
    options.figures = [figure for figure in FIGURES if figure in options.figures]
    try:
        options.programs = choose(read_list(options.list), options.only)
    except (OSError, ValueError) as error:
        parser.error(str(error))
    return options


def main() -> int:
    options = parse_arguments()
    results = {}
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options, Path(scratch))
        heading = "".join(driver.rjust(TIME_WIDTH) for driver in bench.drivers) + "ratio".rjust(RATIO_WIDTH)
        print_row("", [f"{figure} ms".rjust(len(heading)) for figure in options.figures])
        print_row(f"best of {options.rounds}", [heading] * len(options.figures))
        for program in options.programs:
            times = results[program] = bench.measure(program)
            print_row(f"{program.suite} {program.name}", [cells(times, key, "FAILED") for key in options.figures])
            if options.by_kernel:
                print_kernels(times)

    print_means(results, options.figures, len(heading))
    if bench.reused:
        print(f"{bench.reused} of the peers' results come from {options.saved}, not from this run")
    failed = [program.name for program, times in results.items() if None in times[0].values()]
    if failed:
        print(f"{bench.subject} failed: {', '.join(failed)}")
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
