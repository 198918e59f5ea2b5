#!/usr/bin/python3
"""Rewrites plans.txt with the plans that the benchmarks' kernels get from the tree in LANEWISE_BUILD_DIR, or build/.

The lines of a variant that this CPU cannot run stay as they are.
"""

import itertools
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import pyopencl as cl
from launch import Launch
from workload import load_suite

HERE = Path(__file__).parent
FILE = HERE / "plans.txt"
WORKLOADS = load_suite(HERE) | load_suite(HERE / "more") | load_suite(HERE / "hard")
VARIANTS = ("sse4.2", "avx2", "avx512")
# Nothing else of the host reaches a plan. Streaming depends on the size of its caches, and a contest on its speed.
PINNED = {"LANEWISE_CONFIG": os.devnull, "LANEWISE_RECORD": os.devnull, "LANEWISE_TUNING": "generic",
          "LANEWISE_BACKGROUND": "0",
          "LANEWISE_THREADS": "2", "LANEWISE_VECTORIZE": "1", "LANEWISE_DISABLE": "stream,contest",
          "PYOPENCL_NO_CACHE": "1"}  # fmt: skip
LEGEND = """\
# Written by plans.py. `along` is the dimension of the lanes, and `gathers` counts scatters too. A pack is
# lanes x vectors x rows. A region has a fast pack and, after a /, a general one. `3*` is three equal regions.
"""


def launch_all():
    context = cl.Context(cl.get_platforms()[0].get_devices())
    for name, load in WORKLOADS.items():
        Launch(cl.CommandQueue(context), name, *load()).run()


def packs_in(summary):
    def short(region):
        return re.sub(r" ?general ", "/", region).replace("fast ", "").replace(" ", "-")

    runs = itertools.groupby(map(short, re.findall(r"region \d+ (.*?);", summary)))
    return " ".join(f"{count}*{packs}" if (count := len(list(run))) > 1 else packs for packs, run in runs)


def line_of(log, variant, name, summary):
    width = re.search(rf"kernel {name} runs at width (\d+)", log)[1]
    along = re.search(r"along dimension (\d)", summary)[1]
    gathers = re.search(r"(\d+) gathers", summary)[1]
    return f"{variant:6} {name:17} width {width:2} along {along} gathers {gathers:2} {packs_in(summary)}"


def current(build_dir, variant):
    """A line for each kernel, or None if this CPU cannot run the variant."""
    with tempfile.TemporaryDirectory(prefix="lanewise-plans-") as folder:
        settings = {"OCL_ICD_VENDORS": str(build_dir.absolute() / "vendors"), "LANEWISE_VARIANT": variant,
                    "LANEWISE_CACHE_DIR": folder, "LANEWISE_LOG": f"{folder}/log"}  # fmt: skip
        subprocess.run([sys.executable, "-c", "import plans; plans.launch_all()"], cwd=HERE, check=True,
                       env=os.environ | PINNED | settings)  # fmt: skip
        log = Path(folder, "log").read_text()
    if set(re.findall(r"runs at width \d+ on (\S+)", log)) != {variant}:
        return None
    return [line_of(log, variant, *plan) for plan in re.findall(r"kernel (\w+): (.*)optimizations:", log)]


def recorded(variant):
    return [line for line in FILE.read_text().splitlines() if line.startswith(f"{variant} ")]


if __name__ == "__main__":
    build = Path(os.environ.get("LANEWISE_BUILD_DIR", HERE.parents[1] / "build"))
    lines = [line for variant in VARIANTS for line in current(build, variant) or recorded(variant)]
    FILE.write_text(LEGEND + "".join(f"{line}\n" for line in lines))
