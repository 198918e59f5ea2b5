#include "tool/doctor/drivers.h"

#include "support/files.h"
#include "tool/base/json_fields.h"
#include "tool/base/layout.h"
#include "tool/base/output.h"
#include "tool/base/platforms.h"
#include "tool/base/word_size.h"
#include "tool/doctor/mend.h"
#include "tool/doctor/order.h"
#include "tool/doctor/remedy.h"
#include "tool/registry/vendors.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

struct round {
    struct lw_examination *exam;
    const struct lw_search *search;
    bool ours_is_broken;     /* a finding already says why Lanewise is missing */
    bool one_is_fatal;       /* a driver takes down every process that loads it */
    json_object *needs_icd2; /* the record of a driver that older loaders crash on, or NULL */
};

/* One way in which a library reaches the loader. */
struct entry {
    const char *icd; /* or NULL */
    bool is_ours;
    json_object *record; /* in exam->drivers */
};

static const char *origin_of(json_object *record)
{
    return lw_text_field(record, lw_field(record, "icd") ? "icd" : "variable");
}

static bool take_as_ours(struct round *round, const struct entry *entry, struct lw_finding *finding)
{
    lw_json_set_text(entry->record, "state", finding->id);
    round->ours_is_broken |= entry->is_ours;
    if (entry->is_ours)
        lw_offer(finding, round->search->is_system ? "sudo {lanewise} doctor --fix{root}" : "{lanewise} doctor --fix",
                 entry->icd, lw_mend_icd);
    return entry->is_ours;
}

/* Our own file is written anew; for another's, the user gets `command` or else the advice to put it aside. */
static void advise(struct round *round, const struct entry *entry, struct lw_finding *finding, const char *command)
{
    if (take_as_ours(round, entry, finding))
        return;
    if (command)
        lw_advise(finding, command, entry->icd);
    else
        lw_advise_setting_aside(finding, entry->record);
}

static void advise_on_failure(struct round *round, const struct entry *entry, struct lw_finding *finding,
                              const struct lw_listing *listing)
{
    const char *library = lw_text_field(entry->record, "library"), *failure = lw_buffer_text(&listing->failure);
    if (!take_as_ours(round, entry, finding) &&
        (listing->end == LW_HUNG || !lw_advise_on_environment(round->exam, finding, library, failure)))
        lw_advise_setting_aside(finding, entry->record);
}

static enum lw_severity severity_for(const struct entry *entry)
{
    return entry->is_ours ? LW_TROUBLE : LW_CAUTION;
}

/* Root can read anything, so the modes tell what a user would meet. */
static int access_error(const struct round *round, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || access(path, R_OK) != 0)
        return errno;
    mode_t needed = round->search->is_system ? S_IROTH : S_IRUSR | S_IRGRP | S_IROTH;
    return status.st_mode & needed ? 0 : EACCES;
}

static void examine_duplicates(struct round *round, const struct entry *entry, json_object *platform)
{
    char *library = realpath(lw_text_field(platform, "library"), NULL);
    lw_json_set_text(entry->record, "identity", lw_is_lanewise(platform) ? "Lanewise" : library ? library : "");
    free(library);
    for (size_t i = 0; i + 1 < lw_item_count(round->exam->drivers); i++) {
        json_object *other = lw_item(round->exam->drivers, i);
        if (!lw_field(other, "identity") || !lw_field_is(other, "identity", lw_text_field(entry->record, "identity")))
            continue;
        struct lw_finding *finding =
            lw_find(round->exam, LW_CAUTION, "duplicate",
                    "Both %s and %s bring the platform \"%s\", so programs may "
                    "see its devices twice.",
                    origin_of(other), origin_of(entry->record), lw_text_field(platform, "name"));
        if (entry->is_ours && lw_field_is(other, "library", lw_text_field(entry->record, "library")))
            lw_offer(finding, "{sudo}rm %", entry->icd, lw_mend_by_removal);
        else
            lw_advise_setting_aside(finding, lw_field(other, "variable") ? other : entry->record);
        return;
    }
}

/* An ordinary user may merely lack the right to use the hardware. */
static void report_no_devices(struct round *round, const struct entry *entry, json_object *platform)
{
    struct lw_finding *finding =
        lw_find(round->exam, LW_CAUTION, "no-devices",
                "The platform \"%s\" of %s has no devices. Programs that try only one platform may fail on it.",
                lw_text_field(platform, "name"), origin_of(entry->record));
    if (lw_advise_on_environment(round->exam, finding, lw_text_field(entry->record, "library"), ""))
        return;
    if (geteuid() == 0)
        lw_advise_setting_aside(finding, entry->record);
    else
        lw_advise(finding, LW_ADVICE_TO_RUN "  # it may have devices for other users: try doctor as root", NULL);
}

