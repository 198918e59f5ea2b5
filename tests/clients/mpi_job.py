#!/usr/bin/python3
"""Estimate pi with one Lanewise device for each MPI rank. Needs python3-mpi4py and python3-pyopencl."""

import os

import numpy as np
import pyopencl as cl
from mpi4py import MPI

SOURCE = """
kernel void integrate(global double *sums, int rank, int ranks, int steps)
{
    long item = rank * get_global_size(0) + get_global_id(0);
    double width = 1.0 / (ranks * get_global_size(0) * steps), sum = 0;
    for (int step = 0; step < steps; step++) {
        double x = (item * steps + step + 0.5) * width;
        sum += 4 / (1 + x * x);
    }
    sums[get_global_id(0)] = sum * width;
}
"""


def integrate(queue, rank, ranks):
    sums = np.empty(1 << 16)
    buffer = cl.Buffer(queue.context, cl.mem_flags.WRITE_ONLY, sums.nbytes)
    kernel = cl.Program(queue.context, SOURCE).build().integrate
    kernel(queue, sums.shape, None, buffer, np.int32(rank), np.int32(ranks), np.int32(1000))
    cl.enqueue_copy(queue, sums, buffer)
    return sums.sum()


def main():
    world = MPI.COMM_WORLD
    device = next(p for p in cl.get_platforms() if p.name == "Lanewise").get_devices()[0]
    queue = cl.CommandQueue(cl.Context([device]))

    # Rank 0 goes first, so that the others find the kernel in the cache.
    if world.rank > 0:
        world.barrier()
    part = integrate(queue, world.rank, world.size)
    if world.rank == 0:
        world.barrier()
    pi = world.reduce(part)

    cpus = set().union(*(os.sched_getaffinity(int(thread)) for thread in os.listdir("/proc/self/task")))
    lines = world.gather(f"rank {world.rank}: compute units {device.max_compute_units}, threads on CPUs {sorted(cpus)}")
    if world.rank == 0:
        print(*lines, f"pi = {pi:.12f}", sep="\n")


if __name__ == "__main__":
    main()
