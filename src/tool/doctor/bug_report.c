#include "tool/doctor/bug_report.h"

#include "support/files.h"
#include "support/settings.h"
#include "tool/base/output.h"

#include <ctype.h>
#include <errno.h>
#include <gnu/libc-version.h>
#include <json_visit.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

enum { LARGEST_ATTACHMENT = 64 << 10 };

/* A table of these ends with one that has no stand-in. */
struct secret {
    const char *text, *stand_in;
};

static void attach(json_object *system, const char *key, const char *path)
{
    struct lw_buffer text = {0};
    lw_json_set_text(system, key, lw_read_file(path, LARGEST_ATTACHMENT, &text) ? NULL : lw_buffer_text(&text));
    lw_buffer_free(&text);
}

/* A name counts only where no letter adjoins it, or the user "pi" would be taken out of "compiler". */
static const struct secret *secret_at(const struct secret *secret, const char *text, const char *place)
{
    for (; secret->stand_in; secret++) {
        size_t length = secret->text ? strlen(secret->text) : 0;
        if (length < 2 || strncasecmp(place, secret->text, length) != 0 || isalpha((unsigned char)place[length]))
            continue;
        if (place == text || !isalpha((unsigned char)place[-1]))
            return secret;
    }
    return NULL;
}

static void redact(const struct secret *secrets, const char *text, struct lw_buffer *clean)
{
    static const char homes[] = "/home/";
    for (const char *place = text; *place;) {
        const struct secret *secret = secret_at(secrets, text, place);
        if (secret) {
            lw_buffer_printf(clean, "%s", secret->stand_in);
            place += strlen(secret->text);
        } else if (strncmp(place, homes, strlen(homes)) == 0) {
            lw_buffer_printf(clean, "%s<user>", homes);
            place += strlen(homes) + strcspn(place + strlen(homes), "/:'\" \n");
        } else {
            lw_buffer_append(clean, place++, 1);
        }
    }
}

/* NOLINTNEXTLINE(readability-non-const-parameter): json-c sets the type. */
static int redact_value(json_object *value, int flags, json_object *parent, const char *key, size_t *index,
                        void *secrets)
{
    (void)flags, (void)parent, (void)key, (void)index;
    if (!json_object_is_type(value, json_type_string))
        return JSON_C_VISIT_RETURN_CONTINUE;
    struct lw_buffer clean = {0};
    redact(secrets, json_object_get_string(value), &clean);
    lw_need(!clean.failed && json_object_set_string(value, lw_buffer_text(&clean)) ? value : NULL);
    lw_buffer_free(&clean);
    return JSON_C_VISIT_RETURN_CONTINUE;
}

static void redact_report(json_object *report, const char *host)
{
    const struct passwd *user = getpwuid(geteuid());
    char *short_host = lw_need(strndup(host, strcspn(host, ".")));
    struct secret secrets[] = {
        {getenv("HOME"), "~"},         {user ? user->pw_dir : NULL, "~"},       {host, "<host>"},
        {short_host, "<host>"},        {user ? user->pw_name : NULL, "<user>"}, {getenv("USER"), "<user>"},
        {getenv("LOGNAME"), "<user>"}, {getenv("SUDO_USER"), "<user>"},         {0},
    };
    json_c_visit(report, 0, redact_value, secrets);
    free(short_host);
}

int lw_write_bug_report(json_object *report, const char *path)
{
    struct utsname names = {0};
    uname(&names);
    json_object *system = lw_json_set(report, "system", lw_json_object());
    lw_json_set_text(system, "linux", names.release);
    lw_json_set_text(system, "glibc", gnu_get_libc_version());
    attach(system, "os_release", "/etc/os-release");
    attach(system, "configuration", lw_config_path());
    attach(system, "record", lw_settings()->record);
    redact_report(report, names.nodename);

    FILE *file = fopen(path, "we");
    if (!file)
        return errno;
    int form = JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE;
    fprintf(file, "%s\n", (const char *)lw_need((void *)json_object_to_json_string_ext(report, form)));
    return ferror(file) | fclose(file) ? errno : 0;
}
