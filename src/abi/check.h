/* What code that was made with LW_CODE_CHECKED asks of the runtime, through lw_launch.checks. */
#pragma once

#include "abi/launch.h"

enum lw_access { LW_ACCESS_READ, LW_ACCESS_WRITE, LW_ACCESS_ATOMIC };
enum lw_memory_kind { LW_MEMORY_PRIVATE, LW_MEMORY_GLOBAL, LW_MEMORY_CONSTANT, LW_MEMORY_LOCAL, LW_MEMORY_NONE };

/* An access or a barrier in the source. */
struct lw_check_site {
    uint32_t line;  /* 0 if unknown */
    int32_t access; /* enum lw_access */
    char file[];
};

enum { LW_NO_ARGUMENT = -1 };

/* What a pointer was derived from: an argument, a variable, or NULL, whose memory is LW_MEMORY_NONE. */
struct lw_check_object {
    uint32_t memory; /* enum lw_memory_kind */
    int32_t argument;
    char name[];
};

/* A pointer that lies `offset` bytes into an object of `size` bytes. */
struct lw_extent {
    uint64_t offset, size;
};

/* No offset that a kernel adds leads out of this. */
#define LW_BOUNDLESS ((struct lw_extent){UINT64_C(1) << 62, UINT64_C(1) << 63})

/* x, y and z are the work-item's global id. */
struct lw_checks {
    const struct lw_extent *extents; /* of each argument, and then of the program's variables */
    /* For a pointer of unknown origin: whether the bytes lie in global or constant memory that the launch may use. */
    int (*may_touch)(const struct lw_launch *launch, const char *address, uint64_t bytes);
    /* The access is not made, and the work-item ends. Without an object, `offset` is the address. */
    void (*refuse)(const struct lw_launch *launch, const struct lw_check_site *site,
                   const struct lw_check_object *object, int64_t offset, uint64_t bytes, uint64_t size, uint64_t x,
                   uint64_t y, uint64_t z);
    /* The work-item is at a barrier or, with no site, at its end. Returns 0 if it must end because others are not. */
    int (*arrive)(const struct lw_launch *launch, const struct lw_check_site *site, uint64_t x, uint64_t y, uint64_t z);
};
