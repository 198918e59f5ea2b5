/* The administrator's and the user's choices. The setting `some_name` is read from the configuration file, and then
 * from the variable LANEWISE_SOME_NAME, which wins. A new one takes a field here and a row in settings.c. */
#pragma once

#include "support/optimizations.h"

#include "support/buffer.h"

#include <stdbool.h>
#include <stdint.h>

/* The variable LANEWISE_CONFIG names another file. */
#define LW_CONFIG_PATH "/etc/lanewise/lanewise.conf"
#define LW_RECORD_PATH "/var/lib/lanewise/record"

struct lw_settings {
    const char *variant;                  /* the highest variant to use, or NULL; lw_host() has the outcome */
    const char *tuning;                   /* the family of CPUs to tune for, or NULL; likewise */
    bool vectorize;                       /* false gives every kernel width 1 */
    bool background;                      /* false: a first launch waits for tuned code, and nothing is swapped */
    bool switches;                        /* for tests: each launch changes its code at random tiles */
    bool device_type_is_gpu;              /* the setting device_type */
    uint64_t threads;                     /* 0 means one for each usable core; lw_host() has the outcome */
    const char *cache_dir;                /* NULL means the XDG place */
    uint64_t cache_size;                  /* bytes */
    const char *system_cache;             /* an absolute path, or NULL for none */
    const char *log;                      /* NULL, "stderr" or an absolute path */
    const char *record;                   /* the file that `lanewise register` writes */
    uint64_t build_seconds, build_memory; /* the compiler's limits for one request; 0 means the default */
    lw_optimization_set disable;

    /* One line for each wrong line or value, as "FILE:LINE: reason" or "VARIABLE: reason". These are ignored. */
    struct lw_buffer problems;
    struct lw_text *texts; /* owns the strings above */
};

/* Read at the first call, and constant from then on. A setuid program's variables are ignored. */
const struct lw_settings *lw_settings(void);

/* Reads them anew, from the file at `path`, which need not exist, and the variables. */
void lw_settings_read(struct lw_settings *settings, const char *path);
void lw_settings_free(struct lw_settings *settings);
/* The configuration file that lw_settings() reads. */
const char *lw_config_path(void);

/* Reads a size such as 500M. Returns NULL, or what is expected instead. */
const char *lw_parse_size(const char *value, uint64_t *bytes);
