/* Compares what a launch wrote with what its reference wrote, as values of the arguments' types. */
#pragma once

#include "runtime/diagnostics/replica.h"

struct lw_difference {
    uint32_t argument; /* or the count of arguments, for the program's variables; or more, for other memory */
    uint64_t offset;   /* of the first value that differs */
    uintptr_t address; /* of its first byte that does, in the launch's own memory */
    uint64_t values;   /* that differ in this argument; 0 if nothing differs anywhere */
    bool is_rounding;  /* they are all floating-point numbers that differ in their last bits */
    bool is_floating, is_untyped; /* the second: a typedef or a struct, which is compared as words */
    double error, scale;          /* the largest difference between numbers, and the largest of those that differ */
    double rounding;              /* the largest error that counts as that */
    char actual[48], expected[48];
};

/* Gives the first argument that differs by more than rounding, if one does. With `actual` NULL, it compares the
 * launch's own memory. */
struct lw_difference lw_compare(const struct lw_kernel_run *run, const struct lw_replica *actual,
                                const struct lw_replica *expected);

/* The same for plain memory, as values of a type that is named as an argument's is. Numbers that differ by less
 * than `allowance` count as equal. */
struct lw_difference lw_compare_values(const char *type_name, const void *actual, const void *expected, size_t size,
                                       double allowance);
