#!/usr/bin/python3
"""Compares OpenCV's OpenCL code (UMat) with its own CPU code. Needs python3-opencv.

It runs on the driver that OCL_ICD_VENDORS names: three times, as sse4.2, avx2 and the host's best variant, unless
LANEWISE_VARIANT is set or --time is given. OpenCV falls back to its own code in silence, so it is told to raise errors,
and each kind of operation must leave new program binaries in a fresh cache directory.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import timeit
from pathlib import Path

import cv2
import numpy as np
from opencv_cases import CASES, SLACK

ROUNDS = 5


def result(operation, put):
    value = operation(put)
    return np.asarray(value.get() if isinstance(value, cv2.UMat) else value)


def cached_bytes():
    return sum(binary.stat().st_size for binary in Path(os.environ["OPENCV_OPENCL_CACHE_DIR"]).rglob("*.bin"))


def share_that_differs(got, want, slack):
    allowed = slack or (1 if want.dtype.kind in "iu" else 1e-3 * np.abs(want).max())
    return np.mean(~(np.abs(got.astype(float) - want) <= allowed))


def milliseconds(operation, put):
    """With the copies in and out."""
    return 1e3 * min(timeit.repeat(lambda: result(operation, put), number=1, repeat=ROUNDS))


def passes(name, on_device, times):
    operation, kind, before = CASES[name], name.split()[0], cached_bytes()
    slack, outliers = SLACK.get(name, (0, 0))
    share = share_that_differs(result(operation, cv2.UMat), result(operation, np.asarray), slack)
    if cached_bytes() > before:
        on_device.add(kind)
    state = "WRONG" if share > outliers else "ok" if kind in on_device else "FELL BACK"
    line = f"{name:28} {state:9} {share:7.2%} differ"
    if times:
        line += f" {milliseconds(operation, cv2.UMat):9.3f} ms, its own {milliseconds(operation, np.asarray):9.3f} ms"
    print(line, flush=True)
    return state == "ok"


def check(names, times):
    with tempfile.TemporaryDirectory() as cache:
        os.environ.update(
            OPENCV_OPENCL_CACHE_DIR=cache, OPENCV_OPENCL_RAISE_ERROR="1", OPENCV_DNN_OPENCL_ALLOW_ALL_DEVICES="1"
        )
        if os.environ.get("LANEWISE_DEVICE_TYPE") != "gpu":
            os.environ.setdefault("OPENCV_OPENCL_DEVICE", ":CPU:")
        if not cv2.ocl.useOpenCL():
            return "FAIL: OpenCV did not pick an OpenCL device"
        on_device = set()
        results = [passes(name, on_device, times) for name in names]
    print("PASS" if all(results) else "FAIL", sum(results), "of", len(results), os.environ.get("LANEWISE_VARIANT", ""))
    return int(not all(results))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--time", action="store_true", help="also time each operation, and OpenCV's own code")
    parser.add_argument("only", nargs="*", help="run only the operations whose names begin so")
    options = parser.parse_args()
    if options.time or "LANEWISE_VARIANT" in os.environ:
        return check([name for name in CASES if name.startswith(tuple(options.only) or "")], options.time)
    variants = [os.environ | {"LANEWISE_VARIANT": variant} for variant in ("sse4.2", "avx2", "auto")]
    return max(subprocess.run([sys.executable, *sys.argv], env=each, check=False).returncode for each in variants)


if __name__ == "__main__":
    sys.exit(main())
