/* How a kernel enqueues others. A block is a kernel whose first argument points to what it has captured, and whose
 * others are local memory. It is named by its index among the program's blocks. This header is also compiled as
 * OpenCL C. */
#pragma once

/* OpenCL C's ndrange_t. A local size of zeros leaves the choice to the driver. */
struct lw_ndrange {
    unsigned dimensions;
    unsigned long offset[3], global_size[3], local_size[3];
};

/* Stands for the block of a marker. */
enum { LW_NO_BLOCK = -1 };

/* What lw_launch.ask does with its handle, number and pointer. Events and queues are positive handles. */
enum lw_question {
    LW_DEFAULT_QUEUE,
    LW_CREATE_EVENT,
    LW_IS_EVENT, /* the handle is an event from here on */
    LW_RETAIN_EVENT,
    LW_RELEASE_EVENT,
    LW_SET_EVENT,        /* to the status in the number */
    LW_PROFILE_EVENT,    /* into the two words at the pointer */
    LW_BLOCK_GROUP_SIZE, /* the handle is a block from here on */
    LW_BLOCK_MULTIPLE,
    LW_BLOCK_MOST_SUB_GROUPS,
    LW_BLOCK_SIZE_FOR,   /* the local size that has the number of sub-groups, or 0 */
    LW_BLOCK_SUB_GROUP,  /* the largest, in the struct lw_ndrange at the pointer */
    LW_BLOCK_SUB_GROUPS, /* their count in one of its groups */
};

/* OpenCL C's codes. */
enum lw_enqueue_error {
    LW_NO_ROOM_FOR_LOCALS = -5,
    LW_BAD_LOCAL_SIZE = -51,
    LW_BAD_WAIT_LIST = -57,
    LW_NO_ROOM_FOR_EVENT = -100,
    LW_BAD_QUEUE = -102,
    LW_BAD_RANGE = -160,
    LW_QUEUE_IS_FULL = -161,
};
