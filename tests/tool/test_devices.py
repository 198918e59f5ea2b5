"""`lanewise devices` lists what programs see."""

import subprocess
import sys


def test_selectors_count_through_the_loaders_order(system):
    system.add_driver("gpu")
    gpu, ours = system.report("devices")["platforms"]
    assert gpu["name"] == 'Stand-in "caf\ufffd"'
    assert [device["type"] for device in gpu["devices"]] == ["gpu", "gpu"]
    assert gpu["devices"][1]["selectors"]["OpenCV"] == "OPENCV_OPENCL_DEVICE='Stand-in \"caf\ufffd\":GPU:1'"
    assert ours["devices"][0]["selectors"] == {
        "fosphor": "FOSPHOR_CL_DEV=1:0",
        "PyOpenCL": "PYOPENCL_CTX=1",
        "hashcat": "--backend-ignore-cuda --backend-ignore-hip -D 1 -d 3",
        "ffmpeg": "-init_hw_device opencl=cl:1.0 -filter_hw_device cl",
        "OpenCV": "OPENCV_OPENCL_DEVICE=Lanewise:CPU:0",
        "John": "--devices=3",
        "SatDump": '"opencl_device": {"platform": 1, "device": 0}',
        "GEGL": "GEGL_USE_OPENCL=cpu",
        "SYCL": "lanewise run --",
        "LibreOffice": "Linux//Lanewise// in OpenCLAllowList",
    }
    assert [device["selectors"].get("GEGL") for device in gpu["devices"]] == ["GEGL_USE_OPENCL=gpu", None]
    assert gpu["devices"][0]["selectors"]["LibreOffice"] == "Linux//OpenCL 1.2 // in OpenCLAllowList"


def test_pyopencl_obeys_its_selector(system):
    system.add_driver("pocl")
    name, value = system.report("devices")["platforms"][1]["devices"][0]["selectors"]["PyOpenCL"].split("=")
    program = "import pyopencl; print(pyopencl.create_some_context().devices[0].platform.name)"
    assert subprocess.check_output([sys.executable, "-c", program], env=system.env | {name: value}) == b"Lanewise\n"


def test_gegl_gets_past_an_earlier_cpu_only_if_that_is_hidden(system):
    system.add_driver("pocl")
    ours = system.report("devices")["platforms"][1]["devices"][0]
    assert ours["selectors"]["GEGL"] == "GEGL_USE_OPENCL=cpu lanewise run --"


def test_text_is_plain_off_a_terminal(system):
    result = system.run("devices")
    assert result.returncode == 0
    assert result.stdout.startswith("Platform 0: Lanewise (")
    assert "\033" not in result.stdout


def test_no_device_is_a_failure(system):
    system.ours.unlink()
    system.add_driver("empty")
    result = system.run("devices")
    assert result.returncode == 1
    assert "No devices" in result.stdout


def test_a_driver_that_aborts_gets_a_message(system):
    system.add_driver("aborts")
    result = system.run("devices")
    assert result.returncode == 1
    assert "died of signal 6" in result.stderr
