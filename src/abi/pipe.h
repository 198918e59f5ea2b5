/* A pipe's memory, which holds all its state. The runtime hands out and takes back runs of slots; kernels move the
 * packets. This header is also compiled as OpenCL C. */
#pragma once

/* The start of a pipe. The packets lie at LW_PIPE_PACKETS, and what follows them is the runtime's, as is the rest. */
struct lw_pipe_shape {
    unsigned packet_bytes, capacity;
};

enum { LW_PIPE_PACKETS = 256 };

/* What lw_launch.use_pipe does with its operand. A reservation has its first slot in the low half and its count of
 * packets in the high half, or is LW_NO_RESERVATION. */
enum lw_pipe_operation {
    LW_RESERVE_READ, /* takes a count, and gives a reservation */
    LW_RESERVE_WRITE,
    LW_COMMIT_READ, /* takes a reservation, and gives 0 if it is valid and -1 if not */
    LW_COMMIT_WRITE,
    LW_COUNT_PACKETS,
};

#define LW_NO_RESERVATION (~0UL)
