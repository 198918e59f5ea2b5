"""What the compiler's tests share."""

import numpy as np
import pyopencl as cl
import pytest


def created(queue, source):
    """A program of OpenCL C text or of SPIR-V bytes."""
    create = cl._cl._create_program_with_il if isinstance(source, bytes) else cl._cl._Program
    return create(queue.context, source)


def compiled(queue, source, options="", headers=()):
    program = created(queue, source)
    program.compile(options.encode(), [queue.device], [(name, created(queue, text)) for name, text in headers])
    return program


def linked(queue, programs, options=""):
    return cl._cl._Program.link(queue.context, programs, options.encode(), [queue.device])


def build(queue, source, options=""):
    """Builds through the bare call, so that the options arrive exactly as they are written."""
    program = created(queue, source)
    program._build(options.encode(), [queue.device])
    return program


def log_of(queue, program):
    return program.get_build_info(queue.device, cl.program_build_info.LOG)


def refusal(queue, source, options="", code=cl.status_code.BUILD_PROGRAM_FAILURE):
    """The log of a build that must fail with `code`."""
    program = created(queue, source)
    with pytest.raises(cl.Error) as failure:
        program._build(options.encode(), [queue.device])
    assert failure.value.code == code
    return log_of(queue, program)


def run(queue, program, count=1, *, name="k", items=1, dtype=np.int32):
    """Runs a kernel whose only argument is a buffer of `count` zeros, and returns what that then holds."""
    values = np.zeros(count, dtype)
    buffer = cl.Buffer(queue.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=values)
    cl.Kernel(program, name)(queue, (items,), None, buffer)
    cl.enqueue_copy(queue, values, buffer)
    return values.tolist()


def value_of(queue, expression, options="", before=""):
    source = f"{before}\nkernel void k(global int *out) {{ *out = {expression}; }}"
    return run(queue, build(queue, source, options))[0]
