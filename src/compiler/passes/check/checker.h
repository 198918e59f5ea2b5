/* What the checks of check-bounds know of the function at hand, after inlining and SROA. */
#pragma once

#include "abi/diagnostics/check.h"
#include "compiler/passes/check/bounds.h"
#include "compiler/passes/check/checks.h"

/* A load, store or atomic, a fill, or one side of a copy. */
struct lw_access_at {
    LLVMValueRef instruction, bytes;
    unsigned operand;   /* that holds the pointer */
    unsigned alignment; /* that the source promises */
    enum lw_access kind;
    bool is_quiet; /* it cannot be part of a race */
    bool is_peek;  /* a plain read that an atomic operation on the same place then confirms */
};

struct lw_checker {
    struct lw_unit *unit;
    struct lw_map own_counts; /* from a kept function to how many parameters it had before */
    unsigned most_parameters;
    struct lw_list origins;     /* the records of struct lw_origins, without the first */
    LLVMValueRef origins_table; /* stands in for that until all are known */
    bool has_fences;            /* here, or in a function that was checked before */

    LLVMValueRef function;
    /* Both without what the checks add. Each instruction comes after those that dominate it. */
    struct lw_list instructions, accesses;
    struct lw_pointer_bounds *bounds;
    /* A variable of the kernel that all functions share. It begins with a flag, by which a kept function ends the
     * work-item. Then come slots, in which values travel to the runtime and shadows between functions. */
    LLVMValueRef mailbox;
};

enum { LW_SLOT_BYTES = 128 }; /* of the largest value */

struct lw_list lw_find_accesses(struct lw_unit *unit, const struct lw_list *instructions);
LLVMValueRef lw_checked_pointer(const struct lw_access_at *access);
unsigned lw_own_parameters(const struct lw_checker *checker, LLVMValueRef function);

LLVMValueRef lw_build_mailbox(const struct lw_checker *checker);
/* Room for a value, and then for an origin. There is a slot for each parameter, and at least one. */
LLVMValueRef lw_build_slot(const struct lw_checker *checker, unsigned index);
LLVMValueRef lw_build_address(struct lw_unit *unit, LLVMValueRef pointer);
/* The enum lw_memory_kind that a pointer leads to. It is LW_MEMORY_NONE if that cannot be told. */
LLVMValueRef lw_build_memory_kind(const struct lw_checker *checker, LLVMValueRef pointer, LLVMValueRef before);

/* check_races.c. The accesses are classified before any check has become a user of their pointers. */
void lw_classify_accesses(struct lw_checker *checker);
void lw_check_races(const struct lw_checker *checker);
/* check_unset.c */
void lw_check_unset(struct lw_checker *checker);
void lw_finish_unset(const struct lw_checker *checker);
/* check_tolerated.c */
void lw_check_tolerated(const struct lw_checker *checker);
