"""Runs the `lanewise` command, on its own or around a small PyOpenCL program."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

BENCHMARKS = [sys.executable, Path(__file__).with_name("benchmark_once.py")]

PRELUDE = """
import numpy as np, pyopencl as cl, warnings
warnings.simplefilter("ignore")
context = cl.Context(cl.get_platforms()[0].get_devices())
queue = cl.CommandQueue(context)
def buffer(values, kind=np.int32):
    return cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=np.array(values, kind))
def read(memory, kind=np.int32):
    values = np.empty(memory.size // np.dtype(kind).itemsize, kind)
    cl.enqueue_copy(queue, values, memory)
    return values.tolist()
def launch(name, global_size, local_size, *arguments):
    "Whether it succeeded."
    try:
        cl.Kernel(program, name)(queue, global_size, local_size, *arguments).wait()
    except cl.Error:
        return False
    return True
"""


def client(source, statements, options=""):
    """The command of a program that builds `source`, and then runs Python `statements` with PRELUDE's names."""
    build = f"program = cl.Program(context, {source!r}).build({options!r})"
    return [sys.executable, "-c", "\n".join([PRELUDE, build, *(line.strip() for line in statements.splitlines())])]


def has(report, **expected):
    return {key: report.get(key) for key in expected} == expected


def line_of(source, text):
    [number] = [number for number, line in enumerate(source.splitlines(), 1) if text in line]
    return number


class Tool:
    def __init__(self, build_dir):
        self.build_dir, self.path, self.env = build_dir, build_dir / "bin/lanewise", dict(os.environ)

    def run(self, *words):
        return subprocess.run([self.path, *words], env=self.env, capture_output=True, text=True, check=False)

    def report(self, subcommand, *words):
        """Its JSON, with "exit" and with "stderr", where a watched command's output goes."""
        result = self.run(subcommand, "--json", *words)
        return json.loads(result.stdout) | {"exit": result.returncode, "stderr": result.stderr}

    def move_to(self, prefix):
        """From now on uses a copy of the build tree that has no compiler. Returns the path where that belongs."""
        [driver] = self.build_dir.glob("lib*/**/liblanewise.so.1")
        libraries = prefix / driver.parent.relative_to(self.build_dir)
        (libraries / "lanewise/vendors").mkdir(parents=True)
        (libraries / "lanewise/vendors/lanewise.icd").write_text(f"{shutil.copy(driver, libraries)}\n")
        (prefix / "bin").mkdir()
        self.path = shutil.copy(self.path, prefix / "bin")
        self.env["REAL_HELPER"] = str(driver.parent / "lanewise/lanewise-cc")
        self.env["LANEWISE_CACHE_DIR"] = str(prefix / "cache")
        return libraries / "lanewise/lanewise-cc"

    def miscompile(self, prefix, wrong_kernel):
        """From now on, every vectorized kernel gets the code of this one."""
        shutil.copy(self.build_dir / "tests/bin/miscompiler", self.move_to(prefix))
        self.env["WRONG_KERNEL"] = wrong_kernel

    def plant_fault(self, prefix, optimization):
        """From now on, this optimization turns products of floats into sums."""
        self.move_to(prefix).symlink_to(self.build_dir / "tests/bin/faulty_compiler")
        self.env |= {"FAULTY": optimization, "LANEWISE_VARIANT": "sse2"}  # which optimizations apply depends on that
