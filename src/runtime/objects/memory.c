#include "runtime/objects/memory.h"

#include "runtime/base/lock.h"
#include "runtime/objects/context.h"
#include "runtime/objects/svm.h"

#include <stdlib.h>

static void destroy(void *object)
{
    cl_mem memory = object;
    if (memory->is_listed)
        lw_svm_free(memory->data, LW_BY_BUFFER);
    lw_destructors_run(&memory->destructors, memory);
    free(memory->maps);
    lw_storage_free(&memory->storage);
    lw_release(memory->parent);
}

cl_mem lw_memory_new(cl_context context, cl_mem_object_type type, cl_mem_flags flags, size_t size, void *data)
{
    cl_mem memory = lw_object_new(sizeof *memory, LW_MEMORY, context, destroy);
    if (!memory || (!data && !lw_storage_allocate(&memory->storage, size, 0))) {
        lw_release(memory);
        return NULL;
    }
    memory->data = data ? data : memory->storage.data;
    memory->type = type;
    memory->flags = flags;
    memory->size = size;
    return memory;
}

void lw_memory_prepare(cl_mem memory, unsigned char *start, size_t size, enum lw_need need)
{
    struct lw_task task = {.team = lw_context_team(memory->object.context)};
    lw_storage_prepare(lw_storage_of(memory), &task, (struct lw_byte_range){start, start + size}, need);
}

static bool make_room_for_map(cl_mem memory)
{
    if (memory->map_count < memory->map_capacity)
        return true;
    size_t capacity = 2 * memory->map_capacity + 1;
    void **maps = reallocarray(memory->maps, capacity, sizeof *maps);
    if (!maps)
        return false;
    memory->maps = maps;
    memory->map_capacity = capacity;
    return true;
}

bool lw_memory_add_map(cl_mem memory, void *pointer)
{
    lw_lock(LW_LOCK_MEMORY);
    bool added = make_room_for_map(memory);
    if (added)
        memory->maps[memory->map_count++] = pointer;
    lw_unlock(LW_LOCK_MEMORY);
    return added;
}

bool lw_memory_remove_map(cl_mem memory, const void *pointer)
{
    lw_lock(LW_LOCK_MEMORY);
    size_t place = memory->map_count;
    while (place > 0 && memory->maps[place - 1] != pointer)
        place--;
    if (place > 0)
        memory->maps[place - 1] = memory->maps[--memory->map_count];
    lw_unlock(LW_LOCK_MEMORY);
    return place > 0;
}

size_t lw_memory_map_count(cl_mem memory)
{
    lw_lock(LW_LOCK_MEMORY);
    size_t count = memory->map_count;
    lw_unlock(LW_LOCK_MEMORY);
    return count;
}
