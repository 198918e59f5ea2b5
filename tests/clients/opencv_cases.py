"""The operations that opencv.py checks. Each takes a function that makes a UMat of an array, or leaves it as it is."""

import itertools
import struct

import cv2
import numpy as np

random = np.random.default_rng(1)
COLOUR = cv2.normalize(
    cv2.GaussianBlur(random.integers(0, 256, (480, 640, 3), np.uint8), (9, 9), 0), None, 0, 255, cv2.NORM_MINMAX
)
GREY = cv2.cvtColor(COLOUR, cv2.COLOR_BGR2GRAY)
MOVED = np.roll(GREY, (1, 2), (0, 1))
REAL, OTHER = GREY.astype(np.float32) / 255, MOVED.astype(np.float32) / 255 + 0.5
ROTATION = cv2.getRotationMatrix2D((320, 240), 20, 1.1)
PERSPECTIVE = np.array([[1, 0.1, 3], [0.05, 0.9, -2], [1e-4, 2e-4, 1]])
MAP_Y, MAP_X = np.indices(GREY.shape, np.float32) * 0.75 + 2.25
BOX = np.ones((5, 5), np.uint8)
TAPS = random.random((5, 5), np.float32) / 12

NETWORK = """[net]
width=32
height=32
channels=3
[convolutional]
filters=16
size=3
stride=1
pad=1
activation=leaky
[maxpool]
size=2
stride=2
[convolutional]
filters=32
size=5
stride=2
pad=1
activation=relu
[convolutional]
filters=32
size=1
stride=1
activation=logistic
[connected]
output=24
activation=linear
[softmax]
"""
LAYERS = [(16, 3 * 9), (32, 16 * 25), (32, 32), (24, 32 * 64)]  # outputs, and the inputs of each
WEIGHTS = struct.pack("<3iq", 0, 2, 0, 0) + b"".join(
    random.normal(0, 2 / inputs**0.5, outputs * (inputs + 1)).astype(np.float32).tobytes() for outputs, inputs in LAYERS
)


def network(batch):
    nets, pictures = {}, random.random((batch, 3, 32, 32), np.float32)

    def operation(put):
        on_device = isinstance(put(GREY), cv2.UMat)
        if on_device not in nets:
            nets[on_device] = cv2.dnn.readNetFromDarknet(
                *(np.frombuffer(b, np.uint8) for b in (NETWORK.encode(), WEIGHTS))
            )
            nets[on_device].setPreferableTarget(cv2.dnn.DNN_TARGET_OPENCL if on_device else cv2.dnn.DNN_TARGET_CPU)
        nets[on_device].setInput(pictures)
        return nets[on_device].forward()

    return operation


def gemm(shape, turned, dtype):
    rows, inner, columns = shape
    shapes = (rows, inner), (inner, columns), (rows, columns)
    a, b, c = (random.random(each[:: -1 if turn else 1]).astype(dtype) for each, turn in zip(shapes, turned))
    flags = sum(flag * turn for flag, turn in zip((cv2.GEMM_1_T, cv2.GEMM_2_T, cv2.GEMM_3_T), turned))
    return lambda put: cv2.gemm(put(a), put(b), 1.5, put(c), 0.5, flags=flags)


def products():
    """Floats of regular sizes take the kernels for cl_intel_subgroups."""
    kinds = [((64, 64, 64), np.float32), ((256, 128, 96), np.float32), ((67, 45, 83), np.float32)]
    for (shape, dtype), turned in itertools.product([*kinds, ((64, 48, 32), np.float64)], np.ndindex(2, 2, 2)):
        name = "x".join(map(str, shape)) + " " + "".join("NT"[turn] for turn in turned)
        yield f"gemm {np.dtype(dtype).char} {name}", gemm(shape, turned, dtype)


def conversion(name):
    return lambda put: cv2.cvtColor(put(COLOUR), getattr(cv2, f"COLOR_{name}"))


def matching(method):
    return lambda put: cv2.matchTemplate(put(REAL), put(REAL[100:112, 100:112].copy()), method)


def nearest_rows(put):
    return [match.trainIdx for match in cv2.BFMatcher().match(put(REAL[:200, :64].copy()), put(OTHER[:, :64].copy()))]


def disparity(put):
    matcher = cv2.StereoBM_create(16, 9)
    matcher.setTextureThreshold(0)
    return matcher.compute(put(MOVED), put(np.roll(MOVED, -5, 1)))


