"""Builds kernels for the host, and has the runner compare the driver with that reference."""

import os
import re
import signal
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from generator.types import PREAMBLE

HERE = Path(__file__).parent
# The sanitizer turns a slip of the generator into a trap in the reference, instead of a false alarm.
REFERENCE_BUILD = ["clang-19", "-x", "cl", "-cl-std=CL3.0", "-cl-no-stdinc", "-O0", "-w", "-fPIC", "-shared",
                   "-fsanitize=signed-integer-overflow,integer-divide-by-zero,array-bounds,float-cast-overflow",
                   "-fsanitize-trap=all", "-include", HERE / "reference_builtins.cl"]  # fmt: skip
WALL_SECONDS = 900
# Besides the names of the driver's variants.
SETTINGS = {"best": {}, "scalar": {"LANEWISE_VECTORIZE": "0"}, "unoptimized": {}}


@dataclass
class Verdict:
    """The states are right, wrong, crashed (in the driver), degraded (it stepped down), and undefined (our slip)."""

    state: str
    details: str = ""


def last_words(process):
    if process.returncode < 0:
        return "timed out" if process.returncode == -signal.SIGPROF else signal.Signals(-process.returncode).name
    return " ".join(process.stderr.strip().splitlines()[-3:])


@dataclass
class Judge:
    build_dir: Path

    def verdicts(self, sources, variant):
        """One for each source, which holds one kernel."""
        with tempfile.TemporaryDirectory(prefix="lanewise-random-") as folder:
            source, library = Path(folder, "kernels.cl"), Path(folder, "reference.so")
            source.write_text(PREAMBLE + "".join(sources))
            subprocess.run([*REFERENCE_BUILD, source, "-o", library, "-lm"], check=True)
            environment = {
                "OCL_ICD_VENDORS": str(self.build_dir / "vendors"),
                **os.environ,
                **SETTINGS.get(variant, {"LANEWISE_VARIANT": variant}),
            }
            environment["LANEWISE_CACHE_DIR"] = f"{folder}/cache"
            options = "-cl-std=CL3.0 -w" + " -cl-opt-disable" * (variant == "unoptimized")
            verdicts = []
            while len(verdicts) < len(sources):
                verdicts += self.run_until_crash([source, library, options, str(len(verdicts))], environment)
            return verdicts

    def run_until_crash(self, arguments, environment):
        process = subprocess.run([self.build_dir / "tests/bin/random_runner", *arguments], env=environment, check=False,
                                 capture_output=True, text=True, errors="replace", timeout=WALL_SECONDS)  # fmt: skip
        lines = re.findall(r"^(k\d+) (\w+) ?(.*)$", process.stdout, re.MULTILINE)
        verdicts = {name: Verdict(state, details) for name, state, details in lines}
        if not verdicts:
            raise RuntimeError(f"the runner did not start:\n{process.stderr}")
        for name, complaint in re.findall(r"^warning: kernel (k\d+) (.*)", process.stderr, re.MULTILINE):
            if verdicts[name].state == "right":
                verdicts[name] = Verdict("degraded", complaint)
        if process.returncode != 0:
            last = verdicts[lines[-1][0]]
            last.state, last.details = last.state.replace("right", "crashed"), last_words(process)
        return list(verdicts.values())
