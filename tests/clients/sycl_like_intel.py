#!/usr/bin/python3
"""Compares what SYCL's device_global and assert do on Lanewise and on Intel's runtime: output, message and exit status.

Usage: sycl_like_intel.py ICD_FILE. Run tests/bench/compare first, which installs the peers.
"""

import os
import re
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from sycl import PEERS, build, variables_for

WAYS = ("global", "holds", "queue", "event", "throw", "copy", "accessor")
SOURCE = r"""
#include <cassert>
#include <cstdio>
#include <sycl/sycl.hpp>
using namespace sycl;
namespace experimental = ext::oneapi::experimental;
experimental::device_global<int[4]> table;

static void use_global(queue &q, int *x) {
    int in[4] = {1, 2, 3, 4}, out[4];
    q.parallel_for(4, [=](id<1> i) { x[i] = table[i[0]] + 1; }).wait();
    q.copy(in, table).wait();
    q.parallel_for(4, [=](id<1> i) { table[i[0]] *= 10; }).wait();
    q.copy(table, out).wait();
    std::printf("%d %d %d\n", x[3], out[0], out[3]);
}

int main(int, char **arguments) {
    std::setvbuf(stdout, nullptr, _IONBF, 0);
    std::string way = arguments[1];
    queue q(cpu_selector_v);
    int *x = malloc_shared<int>(64, q), host[64], limit = way == "holds" ? 64 : 63;
    if (way == "global") {
        use_global(q, x);
    } else if (way == "accessor") {
        buffer<int> b(64);
        q.submit([&](handler &h) {
            accessor out(b, h);
            h.parallel_for(64, [=](id<1> i) { assert(i[0] < limit); out[i] = 1; }); });
        std::printf("%d\n", host_accessor(b)[3]);
    } else {
        event done = q.parallel_for(64, [=](id<1> i) { assert(i[0] < limit); x[i] = 1; });
        if (way == "event") done.wait();
        else if (way == "throw") q.wait_and_throw();
        else if (way == "copy") q.memcpy(host, x, sizeof host, done).wait();
        else q.wait();
    }
    std::puts("went on");
}
"""


def behaviour(program, way, icd):
    """The local id is left out, since each driver chooses its own groups."""
    done = subprocess.run(
        [program, way], env=os.environ | variables_for(icd), capture_output=True, text=True, check=False
    )
    return done.returncode, done.stdout, re.findall(r"(.*global id: \S+) local id: \S+ (Assertion .*)", done.stderr)


def main():
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    drivers = Path(sys.argv[1]).absolute(), PEERS / "intel/etc/OpenCL/vendors/any"
    all_same = True
    with tempfile.TemporaryDirectory() as folder:
        program = build(Path(folder), SOURCE)
        for way in WAYS:
            ours, theirs = (behaviour(program, way, icd) for icd in drivers)
            all_same &= ours == theirs
            print(f"{way}: the same, status {ours[0]}" if ours == theirs else f"{way}: {ours}, but on Intel's {theirs}")
    return not all_same


if __name__ == "__main__":
    sys.exit(main())
