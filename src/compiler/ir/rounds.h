/* Loops whose rounds are independent, and so can run side by side like work-items. */
#pragma once

#include "compiler/ir/coarse_loops.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { LW_MOST_COUNTERS = 16 };

/* The instructions that compute these stand at the end of the loop's preheader. */
struct lw_rounds {
    LLVMValueRef count;     /* 32 bits: the rounds that run to their end; 0 where a test at run time has failed */
    LLVMValueRef untested;  /* the same in 64 bits, before those tests; not set for fixed rounds */
    uint64_t most_repeats;  /* of a loop that is entered; set for fixed rounds only */
    bool are_all;           /* none begins after them, and the loop leaves no value behind */
    unsigned counter_count; /* the header's phis, in their order */
    LLVMValueRef steps[LW_MOST_COUNTERS];
};

struct lw_dependences;
/* Whether two roots may lead into one object. */
typedef bool lw_may_share(void *context, LLVMValueRef a, LLVMValueRef b);

/* The function's accesses must be indexed (ir/indexed.h), and it must be as lw_normalize leaves it. */
struct lw_dependences *lw_open_dependences(LLVMValueRef function, lw_may_share *may_share, void *context);
void lw_close_dependences(struct lw_dependences *dependences);

/* Whether rounds less than `window` apart touch different memory wherever one of them writes, or a test at run time can
 * tell. The loop may hold no call that touches memory. The control flow must be as it was when they were opened. */
bool lw_count_independent_rounds(struct lw_dependences *dependences, LLVMBasicBlockRef header, unsigned window,
                                 struct lw_rounds *rounds);

/* The same for all of `count` rounds, with accesses as they come, into arguments below 2 GiB. Returns the test, at the
 * end of the preheader, if it holds for any usual layout of an array; or NULL. With `is_fixed`, which may be NULL, it
 * also holds where arguments that may overlap are equal. */
LLVMValueRef lw_test_rounds(LLVMBasicBlockRef header, lw_may_share *may_share, lw_is_fixed_value *is_fixed,
                            void *context, LLVMValueRef count);

/* Computes in the preheader how often the loop goes round again; or returns NULL. */
LLVMValueRef lw_count_repeats(LLVMBasicBlockRef header);

/* Whether the kernel's arguments alone say how many rounds the loop has, if it is entered. Then `count` has 64 bits and
 * follows the variables of the entry block, and a step is NULL for a phi that is no counter. */
bool lw_count_fixed_rounds(LLVMBasicBlockRef header, struct lw_rounds *rounds);

#ifdef __cplusplus
}
#endif
