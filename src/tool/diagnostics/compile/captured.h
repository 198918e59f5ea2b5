/* The code that the launches of a capture get, without running them. */
#pragma once

#include "abi/kernel_info.h"
#include "abi/message.h"
#include "cpu/variant.h"

struct lw_captured_code {
    uint64_t launch; /* the first that gets it */
    const struct lw_kernel_info *kernel;
    struct lw_bytes bitcode;
    struct lw_specialization specialization;
    struct lw_bytes header_roots; /* see lw_path_as_captured */
};

struct lw_capture_walk {
    const char *directory, *kernel; /* the second may be NULL */
    const struct lw_variant *variant;
    uint32_t flags; /* for the requests that build the programs */
    struct lw_buffer *log;
    bool (*take)(void *state, const struct lw_captured_code *code);
    void *state;
};

/* Hands `take` each distinct code once. False if that, a build or the reading of a file has failed. */
bool lw_walk_capture(const struct lw_capture_walk *walk);

/* The end of a header's path that the application knew, without the temporary directory. */
const char *lw_path_as_captured(const struct lw_captured_code *code, const char *path);
