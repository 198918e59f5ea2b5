"""Separate compilation."""

import pyopencl as cl
import pytest
from building import run

CALLER = "int f(void); kernel void k(global int *out) { *out = f(); }"


def compiled(queue, source, options="", headers=()):
    program = cl._cl._Program(queue.context, source)
    named = [(name, cl._cl._Program(queue.context, text)) for name, text in headers]
    program.compile(options.encode(), [queue.device], named)
    return program


def linked(queue, programs, options=""):
    return cl._cl._Program.link(queue.context, programs, options.encode(), [queue.device])


def link_error(queue, programs, options=""):
    with pytest.raises(cl.Error) as failure:
        linked(queue, programs, options)
    return failure.value.code


def test_objects_and_libraries_of_different_options_link(queue):
    helper = "inline int one(void) { return 1; } static int own(void) { return %d; }"
    first = compiled(queue, helper % 10 + "extern constant int c; int f(void) { return own() + c + one(); }", "-g")
    second = compiled(queue, helper % 20 + "constant int c = 300; int g(void) { return own(); }", "-cl-std=CL3.0")
    library = linked(queue, [first, second], "-create-library -enable-link-options")
    assert run(queue, linked(queue, [compiled(queue, CALLER), library], "-cl-fast-relaxed-math")) == [311]


def test_given_headers_win_over_files_and_the_first_of_a_name_wins(queue, tmp_path):
    (tmp_path / "b.h").write_text("#define B 1")
    headers = [("in/a.h", "#include <b.h>\n#define A 20"), ("b.h", "#define B 2"), ("b.h", "#define B 3")]
    callee = compiled(queue, '#include "in/a.h"\nint f(void) { return A + B; }', f'-I "{tmp_path}"', headers)
    assert run(queue, linked(queue, [callee, compiled(queue, CALLER)])) == [22]


@pytest.mark.parametrize("others", [[], ["int f(void) { return 1; }"] * 2, ["float f(float x) { return x; }"]])
def test_a_missing_double_or_mismatched_definition_fails_the_link(queue, others):
    programs = [compiled(queue, source) for source in [CALLER, *others]]
    assert link_error(queue, programs) == cl.status_code.LINK_PROGRAM_FAILURE


@pytest.mark.parametrize("options", ["-D A", "-enable-link-options", "-cl-opt-disable"])
def test_wrong_linker_options_are_refused(queue, options):
    assert link_error(queue, [compiled(queue, "")], options) == cl.status_code.INVALID_LINKER_OPTIONS
