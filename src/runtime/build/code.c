#include "runtime/build/code.h"

#include "abi/diagnostics/profile.h"
#include "runtime/build/claim.h"
#include "runtime/build/compiler.h"
#include "support/log.h"

#include <elf.h>
#include <inttypes.h>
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

static struct lw_request request_for(const struct lw_routine *routine, const struct lw_loaded_code *loaded,
                                     struct lw_input inputs[2])
{
    inputs[0] = (struct lw_input){.contents = routine->bitcode};
    inputs[1] = (struct lw_input){.contents = loaded->profile};
    return (struct lw_request){
        .kind = LW_REQUEST_GENERATE,
        .flags = lw_profile ? LW_REQUEST_EXPLAIN | LW_REQUEST_ADDRESSES : 0,
        .inputs = inputs,
        .input_count = loaded->profile.size ? 2 : 1,
        .kernel = routine->info->name,
        .product = LW_PRODUCT_CODE,
        .specialization = loaded->specialization,
    };
}

static enum lw_status generate(const struct lw_routine *routine, uint32_t flags, struct lw_loaded_code *loaded,
                               struct lw_response (*ask)(struct lw_request), struct lw_buffer *log)
{
    struct lw_input inputs[2];
    struct lw_request request = request_for(routine, loaded, inputs);
    if (flags)
        request.specialization.flags = lw_tuned_flags(request.specialization.flags) | flags;
    struct lw_response response = ask(request);
    enum lw_status status = response.reply.status;
    if (status != LW_STATUS_OK)
        lw_buffer_append(log, response.reply.log.data, response.reply.log.size);
    else if (!load(loaded, response.reply.output, log))
        status = LW_STATUS_FAULT;
    else
        log_lines(response.reply.log, response.cached ? " (cached)" : "");
    loaded->is_new = !response.cached && !flags;
    loaded->filed_flags = lw_tuned_flags(request.specialization.flags);
    if (status == LW_STATUS_OK && lw_code_observer)
        loaded->account = lw_code_observer(routine, loaded, response.reply.explanation.data);
    lw_buffer_free(&response.storage);
    return status;
}

static bool generate_stepping_down(const struct lw_routine *routine, struct lw_loaded_code *loaded,
                                   struct lw_buffer *log)
{
    const char *name = routine->info->name;
    enum lw_status status = generate(routine, steps[0].flags, loaded, lw_ask_compiler, log);
    for (size_t step = 1; step < LW_COUNT(steps) && status == LW_STATUS_FAULT; step++) {
        lw_buffer_printf(log, "warning: kernel %s failed to compile %s; trying it %s\n", name, steps[step - 1].name,
                         steps[step].name);
        status = generate(routine, steps[step].flags, loaded, lw_ask_compiler, log);
    }
    if (status != LW_STATUS_OK)
        lw_buffer_printf(log, "error: kernel %s cannot be compiled\n", name);
    log_lines(lw_bytes_of(log), "");
    return status == LW_STATUS_OK;
}

static bool serves(const struct lw_loaded_code *loaded, const struct lw_specialization *wanted, uint32_t flags)
{
    const struct lw_specialization *own = &loaded->specialization;
    size_t rest = offsetof(struct lw_specialization, local_size);
    return !((own->flags ^ flags) & ~loaded->code->ignored_flags) &&
           memcmp(own, wanted, offsetof(struct lw_specialization, flags)) == 0 &&
           memcmp((const char *)own + rest, (const char *)wanted + rest, lw_specialization_size(wanted) - rest) == 0;
}

/* Tuned code goes before quick code. */
static struct lw_loaded_code *find(struct lw_loaded_code *list, const struct lw_specialization *wanted,
                                   struct lw_bytes profile)
{
    struct lw_loaded_code *quick = NULL;
    for (; list; list = list->next) {
        if (list->profile.size != profile.size ||
            (profile.size && memcmp(list->profile.data, profile.data, profile.size) != 0))
            continue;
        if (serves(list, wanted, lw_tuned_flags(wanted->flags)))
            return list;
        if (wanted->flags & LW_CODE_MAY_BE_QUICK && serves(list, wanted, lw_quick_flags(wanted->flags)))
            quick = list;
    }
    return quick;
}

static void unload(struct lw_loaded_code *loaded)
{
    lw_unload_object(loaded->library);
    free(loaded);
}

/* Threads whose requests differ in what the code ignores each make it, and the first one's is kept. */
static struct lw_loaded_code *publish(struct lw_routine *routine, struct lw_loaded_code *loaded)
{
    uint32_t *flags = &loaded->specialization.flags;
    if (*flags & LW_CODE_MAY_BE_QUICK)
        *flags = loaded->code->tier.is_quick ? lw_quick_flags(*flags) : lw_tuned_flags(*flags);
    /* Other code is derived from this specialization, and must serve every launch that this code does. */
    *flags &= ~(loaded->code->ignored_flags & LW_CODE_WHOLE_ROWS);
    loaded->next = routine->codes;
    do {
        struct lw_loaded_code *earlier = find(loaded->next, &loaded->specialization, loaded->profile);
        if (earlier) {
            unload(loaded);
            return earlier;
        }
    } while (!atomic_compare_exchange_weak(&routine->codes, &loaded->next, loaded));
    return loaded;
}

/* Code that was made for one launch, or for a guess, may serve another that differs in what it ignores. The next
 * process may come to that launch first, and looks only under its flags. */
