"""What the build log says of SPIR-V that is invalid or unsupported, and the source lines of valid modules."""

import json
import re
import struct
import subprocess
import sys

import pyopencl as cl
import pytest
from building import build, refusal, run
from test_spirv import PRODUCT, assemble

TYPES = "%one = OpConstant %float 1\n%pair = OpTypeVector %uint 2\n%yes = OpConstantTrue %bool"
FORK = "%x = OpLoad %uint %out\nOpBranchConditional %yes %left %join\n%left = OpLabel\n"
# The opcode, and a body that goes wrong at it.
INVALID = {
    "OpIMul": (132, "%result = OpIMul %uint %two %one"),
    "OpIAdd": (128, FORK + "%result = OpIAdd %uint %x %x\nOpBranch %join\n%join = OpLabel"),
    "OpPhi": (245, FORK + "OpBranch %join\n%join = OpLabel\n%result = OpPhi %uint %two %left"),
    "OpCompositeExtract": (81, "%v = OpUndef %pair\n%result = OpCompositeExtract %uint %v 2"),
    "OpBitcast": (124, "%result = OpBitcast %uint %out"),
    "OpBranch": (249, f"{PRODUCT}\nOpBranch %two\n%next = OpLabel"),
    "OpLabel": (248, f"{PRODUCT}\n%next = OpLabel"),
    "OpSwitch": (251, f"{PRODUCT}\nOpSwitch %two %next 1 %next 1 %next\n%next = OpLabel"),
    "OpFunctionCall": (57, "%result = OpFunctionCall %uint %k"),
    "OpExtInst": (12, "%result = OpExtInst %uint %std sin %two"),
}


@pytest.mark.parametrize("name", INVALID)
def test_a_faulty_instruction_is_named_with_its_offset(queue, name):
    opcode, body = INVALID[name]
    module = assemble(body, TYPES)
    offset = int(re.search(rf"{name} at byte offset (\d+)", refusal(queue, module))[1])
    assert struct.unpack_from("<H", module, offset) == (opcode,)


@pytest.mark.parametrize("is_library", [False, True])
def test_no_truncated_module_builds(queue, is_library):
    """Up to the first entry point or export, a module may end anywhere: it is then an empty library."""
    module = assemble(PRODUCT, annotations='OpDecorate %k LinkageAttributes "k" Export')
    entry_point = module.index(struct.pack("<HH", 15, 4))
    module = module[:entry_point] + module[entry_point + 16 * is_library :]
    for size in range(entry_point + 2, len(module), 2):
        with pytest.raises(cl.Error) as failure:
            build(queue, module[:size])
        if failure.value.code != cl.status_code.INVALID_VALUE:
            assert "byte offset" in refusal(queue, module[:size])


def test_an_unsupported_instruction_that_no_kernel_reaches_does_no_harm(queue):
    functions = """%unused = OpFunction %uint None %getter
        %start = OpLabel
        %swapped = OpGroupNonUniformQuadSwap %uint %two %two %two
        OpReturnValue %swapped
        OpFunctionEnd"""
    module = assemble(PRODUCT, "%getter = OpTypeFunction %uint", functions=functions)
    assert run(queue, build(queue, module)) == [14]


def test_deep_types_are_refused(queue):
    types = "%t0 = OpTypeStruct %uint\n" + "".join(f"%t{i + 1} = OpTypeStruct %t{i}\n" for i in range(1100))
    assert "1024 deep" in refusal(queue, assemble(PRODUCT, types))


LINES = {
    "OpLine": ("", "OpLine %path 41 3"),
    "DebugLine": (
        "%source = OpExtInst %void %debug DebugSource %path\n%line = OpConstant %uint 41",
        "%here = OpExtInst %void %debug DebugLine %source %line %line %two %two",
    ),
}
LAUNCH = """import sys, pyopencl as cl
context = cl.create_some_context(False)
kernel = cl.Program(context, open(sys.argv[1], "rb").read()).build().k
kernel(cl.CommandQueue(context), (1,), None, cl.Buffer(context, 0, 4)).wait()"""


@pytest.mark.parametrize("name", LINES)
def test_check_names_the_source_line(build_dir, tmp_path, name):
    declarations, line = LINES[name]
    body = f"{line}\n%far = OpPtrAccessChain %global %out %seven\n%result = OpLoad %uint %far"
    needs = 'OpExtension "SPV_KHR_non_semantic_info"\n%debug = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"'
    (tmp_path / "k.spv").write_bytes(assemble(body, declarations, '%path = OpString "/src/far.cpp"', needs=needs))
    command = [build_dir / "bin/lanewise", "check", "--", sys.executable, "-c", LAUNCH, tmp_path / "k.spv"]
    checked = subprocess.run(command, capture_output=True, text=True, check=False)
    assert "/src/far.cpp:41: error" in checked.stdout + checked.stderr


def test_profile_names_the_source_line(build_dir, tmp_path):
    body = """OpLine %path 40 3
        %first = OpLoad %uint %out
        OpBranch %loop
        %loop = OpLabel
        %round = OpPhi %uint %two %entry %next %loop
        %x = OpPhi %uint %first %entry %result %loop
        OpLine %path 41 3
        %odd = OpBitwiseOr %uint %x %seven
        %result = OpUDiv %uint %rounds %odd
        OpLine %path 42 3
        %next = OpIAdd %uint %round %two
        %more = OpULessThan %bool %next %rounds
        OpBranchConditional %more %loop %end
        %end = OpLabel"""
    module = assemble(body, "%rounds = OpConstant %uint 100000000", '%path = OpString "/src/far.cpp"')
    (tmp_path / "k.spv").write_bytes(module)
    command = [build_dir / "bin/lanewise", "profile", "--json", "--", sys.executable, "-c", LAUNCH, tmp_path / "k.spv"]
    report = json.loads(subprocess.check_output(command))
    if "sampling_error" in report:
        pytest.skip(f"ptrace is refused here: {report['sampling_error']}")
    [kernel] = report["kernels"]
    assert {(line["file"], line["line"]) for line in kernel["lines"]} & {("/src/far.cpp", 41), ("/src/far.cpp", 42)}
