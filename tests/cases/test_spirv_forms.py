"""SPIR-V that no compiler of OpenCL C makes, on 4,096 work-items in groups of 64."""

import numpy as np
import pyopencl as cl
import pytest
from assembling import X, assemble, results_of
from launching import build, run, upload
from numpy.testing import assert_array_equal

SIGNED = X.astype(np.int64) - 2000
CENTRED = "%s = OpISub %uint %x %middle\n"
NUMBERS = """%middle = OpConstant %uint 2000
    %minus7 = OpConstant %uint 0xfffffff9
    %large = OpConstant %uint 0x7fffffff
    %pair = OpTypeStruct %uint %uint
    %uchar = OpTypeInt 8 0
    %float = OpTypeFloat 32
    %minus3 = OpConstant %float -3
    %true = OpConstantTrue %bool
    %bool2 = OpTypeVector %bool 2
    %flags = OpTypeStruct %bool %bool2
    %to_flags = OpTypePointer Function %flags"""
ODD = "%low = OpBitwiseAnd %uint %x %n1\n%odd = OpIEqual %bool %low %n1\n"
COMPUTATIONS = {
    "modulo": (CENTRED + "%result = OpSMod %uint %s %minus7", SIGNED % -7),
    "float_modulo": (
        CENTRED + "%f = OpConvertSToF %float %s\n%m = OpFMod %float %f %minus3\n%result = OpConvertFToS %uint %m",
        SIGNED % -3,
    ),
    "borrow": ("%both = OpISubBorrow %pair %x %middle\n%result = OpCompositeExtract %uint %both 1", X < 2000),
    "signed_wide_product": (
        CENTRED + "%both = OpSMulExtended %pair %s %large\n%result = OpCompositeExtract %uint %both 1",
        SIGNED * 0x7FFFFFFF >> 32,
    ),
    "saturation": (CENTRED + "%b = OpSatConvertSToU %uchar %s\n%result = OpUConvert %uint %b", SIGNED.clip(0, 255)),
    "narrow_count_of_bits": (
        "%b = OpBitCount %uchar %x\n%result = OpUConvert %uint %b",
        np.array([int(x).bit_count() for x in X]),
    ),
    "booleans_in_memory": (
        ODD
        + """%two = OpCompositeConstruct %bool2 %true %odd
        %all3 = OpCompositeConstruct %flags %true %two
        OpStore %kept %all3
        %again = OpLoad %flags %kept
        %bit = OpCompositeExtract %bool %again 1 1
        %result = OpSelect %uint %bit %n7 %n2""",
        np.where(X & 1, 7, 2),
    ),
    "choice_of_structs": (
        ODD
        + """%a = OpCompositeConstruct %pair %x %n1
        %b = OpCompositeConstruct %pair %n2 %x
        %c = OpSelect %pair %odd %a %b
        %result = OpCompositeExtract %uint %c 1""",
        np.where(X & 1, 1, X),
    ),
    "blocks_out_of_order": (
        """OpBranch %first
        %dead = OpLabel
        OpBranch %last
        %second = OpLabel
        %twice = OpIAdd %uint %once %n1
        OpBranch %last
        %first = OpLabel
        %once = OpIAdd %uint %x %n1
        OpBranch %second
        %last = OpLabel
        %result = OpPhi %uint %n0 %dead %twice %second""",
        X + 2,
    ),
    "switch_on_64_bits": (
        """OpSwitch %id %other 0x100000005 %join 6 %join
        %other = OpLabel
        OpBranch %join
        %join = OpLabel
        %result = OpPhi %uint %n0 %entry %x %other""",
        np.where(X == 6, 0, X),
    ),
}


@pytest.mark.parametrize("name", COMPUTATIONS)
def test_computation(queue, name):
    body, expected = COMPUTATIONS[name]
    module = assemble(body, declarations=NUMBERS, variables="%kept = OpVariable %to_flags Function", version="1.4")
    assert_array_equal(results_of(queue, module), expected.astype(np.uint32))


