/* The state of one kernel on its way through the pipeline. */
#pragma once

#include "abi/diagnostics/explanation.h"
#include "abi/kernel_info.h"
#include "abi/launch.h"
#include "abi/wire.h"
#include "compiler/ir/pool.h"
#include "compiler/target/target.h"
#include "support/buffer.h"
#include "support/optimizations.h"

#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>

enum lw_address_space { LW_SPACE_PRIVATE, LW_SPACE_GLOBAL, LW_SPACE_CONSTANT, LW_SPACE_LOCAL };

enum {
    /* What a region returns when the work-item has ended; otherwise it returns the index of the next region. */
    LW_KERNEL_END = 0x7fffffff,
    LW_LARGEST_GROUP = 4096, /* work-items */
};

struct lw_job {
    /* In: spir64 bitcode with no target extension types, where the kernel and the functions that it reaches call
     * only each other, LLVM's intrinsics and builtins/primitives.h. Out: x86-64 IR, ready for code generation, that
     * exports LW_CODE_SYMBOL. */
    LLVMModuleRef module;
    LLVMTargetMachineRef machine;
    const struct lw_kernel_info *kernel;
    const struct lw_specialization *specialization;
    struct lw_bytes profile;       /* empty, or what code with LW_CODE_COUNTS has counted */
    const char *scalar_reason;     /* out: as in the unit */
    struct lw_remark scalar_place; /* out, with an explanation: a line that is to blame for that, if any is */
    bool is_quick;                 /* out: whether the code is of the first tier */
    struct lw_buffer *log;         /* gets the kernel's width and plan, or the reason for a failure */
    struct lw_buffer *explanation; /* NULL, or gets the remarks of abi/diagnostics/explanation.h */
};

/* What holds of the IR between two passes. pipeline/contracts.c checks each. */
enum lw_ir_form {
    LW_DEFINED = 1 << 0,    /* no operation yields poison by the rules of the source language */
    LW_INLINED = 1 << 1,    /* only the kernel itself waits at barriers */
    LW_ARRANGED = 1 << 2,   /* the unit says what the work-item loops run over */
    LW_SCALARIZED = 1 << 3, /* no arithmetic has a vector type, unless the plan keeps them or has width 1 */
    LW_PLACED = 1 << 4,     /* the kernel has no variables but offsets in local and private memory */
    LW_NARROW = 1 << 5,     /* pointers have 32-bit indices, which instcombine would widen: it must not run */
    LW_SPLIT = 1 << 6,      /* the unit has regions, and they hold no barriers */
    LW_ORIENTED = 1 << 7,   /* the plan has the regions' graphs and the dimension of the lanes */
    LW_PLANNED = 1 << 8,    /* and the packs */
    LW_FRAMED = 1 << 9,     /* the entry function exists, with a gap for each region */
    LW_WIDE = 1 << 10,      /* the entry function is the kernel, and no primitives remain */
    LW_FINAL = 1 << 11,     /* it is in the shape that the code generator wants, which instcombine would undo */
};

/* A function that stays a call in wide code. It has one wide form, for one vector of work-items. */
struct lw_callee {
    LLVMValueRef function, wide;
    uint64_t item_bytes;            /* of its variables, which lie on the stack */
    struct lw_shape *parameters;    /* what holds at all its calls; NULL until they are planned */
    bool masked;                    /* some call has idle lanes */
    const struct lw_shapes *shapes; /* of its wide form */
    const struct lw_graph *graph;
    double cycles;          /* of a work-item, in lanes */
    double calls;           /* a guess of how often a work-item makes the most frequent of them */
    LLVMMetadataRef origin; /* the line in the program that this call comes from, or NULL */
};

/* A loop whose rounds have become work-items: see uncoarsen.c. */
struct lw_fine_axis {
    const struct lw_formula *count, *are_apart;
    int dimension; /* of the launch, that they are fused with; or -1 if they are a new dimension 0 */
    double rounds; /* the count, which is a guess unless they are fused */
};

struct lw_fine_range {
    bool is_wanted;
    unsigned axis_count;
    struct lw_fine_axis axes[2];         /* the outer loop first */
    const struct lw_formula *row_length; /* if dimension 0 has then become two: see unflatten.c; or NULL */
};

/* The loops whose elements are tiled in place of the range: see spread_loops.c. */
struct lw_spread {
    bool is_wanted;
    struct lw_spread_axis {
        /* A formula of each for every loop that a work-item may come to; none in a dimension that stays as it is. */
        struct lw_list counts, tests;
    } axes[3];
};

static inline bool lw_has_added_dimension(const struct lw_fine_range *fine)
{
    return fine->axis_count && fine->axes[fine->axis_count - 1].dimension < 0;
}

