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

/* What an access is to the search for races. */
enum lw_touch_trait {
    LW_TOUCH_WRITES = 1 << 0,
    LW_TOUCH_ATOMIC = 1 << 1,
    LW_TOUCH_RELEASES = 1 << 2,
};

/* An origin says where an unset value comes from: its low half is the index of the variable's lw_check_object, and its
 * high half that of the lw_check_site that first read it, or 0 if none has yet. */
enum { LW_ORIGIN_SITE_SHIFT = 32, LW_ORIGIN_BITS = 56 };

struct lw_origins {
    uint64_t count;
    const void *records[]; /* the first is NULL */
};

enum lw_unset_use { LW_USE_BRANCH, LW_USE_ADDRESS, LW_USE_STORE, LW_USE_PRINT, LW_USE_VOTE };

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

    /* With LW_CODE_RACES. `memory` is an enum lw_memory_kind; only global and local memory count. */

    /* Before an access, but after a fill or a move. `value` points to what a plain write stores. */
    void (*touch)(const struct lw_launch *launch, const struct lw_check_site *site,
                  const struct lw_check_object *object, int64_t offset, uintptr_t address, uint64_t bytes,
                  const unsigned char *value, uint32_t memory, uint32_t traits, uint64_t x, uint64_t y, uint64_t z);
    /* After an atomic operation whose result is used. */
    void (*acquire)(const struct lw_launch *launch, uint32_t memory, uint64_t x, uint64_t y, uint64_t z);
    /* At a sub-group's barrier or function. */
    void (*meet)(const struct lw_launch *launch, uint64_t x, uint64_t y, uint64_t z);

    /* With LW_CODE_UNSET. Each byte of private and local memory has a shadow: a mask of its unset bits, and their
     * origin. */

    /* Returns the origin of the first unset byte. */
    uint64_t (*load_shadow)(const struct lw_launch *launch, uintptr_t address, uint64_t bytes, unsigned char *masks);
    void (*store_shadow)(const struct lw_launch *launch, uintptr_t address, uint64_t bytes, const unsigned char *masks,
                         uint64_t origin);
    void (*fill_shadow)(const struct lw_launch *launch, uintptr_t address, uint64_t bytes, uint32_t mask,
                        uint64_t origin);
    /* `from` is 0 for memory that has no shadow. */
    void (*copy_shadow)(const struct lw_launch *launch, uintptr_t to, uint64_t bytes, uintptr_t from);
    /* The site's `access` is an enum lw_unset_use. */
    void (*use_unset)(const struct lw_launch *launch, const struct lw_check_site *site,
                      const struct lw_origins *origins, uint64_t origin, uint64_t x, uint64_t y, uint64_t z);

    /* With LW_CODE_NOTES. */

    void (*misalign)(const struct lw_launch *launch, const struct lw_check_site *site,
                     const struct lw_check_object *object, int64_t offset, uintptr_t address, uint64_t bytes,
                     uint64_t alignment, uint64_t x, uint64_t y, uint64_t z);
    /* The site's `access` is the operator's character. */
    void (*overflow)(const struct lw_launch *launch, const struct lw_check_site *site, int64_t left, int64_t right,
                     uint64_t bytes, uint64_t x, uint64_t y, uint64_t z);
};
