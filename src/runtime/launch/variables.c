#include "runtime/launch/variables.h"

#include "runtime/launch/printf.h"
#include "runtime/launch/scratch.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

static bool initialize(const struct lw_code *code, void *variables)
{
    const struct lw_launch one_item = {
        .global_size = {1, 1, 1},
        .local_size = {1, 1, 1},
        .group_count = {1, 1, 1},
        .extent = {1, 1, 1},
        .tile_size = {1, 1, 1},
        .tile_count = {1, 1, 1},
        .work_dim = 1,
        .local_bytes = code->local_bytes,
        .variables = variables,
        .print = lw_print,
    };
    return lw_run_on_any_thread(code, &one_item);
}

bool lw_prepare_variables(struct lw_module *module, cl_device_id device, struct lw_buffer *log)
{
    uint64_t size = module->info.variable_bytes;
    if (!size || module->variables)
        return true;
    struct lw_specialization simplest = {.variant = device->variant->id, .flags = LW_CODE_SCALAR};
    const struct lw_loaded_code *loaded = lw_routine_code(&module->initializer, &simplest, log);
    if (!loaded)
        return false;
    void *variables = NULL, *none = NULL;
    bool ready = size <= device->max_allocation && posix_memalign(&variables, LW_ALIGNMENT, size) == 0 &&
                 initialize(loaded->code, memset(variables, 0, size));
    if (!ready)
        lw_buffer_printf(log, "error: no memory for the program's variables\n");
    uint64_t hash = ready ? XXH3_64bits(variables, size) : 0;
    /* Another thread may have been quicker. */
    if (!ready || !atomic_compare_exchange_strong(&module->variables, &none, variables))
        free(variables);
    else
        module->first_variables = hash;
    return ready;
}