@pytest.mark.parametrize("length", [5, 100, 5000])
def test_arrays_as_values(queue, length):
    """A loaded array keeps its value when the variable changes, through a phi, a call and a return."""
    declarations = f"""%length = OpConstant %uint {length}
        %array = OpTypeArray %uint %length
        %to_array = OpTypePointer Function %array
        %zeros = OpConstantNull %array
        %changer = OpTypeFunction %array %array %uint"""
    functions = """%change = OpFunction %array DontInline %changer
        %given = OpFunctionParameter %array
        %part = OpFunctionParameter %uint
        %start = OpLabel
        %changed = OpCompositeInsert %array %part %given 2
        OpReturnValue %changed
        OpFunctionEnd"""
    body = f"""%third = OpAccessChain %private %v %n3
        OpStore %third %x
        %before = OpLoad %array %v
        OpStore %third %n0
        {ODD}
        OpBranchConditional %odd %call %join
        %call = OpLabel
        %other = OpFunctionCall %array %change %before %n5
        OpBranch %join
        %join = OpLabel
        %either = OpPhi %array %before %entry %other %call
        OpStore %v %either
        %second = OpAccessChain %private %v %n2
        %a = OpLoad %uint %second
        %b = OpCompositeExtract %uint %before 3
        %result = OpIAdd %uint %a %b"""
    variables = "%v = OpVariable %to_array Function %zeros"
    module = assemble(body, declarations=declarations, functions=functions, variables=variables)
    assert_array_equal(results_of(queue, module), X + (X & 1) * 5)


def array_of(length):
    """Sets the first and last elements of two arrays, and adds them up."""
    body = f"""%rest = OpUMod %uint %x %n7
        %count = OpIAdd %uint %rest {length}
        %index = OpISub %uint %count %n1
        %saved = OpSaveMemoryINTEL %private
        %a = OpVariableLengthArrayINTEL %private %count
        %b = OpVariableLengthArrayINTEL %private %count
        %last = OpPtrAccessChain %private %a %index
        OpStore %last %x
        OpStore %b %n3
        OpControlBarrier %n2 %n2 %n0
        %one = OpLoad %uint %last
        %other = OpLoad %uint %b
        OpRestoreMemoryINTEL %saved
        %result = OpIAdd %uint %one %other"""
    features = 'OpCapability VariableLengthArrayINTEL\nOpExtension "SPV_INTEL_variable_length_array"'
    return assemble(body, features=features, declarations="%most = OpConstant %uint 8187")


def test_arrays_of_variable_length(queue):
    assert_array_equal(results_of(queue, array_of("%n1")), X + 3)


def test_arrays_of_variable_length_past_their_limit_fail_the_launch(queue, capfd):
    own, data = cl.CommandQueue(queue.context), X[:7].copy()
    run(own, array_of("%most"), (6,), (1,), data)
    assert data.tolist() == [3, 4, 5, 6, 7, 8, 6]
    with pytest.raises(cl.Error, match="EXEC_STATUS_ERROR"):
        run(own, array_of("%most"), (7,), (1,), X[:7].copy())
    with pytest.raises(cl.Error, match="OUT_OF_RESOURCES"):
        own.finish()
    assert capfd.readouterr() == ("", "")


def passing_untyped(argument):
    """%outer and %inner take a pair by value, through untyped pointers, and each overwrites it. %v holds four pairs."""
    taking = """%{0} = OpFunction %uint DontInline %taking
        %{0}_pair = OpFunctionParameter %untyped
        %{0}_start = OpLabel
        %{0}_first = OpBitcast %private %{0}_pair
        %{0}_second = OpPtrAccessChain %private %{0}_first %n1
        {1}
        %{0}_read = OpLoad %uint %{0}_second
        OpStore %{0}_second %n9
        %{0}_sum = OpIAdd %uint %{0}_read {2}
        OpReturnValue %{0}_sum
        OpFunctionEnd
        """
    return assemble(
        f"""%row = OpBitwiseAnd %uint %x %n3
        %first = OpAccessChain %private %v %row %n0
        %second = OpAccessChain %private %v %row %n1
        OpStore %second %x
        {argument}
        %pair = OpBitcast %untyped %from
        %sum = OpFunctionCall %uint %outer %pair
        %kept = OpLoad %uint %second
        %result = OpIAdd %uint %sum %kept""",
        features='OpCapability !4473\nOpExtension "SPV_KHR_untyped_pointers"',
        decorations="OpDecorate %outer_pair FuncParamAttr ByVal\nOpDecorate %inner_pair FuncParamAttr ByVal",
        declarations="""%two = OpTypeArray %uint %n2
        %pairs = OpTypeArray %two %n4
        %to_pairs = OpTypePointer Function %pairs
        !0x00031141 %untyped !7
        %taking = OpTypeFunction %uint %untyped""",
        functions=taking.format("inner", "", "%n0")
        + taking.format("outer", "%got = OpFunctionCall %uint %inner %outer_pair", "%got"),
        variables="%v = OpVariable %to_pairs Function",
    )


