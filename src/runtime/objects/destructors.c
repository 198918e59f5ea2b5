#include "runtime/objects/destructors.h"

#include "runtime/objects/error.h"
#include "runtime/objects/object.h"

#include <stdlib.h>

cl_int lw_destructors_add(lw_destructors *list, struct lw_destructor destructor)
{
    struct lw_destructor *added = malloc(sizeof *added);
    if (!added)
        return lw_out_of_memory();
    *added = destructor;
    added->next = *list;
    while (!atomic_compare_exchange_weak(list, &added->next, added))
        continue;
    return CL_SUCCESS;
}

void lw_destructors_run(lw_destructors *list, void *object)
{
    enum lw_kind kind = ((struct lw_object *)object)->kind;
    for (struct lw_destructor *destructor = *list, *next; destructor; destructor = next) {
        next = destructor->next;
        if (kind == LW_CONTEXT)
            destructor->of_context(object, destructor->user_data);
        else if (kind == LW_MEMORY)
            destructor->of_memory(object, destructor->user_data);
        else
            destructor->of_program(object, destructor->user_data);
        free(destructor);
    }
}