CASES = {
    **{name: conversion(name) for name in ("BGR2GRAY", "BGR2HSV", "BGR2HLS", "BGR2YCrCb", "BGR2XYZ", "BGR2RGBA")},
    "BGR2YUV_I420": conversion("BGR2YUV_I420"),
    "add": lambda put: cv2.add(put(GREY), put(MOVED)),
    "absdiff": lambda put: cv2.absdiff(put(GREY), put(MOVED)),
    "multiply": lambda put: cv2.multiply(put(REAL), put(OTHER)),
    "divide": lambda put: cv2.divide(put(REAL), put(OTHER)),
    "addWeighted": lambda put: cv2.addWeighted(put(GREY), 0.3, put(MOVED), 0.6, 5),
    "scaleAdd": lambda put: cv2.scaleAdd(put(REAL), 3, put(OTHER)),
    "bitwise_xor": lambda put: cv2.bitwise_xor(put(GREY), put(MOVED)),
    "compare": lambda put: cv2.compare(put(GREY), put(MOVED), cv2.CMP_GT),
    "inRange": lambda put: cv2.inRange(put(GREY), 100, 140),
    "exp": lambda put: cv2.exp(put(REAL)),
    "log": lambda put: cv2.log(put(OTHER)),
    "pow": lambda put: cv2.pow(put(OTHER), 2.3),
    "magnitude": lambda put: cv2.magnitude(put(REAL), put(OTHER)),
    "phase": lambda put: cv2.phase(put(REAL), put(OTHER)),
    "polarToCart": lambda put: cv2.polarToCart(put(REAL), put(OTHER))[1],
    "convertScaleAbs": lambda put: cv2.convertScaleAbs(put(REAL), alpha=-200),
    "LUT": lambda put: cv2.LUT(put(GREY), put(np.arange(256, dtype=np.uint8)[::-1].copy())),
    "transpose": lambda put: cv2.transpose(put(REAL)),
    "flip": lambda put: cv2.flip(put(COLOUR), -1),
    "merge": lambda put: cv2.merge([put(GREY), put(MOVED)]),
    "extractChannel": lambda put: cv2.extractChannel(put(COLOUR), 1),
    "copyMakeBorder": lambda put: cv2.copyMakeBorder(put(GREY), 3, 4, 5, 6, cv2.BORDER_REFLECT),
    "sumElems": lambda put: cv2.sumElems(put(COLOUR)),
    "countNonZero": lambda put: cv2.countNonZero(put(GREY & 3)) * 1.0,
    "meanStdDev": lambda put: cv2.meanStdDev(put(REAL), mask=put(GREY & 3))[1],
    "minMaxLoc": lambda put: cv2.minMaxLoc(put(OTHER))[:2],
    "norm": lambda put: cv2.norm(put(REAL), put(OTHER), mask=put(GREY & 3)),
    "reduce": lambda put: cv2.reduce(put(REAL), 1, cv2.REDUCE_SUM),
    "dft": lambda put: cv2.dft(put(REAL - 0.5), flags=cv2.DFT_COMPLEX_OUTPUT),
    "GaussianBlur": lambda put: cv2.GaussianBlur(put(REAL), (7, 7), 2),
    "blur": lambda put: cv2.blur(put(GREY), (7, 7)),
    "filter2D": lambda put: cv2.filter2D(put(REAL), -1, TAPS),
    "Sobel": lambda put: cv2.Sobel(put(GREY), cv2.CV_32F, 1, 0),
    "Laplacian": lambda put: cv2.Laplacian(put(REAL), -1, ksize=5),
    "medianBlur": lambda put: cv2.medianBlur(put(GREY), 5),
    "bilateralFilter": lambda put: cv2.bilateralFilter(put(GREY), 5, 30, 3),
    "erode": lambda put: cv2.erode(put(GREY), BOX),
    "dilate": lambda put: cv2.dilate(put(COLOUR), BOX),
    "threshold": lambda put: cv2.threshold(put(GREY), 120, 255, cv2.THRESH_TOZERO)[1],
    "resize": lambda put: cv2.resize(put(COLOUR), (333, 222)),
    "resize area": lambda put: cv2.resize(put(REAL), (333, 222), interpolation=cv2.INTER_AREA),
    "warpAffine": lambda put: cv2.warpAffine(put(GREY), ROTATION, (640, 480)),
    "warpPerspective": lambda put: cv2.warpPerspective(put(GREY), PERSPECTIVE, (640, 480)),
    "remap": lambda put: cv2.remap(put(REAL), put(MAP_X), put(MAP_Y), cv2.INTER_LINEAR),
    "pyrDown": lambda put: cv2.pyrDown(put(GREY)),
    "pyrUp": lambda put: cv2.pyrUp(put(GREY)),
    "Canny": lambda put: cv2.Canny(put(GREY), 40, 90),
    "cornerHarris": lambda put: cv2.cornerHarris(put(REAL), 3, 3, 0.04),
    "equalizeHist": lambda put: cv2.equalizeHist(put(GREY)),
    "CLAHE": lambda put: cv2.createCLAHE().apply(put(GREY)),
    "integral": lambda put: cv2.integral(put(GREY)),
    "matchTemplate ccorr": matching(cv2.TM_CCORR),
    "matchTemplate sqdiff": matching(cv2.TM_SQDIFF),
    "fastNlMeansDenoising": lambda put: cv2.fastNlMeansDenoising(put(GREY[:120, :160].copy())),
    "BFMatcher": nearest_rows,
    "StereoBM": disparity,
    "Farneback": lambda put: cv2.calcOpticalFlowFarneback(
        put(GREY), put(MOVED), put(np.zeros((480, 640, 2), "f")), 0.5, 2, 13, 3, 5, 1.1, 0
    ),
    "DIS": lambda put: cv2.DISOpticalFlow_create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST).calc(
        put(GREY), put(MOVED), put(np.zeros((480, 640, 2), "f"))
    ),
    **dict(products()),
    "dnn one picture": network(1),
    "dnn batch": network(8),
}

# Where OpenCV's two codes differ on every driver: by how much, and the share of values that are further apart.
SLACK = {"warpPerspective": (1, 1e-4), "Farneback": (0.1, 0.01), "DIS": (0.1, 0.08), "StereoBM": (1, 0.002)}
