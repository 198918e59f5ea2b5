"""What DPC++ needs for device_global and assert(), in the forms that it writes."""

import ctypes as c

import numpy as np
import pyopencl as cl
import pytest
from assembling import X, assemble, results_of
from launching import upload
from numpy.testing import assert_array_equal

INVALID_VALUE, INVALID_ARG_VALUE = -30, -50


def transfer(verb, queue, program, name, array, offset=0, blocking=True):
    find = c.CDLL("libOpenCL.so.1").clGetExtensionFunctionAddressForPlatform
    find.restype = c.c_void_p
    address = find(c.c_void_p(queue.device.platform.int_ptr), f"clEnqueue{verb}GlobalVariableINTEL".encode())
    given = queue.int_ptr, program.int_ptr, name, blocking, array.nbytes, offset, array.ctypes.data, 0, 0, 0
    return c.CFUNCTYPE(c.c_int, c.c_void_p, c.c_void_p, c.c_char_p, *[c.c_uint64] * 7)(address)(*given)


def with_variable(queue, decoration):
    """Adds `gain`, at first 7, which no kernel writes. Older assemblers do not know the decoration's name."""
    module = assemble(
        "%gain = OpLoad %uint %variable\n%result = OpIAdd %uint %x %gain",
        decorations='OpDecorate %variable LinkageAttributes "abcdefgh" Export',
        declarations="%one = OpVariable %global CrossWorkgroup %n1\n%variable = OpVariable %global CrossWorkgroup %n7",
    )
    at = module.index(b"abcdefgh") - 4
    module = module[:at] + np.uint32([decoration, 2]).tobytes() + b"the_gain\0\0\0\0" + module[at + 20 :]
    return cl.Program(queue.context, module).build()


@pytest.mark.parametrize("decoration", [6147, 6188])
def test_the_host_reads_and_writes_a_variable_also_of_a_binary(queue, decoration):
    first = with_variable(queue, decoration)
    for program in first, cl.Program(queue.context, [queue.device], first.binaries).build():
        value, data, out = np.uint32([0]), upload(queue, X), np.zeros_like(X)
        assert (transfer("Read", queue, program, b"the_gain", value), value[0]) == (0, 7)
        assert transfer("Write", queue, program, b"the_gain", np.uint8([1]), offset=1) == 0
        program.k(queue, X.shape, None, data)
        cl.enqueue_copy(queue, out, data)
        assert_array_equal(out, X + 263)


def test_a_transfer_outlives_its_program_and_keeps_to_its_variable(queue):
    program, value, gate = with_variable(queue, 6188), np.uint32([0]), cl.UserEvent(queue.context)
    assert transfer("Read", queue, program, b"other", value) == INVALID_ARG_VALUE
    assert transfer("Write", queue, program, b"the_gain", value, offset=1) == INVALID_VALUE
    cl.enqueue_barrier(queue, [gate])
    assert transfer("Read", queue, program, b"the_gain", value, blocking=False) == 0
    del program
    gate.set_status(cl.command_execution_status.COMPLETE)
    queue.finish()
    assert value[0] == 7


def asserting(limit):
    """Asserts that x is below the limit. The module has a definition for devices without the extension."""
    parameters = ["%text", "%text", "%uint", "%text", *["%ulong"] * 6]
    return assemble(
        """%holds = OpULessThan %bool %x %limit
        OpBranchConditional %holds %after %failed
        %failed = OpLabel
        %words = OpPtrCastToGeneric %text %letters
        %none = OpFunctionCall %void %fail %words %words %n9 %words %id %zero %zero %zero %zero %zero
        OpBranch %after
        %after = OpLabel
        %result = OpIAdd %uint %x %n1""",
        features="OpCapability GenericPointer",
        names='OpName %fail "__devicelib_assert_fail"',
        declarations=f"""%text = OpTypePointer Generic %uint
        %limit = OpConstant %uint {limit}
        %zero = OpConstant %ulong 0
        %abc = OpConstant %uint 0x636261
        %letters = OpVariable %global CrossWorkgroup %abc
        %failing = OpTypeFunction %void {" ".join(parameters)}""",
        functions="%fail = OpFunction %void None %failing\n"
        + "".join(f"%p{i} = OpFunctionParameter {each}\n" for i, each in enumerate(parameters))
        + "%nothing = OpLabel\nOpReturn\nOpFunctionEnd",
    )


def test_a_failed_assertion_is_printed_and_fails_its_launch(queue, capfd):
    assert_array_equal(results_of(queue, asserting(len(X))), X + 1)
    assert capfd.readouterr().err == ""
    own, program = cl.CommandQueue(queue.context), cl.Program(queue.context, asserting(len(X) - 1)).build()
    with pytest.raises(cl.Error, match="EXEC_STATUS_ERROR"):
        program.k(own, X.shape, None, upload(queue, X)).wait()
    assert capfd.readouterr().err == "abc:9: abc: global id: [4095,0,0], local id: [0,0,0] Assertion `abc` failed.\n"
