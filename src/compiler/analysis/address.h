/* What pointers point into. */
#pragma once

#include "compiler/ir/indexed.h"

/* Steps through a getelementptr as a sum of index * scale. Begin with all zeros but `gep`. */
struct lw_gep_walk {
    LLVMValueRef gep, index;
    uint64_t scale;
    LLVMTypeRef type;
    unsigned position;
};
bool lw_next_gep_term(const struct lw_unit *unit, struct lw_gep_walk *walk);

/* Returns false, and adds nothing, unless all indices of the getelementptr are constants. */
bool lw_add_constant_offset(const struct lw_unit *unit, LLVMValueRef gep, int64_t *offset);

/* The pointer of a load, store or atomic is base + offset. */
struct lw_address {
    LLVMValueRef base;
    int64_t offset;
    LLVMValueRef root; /* the base without any index */
};
struct lw_address lw_address_of(const struct lw_unit *unit, LLVMValueRef access);

struct lw_address lw_address_at(const struct lw_unit *unit, LLVMValueRef pointer);

/* Of the kernel or of one of its regions. Nothing is known of a kept function's. */
bool lw_is_kernel_argument(const struct lw_unit *unit, LLVMValueRef value);
/* Whether it is such an argument, and the launch has told that no other overlaps it. */
bool lw_is_lone_argument(const struct lw_unit *unit, LLVMValueRef value);
/* Whether the value is such an argument, and an image. */
bool lw_is_image(const struct lw_unit *unit, LLVMValueRef value);
/* Whether the root of an indexed pointer is where its object begins. One that the kernel has chosen need not be. */
bool lw_is_object_start(struct lw_unit *unit, LLVMValueRef root);
/* Whether the access is to local or private memory, which no other thread sees and which has margins. */
bool lw_is_scratch(struct lw_unit *unit, LLVMValueRef access);
/* Whether it is a plain store to a buffer that the kernel never reads, and that no flag can announce. */
bool lw_is_output(struct lw_unit *unit, LLVMValueRef region, LLVMValueRef access);
/* Whether two roots may lead into one object. */
bool lw_may_share_object(struct lw_unit *unit, LLVMValueRef a, LLVMValueRef b);
/* The same, as ir/rounds.h calls it. */
bool lw_may_share_in(void *unit, LLVMValueRef a, LLVMValueRef b);
/* Whether it is a load from an object that nothing in the kernel may write. Regions must not have been split off. */
bool lw_is_read_only(struct lw_unit *unit, LLVMValueRef load);
/* Whether two accesses of one work-item may touch the same byte. */
bool lw_may_overlap(struct lw_unit *unit, LLVMValueRef a, LLVMValueRef b);
