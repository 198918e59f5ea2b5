"""Wraps the body of `kernel k(global uint *data)` in a SPIR-V module, with spirv-as."""

import numpy as np
from launching import run
from spirv_text import assembled

X = np.arange(4096, dtype=np.uint32)


def assemble(
    body, *, features="", names="", decorations="", declarations="", functions="", variables="", version="1.2"
):
    """The body turns %x, which is data[id], into %result. %n0 to %n9 are the digits."""
    digits = "\n".join(f"%n{n} = OpConstant %uint {n}" for n in range(10))
    text = f"""
        OpCapability Addresses
        OpCapability Kernel
        OpCapability Linkage
        OpCapability Int64
        {features}
        %std = OpExtInstImport "OpenCL.std"
        OpMemoryModel Physical64 OpenCL
        OpEntryPoint Kernel %k "k" %ids
        {names}
        OpDecorate %ids BuiltIn GlobalInvocationId
        OpDecorate %ids Constant
        {decorations}
        %void = OpTypeVoid
        %bool = OpTypeBool
        %uint = OpTypeInt 32 0
        %ulong = OpTypeInt 64 0
        %ulong3 = OpTypeVector %ulong 3
        %input = OpTypePointer Input %ulong3
        %global = OpTypePointer CrossWorkgroup %uint
        %private = OpTypePointer Function %uint
        %signature = OpTypeFunction %void %global
        %unary = OpTypeFunction %uint %uint
        {digits}
        {declarations}
        %ids = OpVariable %input Input
        {functions}
        %k = OpFunction %void None %signature
        %data = OpFunctionParameter %global
        %entry = OpLabel
        {variables}
        %all = OpLoad %ulong3 %ids
        %id = OpCompositeExtract %ulong %all 0
        %mine = OpInBoundsPtrAccessChain %global %data %id
        %x = OpLoad %uint %mine
        {body}
        OpStore %mine %result
        OpReturn
        OpFunctionEnd"""
    return assembled(text, version)


def memset_helper(name, storage):
    """Keywords of assemble() for %fill, the function that llvm-spirv writes for a memset of unknown length."""
    return {
        "features": "OpCapability Int8",
        "names": f'OpName %fill "{name}"',
        "decorations": f'OpDecorate %fill LinkageAttributes "{name}" Export',
        "declarations": f"""
        %byte = OpTypeInt 8 0
        %ones = OpConstant %byte 255
        %long0 = OpConstant %ulong 0
        %long1 = OpConstant %ulong 1
        %false = OpConstantFalse %bool
        %bytes = OpTypePointer {storage} %byte
        %filling = OpTypeFunction %void %bytes %byte %ulong %bool""",
        "functions": """
        %fill = OpFunction %void None %filling
        %to = OpFunctionParameter %bytes
        %with = OpFunctionParameter %byte
        %count = OpFunctionParameter %ulong
        %volatile = OpFunctionParameter %bool
        %start = OpLabel
        OpBranch %test
        %test = OpLabel
        %done = OpPhi %ulong %long0 %start %next %step
        %more = OpULessThan %bool %done %count
        OpBranchConditional %more %step %end
        %step = OpLabel
        %place = OpInBoundsPtrAccessChain %bytes %to %done
        OpStore %place %with
        %next = OpIAdd %ulong %done %long1
        OpBranch %test
        %end = OpLabel
        OpReturn
        OpFunctionEnd""",
    }


def results_of(queue, module):
    """What the module makes of X."""
    data = X.copy()
    run(queue, module, X.shape, (64,), data)
    return data
