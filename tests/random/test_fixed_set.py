"""CI's random kernels are right, reach every optimization, and stay right without any one of them."""

import itertools
from types import SimpleNamespace

import pytest
from fuzz import results
from generator.features import FEATURES
from generator.kernel import random_abilities
from generator.modes import settings_of
from generator.scope import Style
from judge import Judge, optimization_names

SEEDS = range(512)
SWITCHED_SEEDS = range(24)
KERNELS_AN_OPTIMIZATION = 2
# These fire only on a CPU with the given flag.
NEEDS = {"narrow-gathers": "avx512vl"}
# The runtime applies these to a launch, so the compiler's log never names them. Their tests are in tests/programs.
OF_THE_RUNTIME = {"turn-back"}


@pytest.fixture(scope="module")
def runs(build_dir):
    options = SimpleNamespace(seeds=[SEEDS], variant=None, without=(), wanted=())
    return [
        SimpleNamespace(seed=kernel.seed, mode=kernel.mode, source=kernel.source(), variant=variant, verdict=verdict)
        for kernel, variant, verdict in results(Judge(build_dir), options)
    ]


def smallest_with(runs, name):
    return sorted((run for run in runs if name in run.verdict.optimizations), key=lambda run: len(run.source))


def complaint(run, verdict):
    return f"seed {run.seed} on {run.variant}: {verdict.state} {verdict.details}"


def complaints_without(build_dir, names, runs):
    def program_of(run):
        return run.variant, run.mode, settings_of(run.seed)

    judge = Judge(build_dir, {"LANEWISE_DISABLE": ",".join(names)})
    for (variant, *_), (*group,) in itertools.groupby(sorted(runs, key=program_of), program_of):
        for run, verdict in zip(group, judge.verdicts([run.source for run in group], variant)):
            if verdict.state != "right":
                yield f"without {','.join(names)}, {complaint(run, verdict)}"
            for name in verdict.optimizations.intersection(names):
                yield f"{name} is off, yet was applied to seed {run.seed}"


def test_kernels_are_right(runs):
    assert [complaint(run, run.verdict) for run in runs if run.verdict.state != "right"] == []


def test_kernels_are_right_when_their_codes_change_at_any_tile(build_dir):
    options = SimpleNamespace(seeds=[SWITCHED_SEEDS], variant=None, without=(), wanted=())
    verdicts = results(Judge(build_dir, {"LANEWISE_SWITCHES": "1"}), options)
    assert [(kernel.seed, variant, verdict) for kernel, variant, verdict in verdicts if verdict.state != "right"] == []


def test_every_feature_is_drawn():
    assert set(FEATURES).difference(*(random_abilities(Style(seed), ()) for seed in SEEDS)) == set()


def test_every_optimization_is_reached(build_dir, runs):
    with open("/proc/cpuinfo") as info:
        flags = set(info.read().split())
    possible = [name for name in optimization_names(build_dir) if NEEDS.get(name, "sse2") in flags]
    assert [name for name in possible if name not in OF_THE_RUNTIME and not smallest_with(runs, name)] == []


def test_kernels_are_right_without_any_one_optimization(build_dir, runs):
    complaints = []
    for name in optimization_names(build_dir):
        complaints += complaints_without(build_dir, [name], smallest_with(runs, name)[:KERNELS_AN_OPTIMIZATION])
    assert complaints == []


def test_kernels_are_right_without_all_optimizations(build_dir, runs):
    names = optimization_names(build_dir)
    chosen = {run.seed: run for name in names for run in smallest_with(runs, name)[:1]}
    assert list(complaints_without(build_dir, names, chosen.values())) == []
