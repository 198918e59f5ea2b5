"""Whatever becomes of the compiler, the application gets a right result or an error with a reason."""

import os
import re
import signal
import socket
import subprocess

import pytest
from application import BUILD_FAILED, LAUNCH_FAILED, processes_in_group, wait_until

PLAIN = "trying it as plain code"
UNOPTIMIZED = "trying it without optimizing"
REASONS = {
    "crash": "died without an answer",
    "hang": "time limit",
    "out of memory": "out of memory",
    "other version": "another version",
    "bad code": "cannot be loaded",
}


def test_a_clean_build_has_an_empty_log_and_one_helper(lanewise):
    run = lanewise.run("run=1", "run=2")
    assert run.output == "=> 1\n=> 2\n"
    assert len(run.helpers) == 1


def test_with_background_work_the_first_build_starts_a_spare_helper(lanewise):
    run = lanewise.run("run=1", "run=2", LANEWISE_BACKGROUND=1)
    assert len(run.helpers) == min(int(re.search(r"threads (\d+)", run.log)[1]), 2)


@pytest.mark.parametrize("fault", REASONS)
def test_a_fault_steps_down_to_plain_code(lanewise, fault):
    lanewise.use_faulty_helper()
    run = lanewise.run("run=42", FAULT=fault, FAULT_ON="normal code", LANEWISE_BUILD_SECONDS=3)
    assert run.results == [42]
    assert REASONS[fault] in run.output
    assert PLAIN in run.output
    assert PLAIN in run.log
    assert UNOPTIMIZED not in run.output
    for helper in run.helpers:
        wait_until(lambda group=helper: not processes_in_group(group))


def test_a_second_fault_steps_down_to_unoptimized_code(lanewise):
    lanewise.use_faulty_helper()
    run = lanewise.run("run=42", FAULT="crash", FAULT_ON="optimized code")
    assert run.results == [42]
    assert run.output.index(PLAIN) < run.output.index(UNOPTIMIZED)


def test_a_kernel_that_cannot_be_compiled_fails_its_launch(lanewise):
    lanewise.use_faulty_helper()
    run = lanewise.run("run=42", FAULT="crash", FAULT_ON="all code")
    assert run.results == [LAUNCH_FAILED]
    assert "kernel fill cannot be compiled" in run.output


def test_a_passing_fault_leaves_no_slow_code_in_the_cache(lanewise):
    lanewise.use_faulty_helper()
    assert PLAIN in lanewise.run("run=42", FAULT="crash", FAULT_ON="normal code").output
    run = lanewise.run("run=42", FAULT="crash", FAULT_ON="source")
    assert run.output == "=> 42\n"
    assert "(cached)" not in run.log


@pytest.mark.parametrize("fault", ["crash", "out of memory", "other version"])
def test_a_fault_in_the_front_end_fails_the_build(lanewise, fault):
    lanewise.use_faulty_helper()
    run = lanewise.run("run=42", FAULT=fault, FAULT_ON="source")
    assert run.results == [BUILD_FAILED]
    assert REASONS[fault] in run.output


def test_a_missing_helper_is_named_and_found_once_it_is_back(lanewise):
    lanewise.helper.unlink()
    run = lanewise.start("run=1", "pause", "run=2").await_pause()
    lanewise.helper.symlink_to(lanewise.real_helper)
    assert run.finish().results == [BUILD_FAILED, 2]
    assert f"{lanewise.helper} cannot be started: No such file" in run.output


def test_a_helper_that_is_no_program_is_named(lanewise):
    lanewise.helper.unlink()
    lanewise.helper.write_text("text")
    run = lanewise.run("run=1")
    assert run.results == [BUILD_FAILED]
    assert "Permission denied" in run.output


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("echo libLLVM.so: no such file >&2; exit 127", "cannot be started: libLLVM.so: no such file"),
        ("kill -ILL $$", "died without an answer (signal 4, Illegal instruction)"),
        ("echo bad_alloc >&2; exit 3", "died without an answer (exit code 3): bad_alloc"),
    ],
)
def test_a_helper_that_does_not_come_up_says_why(lanewise, script, words):
    lanewise.helper.unlink()
    lanewise.helper.write_text(f"#!/bin/sh\n{script}\n")
    lanewise.helper.chmod(0o755)
    run = lanewise.run("run=1")
    assert run.results == [BUILD_FAILED]
    assert words in run.output


def test_a_helper_that_was_killed_while_idle_is_replaced(lanewise):
    run = lanewise.start("run=1", "pause", "run=2").await_pause()
    os.killpg(run.helpers[0], signal.SIGKILL)
    assert run.finish().output == "=> 1\n=> 2\n"


@pytest.mark.parametrize("steps", [[], ["run=1", "unload-compiler"]], ids=["before any build", "after one"])
@pytest.mark.parametrize("is_replaced", [True, False], ids=["upgrade", "removal"])
def test_a_program_goes_on_with_the_compiler_that_it_started_with(lanewise, steps, is_replaced):
    fault = {"FAULT": "other version", "FAULT_ON": "source"}
    run = lanewise.start(*steps, "pause", "run=2", "run-in-child=3", **fault).await_pause()
    lanewise.use_faulty_helper()
    if not is_replaced:
        lanewise.helper.unlink()
    assert run.finish().results[-2:] == [2, 3]
    assert lanewise.run("run=2", **fault).results == [BUILD_FAILED]


def test_a_program_that_closed_the_compiler_s_file_gets_the_new_one(lanewise):
    steps = ["replace-descriptors", "pause", "run=1", "check-descriptors"]
    run = lanewise.start(*steps, FAULT="out of memory", FAULT_ON="source", LANEWISE_LOG=None).await_pause()
    lanewise.use_faulty_helper()
    assert run.finish().results == [BUILD_FAILED]
    assert "out of memory" in run.output


def test_a_driver_of_release_1_1_is_handed_to_the_compiler_that_was_kept_for_it(lanewise):
    previous = lanewise.helper.with_suffix(".previous")
    previous.write_text("#!/bin/sh\ndd bs=21 count=1\n")
    previous.chmod(0o755)
    ours, theirs = socket.socketpair()
    with ours, theirs:
        ours.send(b"lanewise 1.1.0+llvm19 protocol 1".ljust(48, b"\0"))
        assert subprocess.check_output(lanewise.helper, stdin=theirs) == b"lanewise 1.1.0+llvm19"
    assert lanewise.run("run=1").results == [1]


def test_the_real_helper_is_held_to_its_memory_limit(lanewise):
    doubling = "".join(f"#define M{n + 1} M{n} + M{n}\n" for n in range(26))
    run = lanewise.run(f"prefix=#define M0 i\n{doubling}", "run=M26", "run=2", LANEWISE_BUILD_MEMORY="200M")
    assert run.results == [BUILD_FAILED, 2]
    assert "memory limit of 200 MiB" in run.output
