"""`lanewise trace` logs calls, errors and kernels, and passes on what its command does."""

import json
import re
import signal
import subprocess

import pytest
from tools import client

SOURCE = """
#warning "caf\xe9"
kernel void gr\xfc\xdf(global int *a, int n) { a[(long)n * get_global_id(0)] = 1; }"""
PROGRAM = """
    a = buffer([0] * 12)
    for _ in range(2): assert launch("gr\xfc\xdf", (12,), (4,), a, np.int32(1))
    assert not launch("gr\xfc\xdf", (12,), (5,), a, np.int32(1))
    print(sum(read(a)))"""


def test_calls_have_arguments_results_reasons_and_build_logs(tool):
    report = tool.report("trace", "--", *client(SOURCE, PROGRAM))
    calls = {event["function"]: event for event in report["events"] if event["type"] == "call"}
    assert calls["clCreateBuffer"]["arguments"]["flags"] == "CL_MEM_COPY_HOST_PTR"
    assert calls["clCreateBuffer"]["arguments"]["size"] == "48"
    assert calls["clEnqueueReadBuffer"]["arguments"]["buffer"] == calls["clCreateBuffer"]["result"]
    assert calls["clEnqueueReadBuffer"]["outputs"]["event"].startswith("0x")
    assert 'warning: "caf\xe9"' in calls["clBuildProgram"]["build_log"]
    refused = calls["clEnqueueNDRangeKernel"]
    assert refused["arguments"]["kernel"].endswith("<gr\xfc\xdf>")
    assert refused["arguments"]["local_work_size"] == "{5}"
    assert refused["error"] == "CL_INVALID_WORK_GROUP_SIZE"
    assert "12" in refused["reason"]
    [kernel] = report["kernels"]
    assert (kernel["kernel"], kernel["launches"]) == ("gr\xfc\xdf", 2)
    assert kernel["nanoseconds"] == sum(each["nanoseconds"] for each in report["events"] if each["type"] == "launch")
    assert (report["exit"], report["stderr"]) == (0, "12\n")


def test_warnings_do_not_crowd_the_error_out_of_the_reason(tool):
    source = '#warning "no error: only a warning"\n' * 200 + "kernel void k() { oops; }"
    tool.env |= {"LANEWISE_LOG": "1", "PYOPENCL_NO_CACHE": "1"}
    report = tool.report("trace", "--", *client(source, ""))
    [build] = [event for event in report["events"] if event.get("function") == "clBuildProgram"]
    assert build["reason"].startswith("<source>:201:19: error: use of undeclared identifier 'oops'")
    assert build["build_log"].count("warning: ") == 200
    assert "lanewise: CL_BUILD_PROGRAM_FAILURE: <source>:201:19: error: " in report["stderr"]


def test_text_and_timeline(tool, tmp_path):
    log, timeline = tmp_path / "the log", tmp_path / "time line.json"
    result = tool.run("trace", "-o", log, "--timeline", timeline, "--", *client(SOURCE, PROGRAM))
    assert (result.returncode, result.stdout, result.stderr) == (0, "12\n", "")
    text = log.read_text()
    assert re.search(r"^clEnqueueNDRangeKernel\(.*global_work_size=\{12\}.* = CL_INVALID_WORK_GROUP_SIZE: ", text, re.M)
    assert re.search(r" 2 +[0-9.]+ +\d+  gr\xfc\xdf\n$", text)
    assert "\033" not in text
    events = json.loads(timeline.read_text())["traceEvents"]
    assert [event["name"] for event in events if event["cat"] == "launch"] == ["gr\xfc\xdf"] * 2
    assert all(event["ph"] == "X" and event["ts"] > 0 and event["dur"] >= 0 and event["tid"] for event in events)


def test_a_crash_is_laid_at_the_kernels_door(tool):
    result = tool.run("trace", "--", *client(SOURCE, 'launch("gr\xfc\xdf", (1,), None, None, np.int32(1))'))
    assert result.returncode == 128 + signal.SIGSEGV
    assert "Kernel gr\xfc\xdf was running when the command ended" in result.stderr


def test_a_program_may_close_every_descriptor(tool):
    report = tool.report("trace", "--", *client(SOURCE, "import os; os.closerange(3, 1000); buffer([1])"))
    assert "clCreateBuffer" in [event.get("function") for event in report["events"]]


@pytest.mark.parametrize("subcommand", ["trace", "check", "verify", "profile"])
def test_exit_codes_are_the_commands(tool, subcommand):
    assert tool.run(subcommand, "--", "sh", "-c", "exit 7").returncode == 7
    assert tool.run(subcommand, "--", "/no/such/program").returncode == 127
    assert tool.run(subcommand).returncode == 2
    assert tool.run(subcommand, "--output", "/no/such/file", "--", "true").returncode == 1


def test_a_signal_is_passed_on_and_the_summary_still_comes(tool):
    words = [tool.path, "trace", "--", "sh", "-c", "echo; exec sleep 60"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        process.stdout.readline()
        process.terminate()
        assert "0 calls" in process.stderr.read()
    assert process.returncode == 128 + signal.SIGTERM
