"""Separate compilation."""

import subprocess

import pyopencl as cl
import pytest
from building import build, compiled, linked, run

CALLER = "int f(void); kernel void k(global int *out) { *out = f(); }"


def test_objects_and_libraries_of_different_options_link(queue):
    helper = "inline int one(void) { return 1; } static int own(void) { return %d; }"
    first = compiled(queue, helper % 10 + "extern constant int c; int f(void) { return own() + c + one(); }", "-g")
    second = compiled(queue, helper % 20 + "constant int c = 300; int g(void) { return own(); }", "-cl-std=CL3.0")
    library = linked(queue, [first, second], "-create-library -enable-link-options")
    assert run(queue, linked(queue, [compiled(queue, CALLER), library], "-cl-fast-relaxed-math -O2")) == [311]


def test_given_headers_win_over_files_and_the_first_of_a_name_wins(queue, tmp_path):
    (tmp_path / "b.h").write_text("#define B 1")
    headers = [("in/a.h", "#include <b.h>\n#define A 20"), ("b.h", "#define B 2"), ("b.h", "#define B 3")]
    callee = compiled(queue, '#include "in/a.h"\nint f(void) { return A + B; }', f'-I "{tmp_path}"', headers)
    assert run(queue, linked(queue, [callee, compiled(queue, CALLER)])) == [22]


@pytest.mark.parametrize(
    ("others", "cause"),
    [
        ([""], "'f' is called but not defined"),
        (["int f(void) { return 1; }"] * 2, "multiply defined"),
        (["float f(float x) { return x; }"], "other types"),
    ],
)
def test_a_missing_double_or_mismatched_definition_fails_the_link(build_dir, tmp_path, others, cause):
    for number, source in enumerate([CALLER, *others]):
        (tmp_path / f"{number}.cl").write_text(source)
    command = [build_dir / "bin" / "lanewise", "compile", *tmp_path.iterdir()]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 1
    assert cause in result.stderr


def test_argument_information_needs_no_option_and_survives_links_and_binaries(queue):
    source = "kernel void k(global const float4 *restrict pixels) {}"
    built = build(queue, source)
    reloaded = cl._cl._Program(queue.context, [queue.device], built.get_info(cl.program_info.BINARIES))
    reloaded._build(b"", [queue.device])
    for program in (built, reloaded, linked(queue, [compiled(queue, source)])):
        kernel, info = cl.Kernel(program, "k"), cl.kernel_arg_info
        assert (kernel.get_arg_info(0, info.NAME), kernel.get_arg_info(0, info.TYPE_NAME)) == ("pixels", "float4*")


@pytest.mark.parametrize("options", ["-D A", "-enable-link-options", "-cl-opt-disable"])
def test_wrong_linker_options_are_refused(queue, options):
    with pytest.raises(cl.Error) as failure:
        linked(queue, [compiled(queue, "")], options)
    assert failure.value.code == cl.status_code.INVALID_LINKER_OPTIONS
