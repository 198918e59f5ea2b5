"""`lanewise probe` tells the topology, and `lanewise scaling` measures it."""

import json
import os
import subprocess

import pytest

TWO_SOCKETS = "package:2 [numa] l3:8 l2:8 core:1 pu:2"


@pytest.fixture
def lanewise(build_dir):
    def run(*arguments, **variables):
        command = [build_dir / "bin/lanewise", *arguments]
        return subprocess.run(command, env={**os.environ, **variables}, capture_output=True, text=True, check=False)

    return run


def test_probe_counts_a_made_up_machine(lanewise):
    assert json.loads(lanewise("probe", "--json", HWLOC_SYNTHETIC=TWO_SOCKETS).stdout)["topology"] == {
        "sockets": 2,
        "nodes": 2,
        "level3_caches": 16,
        "level2_caches": 128,
        "cores": 128,
        "efficient_cores": 0,
        "threads": 256,
    }
    line = "Topology: 1 socket, 1 memory node, 1 L2 cache, 4 cores, 4 hardware threads\n"
    assert line in lanewise("probe", HWLOC_SYNTHETIC="package:1 l2:1 core:4 pu:1").stdout


def test_probe_counts_only_the_allowed_cpus(lanewise):
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(allowed)})
    try:
        topology = json.loads(lanewise("probe", "--json").stdout)["topology"]
    finally:
        os.sched_setaffinity(0, allowed)
    assert (topology["nodes"], topology["cores"], topology["threads"]) == (1, 1, 1)


def test_without_hwloc_probe_says_so_and_kernels_run(lanewise, tmp_path):
    (tmp_path / "libhwloc.so.15").write_text("damaged")
    variables = {"LD_LIBRARY_PATH": str(tmp_path), "HWLOC_SYNTHETIC": TWO_SOCKETS, "LANEWISE_THREADS": "2"}
    assert "unknown, since libhwloc.so.15 cannot be loaded" in lanewise("probe", **variables).stdout
    assert lanewise("scaling", "--size", "1M", **variables).returncode == 0


def test_scaling_doubles_the_threads_up_to_all(lanewise):
    report = json.loads(lanewise("scaling", "--json", "--size", "1M", LANEWISE_THREADS="3").stdout)
    assert [run["threads"] for run in report["runs"]] == [1, 2, 3]
    assert (report["array_bytes"], report["runs"][0]["speedup"]) == (1 << 20, 1)
    assert all(len(run) == 6 and min(run.values()) > 0 for run in report["runs"])


@pytest.mark.parametrize("size", ["much", "0", "1000T"])
def test_scaling_refuses_a_wrong_size(lanewise, size):
    result = lanewise("scaling", "--size", size)
    assert (result.returncode, "--size: expected" in result.stderr) == (2, True)
