#include "runtime/build/code.h"

#include "abi/diagnostics/profile.h"
#include "runtime/build/compiler.h"
#include "support/log.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>

__typeof__(lw_code_observer) lw_code_observer;

/* What is tried in turn while the compiler fails. */
static const struct {
    uint32_t flags;
    const char *name;
} steps[] = {
    {0, "in the normal way"},
    {LW_CODE_PLAIN, "as plain code, without the vectorizer's optimizations"},
    {LW_CODE_UNOPTIMIZED, "without optimizing"},
};

static void log_lines(struct lw_bytes text, const char *suffix)
{
    for (const char *line = text.data, *end; text.size && *line; line = *end ? end + 1 : end) {
        end = strchrnul(line, '\n');
        lw_log("%.*s%s", (int)(end - line), line, suffix);
    }
}

/* The object has been loaded, so its headers are sound. */
static struct lw_cache_key key_of_instructions(struct lw_bytes object)
{
    Elf64_Ehdr header;
    memcpy(&header, object.data, sizeof header);
    for (size_t i = 0; i < header.e_phnum; i++) {
        Elf64_Phdr segment;
        memcpy(&segment, object.data + header.e_phoff + i * sizeof segment, sizeof segment);
        if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X))
            return lw_cache_key_of((struct lw_bytes){object.data + segment.p_offset, segment.p_filesz});
    }
    return lw_cache_key_of(object);
}

static bool load(struct lw_loaded_code *loaded, struct lw_bytes object, struct lw_buffer *log)
{
    loaded->code = lw_load_object(object, LW_CODE_SYMBOL, &loaded->library, log);
    if (loaded->code)
        loaded->key = key_of_instructions(object);
    return loaded->code;
}

static enum lw_status generate(const struct lw_routine *routine, uint32_t flags, struct lw_loaded_code *loaded,
                               struct lw_buffer *log)
{
    struct lw_request request = {
        .kind = LW_REQUEST_GENERATE,
        .flags = lw_profile ? LW_REQUEST_EXPLAIN | LW_REQUEST_ADDRESSES : 0,
        .inputs = &(struct lw_input){.contents = routine->bitcode},
        .input_count = 1,
        .kernel = routine->info->name,
        .product = LW_PRODUCT_CODE,
        .specialization = loaded->specialization,
    };
    request.specialization.flags |= flags;
    struct lw_response response = lw_ask_compiler(request);
    enum lw_status status = response.reply.status;
    if (status != LW_STATUS_OK)
        lw_buffer_append(log, response.reply.log.data, response.reply.log.size);
    else if (!load(loaded, response.reply.output, log))
        status = LW_STATUS_FAULT;
    else
        log_lines(response.reply.log, response.cached ? " (cached)" : "");
    if (status == LW_STATUS_OK && lw_code_observer)
        loaded->account = lw_code_observer(routine, loaded->code, response.reply.explanation.data);
    lw_buffer_free(&response.storage);
    return status;
}

static bool generate_stepping_down(const struct lw_routine *routine, struct lw_loaded_code *loaded,
                                   struct lw_buffer *log)
{
    const char *name = routine->info->name;
    enum lw_status status = generate(routine, steps[0].flags, loaded, log);
    for (size_t step = 1; step < LW_COUNT(steps) && status == LW_STATUS_FAULT; step++) {
        lw_buffer_printf(log, "warning: kernel %s failed to compile %s; trying it %s\n", name, steps[step - 1].name,
                         steps[step].name);
        status = generate(routine, steps[step].flags, loaded, log);
    }
    if (status != LW_STATUS_OK)
        lw_buffer_printf(log, "error: kernel %s cannot be compiled\n", name);
    log_lines(lw_bytes_of(log), "");
    return status == LW_STATUS_OK;
}

static bool serves(const struct lw_loaded_code *loaded, const struct lw_specialization *wanted)
{
    const struct lw_specialization *own = &loaded->specialization;
    size_t rest = offsetof(struct lw_specialization, local_size);
    return !((own->flags ^ wanted->flags) & ~loaded->code->ignored_flags) &&
           memcmp(own, wanted, offsetof(struct lw_specialization, flags)) == 0 &&
           memcmp((const char *)own + rest, (const char *)wanted + rest, lw_specialization_size(wanted) - rest) == 0;
}

static struct lw_loaded_code *find(struct lw_loaded_code *list, const struct lw_specialization *specialization)
{
    while (list && !serves(list, specialization))
        list = list->next;
    return list;
}

static void unload(struct lw_loaded_code *loaded)
{
    lw_unload_object(loaded->library);
    free(loaded);
}

/* Threads that miss together each make the code, and the first one's is kept. */
static struct lw_loaded_code *publish(struct lw_routine *routine, struct lw_loaded_code *loaded)
{
    loaded->next = routine->codes;
    do {
        struct lw_loaded_code *earlier = find(loaded->next, &loaded->specialization);
        if (earlier) {
            unload(loaded);
            return earlier;
        }
    } while (!atomic_compare_exchange_weak(&routine->codes, &loaded->next, loaded));
    return loaded;
}

struct lw_loaded_code *lw_routine_code(struct lw_routine *routine, const struct lw_specialization *specialization,
                                       struct lw_buffer *log)
{
    struct lw_loaded_code *loaded = find(routine->codes, specialization);
    if (loaded)
        return loaded;
    loaded = calloc(1, sizeof *loaded);
    if (!loaded) {
        lw_buffer_printf(log, "error: out of memory\n");
        return NULL;
    }
    memcpy(&loaded->specialization, specialization, lw_specialization_size(specialization));
    if (!generate_stepping_down(routine, loaded, log)) {
        free(loaded);
        return NULL;
    }
    /* Other code is derived from this specialization, and must serve every launch that this code does. */
    loaded->specialization.flags &= ~(loaded->code->ignored_flags & LW_CODE_WHOLE_ROWS);
    return publish(routine, loaded);
}

void lw_routine_unload(struct lw_routine *routine)
{
    for (struct lw_loaded_code *loaded = routine->codes, *next; loaded; loaded = next) {
        next = loaded->next;
        unload(loaded);
    }
}
