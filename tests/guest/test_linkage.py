"""Every OpenCL program loads the driver, so it brings little along and shows little."""

import subprocess
from pathlib import Path

import pytest


@pytest.fixture
def driver(build_dir):
    return Path((build_dir / "vendors/lanewise.icd").read_text().strip())


def output(*command):
    return subprocess.check_output(command, text=True)


def symbols(driver, *options):
    return output("nm", "--demangle", "--format=just-symbols", *options, driver).splitlines()


def test_only_the_loader_s_entry_points_are_exported(driver):
    assert symbols(driver, "--dynamic", "--defined-only") == ["clGetExtensionFunctionAddress", "clIcdGetPlatformIDsKHR"]


def test_no_llvm_and_no_cxx_runtime_is_loaded(driver):
    loaded = {Path(line.split()[0]).name.partition(".so")[0] for line in output("ldd", driver).splitlines()}
    if loaded & {"libasan", "libubsan", "libtsan"}:
        pytest.skip("the sanitizers bring the C++ runtime")
    assert "libc" in loaded
    assert loaded <= {"linux-vdso", "ld-linux-x86-64", "libc", "libm", "libcpuid", "libinih", "libxxhash"}


def test_none_is_linked_in_either(driver):
    names = symbols(driver)
    assert "lw_enqueue" in names
    assert [name for name in names if "::" in name or name.startswith(("LLVM", "__gxx", "__cxa_throw"))] == []


def test_nothing_can_end_the_process_or_take_its_signals(driver):
    used = {name.partition("@")[0] for name in symbols(driver, "--dynamic", "--undefined-only")}
    assert "pthread_create" in used
    assert not used & {"exit", "_exit", "abort", "__assert_fail", "signal", "sigaction", "setlocale", "setenv"}
