/* What the code of a region finds around it in the entry function. */
#pragma once

#include "compiler/ir/ir.h"
#include "compiler/vectorize/plan.h"

struct lw_piece_loop {
    struct lw_counted_loop loop;
    LLVMValueRef length, count;
};

struct lw_frame {
    LLVMValueRef launch, local_memory, private_memory;
    LLVMValueRef *arguments;
    LLVMValueRef tile[3], size[3], first_id[3]; /* the tile's index, 32-bit extent and first global id */
    LLVMValueRef *kept_variables, *kept;        /* allocas, and their values when the region began */
    LLVMValueRef next_region;                   /* an alloca */
    LLVMValueRef limit;                         /* an alloca for LW_LIMIT */
    LLVMValueRef slots;   /* room for how many work-items private memory has; NULL if it serves one pack at a time */
    LLVMValueRef results; /* where wide functions leave theirs; NULL until one is called */
    struct lw_map spills; /* from a type to the list of allocas that lane-by-lane code shares */
    struct lw_map explained;
    unsigned gathers;               /* and scatters, among the explained */
    LLVMBasicBlockRef *gaps;        /* by region: a block that only branches on, where its loops belong */
    LLVMValueRef **kept_at_gaps;    /* by region: `kept` */
    struct lw_piece_loop pieces[6]; /* that are open: see fine_tiles.c */
    unsigned piece_count;
    LLVMValueRef exit; /* the entry's return */
    bool has_streamed; /* some stores bypass the caches, and need a fence */
};

/* The 64-bit field of struct lw_launch at this offset. */
LLVMValueRef lw_launch_field(struct lw_unit *unit, const struct lw_frame *frame, size_t offset, LLVMTypeRef type);

/* Shortens the tile's sizes. Returns whether anything is left to do in it. */
LLVMValueRef lw_clip_tile(struct lw_unit *unit, struct lw_frame *frame);

/* Returns from the entry function if a loop that has become a dimension has no rounds. */
void lw_return_if_idle(struct lw_unit *unit, const struct lw_frame *frame);
/* Between these two, the frame's sizes and first ids are those of a tile of the range that the plan is for. */
void lw_begin_fine_tiles(struct lw_unit *unit, struct lw_frame *frame);
void lw_end_fine_tiles(struct lw_unit *unit, struct lw_frame *frame);
/* Restates lw_unit.code for the range of the launch. */
void lw_describe_coarse_tiles(struct lw_unit *unit);

/* Where in the tile a pack runs, and how it ends. */
struct lw_pack_site {
    LLVMValueRef position[3];  /* of its first work-item */
    const LLVMValueRef *masks; /* of a masked pack, by part */
    LLVMBasicBlockRef done, give_up;
    bool explains; /* whether its slow operations go to lw_job.explanation */
};

/* Emits the region for one pack, from where the builder stands. */
void lw_widen_pack(struct lw_frame *frame, const struct lw_shapes *shapes, const struct lw_pack_site *site);
/* Emits the loops that take a region through the work-items of the frame's tile. */
void lw_build_item_loops(struct lw_unit *unit, struct lw_frame *frame, const struct lw_region_plan *region);
/* Private memory with its margins, on the stack of the function that the builder is in. */
LLVMValueRef lw_stack_scratch(struct lw_unit *unit, uint64_t bytes);
/* Emits the wide forms of the functions that the packs have called. */
void lw_widen_callees(struct lw_unit *unit, struct lw_frame *frame);
/* In the functions that stay scalar, replaces the primitives that work on whole registers. */
void lw_lower_on_registers(struct lw_unit *unit, LLVMValueRef function);
