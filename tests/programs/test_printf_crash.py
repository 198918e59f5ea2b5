"""What a kernel prints leaves the process at once."""

import subprocess
import sys

CLIENT = r"""
import resource, pyopencl as cl
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
context = cl.Context(cl.get_platforms()[0].get_devices())
source = 'kernel void k(global int *nothing) { for (int i = 0; i < 20000; i++) printf("%d ", i); *nothing = 1; }'
cl.Program(context, source).build().k(cl.CommandQueue(context), (1,), None, None).wait()"""


def test_all_of_a_long_output_without_newlines_survives_a_crash():
    result = subprocess.run([sys.executable, "-E", "-c", CLIENT], capture_output=True, text=True, check=False)
    assert result.returncode < 0
    assert result.stdout == "".join(f"{i} " for i in range(20000))
