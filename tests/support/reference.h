/* Runs a kernel that was built for the host, one work-item at a time. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { MAX_ARGUMENTS = 28 };

/* Unused dimensions have sizes of 1. */
struct reference_launch {
    void *kernel;
    uintptr_t arguments[MAX_ARGUMENTS]; /* pointers and integers */
    size_t size[3], local_size[3], offset[3];
    size_t sub_group_size;
};

void reference_run(const struct reference_launch *launch);
