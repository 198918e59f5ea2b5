#!/usr/bin/python3
"""Check that the ranks of mpi_job.py keep to their cores and share one cache.

Needs openmpi-bin, python3-mpi4py, python3-pyopencl, two cores with no cgroup quota, and a user other than root. The
ranks stay on this machine and talk through shared memory.
"""

import ast
import math
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

JOB = Path(__file__).with_name("mpi_job.py")
MPIRUN = "mpirun --host localhost:2 --mca pml ob1 --mca btl self,vader --mca oob_tcp_if_include lo"

# The placement, the number of ranks, and how many of them start the compiler. The cache is empty at first.
RUNS = [
    ("-n 2 --map-by core --bind-to core", 2, 1),
    ("-n 2 --map-by core --bind-to core", 2, 0),
    ("-n 1 --map-by slot:PE=2", 1, 0),
]


def faults(output, log, ranks, compilers):
    shares = [(int(n), ast.literal_eval(cpus)) for n, cpus in re.findall(r"units (\d+), threads on CPUs (.*)", output)]
    used = [cpu for _, cpus in shares for cpu in cpus]
    started = len(re.findall(r"started .* as process", log))
    checks = {
        "pi is wrong": f"pi = {math.pi:.12f}" in output,
        "a rank is missing": len(shares) == ranks,
        "a rank's compute units are not its CPUs": all(units == len(cpus) for units, cpus in shares),
        "ranks share a CPU, or fewer than two are used": len(used) == len(set(used)) >= 2,
        f"{started} compilers started, not {compilers}": started == compilers,
    }
    return [fault for fault, holds in checks.items() if not holds]


def main():
    failed = False
    with tempfile.TemporaryDirectory() as directory:
        log = Path(directory, "log")
        environment = {
            **os.environ,
            "LANEWISE_BACKGROUND": "0",  # or a rank with two threads would start two compilers
            "LANEWISE_CACHE_DIR": f"{directory}/cache",
            "LANEWISE_LOG": str(log),
            "PYOPENCL_NO_CACHE": "1",
        }
        for placement, ranks, compilers in RUNS:
            log.write_text("")
            command = [*MPIRUN.split(), *placement.split(), sys.executable, JOB]
            output = subprocess.check_output(command, env=environment, text=True, timeout=120)
            found = faults(output, log.read_text(), ranks, compilers)
            print(f"$ mpirun {placement}\n{output}{'FAILED: ' + '; '.join(found) if found else 'ok'}")
            failed |= bool(found)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
