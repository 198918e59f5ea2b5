/* The state of one kernel on its way through the pipeline. */
#pragma once

#include "abi/launch.h"
#include "compiler/ir/pool.h"
#include "compiler/pipeline.h"
#include "cpu/variant.h"

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>

enum lw_address_space { LW_SPACE_PRIVATE, LW_SPACE_GLOBAL, LW_SPACE_CONSTANT, LW_SPACE_LOCAL };

/* What a region returns when the work-item has ended; otherwise it returns the index of the next region. */
enum { LW_KERNEL_END = 0x7fffffff };

struct lw_unit {
    const struct lw_job *job;
    const struct lw_variant *variant;
    struct lw_pool *pool;
    bool refused; /* the kernel is past a limit, and the log says which */
    bool asserts; /* LANEWISE_ASSERT is set */

    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMTargetDataRef layout;
    LLVMBuilderRef builder;
    LLVMTypeRef i1, i8, i32, i64, f32, f64, pointer, nothing;
    struct lw_map primitives; /* from a declaration to its row in the table */

    LLVMValueRef kernel;
    uint32_t flags;         /* enum lw_code_flag */
    uint32_t local_size[3]; /* zeros if unknown or groupless */
    unsigned lanes;         /* the widest vector of work-items, and the size of a sub-group */

    bool has_barriers, has_sub_groups;
    bool groupless;         /* nothing tells the kernel where groups begin and end */
    bool linear;            /* the work-item loop runs over the linear local id */
    bool tracked;           /* work-items may disagree on the next region, so each remembers its own */
    bool waits;             /* a work-item may spin until another stores something */
    bool has_large_private; /* a variable's copies together may be too large for 32-bit indices */
    bool takes_turns;       /* sub-groups may wait for each other, so each runs the whole kernel on its own stack */
    uint64_t local_bytes, item_bytes;
    struct lw_list regions;    /* functions with the kernel's parameters; the first is where it starts */
    struct lw_list pieces;     /* after polish: the kernel, and the functions that a huge one was divided into */
    struct lw_list kept_types; /* of the values that a group keeps once between regions */
    struct lw_code code;
};

/* Ends the compilation after the pass at hand. */
void lw_refuse(struct lw_unit *unit, const char *format, ...) LW_PRINTF(2, 3);

/* Checks one of the compiler's invariants under LANEWISE_ASSERT, which the tests set. */
#define lw_assert(unit, condition, invariant) \
    ((unit)->asserts && !(condition) ? lw_report_broken(unit, invariant) : (void)0)
void lw_report_broken(struct lw_unit *unit, const char *invariant);
