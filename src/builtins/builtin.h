/* What every file of the built-in library includes. docs/builtins.md has the rules by which the linker derives the
 * overloads that are not written here: vectors, mixed scalars, half from float, and named address spaces. */
#pragma once

#include "builtins/primitives.h"

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

/* Begins a definition that programs can call. */
#define LW_BUILTIN __attribute__((overloadable))
/* Begins a definition that is private to its file. */
#define LW_HELPER static inline __attribute__((overloadable, unused))

/* Each applies a macro to some types. The second argument of an integer's is the unsigned type of its size. */
#define LW_EACH_SIGNED(define) define(char, uchar) define(short, ushort) define(int, uint) define(long, ulong)
#define LW_EACH_UNSIGNED(define) define(uchar, uchar) define(ushort, ushort) define(uint, uint) define(ulong, ulong)
#define LW_EACH_INTEGER(define) LW_EACH_SIGNED(define) LW_EACH_UNSIGNED(define)
