/* The numbers and names of SPIR-V. They come from Khronos's header, of which Debian 12's is the oldest that must do. */
#pragma once

#include <spirv/unified1/spirv.h>
#include <stdbool.h>
#include <stdint.h>

/* All that have rules are below this. */
enum { LW_SPV_OPCODES = 1 << 13 };

/* What that header lacks, or later ones spell in another way. */
enum {
    LW_SPV_MAX_ERROR_DECORATION = 6170,
    LW_SPV_OPT_NONE = 0x10000, /* a function control */
    LW_OP_TYPE_UNTYPED_POINTER = 4417,
    LW_OP_UNTYPED_VARIABLE = 4418,
    LW_OP_UNTYPED_ACCESS_CHAIN = 4419,
    LW_OP_UNTYPED_IN_BOUNDS_ACCESS_CHAIN = 4420,
    LW_OP_UNTYPED_PTR_ACCESS_CHAIN = 4423,
    LW_OP_UNTYPED_IN_BOUNDS_PTR_ACCESS_CHAIN = 4424,
    LW_OP_UNTYPED_PREFETCH = 4426,
    LW_OP_FMA = 4427,
    LW_OP_EXT_INST_WITH_FORWARD_REFS = 4433,
    LW_OP_POISON = 5158,
    LW_OP_FREEZE = 5159,
    LW_OP_COMPOSITE_CONSTRUCT_CONTINUED = 6096,
    LW_OP_CONVERT_F_TO_BF16 = 6116,
    LW_OP_CONVERT_BF16_TO_F = 6117,
    LW_OP_ARITHMETIC_FENCE = 6145,
    LW_OP_SUBGROUP_BLOCK_PREFETCH = 6221,
    LW_OP_UNTYPED_VARIABLE_LENGTH_ARRAY = 6244,
};

/* `kind` is the start of an enumeration's names, such as "Op" or "Capability". NULL if the number is unknown. */
const char *lw_spv_name(const char *kind, uint32_t number);

/* Whether an instruction begins with a result type, and whether a result id is next. Neither for an unknown one. */
struct lw_spv_shape {
    bool has_type, has_result;
};
struct lw_spv_shape lw_spv_shape_of(uint32_t opcode);
