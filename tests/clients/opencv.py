#!/usr/bin/python3
"""Compare OpenCV's OpenCL code (UMat) with its own CPU code. Needs python3-opencv.

OpenCV falls back in silence when a kernel does not build, so each case must also leave new program binaries in a
fresh cache directory.
"""

import os
import sys
import tempfile
from pathlib import Path

import cv2
import numpy as np


def cases():
    """Each name's input and operation."""
    colour = cv2.GaussianBlur(np.random.default_rng(1).integers(0, 256, (480, 640, 3), np.uint8), (5, 5), 0)
    grey = cv2.cvtColor(colour, cv2.COLOR_BGR2GRAY)
    rotation = cv2.getRotationMatrix2D((320, 240), 20, 1.1)
    return {
        "cvtColor": (colour, lambda x: cv2.cvtColor(x, cv2.COLOR_BGR2HSV)),
        "gauss": (grey, lambda x: cv2.GaussianBlur(x, (7, 7), 2)),
        "resize": (colour, lambda x: cv2.resize(x, (333, 222))),
        "warp": (grey, lambda x: cv2.warpAffine(x, rotation, (640, 480))),
        "median": (grey, lambda x: cv2.medianBlur(x, 5)),
        "erode": (grey, lambda x: cv2.erode(x, np.ones((5, 5), np.uint8))),
        "canny": (grey, lambda x: cv2.Canny(x, 40, 90)),
        "equalize": (grey, cv2.equalizeHist),
        "integral": (grey, cv2.integral),
        "dft": (grey.astype(np.float32) / 255, lambda x: cv2.dft(x, flags=cv2.DFT_COMPLEX_OUTPUT)),
        "pyrDown": (grey, cv2.pyrDown),
        "bilateral": (grey, lambda x: cv2.bilateralFilter(x, 5, 30, 3)),
    }


def cached_bytes(cache):
    return sum(binary.stat().st_size for binary in Path(cache).rglob("*.bin"))


def passes(name, pixels, operation, cache):
    before = cached_bytes(cache)
    got, want = operation(cv2.UMat(pixels)).get().astype(float), operation(pixels).astype(float)
    error = np.abs(got - want).mean() / np.abs(want).mean()
    state = "WRONG" if not error < 0.01 else "ok" if cached_bytes(cache) > before else "FELL BACK"
    print(f"{name:10} {state}, relative error {error:.0e}", flush=True)
    return state == "ok"


def main():
    with tempfile.TemporaryDirectory() as cache:
        os.environ["OPENCV_OPENCL_CACHE_DIR"] = cache
        os.environ.setdefault("OPENCV_OPENCL_DEVICE", ":CPU:")
        if not cv2.ocl.useOpenCL():
            return "FAIL: OpenCV did not pick an OpenCL device"
        results = [passes(name, *case, cache) for name, case in cases().items()]
    print("PASS" if all(results) else "FAIL", sum(results), "of", len(results))
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
