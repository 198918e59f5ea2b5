/* Defines what embedded.h declares, from files in the build directory. */
#include <cet.h>

    .section .rodata
    .globl lw_builtin_bitcode, lw_builtin_bitcode_size, lw_builtin_symbols
    .hidden lw_builtin_bitcode, lw_builtin_bitcode_size, lw_builtin_symbols

    .balign 8
lw_builtin_bitcode_size:
    .quad lw_builtin_symbols - lw_builtin_bitcode
lw_builtin_bitcode:
    .incbin "builtins.bc"
lw_builtin_symbols:
    .ascii "\n"
    .incbin "builtins.symbols"
    .byte 0

    .section .note.GNU-stack, "", @progbits
