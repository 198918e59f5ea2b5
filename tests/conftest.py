"""Fixtures for every Python test. CTest sets LANEWISE_BUILD_DIR and points OCL_ICD_VENDORS at that build."""

import os
import subprocess
from pathlib import Path

import pytest

# PyOpenCL's own cache would keep builds away from the driver.
os.environ["PYOPENCL_NO_CACHE"] = "1"
# The tests are about tuned code, unless they say otherwise.
os.environ.setdefault("LANEWISE_BACKGROUND", "0")


def pytest_configure(config):
    config.addinivalue_line("filterwarnings", "ignore:Non-empty compiler output")


@pytest.fixture(scope="session")
def build_dir():
    """The build tree under test."""
    return Path(os.environ.get("LANEWISE_BUILD_DIR", Path(__file__).parent.parent / "build"))


@pytest.fixture(scope="session")
def require_variant(build_dir):
    """Skips the test if this CPU lacks a variant, which the driver would lower."""

    def require(variant):
        if f"{variant} skipped" in subprocess.check_output([build_dir / "tests/bin/on_variant"], text=True):
            pytest.skip(f"this CPU cannot run {variant}")

    return require


@pytest.fixture
def in_own_mounts():
    """Makes a wrapper that first runs a shell script, with its $0, in a mount namespace."""
    unshare = ["unshare", "--map-root-user", "--mount"] if os.geteuid() else ["unshare", "--mount"]
    if subprocess.run([*unshare, "true"], capture_output=True, check=False).returncode:
        pytest.skip("needs mount namespaces")
    return lambda script, word="sh": [*unshare, "sh", "-c", f'{script} && exec "$@"', word]


@pytest.fixture
def queue():
    """An in-order queue on the first device of the first platform."""
    import pyopencl as cl

    device = cl.get_platforms()[0].get_devices()[0]
    context = cl.Context([device])  # stays referenced until the test ends
    yield cl.CommandQueue(context)


@pytest.fixture
def default_queue(queue):
    """The default queue on the device, in the context of `queue`."""
    import pyopencl as cl

    flags = cl.command_queue_properties
    on_device = flags.ON_DEVICE | flags.ON_DEVICE_DEFAULT | flags.OUT_OF_ORDER_EXEC_MODE_ENABLE
    return cl.CommandQueue(queue.context, properties=on_device)
