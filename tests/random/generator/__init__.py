"""Writes random OpenCL kernels that have no races, and whose results OpenCL or docs/compiler.md defines."""
