"""The helper gets on with whatever the application does, and leaves with it."""

import ctypes.util
import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from application import processes_in_group, wait_until

POCL = Path("/etc/OpenCL/vendors/pocl.icd")


def test_threads_build_at_once(lanewise):
    run = lanewise.run("run-in-threads")
    assert sorted(run.results) == list(range(6))
    assert 1 <= len(run.helpers) <= os.cpu_count() + 1


@pytest.mark.parametrize(("before", "after"), [(["children=ignore"], []), ([], ["children=reap"])])
def test_the_application_may_ignore_or_reap_children(lanewise, before, after):
    run = lanewise.start(*before, "run=1", "pause", *after, "run=2", "unload-compiler", "run=3").await_pause()
    os.killpg(run.helpers[0], signal.SIGKILL)
    assert run.finish().output == "=> 1\n=> 2\n=> 3\n"


def test_descriptors_that_the_application_reuses_are_left_alone(lanewise):
    run = lanewise.run(
        "run=1", "replace-descriptors", "run=2", "unload-compiler", "check-descriptors", LANEWISE_LOG=None
    )
    assert run.output == "=> 1\n=> 2\n"


def test_the_standard_descriptors_may_be_closed(lanewise):
    assert lanewise.run("close=0", "close=2", "run=1", "run=2", LANEWISE_LOG=None).output == "=> 1\n=> 2\n"


def test_the_helper_holds_none_of_the_application_s_descriptors(lanewise):
    run = lanewise.start("replace-descriptors", "run=1", "pause").await_pause()
    held = [os.readlink(entry) for entry in Path(f"/proc/{run.helpers[0]}/fd").iterdir()]
    output = os.readlink(f"/proc/{run.process.pid}/fd/1")
    assert run.finish().results == [1]
    assert output not in held


def test_a_forked_child_gets_a_helper_of_its_own(lanewise):
    run = lanewise.run("run-in-child=1", "run=2", "run-in-child=3", "run=4")
    assert run.results == [1, 2, 3, 4]
    assert len(run.helpers) == 3


def test_relative_paths_survive_a_change_of_directory(lanewise):
    (lanewise.vendors / "lanewise.icd").write_text(f"./{lanewise.driver.relative_to(lanewise.root)}\n")
    for number in "12":
        (lanewise.root / number).mkdir()
        (lanewise.root / number / "n.h").write_text(f"#define N {number}\n")
    run = lanewise.run("options=-I.", 'prefix=#include "n.h"', "chdir=1", "run=N", "chdir=../2", "run=N")
    assert run.results == [1, 2]


def test_no_helper_outlives_a_killed_application_even_if_its_child_does(lanewise):
    run = lanewise.start("run=1", "leave-child-behind", "pause").await_pause()
    assert processes_in_group(run.helpers[0])
    run.process.kill()
    wait_until(lambda: not processes_in_group(run.helpers[0]))
    run.process.communicate()


def test_no_helper_goes_on_compiling_for_a_dead_application(lanewise):
    doubling = "".join(f"#define M{n + 1} M{n} M{n}\n" for n in range(40))
    run = lanewise.start("run=1", "pause", f"prefix=#define M0\n{doubling}", "run=M40 1").await_pause()
    run.process.stdin.close()
    states = [Path(f"/proc/{process}/stat") for process in processes_in_group(run.helpers[0])]
    wait_until(lambda: any(") R " in state.read_text() for state in states))
    run.process.kill()
    wait_until(lambda: not processes_in_group(run.helpers[0]))
    run.process.wait()


def test_unloading_the_compiler_ends_the_helper(lanewise):
    run = lanewise.start("run=1", "unload-compiler", "pause", "run=2").await_pause()
    assert not Path(f"/proc/{run.helpers[0]}").exists()
    assert run.finish().results == [1, 2]


def test_the_application_s_library_path_does_not_reach_the_helper(lanewise):
    folder = lanewise.root / "libraries"
    folder.mkdir()
    (folder / "libstdc++.so.6").write_text("not the library that the helper needs")
    assert lanewise.run("run=1", LD_LIBRARY_PATH=folder).results == [1]


def test_another_llvm_may_be_in_the_process(lanewise):
    libraries = filter(None, (ctypes.util.find_library(f"LLVM-{release}") for release in range(15, 24)))
    library = next(libraries, "libLLVM.so")
    assert lanewise.run(f"load={library}", "run=(int)lgamma(10.0f + (i < 0))").results == [12]


@pytest.mark.skipif(not POCL.exists(), reason="needs pocl")
def test_pocl_may_build_and_run_in_the_same_process(lanewise):
    shutil.copy(POCL, lanewise.vendors)
    run = lanewise.run(
        "run=1",
        "platform=Portable Computing Language",
        "run=2",
        "platform=Lanewise",
        "run=3",
        POCL_CACHE_DIR=lanewise.root / "pocl",
        ASAN_OPTIONS="detect_leaks=0",
    )
    assert run.results == [1, 2, 3]


@pytest.mark.skipif(os.geteuid() != 0, reason="needs root")
def test_a_privileged_program_ignores_the_environment(lanewise):
    if os.statvfs(lanewise.root).f_flag & os.ST_NOSUID:
        pytest.skip("needs a file system that honours setgid")
    lanewise.application = shutil.copy(lanewise.application, lanewise.root)
    os.chown(lanewise.application, 0, 65534)
    os.chmod(lanewise.application, 0o2755)
    run = lanewise.start(
        "run=1", "pause", HOME=lanewise.root / "home", XDG_CACHE_HOME=lanewise.root / "xdg"
    ).await_pause()
    children = subprocess.check_output(["pgrep", "-P", str(run.process.pid)], text=True).split()
    environments = [Path(f"/proc/{child}/environ").read_bytes() for child in children]
    assert run.finish().results == [1]
    assert set(environments) == {b""}
    assert not any((lanewise.root / name).exists() for name in ("cache", "home", "xdg", run.log_path))


def test_printf_keeps_its_decimal_point_in_any_locale(lanewise):
    command = ["localedef", "-i", "de_DE", "-f", "ISO-8859-1", lanewise.root / "de_DE"]
    if not shutil.which("localedef") or subprocess.run(command, capture_output=True, check=False).returncode:
        pytest.skip("needs the locale sources")
    run = lanewise.run("locale=de_DE", r'run=i ? 0 : printf("%.1f\n", 2.5f)', LOCPATH=lanewise.root)
    assert run.output == "2.5\n=> 0\n"
