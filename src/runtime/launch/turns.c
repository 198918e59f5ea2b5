#include "runtime/launch/turns.h"

#include "runtime/base/thread.h"
#include "runtime/launch/tiling.h"
#include "support/macros.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>

enum state { RUNNING, AT_BARRIER, DONE };

struct sub_group {
    ucontext_t context;
    enum state state;
};

struct group {
    const struct lw_code *code;
    const struct lw_launch *launch;
    void *local_memory, *private_memory;
    uint64_t tile, count, turn;
    ucontext_t scheduler;
    struct sub_group sub_groups[];
};

static _Thread_local struct group *current;

void lw_pause(int at_barrier)
{
    struct sub_group *self = &current->sub_groups[current->turn];
    self->state = at_barrier ? AT_BARRIER : RUNNING;
    swapcontext(&self->context, &current->scheduler);
}

static void run_sub_group(void)
{
    struct group *group = current;
    uint64_t index = group->turn;
    group->code->run(group->launch, group->local_memory, group->private_memory, group->tile, group->tile + 1,
                     (uint32_t)index);
    group->sub_groups[index].state = DONE;
}

static void start(struct group *group, struct sub_group *sub_group, void *stack, size_t size)
{
    getcontext(&sub_group->context);
    sub_group->context.uc_stack = (stack_t){.ss_sp = stack, .ss_size = size};
    sub_group->context.uc_link = &group->scheduler;
    sub_group->state = RUNNING;
    makecontext(&sub_group->context, run_sub_group, 0);
}

/* Gives a turn to each sub-group in this state. Returns whether there was one. */
static bool give_turns(struct group *group, enum state state)
{
    volatile bool any = false;
    for (group->turn = 0; group->turn < group->count; group->turn++)
        if (group->sub_groups[group->turn].state == state) {
            any = true;
            swapcontext(&group->scheduler, &group->sub_groups[group->turn].context);
        }
    return any;
}

bool lw_run_in_turns(const struct lw_code *code, const struct lw_launch *launch, void *local_memory,
                     void *private_memory, uint64_t first, uint64_t end)
{
    uint64_t count = LW_DIVIDE_UP(lw_volume(launch->tile_size), code->width);
    size_t stack_bytes = LW_ROUND_UP(code->stack_bytes, LW_KERNEL_STACK_BYTES); /* only touched pages take memory */
    struct group *group = malloc(sizeof *group + count * sizeof(struct sub_group));
    char *stacks = mmap(NULL, count * stack_bytes, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    bool has_memory = group && stacks != MAP_FAILED;
    current = group;
    for (uint64_t tile = first; has_memory && tile < end; tile++) {
        *group = (struct group){.code = code,
                                .launch = launch,
                                .local_memory = local_memory,
                                .private_memory = private_memory,
                                .tile = tile,
                                .count = count};
        for (uint64_t i = 0; i < count; i++)
            start(group, &group->sub_groups[i], stacks + i * stack_bytes, stack_bytes);
        /* A barrier opens when nobody runs any more. */
        while (give_turns(group, RUNNING) || give_turns(group, AT_BARRIER))
            continue;
    }
    current = NULL;
    free(group);
    if (stacks != MAP_FAILED)
        munmap(stacks, count * stack_bytes);
    return has_memory;
}
