/* The memory of a captured launch, on the device. */
#pragma once

#include "runtime/diagnostics/capture/record.h"
#include "tool/diagnostics/replay/device.h"
#include "tool/diagnostics/replay/pointers.h"

struct lw_placed_block {
    unsigned char *storage, *host; /* the first is owned; the second is aligned as the application's memory was */
    unsigned char *svm;            /* owned, if it is shared virtual memory */
    cl_mem buffer;                 /* owned; of the whole block, if an object has needed it */
    unsigned object_count;
    bool is_in_place; /* its objects are made on `host` or `svm`, since they could not lie so in one buffer */
};

struct lw_placed_memory {
    struct lw_replay_device *device;
    const struct lw_saved_launch *launch;
    struct lw_placed_block *blocks; /* owned */
    cl_mem *objects;                /* owned, and each of them */
    struct lw_relocation to_device, to_application;
};

/* `before` has the contents of each block. False, with the device's failure; free the memory either way. */
bool lw_place_memory(struct lw_placed_memory *memory, struct lw_replay_device *device,
                     const struct lw_saved_launch *launch, const struct lw_buffer *before);
/* Reads every block into its `host`, with pointers as they would be in the application. */
bool lw_fetch_memory(struct lw_placed_memory *memory);
void lw_placed_memory_free(struct lw_placed_memory *memory);
