"""What all subcommands share, `run` and `selftest`."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

PROJECT = Path(__file__).resolve().parents[2]


@pytest.fixture
def lanewise(build_dir):
    def run(*words, **variables):
        command = [build_dir / "bin/lanewise", *words]
        return subprocess.run(command, capture_output=True, text=True, env=os.environ | variables)

    return run


def test_every_subcommand_has_help_and_a_manual_entry(lanewise, build_dir):
    names = re.findall(r"^  (\w+) ", lanewise("--help").stdout, re.MULTILINE)
    assert {"probe", "register", "run", "selftest"} <= set(names)
    manual = subprocess.check_output(["mandoc", "-W", "warning", "-T", "ascii", build_dir / "lanewise.1"], text=True)
    manual = re.sub(".\b", "", manual)  # bold is a letter, a backspace and the letter again
    for name in names:
        text = lanewise(name, "--help").stdout
        assert text.startswith(f"Usage: lanewise {name}") and "Exit codes:" in text
        assert all(option in manual for option in [f"lanewise {name}", *re.findall(r"--[a-z-]+", text)])


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ([], "Usage"),
        (["prob"], "unknown subcommand 'prob'"),
        (["probe", "--jsno"], "unknown option '--jsno'"),
        (["probe", "--dump"], "--dump needs a value"),
        (["probe", "--json=yes"], "--json takes no value"),
        (["probe", "extra"], "unexpected argument 'extra'"),
        (["run", "--"], "expected -- COMMAND"),
    ],
)
def test_wrong_arguments_are_named(lanewise, words, reason):
    result = lanewise(*words)
    assert (result.returncode, result.stdout) == (2, "") and reason in result.stderr


@pytest.mark.parametrize(
    ("line", "expected"),
    [("reg", "register"), ("probe --d", "--dump"), ("conflicts ex", "exclusive"), ("replay --tol", "--tolerance")],
)
def test_the_shell_completes(build_dir, line, expected):
    script = """
        source /usr/share/bash-completion/bash_completion; source "$1"
        COMP_LINE="lanewise $3"; COMP_POINT=${#COMP_LINE}
        COMP_WORDS=($COMP_LINE); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        _lanewise "$2"; echo "${COMPREPLY[@]}"
    """
    command = ["bash", "-c", script, "-", PROJECT / "data/lanewise.bash", build_dir / "bin/lanewise", line]
    assert subprocess.check_output(command, text=True).split() == [expected]


def test_run_offers_lanewise_alone(lanewise):
    listing = lanewise("run", "clinfo", "--list", OCL_ICD_VENDORS="/nonexistent").stdout
    assert re.findall(r"Platform #\d+: (.*)", listing) == ["Lanewise"]


def test_run_passes_words_and_exit_code_through(lanewise):
    result = lanewise("run", "--", "sh", "-c", 'echo "$0"; exit 7', "$HOME; --help")
    assert (result.returncode, result.stdout) == (7, "$HOME; --help\n")
    assert lanewise("run", "no-such-program").returncode == 127


def test_the_selftest_reports_the_width_that_ran(lanewise):
    (wide,) = json.loads(lanewise("selftest", "--json", LANEWISE_VARIANT="sse2", LANEWISE_BACKGROUND="1").stdout)[
        "runs"
    ]
    assert wide["passed"] and wide["variant"] == "sse2"
    assert all(check["width"] > 1 for check in wide["checks"])
    (narrow,) = json.loads(lanewise("selftest", "--json", LANEWISE_VECTORIZE="0").stdout)["runs"]
    assert narrow["passed"] and {check["width"] for check in narrow["checks"]} == {1}


@pytest.mark.parametrize("subcommand", ["run", "trace"])
def test_a_32_bit_program_is_told_why_it_gets_no_platform(lanewise, tmp_path, subcommand):
    program = tmp_path / "old-game"
    program.write_bytes(b"\x7fELF\x01".ljust(64, b"\0"))
    program.chmod(0o755)
    assert f"{program} is a 32-bit program" in lanewise(subcommand, "old-game", PATH=f"/usr/bin:{tmp_path}").stderr
    assert "32-bit" not in lanewise(subcommand, "true").stderr


def test_one_of_anything_is_singular(build_dir):
    core = str(min(os.sched_getaffinity(0)))
    for subcommand, words in [("probe", "1 logical core,"), ("selftest", "1 thread\n"), ("doctor", "1 usable core\n")]:
        command = ["taskset", "--cpu-list", core, build_dir / "bin/lanewise", subcommand]
        assert words in subprocess.run(command, capture_output=True, text=True).stdout


def test_a_tree_with_a_soname_in_its_icd_file_runs_wherever_it_lies(build_dir, tmp_path):
    """As the tarball and the wheel do."""
    for part in [build_dir / "bin/lanewise", *build_dir.glob("lib*/**/liblanewise.so.1")]:
        copy = tmp_path / part.relative_to(build_dir)
        copy.parent.mkdir(parents=True)
        shutil.copy(part, copy)
    (copy.parent / "lanewise/vendors").mkdir(parents=True)
    (copy.parent / "lanewise/vendors/lanewise.icd").write_text("liblanewise.so.1\n")
    (copy.parent / "lanewise/lanewise-cc").symlink_to(part.parent / "lanewise/lanewise-cc")
    tool = tmp_path / "bin/lanewise"
    listing = json.loads(subprocess.check_output([tool, "run", "--", tool, "devices", "--json"]))
    assert [platform["library"] for platform in listing["platforms"]] == [str(copy)]
    subprocess.run([tool, "register", "--root", tmp_path], check=True)
    assert (tmp_path / "etc/OpenCL/vendors/lanewise.icd").read_text() == f"{copy}\n"
