#include "tool/doctor/examination.h"

#include "support/files.h"
#include "tool/base/layout.h"
#include "tool/base/output.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct lw_examination lw_examination_new(const struct lw_site *site, int seconds)
{
    return (struct lw_examination){.site = site,
                                   .seconds = seconds,
                                   .facts = lw_json_object(),
                                   .variables = lw_json_object(),
                                   .drivers = lw_json_array()};
}

void lw_examination_free(struct lw_examination *exam)
{
    for (size_t i = 0; i < exam->finding_count; i++) {
        free(exam->findings[i].cause);
        free(exam->findings[i].fix);
        free(exam->findings[i].path);
    }
    free(exam->findings);
    json_object_put(exam->facts);
    json_object_put(exam->variables);
    json_object_put(exam->drivers);
    json_object_put(exam->platforms);
}

void lw_state_fact(struct lw_examination *exam, const char *topic, const char *format, ...)
{
    struct lw_buffer text = {0};
    va_list values;
    va_start(values, format);
    lw_buffer_vprintf(&text, format, values);
    va_end(values);
    lw_json_set_text(exam->facts, topic, lw_buffer_text(&text));
    lw_buffer_free(&text);
}

struct lw_finding *lw_find(struct lw_examination *exam, enum lw_severity severity, const char *id, const char *format,
                           ...)
{
    struct lw_buffer cause = {0};
    va_list values;
    va_start(values, format);
    lw_buffer_vprintf(&cause, format, values);
    va_end(values);
    exam->findings = lw_need(reallocarray(exam->findings, exam->finding_count + 1, sizeof *exam->findings));
    struct lw_finding *finding = &exam->findings[exam->finding_count++];
    *finding = (struct lw_finding){.site = exam->site, .id = id, .severity = severity, .cause = lw_need(cause.data)};
    return finding;
}

static void append_shell_word(struct lw_buffer *text, const char *word)
{
    static const char harmless[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._+-";
    const char *quote = *word && !word[strspn(word, harmless)] ? "" : "'";
    lw_buffer_printf(text, "%s%s", quote, *word == '-' ? "./" : "");
    for (; *word; word++)
        lw_buffer_append(text, *word == '\'' ? "'\\''" : word, *word == '\'' ? strlen("'\\''") : 1);
    lw_buffer_printf(text, "%s", quote);
}

bool lw_takes_root(const char *path)
{
    char copy[PATH_MAX];
    struct stat status;
    lw_path(copy, "%s", path);
    return geteuid() == 0 || stat(dirname(copy), &status) != 0 || status.st_uid != geteuid();
}

bool lw_is_fit_to_register(const struct lw_site *site)
{
    struct stat status;
    return site->root[0] || (stat(lw_layout()->driver, &status) == 0 && status.st_uid == 0);
}

static const char *own_name(void)
{
    const char *prefix = lw_layout()->prefix;
    return strcmp(prefix, "/usr") == 0 || strcmp(prefix, "/usr/local") == 0 ? "lanewise" : lw_layout()->tool;
}

static bool skip(const char **text, const char *start)
{
    bool matches = strncmp(*text, start, strlen(start)) == 0;
    *text += matches ? strlen(start) : 0;
    return matches;
}

void lw_advise(struct lw_finding *finding, const char *command, const char *path)
{
    struct lw_buffer fix = {0};
    while (*command) {
        if (skip(&command, "%")) {
            append_shell_word(&fix, path);
        } else if (skip(&command, "{sudo}")) {
            lw_buffer_printf(&fix, "%s", lw_takes_root(path) ? "sudo " : "");
        } else if (!lw_is_fit_to_register(finding->site) && skip(&command, "sudo {lanewise}")) {
            lw_buffer_printf(&fix, "sudo lanewise");
        } else if (skip(&command, "{lanewise}")) {
            append_shell_word(&fix, own_name());
        } else if (!skip(&command, "{root}")) {
            lw_buffer_append(&fix, command++, 1);
        } else if (finding->site->root[0]) {
            lw_buffer_printf(&fix, " --root ");
            append_shell_word(&fix, finding->site->root);
        }
    }
    finding->fix = lw_need(fix.data);
}

void lw_offer(struct lw_finding *finding, const char *command, const char *path, lw_mender *mend)
{
    lw_advise(finding, command, path);
    finding->mend = mend;
    finding->path = lw_need(strdup(path));
}

bool lw_has_finding(const struct lw_examination *exam, const char *id)
{
    for (size_t i = 0; i < exam->finding_count; i++)
        if (strcmp(exam->findings[i].id, id) == 0)
            return true;
    return false;
}