static void examine_platforms(struct round *round, const struct entry *entry, json_object *platforms)
{
    lw_json_set_text(entry->record, "state", "loads");
    if (lw_field(lw_item(platforms, 0), "needs_icd2"))
        round->needs_icd2 = entry->record;
    if (lw_item_count(platforms) == 0)
        lw_advise(lw_find(round->exam, LW_NOTE, "no-platform",
                          "The driver of %s offers no platform, as many do when their hardware is absent.",
                          origin_of(entry->record)),
                  "# none is needed", NULL);
    else
        examine_duplicates(round, entry, lw_item(platforms, 0));
    for (size_t i = 0; i < lw_item_count(platforms); i++)
        if (lw_item_count(lw_field(lw_item(platforms, i), "devices")) == 0)
            report_no_devices(round, entry, lw_item(platforms, i));
}

static void examine_library(struct round *round, const struct entry *entry, const char *library)
{
    lw_json_set_text(entry->record, "library", library);
    struct lw_listing listing = lw_list_libraries((const char *[]){library, NULL}, round->exam->seconds);
    const char *origin = origin_of(entry->record), *failure = lw_buffer_text(&listing.failure);
    char path[PATH_MAX];
    bool has_no_64_bit_form = listing.end == LW_NOT_LOADED && strstr(failure, library) == failure &&
                              (strstr(failure, "wrong ELF class") || strstr(failure, "No such file"));
    if (listing.end == LW_LISTED) {
        examine_platforms(round, entry, listing.platforms);
    } else if (has_no_64_bit_form && lw_find_32_bit_library(round->exam->site->root, library, path)) {
        lw_json_set_text(entry->record, "state", "32-bit");
    } else if (listing.end == LW_NOT_LOADED) {
        advise_on_failure(round, entry,
                          lw_find(round->exam, severity_for(entry), "library-missing",
                                  "The library that %s names cannot be loaded: %s", origin, failure),
                          &listing);
    } else {
        round->one_is_fatal = true;
        const char *id = listing.end == LW_HUNG ? "driver-hangs" : "driver-crashes";
        advise_on_failure(
            round, entry,
            lw_find(round->exam, LW_TROUBLE, id,
                    "Every OpenCL program loads %s, which %s names, and a process that loaded it alone %s", library,
                    origin, failure),
            &listing);
    }
    lw_listing_free(&listing);
}

/* The loaders take off one LF and nothing else. */
static void examine_line(struct round *round, const struct entry *entry, const char *line)
{
    size_t length = strlen(line);
    enum lw_severity severity = severity_for(entry);
    if (line[strspn(line, " \t\r")] == '\0')
        advise(round, entry,
               lw_find(round->exam, severity, "icd-empty", "%s names no library on its first line.", entry->icd), NULL);
    else if (line[length - 1] == '\r')
        advise(round, entry,
               lw_find(round->exam, severity, "icd-crlf",
                       "%s has CRLF line ends. The loader takes the "
                       "CR for a part of the library's name, and skips the driver.",
                       entry->icd),
               "{sudo}sed -i --follow-symlinks 's/\\r$//' %");
    else if (strchr(" \t", line[0]) || strchr(" \t", line[length - 1]) || strstr(line, BYTE_ORDER_MARK) == line)
        advise(round, entry,
               lw_find(round->exam, severity, "icd-stray-text",
                       "%s has blanks or a byte order mark "
                       "around the library's name, so the loader skips the driver.",
                       entry->icd),
               "{sudo}sed -i --follow-symlinks 's/^\\xEF\\xBB\\xBF//; s/^\\s*//; s/\\s*$//' %");
    else
        examine_library(round, entry, line);
}

static struct entry begin_entry(struct round *round, const char *key, const char *origin)
{
    struct entry entry = {.record = lw_json_append(round->exam->drivers, lw_json_object())};
    lw_json_set_text(entry.record, key, origin);
    return entry;
}

static void examine_icd(struct round *round, const char *path, bool is_ours)
{
    struct entry entry = begin_entry(round, "icd", path);
    entry.icd = path;
    entry.is_ours = is_ours;
    struct lw_buffer text = {0};
    int error = access_error(round, path);
    error = error ? error : lw_read_file(path, PATH_MAX, &text);
    char *line = lw_need(strndup(lw_buffer_text(&text), strcspn(lw_buffer_text(&text), "\n")));
    if (error)
        advise(round, &entry,
               lw_find(round->exam, severity_for(&entry), "icd-unreadable", "%s cannot be read: %s", path,
                       strerror(error)),
               error == EACCES ? "{sudo}chmod a+r %" : NULL);
    else
        examine_line(round, &entry, line);
    free(line);
    lw_buffer_free(&text);
}

