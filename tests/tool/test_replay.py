"""`trace --capture` saves launches whole, and `lanewise replay` gets the same results from them alone."""

import shutil
import signal
import sys

import pytest
from spirv_text import assembled
from tools import PRELUDE, client

ADD = "kernel void add(global int *a, global const int *b) { a[get_global_id(0)] += b[get_global_id(0)]; }"
ADDING = """
    a, b = buffer(range(64)), buffer([5] * 64)
    for _ in range(3): assert launch("add", (64,), None, a, b)"""


@pytest.fixture
def capture(tmp_path):
    return tmp_path / "the capture"


def script(statements):
    return [sys.executable, "-c", "\n".join([PRELUDE, *(line.strip() for line in statements.splitlines())])]


def record(tool, capture, command, *options):
    report = tool.report("trace", "--capture", capture, *options, "--", *command)
    assert report["exit"] == 0, report["stderr"]
    return report["capture"]


def results(tool, capture, *options):
    return [launch["result"] for launch in tool.report("replay", *options, capture)["launches"]]


def test_each_launch_has_its_own_memory_and_equal_contents_are_kept_once(tool, capture):
    saved = record(tool, capture, client(ADD, ADDING))
    assert (saved["launches"], saved["warnings"]) == (3, [])
    assert len(list(capture.glob("*.memory"))) == 5
    assert capture.stat().st_mode & 0o077 == 0
    report = tool.report("replay", "--launch", "2", "--repeat", "3", capture)
    [launch] = report["launches"]
    assert (report["exit"], launch["launch"], launch["kernel"], launch["result"]) == (0, 2, "add", "same")
    assert launch["nanoseconds"] > 0
    assert launch["captured_nanoseconds"] > 0
    assert "add: 3 same" in tool.run("replay", "--platform", "lanew", capture).stdout
    assert ADD in tool.run("replay", "--sources", capture).stdout


def test_the_user_is_told_what_a_capture_holds(tool, capture):
    assert "all their data" in tool.run("trace", "--capture", capture, "--", *client(ADD, ADDING)).stderr


def test_a_wrong_result_is_named(tool, capture, tmp_path):
    record(tool, capture, client(ADD + ADD.replace("add", "subtract").replace("+=", "-="), ADDING))
    tool.miscompile(tmp_path / "prefix", "subtract")
    report = tool.report("replay", capture)
    first = report["launches"][0]
    assert (report["exit"], first["result"], first["object"]) == (1, "different", "a")
    assert (first["offset"], first["values"], first["replayed"], first["captured"]) == (0, 64, "-5", "5")


def test_rounding_is_told_from_error(tool, capture, tmp_path):
    source = """
    #define SCALE(name, by) kernel void name(global float *a) { a[get_global_id(0)] *= by; }
    SCALE(k, 3.f) SCALE(near, 3.000001f) SCALE(far, 3.001f)"""
    record(tool, capture, client(source, 'launch("k", (64,), None, buffer(range(64), np.float32))'))
    tool.miscompile(tmp_path / "near", "near")
    assert results(tool, capture) == ["rounding"]
    assert results(tool, capture, "--tolerance", "1e-9") == ["different"]
    tool.miscompile(tmp_path / "far", "far")
    assert results(tool, capture) == ["different"]
    assert results(tool, capture, "--tolerance", "1e-3") == ["rounding"]


def test_a_tolerance_takes_a_typedef_for_floating_point(tool, capture, tmp_path):
    source = """typedef double real;
    #define SCALE(name, by) kernel void name(global real *a) { a[get_global_id(0)] *= by; }
    SCALE(k, 3.1) SCALE(near, 3.1000001)"""
    record(tool, capture, client(source, 'launch("k", (64,), None, buffer(range(64), np.float64))'))
    tool.miscompile(tmp_path / "near", "near")
    assert "give --tolerance" in tool.run("replay", capture).stdout
    assert results(tool, capture, "--tolerance", "1e-6") == ["rounding"]
    assert results(tool, capture, "--tolerance", "1e-9") == ["different"]


