"""Which SPIR-V translator the driver takes, and what it reports with none."""

import os
import shutil
import subprocess
import sys

import pytest

PROBE = """
import pyopencl as cl
from building import created, log_of
from test_spirv import PRODUCT, assemble
device = cl.get_platforms()[0].get_devices()[0]
print(device.version, repr(device.il_version), "cl_khr_il_program" in device.extensions)
context = cl.Context([device])
queue, program = cl.CommandQueue(context), None
try:
    program = created(queue, assemble(PRODUCT))
    program._build(b"", [device])
except cl.Error as error:
    print(log_of(queue, program) if program else error)
try:
    cl.Program(context, "kernel void k(local int *none) {}").build().k.set_arg(0, cl.LocalMemory(0))
except cl.Error as error:
    print(error)
"""


def probe(**variables):
    environment = {**os.environ, "LANEWISE_CACHE_DIR": "/dev/null", **variables}
    command = [sys.executable, "-c", PROBE]
    return subprocess.check_output(command, env=environment, cwd=os.path.dirname(__file__), text=True)


def stand_in(path, libraries=""):
    """A translator that fails with its own name."""
    path.write_text(f"#!/bin/sh\n# {libraries}\necho I am {path.name} >&2\nexit 1\n")
    path.chmod(0o755)
    return str(path)


@pytest.fixture
def prefix(build_dir, tmp_path):
    """A copy of the installation."""
    helper = next(build_dir.glob("lib*/**/lanewise-cc"))
    (tmp_path / "lib/lanewise").mkdir(parents=True)
    (tmp_path / "bin").mkdir()
    (tmp_path / "lib/lanewise/lanewise-cc").symlink_to(helper)
    driver = shutil.copy(helper.parent.parent / "liblanewise.so.1", tmp_path / "lib")
    (tmp_path / "lanewise.icd").write_text(f"{driver}\n")
    return tmp_path


def test_with_none_there_is_no_spirv_and_opencl_3_0():
    said = probe(LANEWISE_SPIRV_TRANSLATOR="none")
    assert said.startswith("OpenCL 3.0 ")
    assert "'' False" in said
    assert "INVALID_OPERATION" in said
    assert "INVALID_ARG_SIZE" in said


def test_the_newest_that_our_llvm_can_read_is_taken(prefix):
    for version in range(15, 40):
        stand_in(prefix / f"bin/llvm-spirv-{version}")
    taken = int(probe(OCL_ICD_VENDORS=str(prefix)).split("I am llvm-spirv-")[1][:2])
    libraries = subprocess.check_output(["ldd", prefix / "lib/lanewise/lanewise-cc"], text=True)
    assert f"libLLVM.so.{taken}." in libraries


def test_a_plain_name_is_judged_by_its_libraries(prefix):
    newer = stand_in(prefix / "bin/llvm-spirv", "libLLVMSPIRVLib.so.99.1")
    assert "I am" not in probe(OCL_ICD_VENDORS=str(prefix))
    assert "'' False" in probe(LANEWISE_SPIRV_TRANSLATOR=newer)
    assert "I am llvm-spirv" in probe(LANEWISE_SPIRV_TRANSLATOR=stand_in(prefix / "bin/llvm-spirv", "libLLVM.so.19.1"))
