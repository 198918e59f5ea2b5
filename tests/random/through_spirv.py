#!/usr/bin/python3
"""Compare random kernels from source and through SPIR-V. Exit status 1 means that some kernel failed.

through_spirv.py 0-999                        the route and the variant change from program to program
through_spirv.py 0-999 --route backend-O2
through_spirv.py 123 --route translator-O0 --shrink

The translator is llvm-spirv-19 behind clang-19, and the back end is clang-22's. A kernel is "unmade" if its producer
fails, or makes a module that spirv-val refuses. It is "mismade" if the driver of --peer gets the same wrong words from
that module.
"""

import argparse
import itertools
import os
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from fuzz import ROTATION, print_shrunk, programs, seed_range
from generator.kernel import generate
from generator.modes import BATCH, mode_of
from generator.types import PREAMBLE
from judge import BuildFailed, Judge, Verdict, variants_lacking

ROUTES = ("translator-O0", "backend-O2", "translator-O2", "backend-O0")
UNMADE = "unmade by "
# The back end always fuses what the driver fuses only on some variants.
UNFUSED = ("FP_CONTRACT ON", "FP_CONTRACT OFF")
# An optimizer makes of the first two what it likes, and the back end writes an alignment as a byte.
LEFT_OUT = ("unspecified", "leavers", "alignments")
# Relaxed math leaves the order of these open, and the driver decides it from the code that it is given.
REORDERED = ("row_sums",)
# The kernels count on what docs/compiler.md promises, so the producer must promise the same.
FLAGS = ["-x", "cl", "-cl-std=CL3.0", "-c", "-w", "-fwrapv", "-fno-strict-aliasing", "-fmax-type-align=1",
         "-fno-crash-diagnostics",
         "-Xclang", "-no-enable-noundef-analysis"]  # fmt: skip
EXTENSIONS = "+SPV_EXT_shader_atomic_float_add,+SPV_EXT_shader_atomic_float_min_max,+SPV_INTEL_subgroups"


def commands(route, source, module):
    producer, level = route.split("-")
    if producer == "backend":
        return [
            [
                "clang-22",
                "--target=spirv64",
                "-mllvm",
                f"--spirv-ext={EXTENSIONS}",
                *FLAGS,
                f"-{level}",
                source,
                "-o",
                module,
            ]
        ]
    bitcode = module.with_suffix(".bc")
    return [
        ["clang-19", "--target=spir64", "-emit-llvm", *FLAGS, f"-{level}", source, "-o", bitcode],
        ["llvm-spirv-19", f"--spirv-ext={EXTENSIONS}", bitcode, "-o", module],
    ]


@dataclass
class SpirvJudge(Judge):
    """The reference stays the host's build of the source, or the driver's own at width 1."""

    route: str = ROUTES[0]

    def verdicts(self, sources, variant):
        verdicts = super().verdicts([source.replace(*UNFUSED) for source in sources], variant)
        return [Verdict("unmade", each.details[len(UNMADE) :]) if each.details.startswith(UNMADE) else each
                for each in verdicts]  # fmt: skip

    def compare(self, sources, variant, folder):
        source, module = folder / "module.cl", folder / "module.spv"
        source.write_text(PREAMBLE + "".join(sources))
        for command in [*commands(self.route, source, module), ["spirv-val", module]]:
            done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False,
                                  env=os.environ | {"LLVM_DISABLE_SYMBOLIZATION": "1"})  # fmt: skip
            if done.returncode:
                raise BuildFailed(f"{UNMADE}{command[0]}: {done.stderr.strip()[:200]}".splitlines()[0])
        return super().compare(sources, variant, folder)

    def run_until_crash(self, arguments, environment):
        source, _, _, role, _ = arguments
        module = {} if role == "record" else {"RANDOM_SPIRV": str(source.with_name("module.spv"))}
        return super().run_until_crash(arguments, environment | module)


def results(build_dir, seeds, route=None):
    """Yields each kernel with its judge, variant and verdict."""
    for variant, group in programs(seeds, None, variants_lacking(build_dir)):
        batch = group[0] // BATCH
        # The variants' rotation is a multiple of the routes'.
        judge = SpirvJudge(build_dir, route=route or ROUTES[(batch + batch // len(ROTATION)) % len(ROUTES)])
        kernels = [generate(seed, LEFT_OUT + REORDERED * mode_of(seed).is_relaxed) for seed in group]
        verdicts = judge.verdicts([kernel.source() for kernel in kernels], variant)
        yield from ((kernel, judge, variant, verdict) for kernel, verdict in zip(kernels, verdicts))


def is_shared(peer, judge, kernel, variant, verdict):
    [theirs] = replace(judge, settings={"OCL_ICD_VENDORS": peer}).verdicts([kernel.source()], variant)
    return (theirs.state, theirs.details) == (verdict.state, verdict.details)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("seeds", nargs="+", type=seed_range, metavar="FIRST[-LAST]")
    parser.add_argument("--route", choices=ROUTES)
    parser.add_argument("--peer", metavar="VENDORS", help="the folder with another driver's .icd file")
    parser.add_argument("--shrink", action="store_true", help="shrink and print each kernel that fails")
    options = parser.parse_args()
    build_dir = Path(os.environ.get("LANEWISE_BUILD_DIR", Path(__file__).parents[2] / "build")).absolute()
    counts = Counter()
    for kernel, judge, variant, verdict in results(build_dir, itertools.chain(*options.seeds), options.route):
        if options.peer and verdict.state == "wrong" and is_shared(options.peer, judge, kernel, variant, verdict):
            verdict.state = "mismade"
        counts[judge.route, verdict.state] += 1
        if verdict.state != "right":
            print(f"seed {kernel.seed} by {judge.route} on {variant}: {verdict.state} {verdict.details}", flush=True)
            if options.shrink:
                print_shrunk(judge, kernel, variant, verdict.state)
    print(", ".join(f"{route}: {count} {state}" for (route, state), count in sorted(counts.items())))
    return int(any(state not in ("right", "unmade", "mismade") for _, state in counts))


if __name__ == "__main__":
    sys.exit(main())