def test_every_kind_of_argument(tool, capture):
    source = """
    typedef struct { char c; long l; } pair;
    kernel void k(global int *a, global int *same, global int *part, constant int *table, global int *nothing,
                  local int *shared, pair p, float3 v) {
        shared[get_local_id(0)] = table[get_global_id(0) - 2];
        barrier(CLK_LOCAL_MEM_FENCE);
        if (get_global_id(0) == 2) {
            a[32] = shared[3] + p.c + p.l + v.z + !nothing + get_num_groups(0);
            a[0] = same[32] * 2 + part[0];
        }
    }
    kernel void views(global int *a, global int *b) { a[1] = 7; b[1] = b[0]; }"""
    program = """
    a, p, v = buffer(range(128)), np.array([3, 4], np.int64).tobytes(), np.arange(4, dtype=np.float32).tobytes()
    kernel, part, table = program.k, a[128:256], buffer(range(8))
    kernel.set_args(a, a, part, table, None, cl.LocalMemory(16), p, v)
    cl.enqueue_nd_range_kernel(queue, kernel, (8,), (4,), (2,))
    assert read(a)[0] == 45
    host = np.zeros(9, np.int32)
    a, b = (cl.Buffer(context, cl.mem_flags.USE_HOST_PTR, hostbuf=part) for part in (host[1:], host[2:]))
    assert launch("views", (1,), None, a, b) and host[3] == 7"""
    record(tool, capture, client(source, program))
    assert results(tool, capture) == ["same"] * 2


def test_images_and_samplers(tool, capture):
    source = """
    kernel void flat(read_only image2d_t in, sampler_t s, write_only image2d_t out, global float *under) {
        int2 at = (int2)(get_global_id(0), get_global_id(1));
        if (at.y == 0) write_imagef(out, at + (int2)(0, 3), read_imagef(in, s, (float2)(1.3f * at.x / 32, 0.2f)));
        if (at.x + at.y == 0) under[64] = 9;
    }
    #define FILL(name, type, at) kernel void name(read_only type in, write_only type out) { \\
        int x = get_global_id(0); write_imagef(out, at, 1 - read_imagef(in, at)); }
    FILL(line, image1d_t, x) FILL(texels, image1d_buffer_t, x) FILL(lines, image1d_array_t, (int2)(x, 1))
    FILL(planes, image2d_array_t, (int4)(x, 1, 2, 0)) FILL(volume, image3d_t, (int4)(x, 1, 2, 0))"""
    program = """
    import ctypes
    create, words = ctypes.CDLL("libOpenCL.so.1").clCreateImage, lambda *all: np.array(all, np.uint64).tobytes()
    create.restype, handle, kinds = ctypes.c_void_p, ctypes.c_void_p(context.int_ptr), cl.mem_object_type
    floats = words(cl.channel_order.R | cl.channel_type.FLOAT << 32)
    octets = words(cl.channel_order.RGBA | cl.channel_type.UNORM_INT8 << 32)
    make = lambda flags, *rest: cl.Image.from_int_ptr(create(handle, ctypes.c_long(flags), *rest, None))
    under = buffer(range(128), np.float32)
    image = make(1, floats, words(kinds.IMAGE2D, 32, 4, 0, 0, 0, 0, 0, under.int_ptr), None)
    sampler = cl.Sampler(context, True, cl.addressing_mode.MIRRORED_REPEAT, cl.filter_mode.LINEAR)
    assert launch("flat", (32, 4), None, image, sampler, image, under)
    parents, hosts = [buffer(range(9)) for _ in "io"], [np.arange(4096, dtype=np.uint8) for _ in "io"]
    views = [make(1, octets, words(kinds.IMAGE1D_BUFFER, 8, *[0] * 6, each.int_ptr), None) for each in parents]
    assert launch("texels", (8,), None, *views)
    padded = lambda *shape: [make(9, octets, words(*shape, 0, 0), ctypes.c_void_p(h.ctypes.data)) for h in hosts]
    assert launch("line", (8,), None, *padded(kinds.IMAGE1D, 8, 0, 0, 0, 0, 0))
    assert launch("lines", (8,), None, *padded(kinds.IMAGE1D_ARRAY, 8, 0, 0, 3, 64, 128))
    assert launch("planes", (8,), None, *padded(kinds.IMAGE2D_ARRAY, 8, 2, 0, 3, 64, 256))
    assert launch("volume", (8,), None, *padded(kinds.IMAGE3D, 8, 2, 3, 0, 64, 256))"""
    record(tool, capture, client(source, program))
    assert results(tool, capture) == ["same"] * 6


LIST = """
typedef struct node { global struct node *next; long value; } node;
kernel void walk(global node *n) { for (; n->next; n = n->next) n->next->value += n->value; n->next = n; }"""


