"""The Lanewise OpenCL driver. PyOpenCL's loader finds it by itself; this module only starts the `lanewise` command."""

import os
import signal
import sys
from pathlib import Path


def main() -> None:
    # Python ignores these, and the command's children would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(Path(__file__).parent / "bin/lanewise", ["lanewise", *sys.argv[1:]])
