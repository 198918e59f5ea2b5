/* The calls that the pipeline gives a meaning: those of builtins/primitives.h, and its own. */
#pragma once

#include "compiler/ir/ir.h"

enum lw_primitive {
    LW_NO_PRIMITIVE,
    LW_GLOBAL_ID,
    LW_LOCAL_ID,
    LW_LOCAL_LINEAR_ID,
    LW_GROUP_ID,
    LW_GLOBAL_SIZE,
    LW_GLOBAL_OFFSET,
    LW_LOCAL_SIZE,
    LW_ENQUEUED_LOCAL_SIZE,
    LW_GROUP_COUNT,
    LW_WORK_DIM,
    LW_LAUNCH,
    LW_BARRIER,
    LW_GROUP_SCRATCH,
    LW_LANES,
    LW_REQUIRED_LANES,
    LW_LANE,
    LW_BALLOT,
    LW_SHUFFLE,
    LW_LANE_BARRIER,
    LW_IS_LOCAL,
    LW_IS_PRIVATE,
    LW_FORMAT_OF,
    LW_RECIPROCAL_ESTIMATE,
    LW_RSQRT_ESTIMATE,
    LW_NEAREST_INT,
    LW_SLEEF,

    LW_UNSET,      /* the byte that a large variable begins with */
    LW_LOCAL_AT,   /* (offset): a pointer into local memory */
    LW_PRIVATE_AT, /* (offset): where a variable at this offset among one work-item's begins for all of them */
    LW_SLOT,       /* which of the work-items that share private memory this is; consecutive across lanes */
    LW_SLOT_COUNT,
    LW_ROUND,    /* the id of a round of a loop that runs in lanes; see loop_lanes.c */
    LW_ANY_LANE, /* (condition): whether it holds in any lane of the pack that is on */
    LW_USUAL,    /* (condition): itself; a speculative pack guesses that it holds in all lanes */
    LW_KEPT,     /* (index): a kept value, as it was when the region began */
    LW_KEEP,     /* (index, value) */
    LW_LIMIT,    /* (count): in this region, the work-items past this many along the lanes do nothing */
    LW_PAUSE,    /* (is it due?): lets the group's other work-items run; see find_waits.c */
    LW_MEET,     /* waits for the lanes that have paused; see place_meetings.c */
    LW_GIVE,     /* (number, value): a component of a kept function's result; see flatten_calls.c */
    LW_TAKE,     /* (number): the same, after the call */
    LW_PRIMITIVE_COUNT,
};

/* LW_NO_PRIMITIVE unless the value is a call of one. */
enum lw_primitive lw_primitive_of(struct lw_unit *unit, LLVMValueRef value);
/* A call's first argument, which is a constant: a dimension, an offset or an index. */
unsigned lw_primitive_number(LLVMValueRef call);
/* Tells LLVM what the library's primitives do and do not do. */
void lw_describe_primitives(struct lw_unit *unit);

LLVMValueRef lw_call_primitive(struct lw_unit *unit, enum lw_primitive primitive, LLVMTypeRef result,
                               LLVMValueRef *arguments, unsigned count);
/* Whether the primitive gives an id or a size. Its calls have 32 bits where that is enough. */
bool lw_is_size(enum lw_primitive primitive);
/* Whether it is an id, a size or the launch: what does not change while a work-item runs. */
bool lw_is_context(enum lw_primitive primitive);
/* Whether it ends a region: a barrier, a pause or a meeting. */
bool lw_is_stop(enum lw_primitive primitive);
/* Whether it is computed in a whole register even for one work-item. */
bool lw_is_on_registers(enum lw_primitive primitive);
/* Such an id or size in 64 bits, with all that is known about it. */
LLVMValueRef lw_query(struct lw_unit *unit, enum lw_primitive primitive, unsigned dimension);
