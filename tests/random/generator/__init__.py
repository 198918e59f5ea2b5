"""Writes random OpenCL kernels that have no races and no undefined behaviour."""
