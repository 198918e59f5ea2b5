/* Defines what embedded.h declares. The build lists the parts in LW_PARTS, and has made their files. */
#include <cet.h>

    .section .data.rel.ro, "aw"
    .balign 8
    .globl lw_builtin_parts
    .hidden lw_builtin_parts
lw_builtin_parts:
.irp part, LW_PARTS
    .quad 1f, 2f - 1f, 2f
    .pushsection .rodata
    .balign 8
1:  .incbin "\part\().bc"
2:  .ascii "\n"
    .incbin "\part\().symbols"
    .byte 0
    .popsection
.endr
    .quad 0, 0, 0

    .section .note.GNU-stack, "", @progbits
