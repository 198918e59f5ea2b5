"""How a kernel is built and judged. The kernels of a batch share a mode, so that they can form one program."""

import random
from dataclasses import dataclass

BATCH = 16


@dataclass(frozen=True)
class Mode:
    name: str
    is_exact: bool  # the host gives the same bytes; otherwise only the driver's own width 1 must
    is_relaxed: bool  # built with -cl-fast-relaxed-math

    @property
    def has_floats(self):
        """Whether it may compute with floats, and not only compare them."""
        return not (self.is_exact and self.is_relaxed)


EXACT = Mode("exact", is_exact=True, is_relaxed=False)
INEXACT = Mode("inexact", is_exact=False, is_relaxed=False)
RELAXED = Mode("relaxed", is_exact=False, is_relaxed=True)
RELAXED_EXACT = Mode("relaxed-exact", is_exact=True, is_relaxed=True)
MODES = {mode.name: mode for mode in (EXACT, INEXACT, RELAXED, RELAXED_EXACT)}
# Its length is a prime, so that each mode meets each variant.
ROTATION = (EXACT, INEXACT, EXACT, EXACT, RELAXED, EXACT, EXACT, INEXACT, EXACT, RELAXED_EXACT, EXACT)
# As abi/candidate.h names them. One that is not legal for a kernel gets the nearest that is.
PLANS = (
    "1",
    "16x2x2",
    "8x4x1",
    "32x1x1",
    "16x1x1-k",
    "4x1x4",
    "8x2x1-y",
    "16x4x2-g4",
    "8x1x1-g4",
    "16x1x1-l",
    "8x2x1-v",
    "16x2x2-b",
)
FORCED_SHARE = 0.3


def has_product(seed):
    return seed % 29 == 5


def is_coarse(seed):
    return seed % 19 == 7 and not has_product(seed)


def is_flat(seed):
    return seed % 23 == 11 and not has_product(seed)


def has_stride_loop(seed):
    return seed % 17 == 3 and not (has_product(seed) or is_coarse(seed))


def settings_of(seed):
    """Variables for the driver. Half of the batches keep small calls, and some overrule the cost model."""
    if has_product(seed):
        return "LANEWISE_PLAN=16x2x2-b"  # only far larger launches are blocked unasked
    if (is_coarse(seed) or is_flat(seed)) and seed % 3:
        return f"LANEWISE_PLAN={('16x1x4-u', '16x2x2-b-u')[seed % 3 - 1]}"
    rng = random.Random(f"settings {seed // BATCH}")
    kept = ["LANEWISE_DISABLE=inline-small-calls"] * (rng.random() < 0.5)
    return " ".join(kept + [f"LANEWISE_PLAN={rng.choice(PLANS)}"] * (rng.random() < FORCED_SHARE))


def mode_of(seed):
    return ROTATION[seed // BATCH % len(ROTATION)]