def test_pointers_in_shared_virtual_memory_are_followed_and_moved(tool, capture):
    program = """
    nodes = [cl.fsvm_empty(context, 4, np.int64) for _ in range(3)]
    for i, n in enumerate(nodes): n[:] = 0, 0, nodes[i + 1].ctypes.data + 16 if i < 2 else 0, i + 1
    assert launch("walk", (1,), None, cl.SVM(nodes[0][2:])) and nodes[2][3] == 6
    assert launch("walk", (1,), None, cl.SVM(np.zeros(2, np.int64)))"""
    saved = record(tool, capture, client(LIST, program, "-cl-std=CL3.0"))
    [warning] = saved["warnings"]
    assert (saved["launches"], saved["missed_launches"], warning["saved"]) == (1, 1, False)
    assert "argument 0 (n) points to memory that the driver has not allocated" in warning["reason"]
    assert results(tool, capture) == ["same"]


def test_headers_come_along(tool, capture, tmp_path, monkeypatch):
    home = tmp_path / "the app"
    for path, text in {
        "work/here.h": "#define A 1",
        "include/sub/far.h": '#include "../near.h"\n#define B 20',
        "include/near.h": "#define C 300",
        "relative/up.h": "#define D 4000",
        "absolute.h": "#define E 50000",
        "../named/by_macro.h": "#define F 600000",
    }.items():
        (home / path).parent.mkdir(parents=True, exist_ok=True)
        (home / path).write_text(text)
    names = ['"here.h"', "<sub/far.h>", "<up.h>", f'"{home}/absolute.h"', "QUOTE(PLACE/by_macro.h)"]
    source = "#define QUOTED(x) #x\n#define QUOTE(x) QUOTED(x)\n" + "".join(f"#include {name}\n" for name in names)
    source += "kernel void k(global int *a) { *a = A + B + C + D + E + F; }"
    monkeypatch.chdir(home / "work")
    options = [f'-I "{home}/include" -I../relative -D PLACE={tmp_path}/named']
    program = 'a = buffer([0]); launch("k", (1,), None, a); assert read(a) == [654321]'
    record(tool, capture, client(source, program, options))
    monkeypatch.chdir(tmp_path)
    shutil.rmtree(home)
    shutil.rmtree(tmp_path / "named")
    tool.env["TMPDIR"] = str(temporary := tmp_path / "temporary")
    temporary.mkdir()
    assert results(tool, capture.name) == ["same"]
    assert not list(temporary.iterdir())
    assert "#define C 300" in tool.run("replay", "--sources", capture).stdout


def test_links_libraries_and_their_binaries(tool, capture, tmp_path):
    tool.env["LANEWISE_CACHE_DIR"] = str(tmp_path / "cache")
    program = """
    part = lambda text, *more: cl.Program(context, text).compile(*more)
    header = [("a/b.h", cl.Program(context, "int twice(int);"))]
    library = cl.link_program(context, [part("int twice(int x) { return TWO * x; }", ["-DTWO=2"])], ["-create-library"])
    main = part('#include "a/b.h"\\nkernel void k(global int *a) { *a = twice(*a); }', [], None, header)
    program = cl.link_program(context, [main, library])
    assert launch("k", (1,), None, buffer([4]))
    program = cl.Program(context, context.devices, program.binaries).build()
    assert launch("k", (1,), None, buffer([5]))"""
    assert record(tool, capture, script(program))["warnings"] == []
    assert len(list(capture.glob("*.program"))) == 1
    assert results(tool, capture) == ["same"] * 2


SPECIAL = """
    OpCapability Addresses
    OpCapability Kernel
    OpMemoryModel Physical64 OpenCL
    OpEntryPoint Kernel %k "k"
    OpDecorate %number SpecId 7
    %void = OpTypeVoid
    %uint = OpTypeInt 32 0
    %global = OpTypePointer CrossWorkgroup %uint
    %signature = OpTypeFunction %void %global
    %number = OpSpecConstant %uint 5
    %k = OpFunction %void None %signature
    %out = OpFunctionParameter %global
    %entry = OpLabel
    OpStore %out %number
    OpReturn
    OpFunctionEnd"""


def test_spirv_with_its_specialization_constants(tool, capture):
    module = assembled(SPECIAL, "1.0")
    program = f"""
    program, a = cl._cl._create_program_with_il(context, {module!r}), buffer([0])
    program.set_specialization_constant(7, np.uint32(42).tobytes())
    program._build(b"", context.devices)
    assert launch("k", (1,), None, a) and read(a) == [42]"""
    record(tool, capture, script(program))
    assert results(tool, capture) == ["same"]


