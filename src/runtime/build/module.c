#include "runtime/build/module.h"

#include "abi/program_info.h"

#include <stdlib.h>
#include <string.h>

static const struct lw_kernel_info initializer_info = {.name = LW_INITIALIZER, .attributes = ""};

static bool unpack(struct lw_module *module)
{
    if (module->bytes.failed || lw_binary_decode(lw_bytes_of(&module->bytes), &module->binary) ||
        !lw_program_info_decode(module->binary.info, &module->info))
        return false;
    module->routines = calloc((size_t)module->info.kernel_count + 1, sizeof *module->routines);
    if (!module->routines)
        return false;
    for (uint32_t i = 0; i < module->info.kernel_count; i++)
        module->routines[i] =
            (struct lw_routine){.info = &module->info.kernels[i], .module = module, .bitcode = module->binary.bitcode};
    module->initializer =
        (struct lw_routine){.info = &initializer_info, .module = module, .bitcode = module->binary.bitcode};
    return true;
}

struct lw_module *lw_module_new(const struct lw_binary *binary)
{
    struct lw_module *module = calloc(1, sizeof *module);
    if (!module)
        return NULL;
    module->references = 1;
    lw_binary_encode(binary, &module->bytes);
    if (unpack(module))
        return module;
    lw_module_release(module);
    return NULL;
}

struct lw_module *lw_module_retain(struct lw_module *module)
{
    if (module)
        atomic_fetch_add_explicit(&module->references, 1, memory_order_relaxed);
    return module;
}

void lw_module_release(struct lw_module *module)
{
    if (!module || atomic_fetch_sub(&module->references, 1) != 1)
        return;
    for (uint32_t i = 0; module->routines && i < module->info.kernel_count; i++)
        lw_routine_unload(&module->routines[i]);
    lw_routine_unload(&module->initializer);
    free(module->routines);
    free(module->variables);
    lw_program_info_free(&module->info);
    lw_buffer_free(&module->recipe);
    lw_buffer_free(&module->bytes);
    free(module);
}

/* A binary ends with its own hash. */
struct lw_cache_key lw_module_key(const struct lw_module *module)
{
    struct lw_cache_key key = {{module->bytes.size}};
    memcpy(&key.words[1], module->bytes.data + module->bytes.size - sizeof key.words[1], sizeof key.words[1]);
    return key;
}

bool lw_module_is_executable(const struct lw_module *module)
{
    return module && module->binary.product == LW_PRODUCT_EXECUTABLE;
}

struct lw_routine *lw_module_routine(struct lw_module *module, const char *name)
{
    for (uint32_t i = 0; i < lw_named_kernel_count(&module->info); i++)
        if (strcmp(module->info.kernels[i].name, name) == 0)
            return &module->routines[i];
    return NULL;
}
