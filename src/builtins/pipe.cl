/* Pipes, under the names that Clang calls. Each function ends with the size and the alignment of a packet. */
#include "abi/pipe.h"
#include "builtins/builtin.h"

typedef global struct lw_pipe_shape *shape;
typedef private struct ocl_reserveid *reservation;

/* A volatile read, so that a loop which tries until there is room or a packet is seen to wait. */
LW_HELPER uint packet_bytes(shape p)
{
    return ((volatile global struct lw_pipe_shape *)p)->packet_bytes;
}

LW_HELPER ulong reserve(shape p, uint operation, uint count, uint bytes)
{
    return bytes <= packet_bytes(p) ? lw_use_pipe(p, operation, count) : LW_NO_RESERVATION;
}

LW_HELPER bool holds(ulong reserved, uint index)
{
    return reserved != LW_NO_RESERVATION && index < reserved >> 32;
}

LW_HELPER global char *packet(shape p, ulong reserved, uint index)
{
    ulong slot = (ulong)(uint)reserved + index;
    return (global char *)p + LW_PIPE_PACKETS + (slot < p->capacity ? slot : slot - p->capacity) * p->packet_bytes;
}

LW_BUILTIN bool is_valid_reserve_id(reservation reserved)
{
    return (ulong)reserved != LW_NO_RESERVATION;
}

int __read_pipe_4(shape p, reservation reserved, uint index, void *to, uint bytes, uint)
{
    if (!holds((ulong)reserved, index))
        return -1;
    __builtin_memcpy(to, packet(p, (ulong)reserved, index), bytes);
    return 0;
}

int __write_pipe_4(shape p, reservation reserved, uint index, const void *from, uint bytes, uint)
{
    if (!holds((ulong)reserved, index))
        return -1;
    __builtin_memcpy(packet(p, (ulong)reserved, index), from, bytes);
    return 0;
}

/* The status of a single packet is that of its commit. Otherwise LLVM moves the commit out of a loop that tries again,
 * and a lane which has succeeded holds its slot for as long as the others wait for it. */
#define DIRECTION(verb, VERB, access) \
    reservation __reserve_##verb##_pipe(shape p, uint count, uint bytes, uint) \
    { \
        return (reservation)reserve(p, LW_RESERVE_##VERB, count, bytes); \
    } \
    void __commit_##verb##_pipe(shape p, reservation reserved, uint, uint) \
    { \
        lw_use_pipe(p, LW_COMMIT_##VERB, (ulong)reserved); \
    } \
    int __##verb##_pipe_2(shape p, void *value, uint bytes, uint alignment) \
    { \
        ulong reserved = reserve(p, LW_RESERVE_##VERB, 1, bytes); \
        __##verb##_pipe_4(p, (reservation)reserved, 0, value, bytes, alignment); \
        return lw_use_pipe(p, LW_COMMIT_##VERB, reserved); \
    } \
    uint __get_pipe_num_packets_##access(shape p, uint, uint) \
    { \
        return packet_bytes(p) ? lw_use_pipe(p, LW_COUNT_PACKETS, 0) : 0; \
    } \
    uint __get_pipe_max_packets_##access(shape p, uint, uint) \
    { \
        return p->capacity; \
    } \
    TOGETHER(work_group, verb, VERB, lw_local_linear_id(), lw_barrier) \
    TOGETHER(sub_group, verb, VERB, lw_lane(), lw_lane_barrier)

#define TOGETHER(group, verb, VERB, rank, barrier) \
    reservation __##group##_reserve_##verb##_pipe(shape p, uint count, uint bytes, uint) \
    { \
        return (reservation)group##_broadcast(rank == 0 ? reserve(p, LW_RESERVE_##VERB, count, bytes) : 0, 0); \
    } \
    void __##group##_commit_##verb##_pipe(shape p, reservation reserved, uint, uint) \
    { \
        barrier(); \
        if (rank == 0) \
            lw_use_pipe(p, LW_COMMIT_##VERB, (ulong)reserved); \
    }

DIRECTION(read, READ, ro)
DIRECTION(write, WRITE, wo)