def test_a_binary_of_unknown_source_is_kept_as_it_is(tool, capture, tmp_path):
    (tmp_path / "add.cl").write_text(ADD + " kernel void of_no_other_test() {}")
    assert tool.run("compile", "-o", tmp_path / "add.bin", tmp_path / "add.cl").returncode == 0
    load = f"program = cl.Program(context, context.devices, [open('{tmp_path}/add.bin', 'rb').read()]).build()"
    [warning] = record(tool, capture, script(load + ADDING))["warnings"]
    assert warning["saved"]
    assert "only Lanewise" in warning["reason"]
    assert results(tool, capture) == ["same"] * 3


def test_program_variables_carry_over_or_are_missed(tool, capture):
    source = "global int count = 3; kernel void k(global int *a) { *a = ++count; }"
    record(tool, capture, client(source, 'for _ in "abc": launch("k", (1,), None, buffer([0]))', "-cl-std=CL3.0"))
    assert results(tool, capture, "--repeat", "2") == ["same"] * 3
    [launch] = tool.report("replay", "--launch", "2", capture)["launches"]
    assert launch["result"] == "failed"
    assert "variables" in launch["reason"]


def test_only_the_named_kernels_and_only_up_to_the_limit(tool, capture):
    source = ADD + "kernel void other() {}"
    program = """
    assert launch("other", (1,), None)
    a, b = buffer(range(1 << 16)), buffer([1] * (1 << 16))
    for _ in range(9): assert launch("add", (1 << 16,), None, a, b)"""
    saved = record(tool, capture, client(source, program), "--kernel", "add", "--capture-limit", "2M")
    [warning] = saved["warnings"]
    assert 0 < saved["launches"] == 9 - warning["launches"]
    assert sum(path.stat().st_size for path in capture.iterdir()) <= saved["bytes"] <= saved["limit"] == 2 << 20
    assert {launch["kernel"] for launch in tool.report("replay", capture)["launches"]} == {"add"}


def test_processes_share_one_capture(tool, capture):
    assert record(tool, capture, ["sh", "-c", '"$@" & "$@"; wait', "sh", *client(ADD, ADDING)])["launches"] == 6
    assert results(tool, capture) == ["same"] * 6


def test_a_launch_that_crashes_is_saved_and_can_be_checked(tool, capture):
    crashing = client(ADD, 'launch("add", (1,), None, buffer([0]), None)')
    assert tool.run("trace", "--capture", capture, "--", *crashing).returncode == 128 + signal.SIGSEGV
    replayed = tool.run("replay", capture)
    assert replayed.returncode == -signal.SIGSEGV
    assert "launch 1 of kernel add crashed" in replayed.stderr
    [fault] = tool.report("check", "--", tool.path, "replay", capture)["faults"]
    assert (fault["kind"], fault["line"]) == ("null", 1)


def test_damage_is_named(tool, capture):
    record(tool, capture, client(ADD, 'launch("add", (64,), None, buffer(range(64)), buffer([5] * 64))'))
    for path in capture.iterdir():
        whole = path.read_bytes()
        for damaged in whole[:-1], whole + b"\0", b"", whole[:30] + bytes([whole[30] ^ 1]) + whole[31:]:
            path.write_bytes(damaged)
            result = tool.run("replay", capture)
            assert (result.returncode, result.stdout) == (1, "")
            assert f"cannot replay {path}: it is " in result.stderr
        path.unlink()
        message = "no captured launch" if path.suffix == ".launch" else "is missing"
        assert message in tool.run("replay", capture).stderr
        path.write_bytes(whole)
    launch = capture / "000001.launch"
    launch.write_bytes(launch.read_bytes()[:16] + b"\x63" + launch.read_bytes()[17:])
    assert "format is unknown to this release" in tool.run("replay", capture).stderr


def test_wrong_arguments(tool, capture):
    record(tool, capture, client(ADD, ADDING))
    for words, code, message in [
        (["trace", "--capture", capture, "true"], 1, "not empty"),
        (["trace", "--kernel", "k", "true"], 2, "needs --capture"),
        (["trace", "--capture", capture, "--capture-limit", "much", "true"], 2, "expected a size"),
        (["replay", capture / "absent"], 1, "No such file"),
        (["replay", "--kernel", "other", capture], 1, "no such launch"),
        (["replay", "--repeat", "0", capture], 2, "--repeat takes"),
        (["replay", "--platform", "nobody's", capture], 1, "0: Lanewise"),
        (["replay", "--device", "1", capture], 1, "no device 1"),
    ]:
        result = tool.run(*words)
        assert result.returncode == code
        assert message in result.stderr
