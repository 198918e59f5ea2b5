"""SPIR-V modules, assembled by spirv-as."""

import struct
import subprocess

import numpy as np
import pyopencl as cl
import pytest
from building import build, compiled, created, linked, log_of, refusal, run
from spirv_text import assembled


def assemble(body, declarations="", annotations="", functions="", needs="", version="1.4"):
    """A module with a kernel k(global uint *out), whose body ends by storing %result there."""
    text = f"""
        OpCapability Addresses
        OpCapability Kernel
        OpCapability Int64
        OpCapability Linkage
        {needs}
        %std = OpExtInstImport "OpenCL.std"
        OpMemoryModel Physical64 OpenCL
        OpEntryPoint Kernel %k "k"
        {annotations}
        %void = OpTypeVoid
        %bool = OpTypeBool
        %uint = OpTypeInt 32 0
        %float = OpTypeFloat 32
        %global = OpTypePointer CrossWorkgroup %uint
        %signature = OpTypeFunction %void %global
        %two = OpConstant %uint 2
        %seven = OpConstant %uint 7
        {declarations}
        {functions}
        %k = OpFunction %void None %signature
        %out = OpFunctionParameter %global
        %entry = OpLabel
        {body}
        OpStore %out %result
        OpReturn
        OpFunctionEnd"""
    return assembled(text, version)


PRODUCT = "%result = OpIMul %uint %two %seven"
LATER = "%later = OpPtrAccessChain %global %out %seven\n"
CHOICE = "\n%result = OpSelect %uint %condition %two %seven"


@pytest.mark.parametrize("version", ["1.0", "1.1", "1.2", "1.3", "1.4", "1.5", "1.6"])
def test_each_version_runs(queue, version):
    assert run(queue, build(queue, assemble(PRODUCT, version=version))) == [14]


def test_a_module_with_sub_group_dispatch_runs(queue):
    assert run(queue, build(queue, assemble(PRODUCT, needs="OpCapability SubgroupDispatch"))) == [14]


def test_the_other_byte_order_runs(queue):
    assert run(queue, build(queue, np.frombuffer(assemble(PRODUCT), np.uint32).byteswap().tobytes())) == [14]


