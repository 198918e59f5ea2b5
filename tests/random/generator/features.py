"""What only some kernels have. A kernel takes few features, so that each gets a large share of it."""

import random
from collections.abc import Callable
from dataclasses import dataclass

from . import (
    blocks,
    call_trees,
    coarsening,
    effects,
    elements,
    extremes,
    far_pointers,
    flags,
    flat_rows,
    functions,
    habits,
    halves,
    idioms,
    images,
    inexact,
    links,
    locks,
    nests,
    overlays,
    products,
    short_blocks,
    stride_loops,
    sweeps,
)
from .modes import has_product, has_stride_loop, is_coarse, is_flat
from .types import DOUBLE, FLOAT, HALF

# Each adds up to three arguments, and the reference takes 28 in all.
MOST_FEATURES = 3
TEAMWORK = ("barriers", "leavers", "collectives", "sub_groups")


@dataclass(frozen=True)
class Feature:
    install: Callable  # declares its memory in a Storage, and adds its makers to the style
    chance: float
    inexact_chance: float | None = None  # in the modes that are not exact, if it differs
    leanness: float = 0  # the chance that it keeps the kernel small
    types: tuple = ()  # scalars that it needs
    excludes: tuple = ()  # abilities
    is_apart: bool = False  # drawn from a stream of its own, so that the seeds without it keep their kernels
    is_sociable: bool = False  # comes with teams and with kept calls more often than others do


FEATURES = {
    "math": Feature(inexact.install, 0, inexact_chance=1, leanness=0.5, types=(FLOAT,) * 8 + (DOUBLE,) * 2),
    "halves": Feature(halves.install, 0.06, types=(HALF,) * 8 + (FLOAT,) * 4),
    "images": Feature(images.install, 0.06, inexact_chance=0.15, leanness=0.5),
    "rows": Feature(sweeps.install_rows, 0.08, inexact_chance=0.35, leanness=0.8),
    "walks": Feature(sweeps.install_walks, 0.08, leanness=0.5),
    "chains": Feature(sweeps.install_chains, 0.025, leanness=0.5),
    "copies": Feature(sweeps.install_copies, 0.045, leanness=1, excludes=TEAMWORK),
    "streams": Feature(sweeps.install_streams, 0.02, leanness=1, excludes=("groups", "idioms", *TEAMWORK)),
    "overlays": Feature(overlays.install, 0.1, leanness=0.3),
    "misalignment": Feature(overlays.install_misaligned, 0.06, leanness=0.3),
    "links": Feature(links.install, 0.06, leanness=0.3),
    "calls": Feature(functions.install_calls, 0.06, inexact_chance=0.12, leanness=0.7),
    "recursion": Feature(functions.install_recursion, 0.025),
    "overflow": Feature(habits.install_overflow, 0.1),
    "unspecified": Feature(habits.install_unspecified, 0.08),
    "infinities": Feature(habits.install_infinities, 0.02),
    "long_long": Feature(habits.install_long_long, 0.02),
    "locks": Feature(locks.install, 0.08, leanness=0.4, is_sociable=True),
    "call_trees": Feature(call_trees.install, 0.08, inexact_chance=0.12, leanness=0.5, is_apart=True),
    "nests": Feature(nests.install, 0.07, leanness=0.9, excludes=("streams", "sub_groups"), is_apart=True),
    "long_chains": Feature(sweeps.install_long_chains, 0.015, leanness=0.8, is_apart=True),
    "odometer": Feature(sweeps.install_odometer, 0.02, leanness=0.5, is_apart=True),
    "float_sums": Feature(effects.install_float_sums, 0.02, leanness=0.5, is_apart=True),
    # Its chains make the kernel large enough to lose the code for the ends of rows.
    "whole_rows": Feature(sweeps.install_chains, 0.05, leanness=0.9, excludes=("groups", *TEAMWORK), is_apart=True),
    "flags": Feature(flags.install, 0.04, leanness=0.3, is_apart=True, is_sociable=True),
    "far_pointers": Feature(far_pointers.install, 0.04, leanness=0.4, is_apart=True, is_sociable=True),
    "wide_results": Feature(extremes.install_wide_results, 0.015, leanness=0.7, is_apart=True),
    "alignments": Feature(extremes.install_alignments, 0.015, leanness=0.5, is_apart=True),
    # Only the launch differs.
    "small_groups": Feature(lambda _: None, 0.1, leanness=0.3, excludes=("sub_groups", "collectives"), is_apart=True),
    "blocks": Feature(blocks.install, 0.1, leanness=0.9, excludes=("streams", "sub_groups"), is_apart=True),
    "idioms": Feature(idioms.install, 0.12, leanness=0.6, is_apart=True),
    "row_sums": Feature(idioms.install_sums, 0, inexact_chance=0.2, leanness=0.7, is_apart=True),
    "short_blocks": Feature(short_blocks.install, 0.03, leanness=0.7, is_apart=True),
    "elements": Feature(elements.install, 0.08, leanness=0.9, excludes=("streams",), is_apart=True),
    "coarsening": Feature(coarsening.install, 0, leanness=1, excludes=("streams", *TEAMWORK), is_apart=True),
    "stride_loops": Feature(stride_loops.install, 0, leanness=1, excludes=("streams", *TEAMWORK), is_apart=True),
    "flat_rows": Feature(flat_rows.install, 0, leanness=0.9, excludes=("groups", *TEAMWORK), is_apart=True),
    "transposes": Feature(sweeps.install_transposes, 0.04, leanness=1, excludes=("streams",), is_apart=True),
    "narrow_records": Feature(sweeps.install_narrow_records, 0.03, leanness=0.8, excludes=("streams",), is_apart=True),
    "products": Feature(products.install, 0, leanness=0.7, excludes=("groups", *TEAMWORK), is_apart=True),
}


def random_features(style):
    mode = style.mode

    def chance(name, feature):
        if name == "infinities" and mode.is_relaxed:
            return 0.7 if mode.is_exact else 0.2
        if feature.types and not mode.has_floats:
            return 0
        return feature.chance if mode.is_exact or feature.inexact_chance is None else feature.inexact_chance

    def is_drawn(name, feature):
        stream = random.Random(f"{style.seed} {name}") if feature.is_apart else style.random
        return stream.random() < chance(name, feature)

    drawn = [name for name, feature in FEATURES.items() if is_drawn(name, feature)]
    by_seed = {"products": has_product, "coarsening": is_coarse, "flat_rows": is_flat, "stride_loops": has_stride_loop}
    drawn = [name for name, has_it in by_seed.items() if has_it(style.seed)] + drawn
    apart, others = ([name for name in drawn if FEATURES[name].is_apart == kind] for kind in (True, False))
    return set((apart + style.random.sample(others, min(len(others), MOST_FEATURES)))[:MOST_FEATURES])
