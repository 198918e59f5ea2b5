/* What `lanewise doctor` learns: facts, which it lists, and findings, which have a cause and a fix. */
#pragma once

#include "tool/registry/site.h"

#include <json.h>
#include <stdbool.h>

#define LW_ADVICE_TO_REGISTER "sudo {lanewise} register{root}"
#define LW_ADVICE_TO_RUN "{lanewise} run -- COMMAND"

enum lw_severity {
    LW_NOTE,    /* nothing is wrong here and now */
    LW_CAUTION, /* programs run, but maybe not on Lanewise, or more slowly */
    LW_TROUBLE, /* programs fail */
};

/* Repairs the file at `path`, and returns whether that worked. */
typedef bool lw_mender(const struct lw_site *site, const char *path);

struct lw_finding {
    const struct lw_site *site;
    const char *id; /* for scripts, so it never changes */
    enum lw_severity severity;
    char *cause, *fix; /* owned; `fix` is a shell command, which may end in a comment */
    lw_mender *mend;   /* NULL unless the fault lies in what is ours */
    char *path;        /* owned */
};

struct lw_examination {
    const struct lw_site *site;
    int seconds;        /* that each child process may take */
    json_object *facts; /* texts by topic */
    json_object *variables, *drivers, *platforms;
    struct lw_finding *findings;
    size_t finding_count;
};

struct lw_examination lw_examination_new(const struct lw_site *site, int seconds);
void lw_examination_free(struct lw_examination *exam);

void lw_state_fact(struct lw_examination *exam, const char *topic, const char *format, ...) LW_PRINTF(3, 4);

/* The result is valid until the next finding, and must be given to lw_advise. */
struct lw_finding *lw_find(struct lw_examination *exam, enum lw_severity severity, const char *id, const char *format,
                           ...) LW_PRINTF(4, 5);
/* Sets the fix, which must be safe to follow on the system at hand. In `command`,
 *     %           is `path`, as one shell word
 *     {sudo}      is "sudo ", unless the directory that holds `path` is this ordinary user's
 *     {lanewise}  is this very tool, in a form that sudo finds too; but after sudo, the system's if this one is a
 * user's {root}      is the option --root, if doctor was given it */
void lw_advise(struct lw_finding *finding, const char *command, const char *path);
/* The same, where --fix can call `mend` with the path. */
void lw_offer(struct lw_finding *finding, const char *command, const char *path, lw_mender *mend);

/* Whether {sudo} would be needed. */
bool lw_takes_root(const char *path);

/* Every user's programs load a registered driver, so its files must not be an ordinary user's to change. */
bool lw_is_fit_to_register(const struct lw_site *site);

bool lw_has_finding(const struct lw_examination *exam, const char *id);
