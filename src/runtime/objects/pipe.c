/* A position counts all the packets that have ever passed, so it never repeats; its slot is that modulo the capacity.
 * Each end of a pipe has reserved up to one position, and committed all before another. A run that is committed out of
 * turn leaves its end in the mark of its first slot, for whoever commits the run before it. */
#include "runtime/objects/pipe.h"

#include "support/macros.h"

#include <stdalign.h>
#include <string.h>
#include <xxhash.h>

enum side { READING, WRITING };

struct pipe {
    struct lw_pipe_shape shape;
    struct end {
        alignas(64) _Atomic uint64_t reserved;
        _Atomic uint64_t committed;
    } ends[2];
};

static uint64_t marks_offset(struct lw_pipe_shape shape)
{
    return LW_PIPE_PACKETS + LW_ROUND_UP((uint64_t)shape.packet_bytes * shape.capacity, sizeof(uint64_t));
}

uint64_t lw_pipe_bytes(struct lw_pipe_shape shape)
{
    return marks_offset(shape) + 2 * sizeof(uint64_t) * shape.capacity;
}

cl_mem lw_pipe_new(cl_context context, cl_mem_flags flags, struct lw_pipe_shape shape)
{
    _Static_assert(sizeof(struct pipe) <= LW_PIPE_PACKETS, "the packets follow the counters");
    /* New storage holds zeros. */
    cl_mem memory = lw_memory_new(context, CL_MEM_OBJECT_PIPE, flags, lw_pipe_bytes(shape), NULL);
    if (memory) {
        lw_memory_prepare(memory, memory->data, memory->size, LW_NEEDS_LITTLE);
        memcpy(memory->data, &shape, sizeof shape);
    }
    return memory;
}

static uint64_t reserve(struct pipe *pipe, enum side side, uint64_t count)
{
    uint64_t capacity = pipe->shape.capacity, start = pipe->ends[side].reserved;
    do {
        if (start + count > pipe->ends[!side].committed + (side == WRITING ? capacity : 0))
            return LW_NO_RESERVATION;
    } while (!atomic_compare_exchange_weak(&pipe->ends[side].reserved, &start, start + count));
    return count << 32 | start % capacity;
}

/* An open run lies less than one round past what is committed. A mark from an earlier round is not past that. */
static void commit(struct pipe *pipe, enum side side, uint64_t reservation)
{
    uint64_t capacity = pipe->shape.capacity, slot = (uint32_t)reservation, count = reservation >> 32;
    if (reservation == LW_NO_RESERVATION || !count || slot >= capacity)
        return;
    _Atomic uint64_t *marks = (_Atomic uint64_t *)((char *)pipe + marks_offset(pipe->shape)) + side * capacity;
    uint64_t done = pipe->ends[side].committed;
    marks[slot] = done + (slot + capacity - done % capacity) % capacity + count;
    done = pipe->ends[side].committed;
    for (uint64_t next; (next = marks[done % capacity]) > done;)
        if (atomic_compare_exchange_strong(&pipe->ends[side].committed, &done, next))
            done = next;
}

static uint64_t count_packets(const struct pipe *pipe)
{
    uint64_t taken = pipe->ends[READING].reserved;
    return LW_MIN(pipe->ends[WRITING].committed - taken, pipe->shape.capacity);
}

uint64_t lw_use_pipe(const struct lw_launch *launch, void *memory, uint32_t operation, uint64_t operand)
{
    (void)launch;
    if (operation == LW_RESERVE_READ || operation == LW_RESERVE_WRITE)
        return reserve(memory, operation == LW_RESERVE_READ ? READING : WRITING, operand);
    if (operation == LW_COUNT_PACKETS)
        return count_packets(memory);
    commit(memory, operation == LW_COMMIT_READ ? READING : WRITING, operand);
    return operand == LW_NO_RESERVATION ? UINT64_MAX : 0;
}

bool lw_pipe_is_full(const void *memory)
{
    const struct pipe *pipe = memory;
    return count_packets(pipe) == pipe->shape.capacity;
}

uint64_t lw_pipe_hash(const void *memory)
{
    const struct pipe *pipe = memory;
    uint64_t sum = 0, bytes = pipe->shape.packet_bytes;
    for (uint64_t i = 0, count = count_packets(pipe); i < count; i++) {
        uint64_t slot = (pipe->ends[READING].reserved + i) % pipe->shape.capacity;
        sum += XXH3_64bits((const char *)memory + LW_PIPE_PACKETS + slot * bytes, bytes);
    }
    return sum;
}