def test_a_struct_behind_an_untyped_pointer_is_copied(queue):
    assert_array_equal(results_of(queue, passing_untyped("%from = OpCopyObject %private %first")), 3 * X)


def test_a_struct_of_unknown_size_is_refused(queue):
    module = passing_untyped("%number = OpConvertPtrToU %ulong %first\n%from = OpConvertUToPtr %private %number")
    with pytest.raises(cl.Error, match=r"OpFunctionCall at byte offset \d+: .* ByVal on an untyped pointer"):
        results_of(queue, module)


LOCAL = """%shared = OpTypePointer Workgroup %uint
    %null = OpConstantNull %uint
    %total = OpVariable %shared Workgroup %null"""


def test_a_null_local_variable_and_scopes_that_are_no_constants(queue):
    body = """%zero = OpShiftRightLogical %ulong %groups %n9
        %none = OpUConvert %uint %zero
        %scope = OpIAdd %uint %none %n2
        %old = OpAtomicIAdd %uint %total %scope %none %x
        OpControlBarrier %scope %scope %none
        %sum = OpLoad %uint %total
        %again = OpGroupIAdd %uint %scope Reduce %x
        %result = OpIAdd %uint %sum %again"""
    module = assemble(
        "%counts = OpLoad %ulong3 %count\n%groups = OpCompositeExtract %ulong %counts 0\n" + body,
        features="OpCapability Groups",
        decorations="OpDecorate %count BuiltIn NumWorkgroups",
        declarations=LOCAL + "\n%count = OpVariable %input Input",
    )
    assert_array_equal(results_of(queue, module), X.reshape(-1, 64).sum(1).repeat(64) * 2)


def test_a_built_in_variable_passed_by_its_address(queue):
    functions = """%read = OpFunction %ulong3 DontInline %reader
        %from = OpFunctionParameter %input
        %start = OpLabel
        %read_ids = OpLoad %ulong3 %from
        OpReturnValue %read_ids
        OpFunctionEnd"""
    body = "%v = OpFunctionCall %ulong3 %read %ids\n%w = OpCompositeExtract %ulong %v 0\n%result = OpUConvert %uint %w"
    module = assemble(body, declarations="%reader = OpTypeFunction %ulong3 %input", functions=functions)
    assert_array_equal(results_of(queue, module), X)


def test_printf_with_a_format_in_global_memory(queue, capfd):
    letters = "".join(f"%c{i} = OpConstant %uchar {letter}\n" for i, letter in enumerate(b"%u %hhd %.1f\n\0"))
    declarations = f"""{NUMBERS}\n{letters}
        %length = OpConstant %uint 14
        %byte = OpConstant %uchar 254
        %text = OpTypeArray %uchar %length
        %to_text = OpTypePointer CrossWorkgroup %text
        %letters = OpConstantComposite %text {" ".join(f"%c{i}" for i in range(14))}
        %format = OpVariable %to_text CrossWorkgroup %letters"""
    module = assemble("%result = OpExtInst %uint %std printf %format %x %byte %minus3", declarations=declarations)
    run(queue, module, (1,), (1,), X[9:10].copy())
    assert capfd.readouterr().out == "9 -2 -3.0\n"


