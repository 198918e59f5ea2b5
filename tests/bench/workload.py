"""What a benchmark workload is: a launch, its inputs and the right answer."""

import runpy
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

# What the output holds before the launch.
UNWRITTEN = 111
# For how long a workload is launched before the next driver has its turn.
TURN_SECONDS = 0.06


@dataclass
class Local:
    """A local-memory argument."""

    size: int


@dataclass
class Image:
    """A 2D image: shape (height, width) is CL_R, (height, width, 4) is CL_RGBA."""

    pixels: np.ndarray


@dataclass
class Workload:
    """One launch. The kernel's first argument is its output, shaped like `expected`."""

    expected: Any
    inputs: list[Any]
    global_size: tuple[int, ...]
    local_size: tuple[int, ...] | None = None
    tolerance: float = 0.0
    # The share of elements that may differ where rounding decides a branch.
    outliers: float = 0.0
    options: str = ""
    # The same work, as a person who knows the compiler would write or launch it.
    twin: "Workload | None" = None

    def with_twin(self, **changes: Any) -> "Workload":
        """Adds a twin that is built with -DTWIN, and differs in `changes`."""
        return replace(self, twin=replace(self, options=self.options + " -DTWIN", **changes))

    def accepts(self, got: np.ndarray) -> bool:
        want = self.expected.pixels if isinstance(self.expected, Image) else self.expected
        close = np.abs(got.astype(np.float64) - want) <= self.tolerance
        return bool(1.0 - close.mean() <= self.outliers)


def load_suite(folder: Path) -> dict[str, Callable[[], tuple[str, Workload]]]:
    """For each kernel in the folder or its GENERATED table, a function that gives its source and its workload."""
    makers = runpy.run_path(str(folder / "suite.py"))

    def load(kernel: Path) -> tuple[str, Workload]:
        return kernel.read_text(), makers[kernel.stem](np.random.default_rng(1))

    written = {kernel.stem: partial(load, kernel) for kernel in sorted(folder.glob("kernels/*.cl"))}
    return written | makers.get("GENERATED", {})
