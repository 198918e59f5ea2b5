"""Computations that can each be written in many equivalent ways. A spelling is named COMPUTATION:SEED.

A computation is a function that makes its data and its result once, and returns a function that writes a kernel with
a Writer. Its spellings do the same work, in the orders in which people write it for GPUs and for CPUs.
"""

from functools import lru_cache

import numpy as np

from . import algebra, maps, reductions, searches, stencils
from .ranges import RangeWriter

COMPUTATIONS = {
    computation.__name__: computation
    for module in (maps, stencils, reductions, algebra, searches)
    for computation in module.COMPUTATIONS
}


@lru_cache(maxsize=1)
def speller(computation):
    return COMPUTATIONS[computation](np.random.default_rng(1))


def spell(computation, seed):
    """The source, the workload, and the choices that were made."""
    writer = RangeWriter(computation, seed)
    source, work = speller(computation)(writer)
    return source, work, writer.describe()