static struct lw_loaded_code *find_and_file(const struct lw_routine *routine, const struct lw_specialization *wanted,
                                            struct lw_bytes profile)
{
    struct lw_loaded_code *loaded = find(routine->codes, wanted, profile);
    uint32_t flags = lw_tuned_flags(wanted->flags);
    uint64_t copy = 1ULL << flags % 61;
    if (loaded && loaded->is_new && !loaded->code->tier.is_quick && loaded->filed_flags != flags &&
        !(atomic_fetch_or(&loaded->copies, copy) & copy)) {
        struct lw_input inputs[2];
        struct lw_request request = request_for(routine, loaded, inputs);
        request.specialization.flags = loaded->filed_flags;
        lw_copy_answer(request, flags);
    }
    return loaded;
}

enum effort { RECALLING, TRYING, STEPPING_DOWN };

static struct lw_loaded_code *make(struct lw_routine *routine, const struct lw_specialization *specialization,
                                   struct lw_bytes profile, enum effort effort, struct lw_buffer *log)
{
    struct lw_loaded_code *loaded = find_and_file(routine, specialization, profile);
    if (loaded)
        return loaded;
    loaded = calloc(1, sizeof *loaded + profile.size);
    if (!loaded) {
        lw_buffer_printf(log, "error: out of memory\n");
        return NULL;
    }
    memcpy(&loaded->specialization, specialization, lw_specialization_size(specialization));
    if (profile.size)
        loaded->profile = (struct lw_bytes){memcpy(loaded + 1, profile.data, profile.size), profile.size};
    if (effort == STEPPING_DOWN
            ? generate_stepping_down(routine, loaded, log)
            : generate(routine, 0, loaded, effort == TRYING ? lw_ask_compiler : lw_ask_caches, log) == LW_STATUS_OK)
        return publish(routine, loaded);
    free(loaded);
    return NULL;
}

/* Requests that quick code would serve alike wait for each other. One that insists on tuned code takes longer. */
static struct lw_loaded_code *make_once(struct lw_routine *routine, const struct lw_specialization *specialization,
                                        struct lw_bytes profile, enum effort effort, struct lw_buffer *log)
{
    struct lw_loaded_code *loaded = find_and_file(routine, specialization, profile);
    if (loaded)
        return loaded;
    struct lw_specialization named = *specialization;
    named.flags = named.flags & LW_CODE_MAY_BE_QUICK ? lw_quick_flags(named.flags) : named.flags;
    struct lw_cache_key key = lw_cache_key_of((struct lw_bytes){(const char *)&named, lw_specialization_size(&named)});
    key.words[0] ^= (uintptr_t)routine;
    struct lw_claim claim;
    lw_claim(&claim, key);
    loaded = make(routine, specialization, profile, effort, log);
    lw_unclaim(&claim);
    return loaded;
}

struct lw_loaded_code *lw_routine_code(struct lw_routine *routine, const struct lw_specialization *specialization,
                                       struct lw_buffer *log)
{
    return make_once(routine, specialization, (struct lw_bytes){0}, STEPPING_DOWN, log);
}

struct lw_loaded_code *lw_routine_try(struct lw_routine *routine, const struct lw_specialization *specialization,
                                      struct lw_bytes profile)
{
    struct lw_buffer log = {0};
    struct lw_loaded_code *loaded = make_once(routine, specialization, profile, TRYING, &log);
    if (!loaded)
        lw_buffer_printf(&log, "warning: kernel %s does without a code that failed to compile\n", routine->info->name);
    log_lines(lw_bytes_of(&log), "");
    lw_buffer_free(&log);
    return loaded;
}

struct lw_loaded_code *lw_routine_recall(struct lw_routine *routine, const struct lw_specialization *specialization,
                                         struct lw_bytes profile)
{
    struct lw_buffer log = {0};
    struct lw_loaded_code *loaded = make(routine, specialization, profile, RECALLING, &log);
    lw_buffer_free(&log);
    return loaded;
}

void lw_describe_code(const struct lw_routine *routine, const struct lw_loaded_code *loaded, struct lw_buffer *words)
{
    const struct lw_specialization *known = &loaded->specialization;
    lw_buffer_printf(words, "%s", lw_candidate_name(loaded->code->candidate, (char[LW_CANDIDATE_NAME_SIZE]){0}));
    for (const struct lw_fact *fact = known->facts; fact < known->facts + known->fact_count; fact++)
        if (routine->info->arguments[fact->argument].kind == LW_ARGUMENT_VALUE)
            lw_buffer_printf(words, ", %s = %" PRId64, routine->info->arguments[fact->argument].name,
                             (int64_t)fact->value);
    if (loaded->profile.size)
        lw_buffer_printf(words, ", profiled");
}

struct lw_block_of_routine {
    struct lw_block_of_routine *next; /* owned */
    max_align_t contents[];
};

void *lw_routine_allocate(struct lw_routine *routine, size_t size)
{
    struct lw_block_of_routine *block = calloc(1, sizeof *block + size);
    if (!block)
        return NULL;
    while (!atomic_compare_exchange_weak(&routine->blocks, &block->next, block))
        continue;
    return block->contents;
}

void lw_routine_unload(struct lw_routine *routine)
{
    for (struct lw_loaded_code *loaded = routine->codes, *next; loaded; loaded = next) {
        next = loaded->next;
        unload(loaded);
    }
    for (struct lw_block_of_routine *block = routine->blocks, *next; block; block = next) {
        next = block->next;
        free(block);
    }
}
