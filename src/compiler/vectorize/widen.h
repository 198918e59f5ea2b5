/* The state and the parts of lw_widen_pack. A value that varies becomes a vector for each part of the pack. Any other
 * becomes a scalar for each row: what the row's first lane would compute, even if that lane is idle. */
#pragma once

#include "compiler/analysis/access.h"
#include "compiler/ir/primitive.h"
#include "compiler/vectorize/frame.h"

enum { LW_MAX_PARTS = 16 };

/* A varying pointer that a test at run time has shown to have a stride, among the lanes that are on. */
struct lw_tested {
    int64_t stride;
    LLVMValueRef bases[LW_MAX_PARTS]; /* of each row's first lane */
};

struct lw_widener {
    struct lw_unit *unit;
    struct lw_frame *frame;
    const struct lw_shapes *shapes;
    const struct lw_pack_site *site;
    LLVMBuilderRef builder;
    unsigned lanes, spans, rows, parts;
    struct lw_map forms;  /* from a value to its scalars or vectors */
    struct lw_map groups; /* from an access to the struct lw_interleaved that it is made with */

    const struct lw_block *block;
    const LLVMValueRef *masks;      /* of the block, by part; NULL if all lanes are on */
    LLVMValueRef all_on;            /* lw_all_on's answer in this block */
    const LLVMValueRef *any_row;    /* and that of lw_masks_of_any_row */
    const struct lw_tested *tested; /* of the access at hand, or NULL */
};

/* values.c */
LLVMValueRef *lw_new_forms(struct lw_widener *w, LLVMValueRef value);
bool lw_varies(const struct lw_widener *w, LLVMValueRef value);
/* Whether the lanes of a row all have the same value. */
bool lw_is_flat(const struct lw_widener *w, LLVMValueRef value);
LLVMValueRef lw_scalar(const struct lw_widener *w, LLVMValueRef value, unsigned row);
LLVMValueRef lw_vector(const struct lw_widener *w, LLVMValueRef value, unsigned part);
LLVMValueRef lw_lane_of(const struct lw_widener *w, LLVMValueRef value, unsigned part, unsigned lane);
/* The value in some lane that is on. */
LLVMValueRef lw_any_lane(struct lw_widener *w, LLVMValueRef value);
/* A vector, or an array for the types that vectors cannot hold. */
LLVMTypeRef lw_wide_type(const struct lw_widener *w, LLVMTypeRef type);
LLVMValueRef lw_set_lane(const struct lw_widener *w, LLVMValueRef wide, unsigned lane, LLVMValueRef value);
LLVMValueRef lw_blend(const struct lw_widener *w, LLVMValueRef mask, LLVMValueRef on, LLVMValueRef off);
/* `value` where the block's lanes are on, else the scalar `idle`. */
LLVMValueRef lw_vector_or(const struct lw_widener *w, LLVMValueRef value, unsigned part, LLVMValueRef idle);
LLVMValueRef lw_mask(const struct lw_widener *w, unsigned part);
/* The block's masks, with a lane on in every row if it is on in one. */
const LLVMValueRef *lw_masks_of_any_row(struct lw_widener *w);
LLVMValueRef lw_mask_bits(const struct lw_widener *w, LLVMValueRef mask);
LLVMValueRef lw_any_on(const struct lw_widener *w, const LLVMValueRef *masks, unsigned count);
LLVMValueRef lw_all_on(struct lw_widener *w);
/* How many parts must be computed; lw_share_rows gives the other rows the first one's. */
unsigned lw_distinct_parts(const struct lw_widener *w, LLVMValueRef value);
void lw_share_rows(const struct lw_widener *w, LLVMValueRef value, LLVMValueRef *forms);

/* own_vectors.c */
/* Each lane of the vector as often as makes it as long as the model. */
LLVMValueRef lw_spread(const struct lw_widener *w, LLVMValueRef vector, LLVMTypeRef model);
/* `length` components from `first` on, so many times in a row. */
LLVMValueRef lw_repeat(const struct lw_widener *w, LLVMValueRef vector, unsigned first, unsigned length,
                       unsigned times);
LLVMValueRef lw_set_own_vector(const struct lw_widener *w, LLVMValueRef wide, unsigned lane, LLVMValueRef value);
bool lw_moves_components(LLVMValueRef instruction);
/* An index must be a constant. */
LLVMValueRef lw_move_components(struct lw_widener *w, LLVMValueRef instruction, unsigned part);

/* explain.c */
/* Of a branch, the loop that it leaves is meant. */
void lw_explain(struct lw_widener *w, LLVMValueRef instruction, const char *kind);
/* Notes the cost of the block at hand, and its lines if lanes have parted ways before it. */
void lw_explain_block(struct lw_widener *w);

/* operations.c */
void lw_widen_instruction(struct lw_widener *w, LLVMValueRef instruction);
/* A copy of an instruction with these scalar operands. */
LLVMValueRef lw_copy_with(struct lw_widener *w, LLVMValueRef instruction, LLVMValueRef *operands);