static void examine_named_library(struct round *round, const char *variable, const char *library)
{
    struct entry entry = begin_entry(round, "variable", variable);
    examine_library(round, &entry, library);
}

static void examine_directory(struct round *round, const char *directory)
{
    struct lw_vendors vendors = lw_list_vendors(directory, ".icd");
    for (size_t i = 0; i < vendors.count; i++) {
        char path[PATH_MAX];
        lw_path(path, "%s/%s", directory, vendors.entries[i].name);
        examine_icd(round, path, vendors.entries[i].kind == LW_VENDOR_LANEWISE);
    }
    lw_vendors_free(&vendors);
}

static void examine_place(struct round *round)
{
    const struct lw_search *search = round->search;
    int error = search->kind == LW_SEARCH_LIBRARY ? 0 : access_error(round, search->place);
    struct stat status;
    bool is_directory = stat(search->place, &status) == 0 && S_ISDIR(status.st_mode);
    if (!error && search->kind == LW_SEARCH_DIRECTORY && !is_directory)
        error = ENOTDIR;
    round->ours_is_broken = error == EACCES || (error && search->variable);
    if (error == EACCES)
        lw_advise(
            lw_find(round->exam, LW_TROUBLE, "icd-unreadable", "%s cannot be read: %s", search->place, strerror(error)),
            search->variable ? "unset %" : "{sudo}chmod a+rX %", search->variable ? search->variable : search->place);
    else if (error && search->variable)
        lw_advise(lw_find(round->exam, LW_TROUBLE, "stale-variable",
                          "%s sends the loader to %s, where it finds no "
                          "driver: %s",
                          search->variable, search->place, strerror(error)),
                  "unset %", search->variable);
    else if (search->kind == LW_SEARCH_DIRECTORY)
        examine_directory(round, search->place);
    else if (search->kind == LW_SEARCH_ICD_FILE)
        examine_icd(round, search->place, strcmp(basename(search->place), basename(lw_layout()->icd)) == 0);
    else
        examine_named_library(round, search->variable, search->place);
}

static bool clash(struct round *round, json_object *first, json_object *second)
{
    if (!lw_field_is(first, "state", "loads") || !lw_field_is(second, "state", "loads"))
        return false;
    const char *libraries[] = {lw_text_field(first, "library"), lw_text_field(second, "library"), NULL};
    struct lw_listing listing = lw_list_libraries(libraries, round->exam->seconds);
    bool failed = listing.end != LW_LISTED;
    if (failed)
        lw_advise_setting_aside(lw_find(round->exam, LW_TROUBLE, "drivers-clash",
                                        "The drivers of %s and %s each load alone, but "
                                        "a process that loaded both %s",
                                        origin_of(first), origin_of(second), lw_buffer_text(&listing.failure)),
                                lw_field_is(second, "identity", "Lanewise") ? first : second);
    lw_listing_free(&listing);
    return failed;
}

static void find_clash(struct round *round, const char *failure)
{
    json_object *drivers = round->exam->drivers;
    for (size_t i = 0; i < lw_item_count(drivers); i++)
        for (size_t j = 0; j < lw_item_count(drivers); j++)
            if (i != j && clash(round, lw_item(drivers, i), lw_item(drivers, j)))
                return;
    lw_advise(lw_find(round->exam, LW_TROUBLE, "drivers-clash",
                      "The drivers load alone and in pairs, but a process "
                      "that had the loader load them all %s",
                      failure),
              LW_ADVICE_TO_RUN, NULL);
}

void lw_examine_drivers(struct lw_examination *exam, const struct lw_search *search)
{
    struct round round = {.exam = exam, .search = search};
    examine_place(&round);
    char *libraries = lw_need(strdup(search->more_libraries ? search->more_libraries : ""));
    for (char *rest = libraries, *library; (library = strtok_r(rest, ":", &rest));)
        examine_named_library(&round, "OCL_ICD_FILENAMES", library);
    free(libraries);
    if (search->is_system)
        lw_examine_32_bit_programs(exam);
    if (round.one_is_fatal)
        return;

    struct lw_listing listing = lw_list_platforms(exam->seconds);
    if (listing.end == LW_LISTED)
        lw_examine_order(exam, search, listing.platforms, round.ours_is_broken);
    else if (round.needs_icd2)
        lw_advise_setting_aside(
            lw_find(exam, LW_TROUBLE, "loader-too-old",
                    "The driver of %s needs a loader that knows cl_khr_icd 2.0, and a process that had this "
                    "loader load it %s",
                    origin_of(round.needs_icd2), lw_buffer_text(&listing.failure)),
            round.needs_icd2);
    else
        find_clash(&round, lw_buffer_text(&listing.failure));
    exam->platforms = json_object_get(listing.platforms);
    lw_listing_free(&listing);
}
