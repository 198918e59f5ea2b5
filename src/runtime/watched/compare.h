/* Compares what a launch wrote with what its reference wrote, as values of the arguments' types. */
#pragma once

#include "runtime/watched/replica.h"

struct lw_difference {
    uint32_t argument; /* or the count of arguments, for the program's variables */
    uint64_t offset;   /* of the first value that differs */
    uint64_t values;   /* that differ in this argument; 0 if nothing differs anywhere */
    char actual[48], expected[48];
};

/* With `actual` NULL, it compares the launch's own memory. */
struct lw_difference lw_compare(const struct lw_kernel_run *run, const struct lw_replica *actual,
                                const struct lw_replica *expected);