CASES = {
    "extended instruction": (7, "%result = OpExtInst %uint %std u_max %two %seven"),
    "null integer": (7, "%result = OpIAdd %uint %null %seven", "%null = OpConstantNull %uint"),
    "null boolean": (7, CHOICE, "%condition = OpConstantNull %bool"),
    "equal pointers": (7, LATER + "%condition = OpPtrEqual %bool %later %out" + CHOICE),
    "unequal pointers": (2, LATER + "%condition = OpPtrNotEqual %bool %later %out" + CHOICE),
    "difference of pointers": (-7, LATER + "%result = OpPtrDiff %uint %out %later"),
    "string decoration": (14, PRODUCT, "", 'OpDecorateString %out UserSemantic "text"'),
    "copy of memory": (
        7,
        "%v = OpVariable %own Function %seven\nOpCopyMemory %out %v Aligned 4 Volatile\n%result = OpLoad %uint %out",
        "%own = OpTypePointer Function %uint",
    ),
    "logical copy": (
        7,
        "%copy = OpCopyLogical %twin %whole\n%result = OpCompositeExtract %uint %copy 1 1",
        """%pair = OpTypeArray %uint %two
        %twin_pair = OpTypeArray %uint %two
        %record = OpTypeStruct %uint %pair
        %twin = OpTypeStruct %uint %twin_pair
        %part = OpConstantComposite %pair %two %seven
        %whole = OpConstantComposite %record %two %part""",
    ),
    "remainder": (
        1,
        "%rest = OpFRem %float %a %b\n%result = OpConvertFToU %uint %rest",
        "%a = OpConstant %float 7\n%b = OpConstant %float 2",
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_instruction(queue, name):
    expected, *parts = CASES[name]
    assert run(queue, build(queue, assemble(*parts))) == [expected]


EXTENSIONS = """
    OpCapability Int8
    OpCapability DotProduct
    OpCapability DotProductInput4x8Bit
    OpCapability DotProductInput4x8BitPacked
    OpCapability BitInstructions
    OpExtension "SPV_KHR_integer_dot_product"
    OpExtension "SPV_KHR_bit_instructions"
"""
BYTES = """
    %uchar = OpTypeInt 8 0
    %uchar4 = OpTypeVector %uchar 4
    %a = OpConstant %uint 0xff020304
    %b = OpConstant %uint 0xfe010101
    %largest = OpConstant %uint 0x7fffffff
"""
UNPACK = "%va = OpBitcast %uchar4 %a\n%vb = OpBitcast %uchar4 %b\n"


@pytest.mark.parametrize(
    ("instruction", "expected"),
    [
        ("OpSDot %uint %va %vb", 9 + 2),
        ("OpUDot %uint %va %vb", 9 + 255 * 254),
        ("OpSUDot %uint %va %vb", 9 - 254),
        ("OpSDot %uint %a %b PackedVectorFormat4x8Bit", 9 + 2),
        ("OpUDot %uint %a %b PackedVectorFormat4x8Bit", 9 + 255 * 254),
        ("OpSUDot %uint %a %b PackedVectorFormat4x8Bit", 9 - 254),
        ("OpSDotAccSat %uint %va %vb %largest", 0x7FFFFFFF),
        ("OpUDotAccSat %uint %va %vb %two", 11 + 255 * 254),
        ("OpSUDotAccSat %uint %va %vb %two", 11 - 254),
        ("OpSDotAccSat %uint %a %b %largest PackedVectorFormat4x8Bit", 0x7FFFFFFF),
        ("OpUDotAccSat %uint %a %b %two PackedVectorFormat4x8Bit", 11 + 255 * 254),
        ("OpSUDotAccSat %uint %a %b %two PackedVectorFormat4x8Bit", 11 - 254),
        ("OpBitFieldInsert %uint %two %seven %seven %two", 2 + (3 << 7)),
        ("OpBitFieldSExtract %uint %a %two %seven", -63),
        ("OpBitFieldUExtract %uint %a %two %seven", 65),
        ("OpBitReverse %uint %two", 1 << 30),
    ],
)
def test_instruction_of_an_extension(queue, instruction, expected):
    assert run(queue, build(queue, assemble(f"{UNPACK}%result = {instruction}", BYTES, needs=EXTENSIONS))) == [expected]


@pytest.mark.parametrize(
    "instruction",
    [
        "OpGroupNonUniformRotateKHR %uint %sub_group %seven %zero",
        "OpGroupNonUniformShuffle %uint %sub_group %seven %zero",
        "OpGroupNonUniformShuffleUp %uint %sub_group %seven %zero",
        "OpGroupNonUniformBroadcastFirst %uint %sub_group %seven",
        "OpGroupIAdd %uint %sub_group Reduce %seven",
    ],
)
def test_instruction_for_sub_groups(queue, instruction):
    parts = ["", "Ballot", "Shuffle", "ShuffleRelative", "RotateKHR"]
    needs = "OpCapability Groups\n" + "".join(f"OpCapability GroupNonUniform{part}\n" for part in parts)
    constants = "%sub_group = OpConstant %uint 3\n%zero = OpConstant %uint 0"
    module = assemble(f"%result = {instruction}", constants, needs=needs + 'OpExtension "SPV_KHR_subgroup_rotate"')
    assert run(queue, build(queue, module)) == [7]


@pytest.mark.parametrize(
    ("constants", "expected"),
    [({}, 5), ({1: struct.pack("I", 9)}, 9), ({2: b"\0"}, 3), ({2: b"\0", 3: struct.pack("d", 41)}, 41)],
)
def test_specialization_constants_replace_their_defaults(queue, constants, expected):
    module = assemble(
        "%rounded = OpConvertFToU %uint %real\n%result = OpSelect %uint %flag %number %rounded",
        """%double = OpTypeFloat 64
        %number = OpSpecConstant %uint 5
        %flag = OpSpecConstantTrue %bool
        %real = OpSpecConstant %double 3""",
        "OpDecorate %number SpecId 1\nOpDecorate %flag SpecId 2\nOpDecorate %real SpecId 3",
    )
    program = created(queue, module)
    for number, value in constants.items():
        program.set_specialization_constant(number, value)
    program._build(b"", [queue.device])
    assert run(queue, program) == [expected]


def test_a_module_links_with_opencl_c(queue):
    module = assemble(
        "%result = OpFunctionCall %uint %f",
        "%gives_uint = OpTypeFunction %uint",
        'OpDecorate %f LinkageAttributes "f" Import',
        "%f = OpFunction %uint None %gives_uint\nOpFunctionEnd",
    )
    programs = [compiled(queue, module), compiled(queue, "uint f(void) { return 33; }")]
    assert run(queue, linked(queue, programs)) == [33]


FLOATS = "%floats = OpTypePointer CrossWorkgroup %float\n%one = OpConstant %float 1\n%zero = OpConstant %uint 0"


@pytest.mark.parametrize(("instruction", "expected"), [("Add", 2), ("Min", 0), ("Max", 1)])
def test_float_atomics(queue, instruction, expected):
    body = f"""%to = OpBitcast %floats %out
        %first = OpAtomicF{instruction}EXT %float %to %two %zero %one
        %second = OpAtomicF{instruction}EXT %float %to %two %zero %one
        %last = OpLoad %float %to
        %result = OpConvertFToU %uint %last"""
    needs = "OpCapability AtomicFloat32AddEXT\nOpCapability AtomicFloat32MinMaxEXT"
    assert run(queue, build(queue, assemble(body, FLOATS, needs=needs))) == [expected]


BUILT_IN = """%ulong = OpTypeInt 64 0
    %uchar = OpTypeInt 8 0
    %sizes = OpTypeVector %ulong 3
    %to_sizes = OpTypePointer CrossWorkgroup %sizes
    %to_bytes = OpTypePointer CrossWorkgroup %uchar
    %eight = OpConstant %uint 8
    %variable = OpVariable %to_sizes CrossWorkgroup"""


@pytest.mark.parametrize(("step", "expected"), [("%zero", 5), ("%eight", 1)])
def test_a_built_in_variable_is_read_by_bytes(queue, step, expected):
    body = f"""%bytes = OpBitcast %to_bytes %variable
        %at = OpInBoundsPtrAccessChain %to_bytes %bytes {step}
        %word = OpBitcast %global %at
        %result = OpLoad %uint %word"""
    module = assemble(body, f"{FLOATS}\n{BUILT_IN}", "OpDecorate %variable BuiltIn GlobalSize")
    assert run(queue, build(queue, module), items=5) == [expected]


def test_a_built_in_variable_of_shaders_is_refused(queue):
    module = assemble(
        f"%value = OpLoad %sizes %variable\n{PRODUCT}", BUILT_IN, "OpDecorate %variable BuiltIn FragCoord"
    )
    assert "FragCoord" in refusal(queue, module)


PAIRS = """%pair = OpTypeVector %uint 2
    %triple = OpTypeVector %uint 3
    %twos = OpConstantComposite %pair %two %two
    %mixed = OpConstantComposite %triple %two %two %seven"""


def test_vectors_of_two_lengths_are_shuffled(queue):
    body = "%picked = OpVectorShuffle %pair %twos %mixed 4 0xFFFFFFFF\n%result = OpCompositeExtract %uint %picked 0"
    assert run(queue, build(queue, assemble(body, PAIRS))) == [7]


def test_a_pointer_is_cast_to_a_vector_and_back(queue):
    body = """%halves = OpBitcast %pair %out
        %again = OpBitcast %global %halves
        OpStore %again %seven
        %result = OpLoad %uint %out"""
    assert run(queue, build(queue, assemble(body, PAIRS, version="1.5"))) == [7]


def test_a_function_from_an_unoptimized_build_is_called(queue):
    functions = """%get = OpFunction %uint !0x10002 %getter
        %start = OpLabel
        OpReturnValue %seven
        OpFunctionEnd"""
    needs = 'OpCapability OptNoneINTEL\nOpExtension "SPV_INTEL_optnone"'
    module = assemble("%result = OpFunctionCall %uint %get", "%getter = OpTypeFunction %uint", "", functions, needs)
    assert run(queue, build(queue, module)) == [7]


def test_the_clock_goes_forward_in_both_forms(queue):
    body = """%before = OpReadClockKHR %ulong %two
        %halves = OpReadClockKHR %pair %two
        %after = OpBitcast %ulong %halves
        %condition = OpULessThan %bool %before %after"""
    module = assemble(
        body + CHOICE, "%ulong = OpTypeInt 64 0\n%pair = OpTypeVector %uint 2", needs="OpCapability ShaderClockKHR"
    )
    assert run(queue, build(queue, module)) == [2]


def test_non_semantic_instructions_are_dropped(queue):
    needs = '''OpCapability UniformDecoration
        OpExtension "SPV_KHR_non_semantic_info"
        %notes = OpExtInstImport "NonSemantic.Notes"'''
    body = f"%note = OpExtInst %void %notes 1 %two\n{PRODUCT}"
    module = assemble(body, annotations="OpDecorate %result Uniform", needs=needs, version="1.6")
    assert run(queue, build(queue, module)) == [14]


SUB_GROUPS = {
    "body": "%result = OpGroupIAdd %uint %three Reduce %seven",
    "declarations": "%three = OpConstant %uint 3",
    "needs": "OpCapability Groups\nOpCapability SubgroupDispatch",
}
ROUNDED = {"body": f"%sum = OpFAdd %float %one %one\n{PRODUCT}", "declarations": FLOATS}
REFUSED = {
    "Shader": {"needs": "OpCapability Shader"},
    "capability 4444": {"needs": "OpCapability !4444"},
    "RoundingModeRTZ": {"annotations": "OpExecutionMode %k RoundingModeRTZ 32"},
    "DenormFlushToZero": {"annotations": "OpExecutionMode %k DenormFlushToZero 32"},
    "Initializer": {"annotations": "OpExecutionMode %k Initializer"},
    "SubgroupSize": {"annotations": "OpExecutionMode %k SubgroupSize 128", **SUB_GROUPS},
    "ArrayStride": {"annotations": "OpDecorate %global ArrayStride 8"},
    "Offset": {"annotations": "OpMemberDecorate %s 0 Offset 8", "declarations": "%s = OpTypeStruct %uint"},
    "FPRoundingMode": {"annotations": "OpDecorate %sum FPRoundingMode RTZ", **ROUNDED},
    "only on conversions": {
        "annotations": "OpDecorate %group FPRoundingMode RTP\n%group = OpDecorationGroup\nOpGroupDecorate %group %sum",
        **ROUNDED,
    },
    "Finalizer": {"annotations": "OpExecutionMode %k Finalizer"},
    "OpGroupNonUniformQuadSwap": {"body": "%result = OpGroupNonUniformQuadSwap %uint %two %two %two"},
}


@pytest.mark.parametrize("name", REFUSED)
def test_what_would_be_ignored_is_refused_by_name(queue, name):
    assert name in refusal(queue, assemble(**{"body": PRODUCT, **REFUSED[name]}))


@pytest.mark.parametrize(
    "annotation",
    [
        "OpExecutionMode %k SubgroupSize 128",
        "OpExecutionMode %k RoundingModeRTE 32",
        "OpExecutionModeId %k LocalSizeHintId %two %two %two",
        "OpDecorateId %out AlignmentId %two",
        "OpDecorateId %out MaxByteOffsetId %seven",
    ],
)
def test_what_changes_nothing_is_accepted(queue, annotation):
    assert run(queue, build(queue, assemble(PRODUCT, annotations=annotation))) == [14]


def test_an_unknown_extension_that_is_not_used_is_noted(queue):
    program = build(queue, assemble(PRODUCT, needs='OpExtension "SPV_NO_such"'))
    assert "SPV_NO_such" in log_of(queue, program)
    assert run(queue, program) == [14]


def test_integers_of_128_bits_divide(queue):
    needs = 'OpCapability ArbitraryPrecisionIntegersINTEL\nOpExtension "SPV_INTEL_arbitrary_precision_integers"'
    body = """%zero = OpLoad %uint %out
        %minus = OpISub %uint %zero %two
        %x = OpSConvert %wide %minus
        %y = OpUConvert %wide %seven
        %rest = OpUMod %wide %x %y
        %result = OpUConvert %uint %rest"""
    assert run(queue, build(queue, assemble(body, "%wide = OpTypeInt 128 0", needs=needs))) == [(2**128 - 2) % 7]
    assert "128 bits" in refusal(queue, assemble(body, "%wide = OpTypeInt 256 0", needs=needs))


def test_argument_information_comes_from_names_and_types(queue):
    kernel = cl.Kernel(build(queue, assemble(PRODUCT, annotations='OpName %out "out"')), "k")
    assert kernel.get_arg_info(0, cl.kernel_arg_info.NAME) == "out"
    assert kernel.get_arg_info(0, cl.kernel_arg_info.TYPE_NAME) == "int*"


def test_a_local_size_of_ids_is_required(queue):
    mode = "OpExecutionModeId %k LocalSizeId %seven %two %sum"
    program = build(queue, assemble(PRODUCT, "%sum = OpSpecConstantOp %uint IAdd %two %two", mode))
    query = cl.kernel_work_group_info.COMPILE_WORK_GROUP_SIZE
    assert cl.Kernel(program, "k").get_work_group_info(query, queue.device) == [7, 2, 4]


def test_accesses_through_a_volatile_pointer_are_volatile(build_dir, tmp_path):
    body = LATER + "%result = OpLoad %uint %later Aligned 4"
    (tmp_path / "k.spv").write_bytes(assemble(body, annotations="OpDecorate %out Volatile"))
    command = [build_dir / "bin" / "lanewise", "compile", "--emit", "ir", tmp_path / "k.spv"]
    text = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "load volatile" in text
    assert "store volatile" in text


def test_an_invalid_module_fails_the_build_in_silence(queue, capfd):
    assert "SPIR-V module is invalid" in refusal(queue, assemble("%result = OpIMul %uint %two %undefined"))
    assert capfd.readouterr() == ("", "")


def test_ids_are_counted_up_to_the_limit(queue):
    module = assemble(PRODUCT)
    at_limit, past_limit = (module[:12] + struct.pack("<I", bound) + module[16:] for bound in (4194303, 4194304))
    assert run(queue, build(queue, at_limit)) == [14]
    assert "limit of 4194303 ids" in refusal(queue, past_limit)


def test_a_module_past_the_size_limit_is_refused(queue):
    no_operations = struct.pack("<I", 1 << 16) * (16 << 20)
    assert "size limit" in refusal(queue, assemble(PRODUCT) + no_operations)