/* division.c: returns false unless it is a division that varies, and is better made here than by LLVM. */
bool lw_widen_division(struct lw_widener *w, LLVMValueRef division);

/* lanes.c: runs an instruction for each lane that is on. */
void lw_lane_by_lane(struct lw_widener *w, LLVMValueRef instruction);
/* For every lane, in straight code. */
void lw_unroll_lanes(struct lw_widener *w, LLVMValueRef instruction);
/* An alloca with an element for each work-item of the pack, which all operands at this position share. */
LLVMValueRef lw_spill_array(struct lw_widener *w, LLVMTypeRef element, unsigned position);

/* primitives.c, registers.c, atomics.c, guards.c */
/* Whether the condition has this value in any lane that is on. */
LLVMValueRef lw_any_lane_is(struct lw_widener *w, LLVMValueRef condition, bool wanted);
void lw_widen_primitive(struct lw_widener *w, LLVMValueRef call, enum lw_primitive primitive);
void lw_widen_on_registers(struct lw_widener *w, LLVMValueRef call, enum lw_primitive primitive);
void lw_widen_shared_atomic(struct lw_widener *w, LLVMValueRef atomic);
void lw_widen_each_lane(struct lw_widener *w, LLVMValueRef access);
/* Returns false unless it is a call of an outlined update, on one address in global memory. */
bool lw_widen_update(struct lw_widener *w, LLVMValueRef call);
/* Gives up unless the guess about the instruction's shape holds. */
void lw_guard_speculation(struct lw_widener *w, LLVMValueRef instruction);

/* calls.c */
void lw_widen_call(struct lw_widener *w, LLVMValueRef call, struct lw_callee *callee);
void lw_widen_result(struct lw_widener *w, LLVMValueRef call, enum lw_primitive primitive);

/* memory.c */
void lw_widen_access(struct lw_widener *w, LLVMValueRef access);
/* Fills tested->bases, and returns the condition that the access's pointer has tested->stride. */
LLVMValueRef lw_test_stride(struct lw_widener *w, LLVMValueRef access, struct lw_tested *tested);
/* Of an access whose pointer does not vary, or is tested: its stride, and its value in the first lane of a row. */
int64_t lw_stride_of(const struct lw_widener *w, LLVMValueRef access);
LLVMValueRef lw_row_address(struct lw_widener *w, LLVMValueRef access, unsigned row);
/* The same, but such that scratch memory around it can be read and written back even if the whole row is idle. */
LLVMValueRef lw_scratch_address(struct lw_widener *w, LLVMValueRef access, unsigned row);

/* gathers.c */
struct lw_places {
    LLVMValueRef base; /* lane i is at base[indices[i]], or at indices[i] if this is NULL */
    LLVMTypeRef element;
    LLVMValueRef indices;
    LLVMValueRef spilled; /* the indices in memory, once a lane has been asked for */
};
/* The places `start` bytes from the access's own. Idle lanes get one at which its group can be read. */
struct lw_places lw_find_places(struct lw_widener *w, LLVMValueRef access, unsigned part, int64_t start);
LLVMValueRef lw_place_of_lane(struct lw_widener *w, struct lw_places *places, unsigned lane);
void lw_gather(struct lw_widener *w, LLVMValueRef load);
/* Whether one instruction makes the store for the lanes that are on, faster than a loop over them. */
bool lw_has_masked_scatter(const struct lw_widener *w, LLVMValueRef store);
void lw_scatter(struct lw_widener *w, LLVMValueRef store);

/* permutes.c: a load from a small constant table, or NULL if it is none. */
LLVMValueRef lw_look_up(struct lw_widener *w, LLVMValueRef load, unsigned part);
/* Whether the lanes of a load from local memory are likely to lie near each other. */
bool lw_may_lie_near(struct lw_widener *w, LLVMValueRef load);
/* If they do, loads them, and leaves the code for the other case open: see lw_if_fast. */
struct lw_versions lw_load_if_near(struct lw_widener *w, LLVMValueRef load);

/* butterflies.c, interleaved.c */
void lw_widen_butterfly(struct lw_widener *w, LLVMValueRef access, const struct lw_butterfly *butterfly);
void lw_widen_crosswise(struct lw_widener *w, LLVMValueRef access);
void lw_widen_interleaved(struct lw_widener *w, LLVMValueRef access, const struct lw_interleaved *group);

/* versioning.c: emits `fast` under a condition and `slow` otherwise, and merges what they define for `values`. */
struct lw_versions {
    LLVMBasicBlockRef slow, join, fast_end;
    const LLVMValueRef *masks;
    LLVMValueRef all_on;
    struct lw_list values, fast_forms;
};
/* With `all_on`, the code up to lw_else_slow is emitted as if there were no masks. */
struct lw_versions lw_if_fast(struct lw_widener *w, LLVMValueRef condition, bool all_on);
void lw_else_slow(struct lw_widener *w, struct lw_versions *versions, void *const *values, unsigned count);
void lw_end_versions(struct lw_widener *w, const struct lw_versions *versions);