struct lw_unit {
    const struct lw_job *job;
    const struct lw_variant *variant;
    const struct lw_target *target;
    const struct lw_costs *costs;
    unsigned lanes; /* the widest vector of work-items that the launch allows, and the size of a sub-group */
    struct lw_pool *pool;
    bool refused;                /* the kernel is past a limit, and the log says which */
    bool asserts;                /* LANEWISE_ASSERT is set */
    unsigned form;               /* enum lw_ir_form */
    lw_optimization_set applied; /* those that have changed the code */

    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMTargetDataRef layout;
    LLVMBuilderRef builder;
    LLVMTypeRef i1, i8, i32, i64, f32, f64, pointer, nothing;
    struct lw_map primitives; /* from a declaration to its row in the table */

    unsigned passes_run;
    LLVMValueRef kernel;
    uint32_t flags;         /* enum lw_code_flag */
    uint32_t local_size[3]; /* zeros if unknown or groupless */

    struct lw_candidate request; /* the plan that is asked for */
    struct lw_list candidates;   /* see candidates.c */
    struct lw_remark scalar_place;
    const char *scalar_reason;  /* why the kernel runs at width 1 though the launch allows lanes, or NULL */
    bool is_on_trial;           /* it is lowered into lanes, but may yet run at width 1 */
    bool keeps_vectors;         /* see vectorize/own_vectors.c */
    bool is_loop_body;          /* the "kernel" is one: see loop_lanes.c */
    unsigned trial_dimension;   /* of the lanes, as the passes before the plan take it */
    unsigned usual_extent;      /* of such a loop or of merged groups, or 0 */
    double cycles_at_width_1;   /* if another trial has found them; or 0 */
    double loop_share;          /* at width 1, its time with its own loops in lanes over that without; or 0 */
    bool is_sprawling;          /* see analysis/inlining.h */
    double packing;             /* at width 1, its time with its own vectors over that without; 0 if it has none */
    struct lw_map cycles_alone; /* the cost model's memory, by function */
    double repeats;             /* how often the plan's work is done for a work-item of the launch */
    double cycles;              /* of the chosen plan for a work-item, if it was on trial; or 0 */
    unsigned merged_groups;     /* the most that run as one; see merge_groups.c. Then local_size[0] is 0 ... */
    unsigned member_row;        /* ... and this is what it was */
    bool has_barriers;          /* or pauses */
    bool is_blocked;            /* its barrier is that of block_loops.c */
    bool is_packed;             /* and the lanes must lie along dimension 0: see pack_operands.c */
    bool has_sub_groups;
    bool groupless;         /* nothing tells the kernel where groups begin and end */
    bool linear;            /* the work-item loop runs over the linear local id */
    bool tracked;           /* work-items may disagree on the next region, so each remembers its own */
    bool waits;             /* a work-item may spin until another stores something */
    bool has_large_private; /* a variable's copies together may be too large for 32-bit indices */
    unsigned pauses;        /* the regions from 1 up to this one begin at a pause or a meeting */
    unsigned most_results;  /* components of a wide function's result; each has its index plus a multiple of this */
    uint64_t result_bytes;  /* of the largest such component */
    uint64_t local_bytes, item_bytes;
    struct lw_list callees;    /* struct lw_callee, each after its callers; none at width 1 */
    struct lw_map callee_of;   /* from a function */
    struct lw_list regions;    /* functions with the kernel's parameters; the first is where it starts */
    struct lw_list kept_types; /* of the values that a group keeps once between regions */
    struct lw_spread spread;
    struct lw_fine_range fine;
    struct lw_plan *plan;
    struct lw_frame *frame;
    struct lw_code code;
    struct lw_tier tier;
    struct lw_buffer summary; /* owned; the plan in words, for the log */
};

/* Sets what the builders of ir.h need. The caller disposes of `builder`. */
void lw_open_unit(struct lw_unit *unit, LLVMModuleRef module, LLVMTargetDataRef layout, struct lw_pool *pool);
/* The most lanes that a vector of work-items will have. */
unsigned lw_width(const struct lw_unit *unit);
/* Whether the plan is for another range than the launch has. */
bool lw_is_refined(const struct lw_unit *unit);
/* The most work-items that a group can have. */
uint64_t lw_group_items(const struct lw_unit *unit);

bool lw_is_enabled(const struct lw_unit *unit, enum lw_optimization optimization);
/* The last condition before an optimization changes the code: lw_is_enabled, and a note in the log if so. */
bool lw_apply(struct lw_unit *unit, enum lw_optimization optimization);

/* Ends the compilation after the pass at hand. */
void lw_refuse(struct lw_unit *unit, const char *format, ...) LW_PRINTF(2, 3);

/* Checks one of the compiler's invariants under LANEWISE_ASSERT, which the tests set. */
#define lw_assert(unit, condition, invariant) \
    ((unit)->asserts && !(condition) ? lw_report_broken(unit, invariant) : (void)0)
void lw_report_broken(struct lw_unit *unit, const char *invariant);
