"""Pipes and device-side enqueue in SPIR-V, in the forms of the specification."""

import numpy as np
import pyopencl as cl
from assembling import X, assemble, results_of
from launching import upload
from numpy.testing import assert_array_equal

GENERIC = "%byte = OpTypeInt 8 0\n%bytes = OpTypePointer Generic %byte\n%generic = OpTypePointer Generic %uint\n"


def pipe_kernel(name, access, body):
    return f"""%{name} = OpFunction %void None %takes_{access}
        %{name}_pipe = OpFunctionParameter %{access}
        %{name}_data = OpFunctionParameter %global
        %{name}_entry = OpLabel
        %{name}_ids = OpLoad %ulong3 %ids
        %{name}_id = OpCompositeExtract %ulong %{name}_ids 0
        %{name}_place = OpPtrAccessChain %global %{name}_data %{name}_id
        %{name}_at = OpPtrCastToGeneric %generic %{name}_place
        {body}
        OpReturn
        OpFunctionEnd
        """


def test_a_packet_comes_back(queue):
    write = "%wrote = OpWritePipe %uint %put_pipe %put_at %n4 %n4"
    read = """%run = OpReserveReadPipePackets %reservation %get_pipe %n1 %n4 %n4
        %read = OpReservedReadPipe %uint %get_pipe %run %n0 %get_at %n4 %n4
        OpCommitReadPipe %get_pipe %run %n4 %n4"""
    module = assemble(
        "%result = OpCopyObject %uint %x",
        features="OpCapability Int8\nOpCapability GenericPointer\nOpCapability Pipes",
        names='OpEntryPoint Kernel %put "put" %ids\nOpEntryPoint Kernel %get "get" %ids',
        declarations=GENERIC
        + "%reservation = OpTypeReserveId\n"
        + "".join(
            f"%{a} = OpTypePipe {a}\n%takes_{a} = OpTypeFunction %void %{a} %global\n"
            for a in ("ReadOnly", "WriteOnly")
        ),
        functions=pipe_kernel("put", "WriteOnly", write) + pipe_kernel("get", "ReadOnly", read),
    )
    program, pipe = cl.Program(queue.context, module).build(), cl.Pipe(queue.context, 1, 4, len(X), ())
    out = np.zeros_like(X)
    buffer = upload(queue, out)
    program.put(queue, X.shape, None, pipe, upload(queue, X))
    program.get(queue, X.shape, None, pipe, buffer)
    cl.enqueue_copy(queue, out, buffer)
    assert_array_equal(np.sort(out), X)


def test_each_work_item_enqueues_a_child_of_three_work_items(queue, default_queue):
    module = assemble(
        """OpStore %literal %mine
        %captured = OpPtrCastToGeneric %held %literal
        %given = OpBitcast %bytes %captured
        %range = OpBuildNDRange %ndrange %long3 %long3 %long0
        %default = OpGetDefaultQueue %queue
        %status = OpEnqueueKernel %uint %default %n1 %range %n0 %no_events %no_events %child %given %n8 %n8 %n4
        %result = OpIAdd %uint %x %status""",
        features="OpCapability Int8\nOpCapability GenericPointer\nOpCapability DeviceEnqueue",
        names='OpName %child "__k_block_invoke_kernel"',
        declarations=GENERIC
        + """%long0 = OpConstant %ulong 0
        %long3 = OpConstant %ulong 3
        %sizes = OpTypeArray %ulong %n3
        %ndrange = OpTypeStruct %uint %sizes %sizes %sizes
        %queue = OpTypeQueue
        %event = OpTypeDeviceEvent
        %events = OpTypePointer Generic %event
        %no_events = OpConstantNull %events
        %holder = OpTypePointer Function %global
        %held = OpTypePointer Generic %global
        %local = OpTypePointer Workgroup %byte
        %block = OpTypeFunction %void %bytes %local""",
        functions="""%child = OpFunction %void None %block
        %from = OpFunctionParameter %bytes
        %scratch = OpFunctionParameter %local
        %start = OpLabel
        %place = OpBitcast %held %from
        %target = OpLoad %global %place
        %old = OpAtomicIIncrement %uint %target %n1 %n0
        OpReturn
        OpFunctionEnd""",
        variables="%literal = OpVariable %holder Function",
    )
    assert_array_equal(results_of(queue, module), X + 3)
