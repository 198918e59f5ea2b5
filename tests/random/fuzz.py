#!/usr/bin/python3
"""Compare the driver with a reference on random kernels. Exit status 1 means that some kernel failed.

fuzz.py 0-999                  a range of seeds; the variant, the mode and the settings change every 16 seeds
fuzz.py 0-999 --variant avx2
fuzz.py 0-999 --with locks     only the seeds whose kernels have this feature
fuzz.py 123 --shrink           print the smallest kernel that fails in the same way
fuzz.py 123 --print            print the kernel, and run nothing
fuzz.py --file kernel.cl       run a printed kernel, perhaps edited
"""

import argparse
import itertools
import os
import sys
from collections import Counter, defaultdict
from pathlib import Path

from generator.kernel import OPTIONAL, generate, random_abilities
from generator.modes import BATCH, mode_of, settings_of
from generator.scope import Style
from generator.types import PREAMBLE
from judge import Judge, variants_lacking
from shrink import shrink

SKIPPED = 77
# Starting Clang, the runner and the compiler takes as long as two kernels do.
KERNELS_A_PROGRAM = 96
ROTATION = (
    "avx512",
    "avx2",
    "sse2",
    "avx512",
    "sse4.2",
    "scalar",
    "avx2",
    "avx",
    "avx512",
    "ssse3",
    "avx2",
    "unoptimized",
)


def seed_range(text):
    first, _, last = text.partition("-")
    return range(int(first), int(last or first) + 1)


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("seeds", nargs="*", type=seed_range, metavar="FIRST[-LAST]")
    parser.add_argument(
        "--variant", choices=["best", *sorted(set(ROTATION))], help="scalar is width 1; unoptimized is -cl-opt-disable"
    )
    parser.add_argument("--shrink", action="store_true", help="shrink and print each kernel that fails")
    parser.add_argument("--switch", action="store_true", help="change between tiers and plans at random tiles")
    parser.add_argument("--print", action="store_true")
    parser.add_argument("--file", type=Path)
    parser.add_argument("--stop-after", type=int, metavar="FAILURES")
    parser.add_argument("--without", action="append", default=[], choices=OPTIONAL, help="for another driver")
    parser.add_argument(
        "--with",
        action="append",
        default=[],
        choices=OPTIONAL,
        dest="wanted",
        help="skip seeds with none of these",
    )
    default_build = os.environ.get("LANEWISE_BUILD_DIR", Path(__file__).parents[2] / "build")
    parser.add_argument(
        "--build", type=Path, default=default_build, help="the build tree; OCL_ICD_VENDORS overrides its driver"
    )
    options = parser.parse_args()
    if not options.seeds and not options.file:
        parser.error("give seeds or a file")
    return options


def variant_of(batch, lacking):
    variant = ROTATION[batch % len(ROTATION)]
    compares_with_itself = variant in ("scalar", "unoptimized") and not mode_of(batch * BATCH).is_exact
    return "best" if compares_with_itself or variant in lacking else variant


def is_wanted(seed, options):
    return not options.wanted or random_abilities(Style(seed), options.without).intersection(options.wanted)


def programs(seeds, variant, lacking):
    """Pairs of a variant and the seeds that can be built together for it, the earliest seeds first."""
    alike = defaultdict(list)
    for seed in seeds:
        alike[variant or variant_of(seed // BATCH, lacking), mode_of(seed), settings_of(seed)].append(seed)
    pairs = [(key[0], same[at : at + KERNELS_A_PROGRAM])
             for key, same in alike.items() for at in range(0, len(same), KERNELS_A_PROGRAM)]  # fmt: skip
    return sorted(pairs, key=lambda pair: pair[1])


def results(judge, options):
    """Yields each kernel with its variant and verdict."""
    wanted = (seed for seed in itertools.chain(*options.seeds) if is_wanted(seed, options))
    for variant, seeds in programs(wanted, options.variant, variants_lacking(judge.build_dir)):
        kernels = [generate(seed, options.without) for seed in seeds]
        verdicts = judge.verdicts([kernel.source() for kernel in kernels], variant)
        yield from zip(kernels, itertools.repeat(variant), verdicts)


def print_shrunk(judge, kernel, variant, state):
    def verdict():
        return judge.verdicts([kernel.source()], variant)[0]

    shrink(kernel, lambda: verdict().state == state)
    print(f"// {variant}: {state} {verdict().details}\n{kernel.source()}", flush=True)


def run_seeds(judge, options):
    counts = Counter()
    for kernel, variant, verdict in results(judge, options):
        counts[verdict.state] += 1
        if verdict.state != "right":
            print(f"seed {kernel.seed} on {variant}: {verdict.state} {verdict.details}", flush=True)
            if options.shrink:
                print_shrunk(judge, kernel, variant, verdict.state)
        if counts.total() - counts["right"] == options.stop_after:
            break
    print(", ".join(f"{count} {state}" for state, count in counts.most_common()))
    return counts.total() == counts["right"]


def main():
    options = parse_arguments()
    judge = Judge(options.build.absolute(), {"LANEWISE_SWITCHES": "1"} if options.switch else {})
    if options.print:
        print(PREAMBLE + "".join(generate(seed, options.without).source() for seed in itertools.chain(*options.seeds)))
        return 0
    for variant in variants_lacking(judge.build_dir):
        if options.variant == variant:
            print(f"skipped: this CPU cannot run {variant}")
            return SKIPPED
        if not options.variant and not options.file:
            print(f"skipped {variant}, which this CPU cannot run; its seeds take the best variant")
    if options.file:
        (verdict,) = judge.verdicts([options.file.read_text().replace(PREAMBLE, "")], options.variant or "best")
        print(verdict.state, verdict.details)
        return int(verdict.state != "right")
    return int(not run_seeds(judge, options))


if __name__ == "__main__":
    sys.exit(main())
