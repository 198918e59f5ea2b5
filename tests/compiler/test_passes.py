"""Runs the FileCheck tests in passes/, where each pass and each optimization has a file of its name.

A line `;--- NAME` begins a case, which is a module of its own. Its `; RUN:` lines are shell commands, in which %s is
the case. The primitives of passes/declarations.inc need no declaration.
"""

import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

FOLDER = Path(__file__).parent / "passes"
DECLARATIONS = re.findall(r"^(declare .*(@.*\().*\n)", (FOLDER / "declarations.inc").read_text(), re.MULTILINE)
# The runtime applies these to a launch, so no IR shows them. Their tests are in tests/programs.
OF_THE_RUNTIME = {"turn-back"}


@dataclass
class Case:
    subject: str
    name: str
    text: str


def cases_in(path):
    text = path.read_text()
    for case in re.finditer(r"^;--- (\S+)\n.*?(?=^;--- |\Z)", text, re.MULTILINE | re.DOTALL):
        # Messages then give the line numbers of the file.
        padding = "\n" * text.count("\n", 0, case.start())
        declarations = "".join(line for line, function in DECLARATIONS if function in case[0])
        yield Case(path.stem, case[1], padding + case[0] + declarations)


CASES = [case for path in sorted(FOLDER.glob("*.ll")) for case in cases_in(path)]


@pytest.fixture
def failure_of(build_dir, tmp_path):
    """Gives what the first failing command of a case says, or None."""

    def run(case, disabled=""):
        (tmp_path / "case.ll").write_text(case.text)
        environment = os.environ | {"PATH": f"{build_dir.absolute()}/tests/bin:{os.environ['PATH']}"}
        commands = re.findall(r"^; RUN: (.*)", case.text, re.MULTILINE)
        assert commands
        for command in commands:
            script = command.replace("%s", "case.ll")
            process = subprocess.run(["bash", "-o", "pipefail", "-c", script], cwd=tmp_path, check=False, text=True,
                                     env=environment | {"LANEWISE_DISABLE": disabled}, capture_output=True)  # fmt: skip
            if process.returncode:
                return f"{command}\n{process.stderr}".replace("case.ll", f"{case.subject}.ll")
        return None

    return run


def listed(build_dir, kind):
    listing = subprocess.check_output([build_dir / "tests/bin/lanewise-opt", "--list"], text=True)
    names = re.findall(rf"^{kind} (.*)", listing, re.MULTILINE)
    assert names
    return names


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case.subject}/{case.name}")
def test_case(failure_of, case):
    if failure := failure_of(case):
        pytest.fail(failure, pytrace=False)


def test_each_pass_has_a_file_that_runs_it(build_dir):
    def is_tested(name):
        return any(case.subject == name and re.search(rf"--passes=\S*\b{name}\b", case.text) for case in CASES)

    assert [name for name in listed(build_dir, "pass") if not is_tested(name)] == []


def test_switching_off_any_optimization_fails_a_case_in_its_file(build_dir, failure_of):
    def is_guarded(name):
        return any(failure_of(case, name) and not failure_of(case) for case in CASES if case.subject == name)

    names = [name for name in listed(build_dir, "optimization") if name not in OF_THE_RUNTIME]
    assert [name for name in names if not is_guarded(name)] == []
