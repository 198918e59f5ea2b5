/* Each work-item of a group is a coroutine, which yields where its team meets. */
#include "support/reference.h"

#include "support/macros.h"
#include "support/reference_calls.h"

#include <stdbool.h>

enum { MAX_GROUP_SIZE = 256, STACK_WORDS = 1 << 15, SAVED_REGISTERS = 6 };

enum state {
    AT_SUB_GROUP_MEETING = TEAM_SUB_GROUP,
    AT_GROUP_MEETING = TEAM_WORK_GROUP,
    POLLING = TEAM_WORK_GROUP + 1,
    RETURNED = POLLING + 1
};

struct item {
    uintptr_t *stack_pointer;
    enum state state;
    long offered; /* to reference_fold */
};

static const struct reference_launch *launch;
static size_t group_id[3], local_size[3], group_size;
static struct item items[MAX_GROUP_SIZE];
static size_t current;
static uintptr_t *scheduler;
static _Alignas(16) uintptr_t stacks[MAX_GROUP_SIZE][STACK_WORDS];

/* swapcontext makes a system call each time, which would cost more than all the rest. */
void switch_stacks(uintptr_t **save, uintptr_t *resume);
__asm__(".pushsection .text\n"
        "switch_stacks:\n"
        "push %rbx; push %rbp; push %r12; push %r13; push %r14; push %r15\n"
        "mov %rsp, (%rdi); mov %rsi, %rsp\n"
        "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbp; pop %rbx\n"
        "ret\n"
        ".popsection");

static void yield(enum state state)
{
    items[current].state = state;
    switch_stacks(&items[current].stack_pointer, scheduler);
}

/* On x86-64 pointers and integers are passed alike, and a function ignores surplus arguments. */
static void run_item(void)
{
#define FOUR(at) a[at], a[(at) + 1], a[(at) + 2], a[(at) + 3]
    const uintptr_t *a = launch->arguments;
    void (*kernel)(uintptr_t, ...) = (void (*)(uintptr_t, ...))launch->kernel;
    kernel(FOUR(0), FOUR(4), FOUR(8), FOUR(12), FOUR(16), FOUR(20), FOUR(24));
    yield(RETURNED);
}

static void start_item(size_t index)
{
    /* The frame that switch_stacks leaves: it returns into run_item, with the stack aligned as after a call. */
    uintptr_t *return_address = &stacks[index][STACK_WORDS - 2];
    *return_address = (uintptr_t)run_item;
    items[index] = (struct item){.stack_pointer = return_address - SAVED_REGISTERS, .state = AT_GROUP_MEETING};
}

/* Resumes the items that wait in the state, and tells whether there were any. */
static bool resume(enum state state)
{
    bool found = false;
    for (current = 0; current < group_size; current++)
        if (items[current].state == state) {
            found = true;
            switch_stacks(&scheduler, items[current].stack_pointer);
        }
    return found;
}

static void run_group(void)
{
    group_size = 1;
    for (int at = 0; at < 3; at++) {
        local_size[at] = LW_MIN(launch->local_size[at], launch->size[at] - group_id[at] * launch->local_size[at]);
        group_size *= local_size[at];
    }
    for (size_t index = 0; index < group_size; index++)
        start_item(index);
    while (resume(POLLING) || resume(AT_SUB_GROUP_MEETING) || resume(AT_GROUP_MEETING))
        continue;
}

void reference_run(const struct reference_launch *new_launch)
{
    launch = new_launch;
    for (group_id[2] = 0; group_id[2] * launch->local_size[2] < launch->size[2]; group_id[2]++)
        for (group_id[1] = 0; group_id[1] * launch->local_size[1] < launch->size[1]; group_id[1]++)
            for (group_id[0] = 0; group_id[0] * launch->local_size[0] < launch->size[0]; group_id[0]++)
                run_group();
}

unsigned long reference_query(enum reference_query query, unsigned dimension)
{
    size_t local_id = current;
    for (unsigned at = 0; at < dimension; at++)
        local_id /= local_size[at];
    local_id %= local_size[dimension];
    const size_t answers[] = {
        [QUERY_GLOBAL_ID] = launch->offset[dimension] + group_id[dimension] * launch->local_size[dimension] + local_id,
        [QUERY_GLOBAL_SIZE] = launch->size[dimension],
        [QUERY_GLOBAL_OFFSET] = launch->offset[dimension],
        [QUERY_LOCAL_ID] = local_id,
        [QUERY_LOCAL_SIZE] = local_size[dimension],
        [QUERY_ENQUEUED_LOCAL_SIZE] = launch->local_size[dimension],
        [QUERY_GROUP_ID] = group_id[dimension],
    };
    return answers[query];
}

unsigned reference_rank(enum reference_team team)
{
    return team == TEAM_SUB_GROUP ? current % launch->sub_group_size : current;
}

unsigned reference_team_size(enum reference_team team)
{
    return team == TEAM_SUB_GROUP ? LW_MIN(launch->sub_group_size, group_size - current + reference_rank(team))
                                  : group_size;
}

unsigned reference_sub_group_id(void)
{
    return current / launch->sub_group_size;
}

unsigned reference_sub_group_count(void)
{
    return LW_DIVIDE_UP(group_size, launch->sub_group_size);
}

void reference_poll(void)
{
    yield(POLLING);
}

void reference_meet(enum reference_team team)
{
    yield((enum state)team);
}

long reference_fold(enum reference_team team, enum reference_operation operation, long identity, long value,
                    unsigned first, unsigned end)
{
    items[current].offered = value;
    reference_meet(team);
    const struct item *members = &items[current - reference_rank(team)];
    long result = identity;
    for (unsigned rank = first; rank < end; rank++) {
        long other = members[rank].offered;
        result = operation == FOLD_ADD ? result + other : (operation == FOLD_MIN) == (other < result) ? other : result;
    }
    reference_meet(team);
    return result;
}
