"""Valid declarations on which Clang by itself fails."""

import pytest
from building import build, compiled, linked, refusal, run

CL3, CXX = "-cl-std=CL3.0", "-cl-std=CLC++"
BODY = "void k(global int *p) { p[get_global_id(0)] = 7; }"


@pytest.mark.parametrize("options", ["", CL3, CXX, "-g -cl-opt-disable"])
@pytest.mark.parametrize(
    "start", ["inline kernel", "kernel inline", "extern inline kernel", "inline kernel void k(global int *); kernel"]
)
def test_kernel_declared_inline(queue, start, options):
    assert run(queue, build(queue, f"{start} {BODY}", options), 4, items=4) == [7] * 4


def test_an_inline_kernel_may_be_in_two_objects_and_be_called(queue):
    caller = f'extern "C" {{ inline kernel {BODY} }} kernel void caller(global int *p) {{ k(p); ++*p; }}'
    program = linked(queue, [compiled(queue, f"inline kernel {BODY}"), compiled(queue, caller, CXX)])
    assert (run(queue, program), run(queue, program, name="caller")) == ([7], [8])


COPY = "async_work_group_copy(near, p + 1, 1, {})"
EVENTS = {
    "zeros": f"event_t e[2] = {{0, 0}}; e[1] = {COPY.format('e[1]')}; wait_group_events(2, e)",
    "a copy": f"event_t e[] = {{0, {COPY.format(0)}}}; wait_group_events(sizeof e / sizeof *e, e)",
    "nested": f"event_t e[2][2] = {{{{0}}}}; **e = {COPY.format('e[1][1]')}; wait_group_events(1, *e)",
    "one in braces": f"event_t e = {{0}}; e = {COPY.format('e')}; wait_group_events(1, &e)",
    "a literal": f"wait_group_events(2, (event_t[]){{{COPY.format(0)}, 0}})",
    "assigned": f"event_t e; e = 0; e = {COPY.format('e')}; wait_group_events(1, &e)",
}


@pytest.mark.parametrize("options", ["-Werror", f"-Werror -g {CL3}"])
@pytest.mark.parametrize("name", EVENTS)
def test_events_with_initializers(queue, name, options):
    source = f"kernel void k(global int *p) {{ local int near[1]; p[1] = 5; {EVENTS[name]}; *p = *near; }}"
    assert run(queue, build(queue, source, options), 2) == [5, 5]


def test_a_kernel_takes_no_event(queue):
    assert "error" in refusal(queue, "kernel void k(event_t e) {}")


@pytest.mark.parametrize("options", ["", CXX])
@pytest.mark.parametrize("element", ["uchar", "int"])
@pytest.mark.parametrize("name", ['"data.bin"', "<data.bin>", '"{}/data.bin"'])
def test_embed_follows_its_file(queue, tmp_path, monkeypatch, name, element, options):
    monkeypatch.chdir(tmp_path)
    source = f"""#if __has_embed("absent.bin")
        #error found
        #endif
        constant {element} data[] = {{
        #embed {name.format(tmp_path)}
        }};
        kernel void k(global int *p) {{ p[get_global_id(0)] = data[get_global_id(0)]; }}"""
    for data in [1, 0, 200], [3, 2, 1]:
        (tmp_path / "data.bin").write_bytes(bytes(data))
        assert run(queue, build(queue, source, options), 3, items=3) == data


def test_embed_names_an_absent_file(queue):
    assert "'absent.bin' file not found" in refusal(queue, 'constant char c[] = {\n#embed "absent.bin"\n};')


STATICS = {
    "a number": "int once(global int *p) { static int v = slowly(p); return v; }",
    "an object": """struct Held { int v; Held(int n) : v(n) {} ~Held() { v = 0; } };
        inline int once(global int *p) { static Held held(slowly(p)); return held.v; }""",
    "nested": """template <class T> T inner(global int *p) { static T v = slowly(p); return v; }
        __attribute__((noinline)) int once(global int *p) { static int v = inner<int>(p); return v; }""",
}


@pytest.mark.parametrize("name", STATICS)
def test_a_static_variable_of_a_function_is_initialized_once(queue, name):
    source = f"""int slowly(global int *p) {{ for (int i = 0; i < 50000; i++) atomic_inc(p); return 45; }}
        {STATICS[name]}
        kernel void k(global int *p) {{ p[1 + get_global_id(0)] = once(p); }}"""
    program = build(queue, source, CXX)
    assert run(queue, program, 8193, items=8192) == [50000] + [45] * 8192
    assert run(queue, program, 2) == [0, 45]
