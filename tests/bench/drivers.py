"""Runs each driver in a process of its own, so that several can take turns, and a crash costs only one result."""

import multiprocessing
import os
import warnings
from multiprocessing.connection import Connection
from typing import Any

from workload import TURN_SECONDS, Workload

ANSWER_SECONDS = 120


def serve(variables: dict[str, str], pipe: Connection) -> None:
    os.environ.update(variables, PYOPENCL_NO_CACHE="1")
    # The loader reads its variable when PyOpenCL is imported.
    import pyopencl as cl
    from launch import Launch

    warnings.simplefilter("ignore")
    context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
    queue = cl.CommandQueue(context)
    launch = None
    while True:
        try:
            method, args = pipe.recv()
        except EOFError:
            return
        if method == "load":
            launch = Launch(queue, *args)
            launch.run()
            pipe.send(launch.is_right())
        else:
            pipe.send(getattr(launch, method)(*args))


class Driver:
    """A driver's process, started again after a crash or a hang."""

    def __init__(self, icd: str, variables: dict[str, str]) -> None:
        self.variables = variables | {"OCL_ICD_VENDORS": icd}
        self.start()

    def start(self) -> None:
        self.pipe, theirs = multiprocessing.Pipe()
        self.process = multiprocessing.get_context("spawn").Process(
            target=serve, args=(self.variables, theirs), daemon=True
        )
        self.process.start()
        theirs.close()

    def ask(self, method: str, *args: Any) -> Any:
        try:
            self.pipe.send((method, args))
            if self.pipe.poll(ANSWER_SECONDS):
                return self.pipe.recv()
        except (EOFError, OSError):
            pass
        self.process.kill()
        self.start()
        return None


def measure(
    drivers: list[Driver], name: str, source: str, work: Workload, rounds: int, seconds: float = TURN_SECONDS
) -> list[float | None]:
    """Each driver's best time, or None where it crashed or answered wrongly."""
    times: dict[Driver, list[float]] = {d: [] for d in drivers if d.ask("load", name, source, work)}
    for _ in range(rounds):
        for driver in list(times):
            times[driver].append(driver.ask("best_time", seconds))
            if times[driver][-1] is None:
                del times[driver]
    return [min(times[d]) if d in times and d.ask("is_right") else None for d in drivers]
