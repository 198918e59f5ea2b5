#include "runtime/launch/scratch.h"

#include "runtime/base/thread.h"
#include "runtime/launch/tiling.h"

#include <pthread.h>
#include <stddef.h>
#include <sys/mman.h>
#include <ucontext.h>

/* Only the pages that kernels touch cost memory. */
enum { GROWTH_BYTES = 1 << 20 };

struct mapping {
    char *start;
    size_t size;
};

static _Thread_local struct mapping own;
static pthread_key_t at_thread_exit;
static bool has_key;

static void unmap(void *data)
{
    struct mapping *mapping = data;
    if (mapping->start)
        munmap(mapping->start, mapping->size);
    *mapping = (struct mapping){0};
}

static void create_key(void)
{
    has_key = pthread_key_create(&at_thread_exit, unmap) == 0;
}

static bool grow(struct mapping *mapping, size_t size)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_key);
    if (!has_key || pthread_setspecific(at_thread_exit, mapping) != 0)
        return false;
    unmap(mapping);
    size = LW_ROUND_UP(size, GROWTH_BYTES);
    void *start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return false;
    *mapping = (struct mapping){start, size};
    return true;
}

uint64_t lw_private_bytes(const struct lw_code *code, const struct lw_launch *launch)
{
    return code->private_bytes +
           code->item_bytes * (lw_volume(launch->tile_size) * code->merged_groups + LW_SPARE_ITEMS);
}

struct call {
    const struct lw_code *code;
    const struct lw_launch *launch;
    void *local_memory, *private_memory;
    uint64_t first, end;
};

static _Thread_local const struct call *pending;

static void run_pending(void)
{
    pending->code->run(pending->launch, pending->local_memory, pending->private_memory, pending->first, pending->end);
}

static void run_on_stack(const struct call *call, void *stack, size_t size)
{
    ucontext_t caller, kernel;
    getcontext(&kernel);
    kernel.uc_stack = (stack_t){.ss_sp = stack, .ss_size = size};
    kernel.uc_link = &caller;
    makecontext(&kernel, run_pending, 0);
    pending = call;
    swapcontext(&caller, &kernel);
    pending = NULL;
}

/* On a stack of `stack_bytes`, unless that is 0. */
static bool run(const struct lw_code *code, const struct lw_launch *launch, uint64_t first, uint64_t end,
                size_t stack_bytes)
{
    size_t local_at = LW_SCRATCH_MARGIN * code->merged_groups;
    size_t private_at =
        2 * local_at + LW_ROUND_UP(launch->local_bytes, LW_ALIGNMENT) * code->merged_groups + LW_SCRATCH_MARGIN;
    size_t size = private_at + lw_private_bytes(code, launch) + LW_SCRATCH_MARGIN;
    struct mapping *mapping = &own;
    if (size + stack_bytes > mapping->size && !grow(mapping, size + stack_bytes))
        return false;
    char *local_memory = mapping->start + local_at, *private_memory = mapping->start + private_at;
    if (code->flushes_subnormals)
        lw_float_state_flush();
    if (stack_bytes)
        run_on_stack(&(struct call){code, launch, local_memory, private_memory, first, end}, mapping->start + size,
                     stack_bytes);
    else
        code->run(launch, local_memory, private_memory, first, end);
    if (code->flushes_subnormals)
        lw_float_state_reset();
    return true;
}

bool lw_run_with_scratch(const struct lw_code *code, const struct lw_launch *launch, uint64_t first, uint64_t end)
{
    bool needs_stack = code->stack_bytes > LW_KERNEL_STACK_BYTES;
    return run(code, launch, first, end, needs_stack ? code->stack_bytes : 0);
}

bool lw_run_on_any_thread(const struct lw_code *code, const struct lw_launch *launch)
{
    unsigned float_state = lw_float_state_reset();
    bool ran = run(code, launch, 0, lw_volume(launch->tile_count), code->stack_bytes + LW_KERNEL_STACK_BYTES);
    lw_float_state_restore(float_state);
    return ran;
}
