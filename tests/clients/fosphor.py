#!/usr/bin/python3
"""Send two known tones through gr-fosphor's Qt sink, the block behind `osmocom_fft -F`, and judge a screenshot.

Needs gr-fosphor, xvfb, libgl1-mesa-dri, python3-pyqt5 and python3-numpy.
Exit status: 0 right picture, 1 wrong picture, 2 fosphor did not start, 3 it crashed or hung.
The rate includes software OpenGL drawing on the same cores, so it is a lower bound for the driver.
"""

import argparse
import os
import subprocess
import sys
import time

import numpy as np
from fosphor_picture import BINS, HEIGHT, NOISE, TONES, WIDTH, is_right
from PyQt5 import Qt, sip
from screen import screenshot, virtual_screen

RIGHT, WRONG, NOT_STARTED, CRASHED = range(4)
# The sink's queue swallows 2 Mi samples even with no OpenCL.
SAMPLES_THAT_PROVE_A_START = 5 << 20


def signal(displacement):
    n, rng = np.arange(BINS * 1024), np.random.default_rng(1)
    samples = NOISE / 2**0.5 * (rng.standard_normal(n.size) + 1j * rng.standard_normal(n.size))
    for frequency_bin, level in TONES:
        samples += 10 ** (level / 20) * np.exp(2j * np.pi * (frequency_bin + displacement) * n / BINS)
    return samples.astype(np.complex64)


def run_for(seconds, sink):
    """Returns the time, the CPU time and the samples consumed so far."""
    loop = Qt.QEventLoop()
    Qt.QTimer.singleShot(int(seconds * 1000), loop.quit)
    loop.exec_()
    return np.array([time.monotonic(), time.process_time(), sink.nitems_read(0)])


def draw_and_judge(options):
    """Ends the process itself, before Python takes Qt and GNU Radio apart in an order that they do not survive."""
    from gnuradio import blocks, fft, fosphor, gr, qtgui  # noqa: F401 (qtgui registers QWidget for the sink)

    application = Qt.QApplication([])
    graph, sink = gr.top_block(), fosphor.qt_sink_c()
    source = blocks.vector_source_c(signal(40 * options.blind), True)
    sink.set_frequency_range(0, 1.024e6)
    graph.connect(source, sink)
    window = sip.wrapinstance(sink.pyqwidget(), Qt.QWidget)
    window.setGeometry(0, 0, WIDTH, HEIGHT)
    window.show()

    start = time.monotonic()
    graph.start()
    while run_for(0.05, sink)[2] <= SAMPLES_THAT_PROVE_A_START:
        if time.monotonic() - start > options.startup:
            print(f"FAIL: only {sink.nitems_read(0)} samples consumed in {options.startup} s", flush=True)
            os._exit(NOT_STARTED)
    startup, before = time.monotonic() - start, run_for(1, sink)
    seconds, cpu_seconds, samples = run_for(options.seconds, sink) - before

    right = is_right(screenshot(application, options.png), np.array(fft.window.blackman_harris(BINS))) and samples > 0
    rates = f"rate={samples / seconds / 1e6:.1f} Msps ({samples / cpu_seconds / 1e6:.1f} Msamples per CPU second)"
    print(f"{'PASS' if right else 'FAIL'} startup={startup:.2f}s {rates}", flush=True)
    graph.stop()
    graph.wait()  # releases the OpenCL objects; a crash here fails the test
    os._exit(RIGHT if right else WRONG)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seconds", type=float, default=6)
    parser.add_argument("--startup", type=float, default=40, help="seconds allowed for kernel builds")
    parser.add_argument("--png", help="where to save the picture")
    parser.add_argument("--blind", action="store_true", help="move the tones, so that the check must fail")
    parser.add_argument("--child", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.child:
        draw_and_judge(options)
    command = [sys.executable, __file__, "--child", *sys.argv[1:]]
    with virtual_screen(WIDTH, HEIGHT):
        try:
            status = subprocess.run(command, timeout=options.startup + options.seconds + 30, check=False).returncode
        except subprocess.TimeoutExpired:
            status = "a timeout"
    if status in (RIGHT, WRONG, NOT_STARTED):
        return status
    print(f"FAIL: fosphor ended with {status}")
    return CRASHED


if __name__ == "__main__":
    sys.exit(main())
