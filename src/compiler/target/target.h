/* All that the compiler knows of x86: what each variant can do, what it costs, and how LLVM is told. */
#pragma once

#include "abi/specialization.h"
#include "cpu/variant.h"

#include <stdbool.h>

enum lw_ability {
    LW_HAS_ROUNDING = 1 << 0, /* floor, ceil, trunc and rint */
    LW_HAS_FMA = 1 << 1,
    LW_HAS_HALF_CONVERSION = 1 << 2,
    LW_HAS_MASKED_STORE = 1 << 3,   /* and load, of 4 and 8 bytes a lane; they are slow, and the load may fault */
    LW_HAS_MASK_REGISTERS = 1 << 4, /* any access can be masked for nothing */
    LW_HAS_GATHER = 1 << 5,
    LW_HAS_VARIABLE_PERMUTE = 1 << 7, /* one shuffle takes its order from a register */
    LW_HAS_WIDE_PERMUTE = 1 << 6,     /* one shuffle picks from two whole registers */
    LW_HAS_LONG_CONVERSION = 1 << 8,  /* between vectors of doubles and of 64-bit integers */
};

/* The operations that exist only on whole registers. */
enum lw_instruction { LW_RECIPROCAL_INSTRUCTION, LW_RSQRT_INSTRUCTION, LW_NEAREST_INSTRUCTION, LW_INSTRUCTION_COUNT };

struct lw_intrinsic_form {
    const char *name;
    unsigned arguments; /* the first so many of: operand, zeros, a full mask, the current rounding mode */
};

struct lw_target {
    const char *features; /* in LLVM's words */
    unsigned abilities;   /* enum lw_ability */
    unsigned register_bytes, registers;
    const char *sleef_suffix;
    const struct lw_intrinsic_form *intrinsics;
    /* Picks 32-bit words by a register of indices: (words, indices), or with LW_HAS_WIDE_PERMUTE (words, indices, more
     * words). NULL without LW_HAS_VARIABLE_PERMUTE. */
    const char *permute;
};

/* The names of SLEEF's entry points whose lanes do not affect each other. */
struct lw_sleef_form {
    const char *prefix, *suffix;
    bool is_scalar; /* else they take a register */
};

/* Rough throughputs, in cycles. They only have to rank packs. */
struct lw_costs {
    double scalar, vector;
    double move;      /* a load or store of a register */
    double lane_move; /* one lane of a gather or scatter */
    double lane_call, misprediction;
    double division, library_call;   /* as multiples of a plain operation */
    double integer_latency, latency; /* of a simple operation on a vector of integers, and of any other */
};

struct lw_tuning {
    const char *older_cpu, *cpu; /* LLVM's tune-cpu, before AVX2 and from it on */
    const char *features;
    struct lw_costs costs;
};

const struct lw_target *lw_target_of(const struct lw_variant *variant);
bool lw_target_has(const struct lw_variant *variant, enum lw_ability ability);
struct lw_sleef_form lw_sleef_form_of(const struct lw_target *target);
const struct lw_tuning *lw_tuning_for(const struct lw_specialization *specialization);
/* Whether a gather instruction beats a scalar load for each lane. */
bool lw_prefers_gather(const struct lw_specialization *specialization);

/* Whether a scatter instruction beats a loop over the lanes that are on, for values of this size. */
bool lw_prefers_masked_scatter(const struct lw_specialization *specialization, uint64_t bytes);

/* Orders the stores that bypass the caches before all later ones. */
extern const char lw_stream_fence[];
