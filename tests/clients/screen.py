"""A private X server with software OpenGL, and screenshots of it."""

import os
import subprocess
from contextlib import contextmanager

import numpy as np
from PyQt5 import Qt


@contextmanager
def virtual_screen(width, height):
    """Points this process and its children at a new Xvfb."""
    reader, writer = os.pipe()
    command = ["Xvfb", "-displayfd", str(writer), "-nolisten", "tcp", "-screen", "0", f"{width}x{height}x24"]
    with subprocess.Popen(command, pass_fds=[writer], stderr=subprocess.DEVNULL) as server, open(reader) as display:
        os.close(writer)
        try:
            os.environ.update(DISPLAY=f":{int(display.readline())}", LIBGL_ALWAYS_SOFTWARE="1", QT_QPA_PLATFORM="xcb")
            yield
        finally:
            server.terminate()


def screenshot(application, png=None):
    """Rows of (red, green, blue)."""
    shot = application.primaryScreen().grabWindow(0).toImage().convertToFormat(Qt.QImage.Format_RGB32)
    if png:
        shot.save(png)
    pixels = np.frombuffer(shot.bits().asstring(shot.byteCount()), np.uint8)
    return pixels.reshape(shot.height(), -1, 4)[..., 2::-1].astype(int)
