/* How a number moves when its operands do, from lane to lane or from round to round. All that reason about strides
 * take their rules from here: the proofs of shape_rules.c, speculation, patterns and the search for a usual stride. */
#pragma once

#include "compiler/analysis/graph.h"

enum lw_motion {
    LW_OPAQUE,
    LW_LINEAR,     /* factors[0] * a + factors[1] * b + a constant, in the arithmetic of its type */
    LW_EXTENSION,  /* its operand, unless that wraps */
    LW_CLAMP,      /* a minimum or maximum: one operand, until it meets the other */
    LW_MAGNITUDE,  /* its operand, while that is not negative */
    LW_CHOICE,     /* a select */
    LW_QUOTIENT,   /* a division or right shift: it stands still within a period of its first operand */
    LW_REMAINDER,  /* its first operand, within a period */
    LW_MASK,       /* an `and`: a remainder if the mask is the low bits, and it stands still if it is high ones */
    LW_FLIP,       /* an `or` or `xor`: one operand, if the other has only high bits */
    LW_COMPARISON, /* it stands still, except at one edge */
};

struct lw_stride_rule {
    enum lw_motion motion;
    uint64_t factors[2];
    bool has_offset;  /* the constant of LW_LINEAR may be nonzero */
    bool is_constant; /* the second operand, which is then `number` */
    int64_t number;
    uint64_t period; /* where the second operand is a constant that makes one; else 0 */
    bool is_signed, is_minimum, is_shift;
    bool is_real; /* it works on floats, and rounds: its stride can be hoped for and tested, but never derived */
};

struct lw_stride_rule lw_stride_rule_of(LLVMValueRef value);

/* The stride that the result has in most runs of `length` steps, if its operands have these. Of a choice they are its
 * arms. Of two opposite ones, as in a mirror, the rising one is usual. False if there is none. */
bool lw_usual_stride(const struct lw_stride_rule *rule, int64_t a, int64_t b, unsigned length, int64_t *stride);

/* Stores the stride of a value and returns true, or returns false to have it derived from the value's operands. */
typedef bool lw_known_stride(const void *context, LLVMValueRef value, int64_t *stride);
#define LW_NO_STRIDE INT64_MIN

/* Applies lw_usual_stride all the way down. Only a hint: in bytes for a pointer, or LW_NO_STRIDE. */
int64_t lw_trace_stride(struct lw_unit *unit, LLVMValueRef value, unsigned length, lw_known_stride *known,
                        const void *context);
/* That hint for what one round of a loop adds to the value. */
int64_t lw_stride_in_loop(struct lw_unit *unit, const struct lw_graph *graph, const struct lw_block *header,
                          LLVMValueRef value);
