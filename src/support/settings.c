#include "support/settings.h"

#include "support/ini_file.h"
#include "support/optimizations.h"
#include "support/typed_path.h"

#include <ctype.h>
#include <errno.h>
#include <pthread.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

struct lw_text {
    struct lw_text *next; /* owned */
    char characters[];
};

/* Stores `value` in `field` and returns NULL, or returns why the value is wrong. */
typedef const char *parser(struct lw_settings *settings, const char *value, void *field);

static bool is_one_of(const char *word, const char *const *words)
{
    for (; *words; words++)
        if (strcasecmp(word, *words) == 0)
            return true;
    return false;
}

static const char *parse_switch(struct lw_settings *settings, const char *value, void *field)
{
    (void)settings;
    return lw_parse_switch(value, field);
}

static const char *parse_text(struct lw_settings *settings, const char *value, void *field)
{
    size_t size = strlen(value) + 1;
    struct lw_text *text = malloc(sizeof *text + size);
    if (!text)
        return "out of memory";
    text->next = settings->texts;
    settings->texts = text;
    *(const char **)field = memcpy(text->characters, value, size);
    return NULL;
}

/* A relative path gets `objection`, unless that is NULL. */
static const char *store_path(struct lw_settings *settings, const char *value, void *field, const char *objection)
{
    struct lw_buffer path = {0};
    const char *reason = lw_expand_path(value, &path);
    if (!reason && lw_buffer_text(&path)[0] != '/')
        reason = objection;
    if (!reason)
        reason = parse_text(settings, lw_buffer_text(&path), field);
    lw_buffer_free(&path);
    return reason;
}

static const char *parse_path(struct lw_settings *settings, const char *value, void *field)
{
    return store_path(settings, value, field, NULL);
}

/* Returns what follows the digits, or NULL if there are none or too many. */
static const char *read_number(const char *text, uint64_t *number)
{
    char *end;
    errno = 0;
    *number = strtoull(text, &end, 10);
    return isdigit((unsigned char)text[0]) && !errno ? end : NULL;
}

static const char *parse_count(struct lw_settings *settings, const char *value, void *field)
{
    (void)settings;
    uint64_t count = 0;
    const char *rest = strcasecmp(value, "auto") == 0 ? "" : read_number(value, &count);
    if (!rest || *rest || count > 4096)
        return "expected auto or a number up to 4096";
    *(uint64_t *)field = count;
    return NULL;
}

const char *lw_parse_size(const char *value, uint64_t *bytes)
{
    static const char *const units[][4] = {
        {"", "B"}, {"K", "KB", "KiB"}, {"M", "MB", "MiB"}, {"G", "GB", "GiB"}, {"T", "TB", "TiB"},
    };
    uint64_t number;
    const char *unit = read_number(value, &number);
    for (size_t power = 0; unit && power < LW_COUNT(units); power++) {
        if (is_one_of(unit + strspn(unit, " \t"), units[power]) && number <= UINT64_MAX >> (10 * power)) {
            *bytes = number << (10 * power);
            return NULL;
        }
    }
    return "expected a size such as 500M or 2G";
}

static const char *parse_size(struct lw_settings *settings, const char *value, void *field)
{
    (void)settings;
    return lw_parse_size(value, field);
}

/* One of `names`, or "auto", which is stored as NULL. */
static const char *parse_choice(struct lw_settings *settings, const char *value, void *field, const char *const *names,
                                const char *expected)
{
    if (is_one_of(value, names))
        return parse_text(settings, value, field);
    if (strcasecmp(value, "auto") != 0)
        return expected;
    *(const char **)field = NULL;
    return NULL;
}

static const char *parse_variant(struct lw_settings *settings, const char *value, void *field)
{
    static const char *const names[] = {"sse2", "ssse3", "sse4.2", "avx", "avx2", "avx512", NULL};
    return parse_choice(settings, value, field, names, "expected auto, sse2, ssse3, sse4.2, avx, avx2 or avx512");
}

static const char *parse_tuning(struct lw_settings *settings, const char *value, void *field)
{
    static const char *const names[] = {"generic", "atom", "core", "xeon", "zen", "zen5", NULL};
    return parse_choice(settings, value, field, names, "expected auto, generic, atom, core, xeon, zen or zen5");
}

static const char *parse_device_type(struct lw_settings *settings, const char *value, void *field)
{
    (void)settings;
    bool is_gpu = strcasecmp(value, "gpu") == 0;
    if (!is_gpu && strcasecmp(value, "cpu") != 0)
        return "expected cpu or gpu";
    *(bool *)field = is_gpu;
    return NULL;
}

