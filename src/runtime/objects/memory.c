#include "runtime/objects/memory.h"

#include "runtime/base/lock.h"
#include "runtime/objects/storage.h"
#include "runtime/objects/svm.h"

#include <stdlib.h>

static void destroy(void *object)
{
    cl_mem memory = object;
    if (memory->is_listed)
        lw_svm_free(memory->data, LW_BY_BUFFER);
    lw_destructors_run(&memory->destructors, memory);
    free(memory->maps);
    free(memory->storage);
    lw_release(memory->parent);
}

cl_mem lw_memory_new(cl_context context, cl_mem_object_type type, cl_mem_flags flags, size_t size, void *data)
{
    cl_mem memory = lw_object_new(sizeof *memory, LW_MEMORY, context, destroy);
    if (!memory || !(memory->data = data ? data : lw_storage_allocate(size, 0, &memory->storage))) {
        lw_release(memory);
        return NULL;
    }
    memory->type = type;
    memory->flags = flags;
    memory->size = size;
    return memory;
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
