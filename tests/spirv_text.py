"""Makes SPIR-V modules of their text."""

import subprocess


def assembled(text, version):
    command = ["spirv-as", "--target-env", f"spv{version}", "-o", "-", "-"]
    return subprocess.run(command, input=text.encode(), capture_output=True, check=True).stdout
