#!/usr/bin/python3
"""Judges `lanewise profile` on the benchmark kernels: its hottest line beside perf's, and what profiling costs.

The cost is the CPU time of the launches and of the tool, over that of the launches alone; each is the least of three
runs. Where perf gives two lines nearly the same share, either counts. Exits with 1 if a line is another than perf's,
or a kernel takes more than a fifth longer. Needs perf, and the right to use it.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

BENCH = Path(__file__).parent.parent / "bench"
sys.path.insert(0, str(BENCH))

RUNS, MOST_COST = 3, 1.2
TIE = 0.9  # of the hottest line's share; sampling does not tell lines apart that are closer


def cpu_seconds():
    """Of this process and its parent, which is the tool or is asleep."""
    return time.process_time() + int(Path(f"/proc/{os.getppid()}/schedstat").read_text().split()[0]) / 1e9


def launch_repeatedly(name, seconds):
    """Prints the CPU time of one launch."""
    import pyopencl as cl
    from launch import Launch
    from workload import load_suite

    launch = Launch(cl.CommandQueue(cl.Context(cl.get_platforms()[0].get_devices())), name, *load_suite(BENCH)[name]())
    launch.best_time()
    start, count = cpu_seconds(), 0
    while cpu_seconds() - start < seconds:
        launch.run()
        count += 1
    print((cpu_seconds() - start) / count)


def output_of(*words, **variables):
    return subprocess.run(words, env=os.environ | variables, capture_output=True, text=True, check=True).stdout


def shares_by_perf(name, command, folder):
    data = folder / "perf.data"
    output_of("perf", "record", "--no-buildid", "-e", "cpu-clock", "-o", data, *command, PYOPENCL_BUILD_OPTIONS="-g")
    # `perf report --sort srcline` runs the same addr2line, but on every library of the process too.
    script = output_of("perf", "script", "-i", data, "-F", "ip,sym,symoff,dso")
    samples, shares = Counter(re.findall(rf"({name}\.kernel\+0x\w+) \((.*)\)", script)), Counter()
    for library in {library for _, library in samples}:
        places = [place for place, each in samples if each == library]
        for place, answer in zip(places, output_of("addr2line", "-e", library, *places).splitlines(), strict=True):
            if line := re.search(r"\.cl:([1-9]\d*)", answer):
                shares[int(line[1])] += samples[place, library]
    return {line: share / sum(shares.values()) for line, share in shares.items()}


def judge(tool, name, seconds, folder):
    command = [sys.executable, __file__, str(tool), "--seconds", str(seconds), "--child", name]
    alone, profiled, samples = [], [], {}
    for _ in range(RUNS):
        alone.append(float(output_of(*command)))
        profiled.append(float(output_of(tool, "profile", "--json", "-o", folder / "report", "--", *command)))
        for line in json.loads((folder / "report").read_text())["kernels"][0]["lines"]:
            samples[line["line"]] = samples.get(line["line"], 0) + line["samples"]
    truth, cost = shares_by_perf(name, command, folder), min(profiled) / min(alone)
    ours, theirs = max(samples, key=samples.get), max(truth, key=truth.get)
    verdict = "same" if ours == theirs else "tie" if truth.get(ours, 0) >= TIE * truth[theirs] else "OTHER"
    share = samples[ours] / sum(samples.values())
    print(f"{name:16} {ours:4} {share:4.0%} {theirs:7} {truth[theirs]:4.0%}  {verdict:6} {cost:5.2f}", flush=True)
    return verdict != "OTHER" and cost <= MOST_COST


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tool", type=Path, help="the lanewise command, such as build/bin/lanewise")
    parser.add_argument("--only", help="kernels, separated by commas")
    parser.add_argument("--seconds", type=float, default=1, help="of CPU time for each run")
    parser.add_argument("--child", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.child:
        return launch_repeatedly(options.child, options.seconds)
    os.environ["OCL_ICD_VENDORS"] = output_of(options.tool, "run", "--", "printenv", "OCL_ICD_VENDORS").strip()
    names = options.only.split(",") if options.only else sorted(path.stem for path in BENCH.glob("kernels/*.cl"))
    print(f"{'kernel':16} {'profile':>9} {'perf':>12}  {'line':6} {'cost':>5}")
    with tempfile.TemporaryDirectory() as folder:
        verdicts = [judge(options.tool, name, options.seconds, Path(folder)) for name in names]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