static const char *parse_optimizations(struct lw_settings *settings, const char *value, void *field)
{
    (void)settings;
    return lw_parse_optimizations(value, field);
}

static const char *parse_log(struct lw_settings *settings, const char *value, void *field)
{
    bool on = true;
    if (strcasecmp(value, "stderr") != 0 && lw_parse_switch(value, &on))
        return store_path(settings, value, field, "expected 1, 0 or the absolute path of a file");
    *(const char **)field = on ? "stderr" : NULL;
    return NULL;
}

static const char *parse_system_cache(struct lw_settings *settings, const char *value, void *field)
{
    if (value[0] == '/')
        return parse_text(settings, value, field);
    if (strcasecmp(value, "none") != 0)
        return "expected none or an absolute path";
    *(const char **)field = NULL;
    return NULL;
}

#define FIELD(name) #name, offsetof(struct lw_settings, name)

static const struct setting {
    const char *name;
    size_t offset;
    const char *variable;
    parser *parse;
} table[] = {
    {FIELD(variant), "LANEWISE_VARIANT", parse_variant},
    {FIELD(tuning), "LANEWISE_TUNING", parse_tuning},
    {FIELD(vectorize), "LANEWISE_VECTORIZE", parse_switch},
    {FIELD(background), "LANEWISE_BACKGROUND", parse_switch},
    {FIELD(switches), "LANEWISE_SWITCHES", parse_switch},
    {"device_type", offsetof(struct lw_settings, device_type_is_gpu), "LANEWISE_DEVICE_TYPE", parse_device_type},
    {FIELD(threads), "LANEWISE_THREADS", parse_count},
    {FIELD(cache_dir), "LANEWISE_CACHE_DIR", parse_path},
    {FIELD(cache_size), "LANEWISE_CACHE_SIZE", parse_size},
    {FIELD(system_cache), "LANEWISE_SYSTEM_CACHE", parse_system_cache},
    {FIELD(log), "LANEWISE_LOG", parse_log},
    {FIELD(record), "LANEWISE_RECORD", parse_path},
    {FIELD(build_seconds), "LANEWISE_BUILD_SECONDS", parse_count},
    {FIELD(build_memory), "LANEWISE_BUILD_MEMORY", parse_size},
    {FIELD(disable), "LANEWISE_DISABLE", parse_optimizations},
};

static const struct lw_settings defaults = {
    .vectorize = true,
    .background = true,
    .cache_size = (uint64_t)1 << 30,
    .system_cache = "/var/cache/lanewise",
    .record = LW_RECORD_PATH,
};

/* An empty value counts as not set. */
static const char *apply(struct lw_settings *settings, const struct setting *setting, const char *value)
{
    return value && *value ? setting->parse(settings, value, (char *)settings + setting->offset) : NULL;
}

static bool is_named(const struct setting *setting, const char *name)
{
    size_t same = 0;
    while (name[same] && (name[same] == '-' ? '_' : tolower((unsigned char)name[same])) == setting->name[same])
        same++;
    return (!name[same] && !setting->name[same]) || strcasecmp(name, setting->variable) == 0;
}

static const char *apply_line(void *settings, const char *name, const char *value)
{
    for (size_t row = 0; row < LW_COUNT(table); row++)
        if (is_named(&table[row], name))
            return apply(settings, &table[row], value);
    return "no such setting";
}

void lw_settings_read(struct lw_settings *settings, const char *path)
{
    *settings = defaults;
    lw_read_ini_file(path, apply_line, settings, &settings->problems);
    for (size_t row = 0; row < LW_COUNT(table); row++) {
        const char *value = secure_getenv(table[row].variable);
        const char *reason = apply(settings, &table[row], value);
        if (reason)
            lw_buffer_printf(&settings->problems, "%s=%.60s: %s\n", table[row].variable, value, reason);
    }
}

void lw_settings_free(struct lw_settings *settings)
{
    for (struct lw_text *text = settings->texts, *next; text; text = next) {
        next = text->next;
        free(text);
    }
    lw_buffer_free(&settings->problems);
    *settings = defaults;
}

static const char *config_path;

static void find_config(void)
{
    static struct lw_buffer expanded;
    const char *typed = secure_getenv("LANEWISE_CONFIG");
    config_path = !typed || !*typed ? LW_CONFIG_PATH : lw_expand_path(typed, &expanded) ? typed : expanded.data;
}

const char *lw_config_path(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_config);
    return config_path;
}

static struct lw_settings current;

static void read_current(void)
{
    lw_settings_read(&current, lw_config_path());
}

const struct lw_settings *lw_settings(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_current);
    return &current;
}
