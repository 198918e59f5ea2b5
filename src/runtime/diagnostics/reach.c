/* As in a conservative garbage collector, every aligned word that lies in an allocation is taken for a pointer. */
#include "runtime/diagnostics/reach.h"

#include "runtime/diagnostics/watch.h"
#include "runtime/objects/svm.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { PAGE_BYTES = 4096, LOWEST_ADDRESS = 1 << 16, ADDRESS_BITS = 47 };

struct search {
    struct lw_buffer blocks; /* struct lw_saved_block */
    void *allocations;       /* a search tree of the starts of those among the blocks */
};

static size_t count_blocks(const struct search *search)
{
    return search->blocks.size / sizeof(struct lw_saved_block);
}

static void add_block(struct search *search, const void *start, size_t size, bool is_svm)
{
    struct lw_saved_block block = {.address = (uintptr_t)start, .size = size, .is_svm = is_svm};
    lw_buffer_append(&search->blocks, &block, sizeof block);
}

static int compare_addresses(const void *left, const void *right)
{
    return ((uintptr_t)left > (uintptr_t)right) - ((uintptr_t)left < (uintptr_t)right);
}

static bool add_allocation(struct search *search, const void *pointer)
{
    struct lw_svm_extent extent = lw_svm_find(pointer);
    if (extent.start && !tfind(extent.start, &search->allocations, compare_addresses)) {
        search->blocks.failed |= !tsearch(extent.start, &search->allocations, compare_addresses);
        add_block(search, extent.start, extent.size, true);
    }
    return extent.start;
}

/* NULL unless the word could be an address. */
static void *pointer_at(const void *bytes, size_t offset)
{
    uintptr_t word;
    memcpy(&word, (const char *)bytes + offset, sizeof word);
    return word >= LOWEST_ADDRESS && !(word >> ADDRESS_BITS) ? (void *)word : NULL;
}

static void follow_pointers(struct search *search, const void *bytes, size_t size)
{
    for (size_t offset = 0; offset + sizeof(void *) <= size; offset += sizeof(void *))
        if (pointer_at(bytes, offset))
            add_allocation(search, pointer_at(bytes, offset));
}

static bool add_arguments(struct search *search, const struct lw_kernel_run *run, struct lw_buffer *reason)
{
    const struct lw_kernel_info *info = run->routine->info;
    for (uint32_t i = 0; i < info->argument_count; i++) {
        const struct lw_binding *binding = &run->bindings[i];
        const struct lw_argument *argument = &info->arguments[i];
        const char *pointer = binding->is_svm ? binding->address : NULL;
        if (binding->memory)
            add_block(search, binding->memory->data, binding->memory->size, false);
        if (argument->kind == LW_ARGUMENT_VALUE && lw_uses_svm(run))
            follow_pointers(search, (const char *)run->launch.arguments + argument->offset, argument->size);
        if (pointer && !add_allocation(search, pointer) && !add_allocation(search, pointer - 1)) {
            lw_buffer_printf(reason,
                             "argument %u (%s) points to memory that the driver has not allocated, whose size "
                             "is unknown",
                             i, argument->name);
            return false;
        }
    }
    return true;
}

static int lowest_first(const void *left, const void *right)
{
    const struct lw_saved_block *a = left, *b = right;
    return (a->address > b->address) - (a->address < b->address);
}

static void merge_blocks(struct lw_saved_launch *saved, size_t count)
{
    if (count)
        qsort(saved->blocks, count, sizeof *saved->blocks, lowest_first);
    for (size_t i = 0; i < count; i++) {
        struct lw_saved_block *last = saved->block_count ? &saved->blocks[saved->block_count - 1] : NULL;
        struct lw_saved_block next = saved->blocks[i];
        if (last && next.address - last->address < last->size) {
            last->size = LW_MAX(last->size, next.address - last->address + next.size);
            last->is_svm |= next.is_svm;
        } else {
            saved->blocks[saved->block_count++] = next;
        }
    }
}

/* Whether some word is an address in the process that a replay would not put right. */
static bool points_elsewhere(const struct lw_saved_launch *saved, const char *bytes, size_t size, bool is_moved)
{
    for (size_t offset = 0; offset + sizeof(void *) <= size; offset += sizeof(void *)) {
        char *pointer = pointer_at(bytes, offset);
        const struct lw_saved_block *block = lw_block_at(saved, (uintptr_t)pointer);
        bool is_known = is_moved ? block && block->is_svm : (uintptr_t)pointer - (uintptr_t)bytes <= size;
        if (pointer && !is_known && msync(pointer - (uintptr_t)pointer % PAGE_BYTES, 1, MS_ASYNC) == 0)
            return true;
    }
    return false;
}

static const char *find_caveat(const struct lw_kernel_run *run, const struct lw_saved_launch *saved)
{
    if (points_elsewhere(saved, run->launch.variables, run->module->info.variable_bytes, false))
        return "the program's variables seem to hold an address, which means nothing in another process";
    const struct lw_kernel_info *info = run->routine->info;
    bool strays = false;
    for (const struct lw_argument *argument = info->arguments; argument < info->arguments + info->argument_count;
         argument++)
        strays |= argument->kind == LW_ARGUMENT_VALUE && run->follows_svm_pointers &&
                  points_elsewhere(saved, (const char *)run->launch.arguments + argument->offset, argument->size, true);
    for (uint32_t i = 0, count = lw_uses_svm(run) ? saved->block_count : 0; i < count && !strays; i++)
        strays = points_elsewhere(saved, (const char *)saved->blocks[i].address, saved->blocks[i].size, true);
    return strays
               ? "its memory seems to hold an address outside shared virtual memory, and what lies there is not saved"
               : "";
}

static void keep(void *start)
{
    (void)start;
}

bool lw_find_blocks(const struct lw_kernel_run *run, struct lw_saved_launch *saved, struct lw_buffer *caveat)
{
    struct search search = {0};
    bool is_found = add_arguments(&search, run, caveat);
    for (size_t i = 0; is_found && lw_uses_svm(run) && i < count_blocks(&search); i++) {
        struct lw_saved_block block = ((struct lw_saved_block *)search.blocks.data)[i];
        follow_pointers(&search, (const void *)block.address, block.size);
    }
    tdestroy(search.allocations, keep);
    saved->blocks = (struct lw_saved_block *)search.blocks.data;
    saved->block_count = 0;
    merge_blocks(saved, count_blocks(&search));
    if (is_found)
        lw_buffer_printf(caveat, "%s", search.blocks.failed ? "there is no memory" : find_caveat(run, saved));
    return is_found && !search.blocks.failed;
}
