"""Build options and the search for headers."""

import pyopencl as cl
import pytest
from building import build, log_of, refusal, value_of

EMPTY = "kernel void k() {}"
UNUSED_RESULT = "kernel void k(int x) { x == 1; }"


@pytest.mark.parametrize(
    ("options", "expression", "expected"),
    [
        ("-D A", "A", 1),
        ("-DA=5 -D B=A+1", "B", 6),
        ("\t-D  A=1\r\n-DB=2 ", "A + B", 3),
        ('-D A="2 + 3"', "A", 5),
        ('-D "A=2 + 3"', "A", 5),
        ("-D 'A=2 + 3'", "A", 5),
        ("-D A=2\\ +\\ 3", "A", 5),
        ("-DA='x'", "A", ord("x")),
        ('-D A=\\"four\\"', "sizeof A", 5),
        ("-D TEXT(x)=#x -D QUOTED(x)=TEXT(x) -D A=/a/b", "sizeof QUOTED(A)", 5),
        ("-D A= -D B=3", "A B", 3),
        ("", "__OPENCL_C_VERSION__", 120),
        ("-cl-std=CL1.1", "__OPENCL_C_VERSION__", 110),
        ("-cl-std=cl3.0", "__OPENCL_C_VERSION__", 300),
        ("", "__OPENCL_VERSION__ + __IMAGE_SUPPORT__ + __ENDIAN_LITTLE__", 312),
        ("", "sizeof 1.0", 8),
        ("-cl-single-precision-constant", "sizeof 1.0", 4),
        ("-cl-fast-relaxed-math", "__FAST_RELAXED_MATH__", 1),
    ],
)
def test_options_take_effect(queue, options, expression, expected):
    assert value_of(queue, expression, options) == expected


@pytest.mark.parametrize(
    "options",
    [
        "-cl-denorms-are-zero -cl-fp32-correctly-rounded-divide-sqrt -cl-strict-aliasing -cl-uniform-work-group-size",
        "-cl-no-subgroup-ifp -cl-mad-enable -cl-no-signed-zeros -cl-unsafe-math-optimizations -cl-finite-math-only",
        "-cl-kernel-arg-info -w -Werror -cl-std=CL1.0",
        "-cl-opt-disable",
        "-g",
        "-g -cl-opt-disable",
    ],
)
def test_standard_options_leave_results_right(queue, options):
    assert value_of(queue, "half_of(84.0f)", options, "inline float half_of(float x) { return x / 2; }") == 42


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("-Output", "'-Output'"),
        ("-cl-nv-verbose loud", "'loud'"),
        ("-cl-fast", "'-cl-fast'"),
        ("-load /tmp/plugin.so", "'-load'"),
        ("@/etc/passwd", "'@/etc/passwd'"),
        ("-create-library", "'-create-library'"),
        ("-D", "needs a name"),
        ("-D -w", "needs a name"),
        ("-I", "needs a directory"),
        ('-I "open', "not closed"),
        ("-cl-std=CL1.3", "CL1.3"),
    ],
)
def test_wrong_options_are_named(queue, options, cause):
    assert cause in refusal(queue, EMPTY, options, cl.status_code.INVALID_BUILD_OPTIONS)


@pytest.mark.parametrize(
    "hint",
    ["-O", "-O 2", "-Ofast", "-Wextra", "-Wno-such", "-cl-nv-maxrregcount=32", "-cl-nv-arch sm_50", "-cl-intel-x 4"],
)
def test_a_hint_for_another_compiler_is_noted(queue, hint):
    options = f"-Werror {hint} -D A=3"
    assert value_of(queue, "A", options) == 3
    assert f"note: '{hint.split()[0]}'" in log_of(queue, build(queue, EMPTY, options))


def test_a_warning_that_is_switched_off_is_no_error(queue):
    assert "warning" not in log_of(queue, build(queue, UNUSED_RESULT, "-Werror -Wno-unused-comparison"))


def test_a_directory_that_looks_like_an_option_stays_a_directory(queue):
    assert "warning" in log_of(queue, build(queue, UNUSED_RESULT, "-I -w"))


def test_warnings_can_be_hidden_or_made_errors(queue):
    assert "warning" not in log_of(queue, build(queue, UNUSED_RESULT, "-w"))
    assert "error" in refusal(queue, UNUSED_RESULT, "-Werror")


@pytest.mark.parametrize("spelling", ['-I "{}"', '-I"{}"', "-I '{}'", '"-I{}"'])
def test_headers_are_found_in_a_directory_with_spaces(queue, tmp_path, spelling):
    directory = tmp_path / "my kernels"
    directory.mkdir()
    (directory / "value.h").write_bytes(b"\xef\xbb\xbf/* caf\xe9 */\r\n#define VALUE \\\r\n 7")
    assert value_of(queue, "VALUE", spelling.format(directory), "#include <value.h>") == 7


def test_relative_paths_follow_the_application(queue, tmp_path, monkeypatch):
    for value in (1, 2):
        (tmp_path / str(value)).mkdir()
        (tmp_path / str(value) / "value.h").write_text(f"#define VALUE {value}")
        monkeypatch.chdir(tmp_path / str(value))
        assert value_of(queue, "VALUE", "", '#include "value.h"') == value


def test_a_header_that_includes_itself_is_refused(queue, tmp_path):
    (tmp_path / "again.h").write_text('#include "again.h"')
    assert "nested too deeply" in refusal(queue, '#include "again.h"', f'-I "{tmp_path}"')


def test_a_current_directory_that_is_gone_does_no_harm(queue, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tmp_path.rmdir()
    assert not log_of(queue, build(queue, f"// {tmp_path}\n{EMPTY}")).strip()
