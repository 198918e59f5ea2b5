#!/usr/bin/python3
"""Run an unmodified `osmocom_fft -F` on a mock rtl_tcp radio, and look for its tone in the waterfall.

Needs gr-osmosdr and what fosphor.py needs, which is the test of the numbers.
"""

import argparse
import contextlib
import socket
import struct
import subprocess
import sys
import threading
import time

import numpy as np
from PyQt5 import Qt
from screen import screenshot, virtual_screen

SAMPLE_RATE = 2.048e6


def play_radio(server):
    """Sends a tone at a quarter of the sample rate, in noise."""
    n, rng = np.arange(1 << 18), np.random.default_rng(1)
    samples = 30 * np.exp(2j * np.pi * n / 4) + rng.standard_normal(n.size) + 1j * rng.standard_normal(n.size)
    block = (samples.view(float) + 127.9).astype(np.uint8).tobytes()
    connection, _ = server.accept()
    with connection, contextlib.suppress(OSError):
        connection.sendall(b"RTL0" + struct.pack(">II", 5, 29))  # an R820T tuner with 29 gains
        while True:
            connection.sendall(block)
            time.sleep(n.size / SAMPLE_RATE)


def watch(options):
    """Returns a picture of the program, and whether it was still running."""
    server = socket.create_server(("127.0.0.1", 0))
    threading.Thread(target=play_radio, args=(server,), daemon=True).start()
    radio = f"rtl_tcp=127.0.0.1:{server.getsockname()[1]}"
    with subprocess.Popen(["osmocom_fft", "-F", "-a", radio, "-s", str(SAMPLE_RATE), "-f", "100e6"]) as program:
        try:
            time.sleep(options.seconds)
            return screenshot(Qt.QApplication([]), options.png), program.poll() is None
        finally:
            program.kill()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seconds", type=float, default=12)
    parser.add_argument("--png", help="where to save the picture")
    options = parser.parse_args()
    with virtual_screen(1280, 900):
        picture, alive = watch(options)
    line = ((picture[..., 1] > 120) & (picture[..., 2] < 60)).sum(axis=0)  # green or yellow
    window_width = np.nonzero(picture.sum(axis=(0, 2)))[0].max(initial=1)
    at = line.argmax() / window_width
    right = alive and line.max() > 100 and 0.70 < at < 0.78
    print("PASS" if right else "FAIL", f"alive={alive} line of {line.max()} px at {at:.3f} of the window width")
    return int(not right)


if __name__ == "__main__":
    sys.exit(main())
