/* Pipes: rings of packets, which kernels on any threads reserve and commit in any order, with no lock. */
#pragma once

#include "abi/launch.h"
#include "abi/pipe.h"
#include "runtime/objects/memory.h"

/* Only the packet's size is a real limit. */
enum { LW_MAX_PIPE_ARGUMENTS = 32, LW_MAX_PIPE_RESERVATIONS = 32, LW_MAX_PACKET_BYTES = 64 << 10 };

static inline bool lw_is_pipe(cl_mem memory)
{
    return memory && lw_is(memory, LW_MEMORY) && memory->type == CL_MEM_OBJECT_PIPE;
}

uint64_t lw_pipe_bytes(struct lw_pipe_shape shape);
/* NULL if memory runs out. */
cl_mem lw_pipe_new(cl_context context, cl_mem_flags flags, struct lw_pipe_shape shape);

/* For lw_launch.use_pipe. */
uint64_t lw_use_pipe(const struct lw_launch *launch, void *memory, uint32_t operation, uint64_t operand);

/* Of the memory of a pipe that no kernel is using. The hash is the same for the same packets in any order. */
bool lw_pipe_is_full(const void *memory);
uint64_t lw_pipe_hash(const void *memory);