def test_an_initializer_runs_before_the_first_kernel(queue):
    functions = """%setup = OpFunction %void None %plain
        %start = OpLabel
        OpStore %step %n7
        OpReturn
        OpFunctionEnd"""
    module = assemble(
        "%by = OpLoad %uint %step\n%result = OpIAdd %uint %x %by",
        names='OpEntryPoint Kernel %setup "setup"\nOpExecutionMode %setup Initializer',
        declarations="%plain = OpTypeFunction %void\n%step = OpVariable %global CrossWorkgroup",
        functions=functions,
    )
    assert_array_equal(results_of(queue, module), X + 7)


def test_two_entry_points_share_a_function(queue):
    module = assemble("%result = OpIAdd %uint %x %n1", names='OpEntryPoint Kernel %k "twin" %ids')
    assert sorted(cl.Program(queue.context, module).build().kernel_names.split(";")) == ["k", "twin"]
    assert_array_equal(results_of(queue, module), X + 1)


def test_a_function_may_have_the_symbol_of_the_built_in_that_it_calls(queue):
    functions = """%own = OpFunction %uint None %unary
        %value = OpFunctionParameter %uint
        %start = OpLabel
        %zeros = OpExtInst %uint %std clz %value
        %more = OpIAdd %uint %zeros %n1
        OpReturnValue %more
        OpFunctionEnd"""
    decorations = 'OpDecorate %own LinkageAttributes "_Z3clzi" Export'
    module = assemble("%result = OpFunctionCall %uint %own %x", decorations=decorations, functions=functions)
    assert_array_equal(results_of(queue, module), [33 - int(x).bit_length() for x in X])


def test_a_required_number_of_sub_groups(queue):
    module = assemble(
        "%result = OpLoad %uint %count",
        features="OpCapability SubgroupDispatch",
        names="OpExecutionMode %k SubgroupsPerWorkgroup 3",
        decorations="OpDecorate %count BuiltIn NumSubgroups",
        declarations="%to_count = OpTypePointer Input %uint\n%count = OpVariable %to_count Input",
    )
    kernel, data = build(queue, module), X[: 3 * 1024].copy()
    assert kernel.get_sub_group_info(queue.device, cl.kernel_sub_group_info.COMPILE_NUM_SUB_GROUPS) == 3
    with pytest.raises(cl.LogicError, match="INVALID_WORK_GROUP_SIZE"):
        kernel(queue, data.shape, (1024,), upload(queue, data))
    run(queue, module, data.shape, None, data)
    assert set(data) == {3}


def test_loop_over_packed_records_behind_a_pointer_of_unknown_origin(queue):
    """data[99] says where the records begin, and how many there are. Their first words are combined."""
    declarations = """%record = OpTypeStruct %uint %uint %uint
        %records = OpTypePointer CrossWorkgroup %record
        %n99 = OpConstant %uint 99"""
    body = """%address = OpConvertPtrToU %ulong %data
        %told = OpPtrAccessChain %global %data %n99
        %count = OpLoad %uint %told
        %bytes = OpIMul %uint %count %n4
        %distance = OpUConvert %ulong %bytes
        %start = OpIAdd %ulong %address %distance
        %base = OpConvertUToPtr %records %start
        OpBranch %loop
        %loop = OpLabel
        %j = OpPhi %uint %n0 %entry %next %loop
        %sum = OpPhi %uint %x %entry %result %loop
        %record_j = OpPtrAccessChain %records %base %j
        %first = OpBitcast %global %record_j
        %word = OpLoad %uint %first
        %result = OpBitwiseXor %uint %sum %word
        %next = OpIAdd %uint %j %n1
        %more = OpINotEqual %bool %next %count
        OpBranchConditional %more %loop %end
        %end = OpLabel"""
    module = assemble(body, decorations="OpDecorate %record CPacked", declarations=declarations)
    data = X.copy()
    run(queue, module, (64,), (64,), data)
    assert_array_equal(data[:64], X[:64] ^ np.bitwise_xor.reduce(X[99::3][:99]))
