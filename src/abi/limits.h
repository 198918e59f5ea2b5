/* What the compiler accepts. docs/compiler.md states the same. */
#pragma once

enum {
    LW_MAX_SOURCE_BYTES = 64 << 20,   /* of the source, of each header and of a SPIR-V module */
    LW_MAX_VARIABLE_BYTES = 64 << 20, /* of one program-scope variable */
    LW_MAX_PRIVATE_BYTES = 8 << 20,   /* of one work-item's variables */
    LW_MAX_INSTRUCTIONS = 50000000, /* of a kernel, before optimization, with the calls inlined that reach a barrier or
                                       a group function */
};
