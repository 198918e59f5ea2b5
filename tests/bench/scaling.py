#!/usr/bin/python3
"""Measure how the compiler's CPU time and memory grow with ten times the source, on the driver of OCL_ICD_VENDORS.

Exit status 1 means that some figure grew more than 15 times.
"""

import argparse
import contextlib
import itertools
import multiprocessing
import os
import random
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor

import pyopencl as cl

MOST_GROWTH = 15
ITEMS, GROUP = 256, 64
FIGURES = ["build s", "build MiB", "launch s", "launch MiB"]
Statement = Callable[[random.Random], str]


def arithmetic(chance: random.Random) -> str:
    a, b, c = chance.sample("abcd", 3)
    return f"    {a} = ({a} ^ {b} >> {chance.randrange(1, 31)}) * {chance.randrange(1 << 20) | 1}u + {c};\n"


def access(chance: random.Random) -> str:
    a, b = chance.sample("abcd", 2)
    return f"    {a} += in[i + {chance.randrange(ITEMS)}] * {b}; out[i + {ITEMS * chance.randrange(4)}] ^= {a};\n"


def index_step(chance: random.Random) -> str:
    return f"    i = (i + (i & {chance.randrange(1, ITEMS)})) & {ITEMS - 1}; a += in[i];\n"


def branch(chance: random.Random) -> str:
    return f"    if ({chance.choice('abcd')} & {1 << chance.randrange(31)}) {{\n{access(chance)}    }}\n"


def loop(chance: random.Random) -> str:
    return f"    for (uint n = {chance.choice('abcd')} & 3; n; n--) {{\n{arithmetic(chance)}    }}\n"


def barrier(chance: random.Random) -> str:
    a, b = chance.sample("abcd", 2)
    wait = "barrier(CLK_LOCAL_MEM_FENCE);"
    return f"    shared[l] = {a}; {wait} {b} += shared[l ^ {chance.randrange(1, GROUP)}]; {wait}\n"


def kernel(number: int, body: str) -> str:
    return f"""kernel void k{number}(global uint *out, global const uint *in)
{{
    local uint shared[{GROUP}];
    int i = get_global_id(0), l = get_local_id(0);
    uint a = in[i], b = a + 1, c = a * a, d = i;
{body}    out[i] = a + b + c + d;
}}
"""


def repeated(piece: Callable[[], str], size: int) -> str:
    text = ""
    while len(text) < size:
        text += piece()
    return text


def many_kernels(chance: random.Random, size: int) -> str:
    numbers = itertools.count()
    statements = [arithmetic, access, branch, loop] * 3
    return repeated(lambda: kernel(next(numbers), "".join(each(chance) for each in statements)), size)


def chained_calls(chance: random.Random, size: int) -> str:
    """Few instructions for its size, all in one block, and each waits for the one before."""
    numbers = itertools.count()
    step = "uint step{0}(uint x) {{ return (x ^ x >> {1}) * 31u + {0}u; }}\n"
    steps = repeated(lambda: step.format(next(numbers), chance.randrange(1, 31)), size * 3 // 4)
    return steps + kernel(0, "".join(f"    a = step{number}(a);\n" for number in range(next(numbers))))


def call_tree(chance: random.Random, size: int) -> str:
    """Each function calls the one before in two places, of which a work-item takes one."""
    numbers = itertools.count()

    def level() -> str:
        n, mixing = next(numbers), "".join(arithmetic(chance) for _ in range(4))
        return f"""uint level{n + 1}(uint a, uint b, uint c, uint d)
{{
{mixing}    return a & 64 ? level{n}(a, b, c, d) + 1 : level{n}(d, c, b, a) ^ b;
}}
"""

    leaf = "uint level0(uint a, uint b, uint c, uint d) { return a + b + c + d + get_global_id(0); }\n"
    return leaf + repeated(level, size) + kernel(0, f"    a = level{next(numbers)}(a, b, c, d);\n")


def long_kernel(statement: Statement) -> Callable[[random.Random, int], str]:
    return lambda chance, size: kernel(0, repeated(lambda: statement(chance), size))


SHAPES = {
    "kernels": many_kernels,
    "calls": chained_calls,
    "tree": call_tree,
    "indices": long_kernel(index_step),
    "arithmetic": long_kernel(arithmetic),
    "accesses": long_kernel(access),
    "branches": long_kernel(branch),
    "loops": long_kernel(loop),
    "barriers": long_kernel(barrier),
}


def measure(source: str, cache: str, launching: bool) -> list[float]:
    """CPU seconds of this process and its compilers, and the compilers' peak memory. Needs a process of its own."""
    os.environ.update(LANEWISE_CACHE_DIR=cache, LANEWISE_BACKGROUND="0", PYOPENCL_NO_CACHE="1")
    platform = cl.get_platforms()[0]
    context = cl.Context(platform.get_devices())
    queue = cl.CommandQueue(context)
    buffers = [cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=bytes(16 * ITEMS)) for _ in range(2)]
    start = time.process_time()
    program = cl._cl._Program(context, source)
    program._build(b"-w", context.devices)
    for each in program.all_kernels() if launching else []:
        for index, buffer in enumerate(buffers):
            each.set_arg(index, buffer)
        cl.enqueue_nd_range_kernel(queue, each, (ITEMS,), (GROUP,)).wait()
    log = program.get_build_info(queue.device, cl.program_build_info.LOG)
    if "warning" in log:
        raise RuntimeError(f"the driver stepped down:\n{log}")
    cl.unload_platform_compiler(platform)
    with contextlib.suppress(ChildProcessError):
        while True:
            os.wait()
    compilers = resource.getrusage(resource.RUSAGE_CHILDREN)
    return [time.process_time() - start + compilers.ru_utime + compilers.ru_stime, compilers.ru_maxrss / 1024]


def figures(source: str) -> list[float]:
    """The second process finds the build in the cache, so it pays for machine code alone."""
    found = []
    with tempfile.TemporaryDirectory() as cache:
        for launching in (False, True):
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
                found += process.submit(measure, source, cache, launching).result()
    return found


def show(title: str, values: list[float]) -> None:
    print(f"{title:24}" + "".join(f"{value:12.2f}" for value in values), flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", metavar="SHAPE", help=f"of {', '.join(SHAPES)}; all by default")
    parser.add_argument("--bytes", type=int, default=1_000_000, help="of the larger source")
    parser.add_argument("--print", action="store_true", help="print the larger source, and run nothing")
    options = parser.parse_args()
    if unknown := set(options.shapes) - set(SHAPES):
        parser.error(f"no such shape: {', '.join(unknown)}")
    if options.print:
        print("".join(SHAPES[name](random.Random(1), options.bytes) for name in options.shapes or SHAPES))
        return 0

    worst = 0.0
    print(" " * 24 + "".join(f"{figure:>12}" for figure in FIGURES))
    for name in options.shapes or SHAPES:
        rows = []
        for size in (options.bytes // 10, options.bytes):
            rows.append(figures(SHAPES[name](random.Random(1), size)))
            show(f"{name}, {size // 1000} kB", rows[-1])
        growth = [large / small for small, large in zip(*rows, strict=True)]
        show(f"{name}, growth", growth)
        worst = max(worst, *growth)
    return int(worst > MOST_GROWTH)


if __name__ == "__main__":
    sys.exit(main())
