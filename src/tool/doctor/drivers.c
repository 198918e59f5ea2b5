#include "tool/doctor/drivers.h"

#include "support/files.h"
#include "tool/base/json_fields.h"
#include "tool/base/layout.h"
#include "tool/base/output.h"
#include "tool/base/platforms.h"
#include "tool/doctor/mend.h"
#include "tool/registry/policy.h"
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

static void advise_removal(struct lw_finding *finding, json_object *record)
{
    bool is_file = lw_field(record, "icd") != NULL;
    lw_advise(finding, is_file ? "sudo mv % %.disabled" : "unset %", origin_of(record));
}

/* Our own file is written anew; for another's, the user gets `command` or else the advice to put it aside. */
static void advise(struct round *round, const struct entry *entry, struct lw_finding *finding, const char *command)
{
    lw_json_set_text(entry->record, "state", finding->id);
    round->ours_is_broken |= entry->is_ours;
    if (entry->is_ours)
        lw_offer(finding, round->search->is_system ? "sudo lanewise doctor --fix" : "lanewise doctor --fix", entry->icd,
                 lw_mend_icd);
    else if (command)
        lw_advise(finding, command, entry->icd);
    else
        advise_removal(finding, entry->record);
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
            lw_offer(finding, "sudo rm %", entry->icd, lw_mend_by_removal);
        else
            advise_removal(finding, entry->record);
        return;
    }
}

static void examine_platforms(struct round *round, const struct entry *entry, json_object *platforms)
{
    lw_json_set_text(entry->record, "state", "loads");
    if (lw_field(lw_item(platforms, 0), "needs_icd2"))
        round->needs_icd2 = entry->record;
    if (lw_item_count(platforms) == 0)
        advise_removal(lw_find(round->exam, LW_NOTE, "no-platform",
                               "The driver of %s offers no platform, as many do "
                               "when their hardware is absent.",
                               origin_of(entry->record)),
                       entry->record);
    else
        examine_duplicates(round, entry, lw_item(platforms, 0));
    for (size_t i = 0; i < lw_item_count(platforms); i++)
        if (lw_item_count(lw_field(lw_item(platforms, i), "devices")) == 0)
            advise_removal(lw_find(round->exam, LW_CAUTION, "no-devices",
                                   "The platform \"%s\" of %s has no devices. "
                                   "Programs that try only one platform may fail on it.",
                                   lw_text_field(lw_item(platforms, i), "name"), origin_of(entry->record)),
                           entry->record);
}

static void examine_library(struct round *round, const struct entry *entry, const char *library)
{
    lw_json_set_text(entry->record, "library", library);
    struct lw_listing listing = lw_list_libraries((const char *[]){library, NULL}, round->exam->seconds);
    const char *origin = origin_of(entry->record), *failure = lw_buffer_text(&listing.failure);
    if (listing.end == LW_LISTED) {
        examine_platforms(round, entry, listing.platforms);
    } else if (listing.end == LW_NOT_LOADED) {
        advise(round, entry,
               lw_find(round->exam, severity_for(entry), "library-missing",
                       "The library that %s names cannot be loaded: %s", origin, failure),
               NULL);
    } else {
        round->one_is_fatal = true;
        const char *id = listing.end == LW_HUNG ? "driver-hangs" : "driver-crashes";
        advise(round, entry,
               lw_find(round->exam, LW_TROUBLE, id,
                       "Every OpenCL program loads %s, which %s names, and "
                       "a process that loaded it alone %s",
                       library, origin, failure),
               NULL);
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
               "sudo sed -i 's/\\r$//' %");
    else if (strchr(" \t", line[0]) || strchr(" \t", line[length - 1]) || strstr(line, BYTE_ORDER_MARK) == line)
        advise(round, entry,
               lw_find(round->exam, severity, "icd-stray-text",
                       "%s has blanks or a byte order mark "
                       "around the library's name, so the loader skips the driver.",
                       entry->icd),
               "sudo sed -i 's/^\\xEF\\xBB\\xBF//; s/^\\s*//; s/\\s*$//' %");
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
               error == EACCES ? "sudo chmod a+r %" : NULL);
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
            "sudo chmod a+rX %", search->place);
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
        advise_removal(lw_find(round->exam, LW_TROUBLE, "drivers-clash",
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
              "lanewise run -- COMMAND", NULL);
}

static void explain_absence(struct round *round)
{
    const struct lw_search *search = round->search;
    bool has_none = lw_item_count(round->exam->drivers) == 0;
    const char *what = has_none ? "no .icd file" : "no entry for Lanewise";
    if (search->is_system)
        lw_offer(
            lw_find(round->exam, LW_TROUBLE, has_none ? "no-icd" : "not-registered", "%s has %s.", search->place, what),
            "sudo lanewise register", search->place, lw_mend_registration);
    else if (search->variable)
        lw_advise(lw_find(round->exam, LW_TROUBLE, has_none ? "no-icd" : "stale-variable",
                          "%s sends the loader to %s, "
                          "which has %s.",
                          search->variable, search->place, what),
                  "unset %", search->variable);
    else if (!lw_has_finding(round->exam, "conda-loader"))
        lw_advise(lw_find(round->exam, LW_TROUBLE, "not-registered", "The loader does not find Lanewise in %s.",
                          search->place),
                  "lanewise run -- COMMAND", NULL);
}

static void report_pocl(struct round *round)
{
    const struct lw_site *site = round->exam->site;
    bool is_allowed = round->search->is_system && lw_read_policy(site).kind == LW_COEXIST;
    struct lw_finding *finding = lw_find(round->exam, is_allowed ? LW_NOTE : LW_CAUTION, "pocl-ahead",
                                         "pocl is ahead "
                                         "of Lanewise, so programs that take the first platform run on pocl.");
    if (!round->search->is_system)
        lw_advise(finding, "lanewise run -- COMMAND", NULL);
    else if (is_allowed)
        lw_advise(finding, "sudo lanewise conflicts prefer", NULL);
    else
        lw_offer(finding, "sudo lanewise register  # if pocl still leads: sudo lanewise conflicts exclusive",
                 site->vendors, lw_mend_order);
}

static void examine_order(struct round *round, json_object *platforms)
{
    bool pocl_leads = false;
    size_t index = 0;
    for (json_object *platform; (platform = lw_item(platforms, index)) && !lw_is_lanewise(platform); index++)
        pocl_leads |= lw_is_pocl(platform) && lw_count_devices(platform, "gpu") == 0;
    if (index == lw_item_count(platforms)) {
        if (!round->ours_is_broken)
            explain_absence(round);
        return;
    }
    if (pocl_leads)
        report_pocl(round);
}

void lw_examine_drivers(struct lw_examination *exam, const struct lw_search *search)
{
    struct round round = {.exam = exam, .search = search};
    examine_place(&round);
    char *libraries = lw_need(strdup(search->more_libraries ? search->more_libraries : ""));
    for (char *rest = libraries, *library; (library = strtok_r(rest, ":", &rest));)
        examine_named_library(&round, "OCL_ICD_FILENAMES", library);
    free(libraries);
    if (round.one_is_fatal)
        return;

    struct lw_listing listing = lw_list_platforms(exam->seconds);
    if (listing.end == LW_LISTED)
        examine_order(&round, listing.platforms);
    else if (round.needs_icd2)
        advise_removal(lw_find(exam, LW_TROUBLE, "loader-too-old",
                               "The driver of %s needs a loader that knows cl_khr_icd 2.0, and a process that had this "
                               "loader load it %s",
                               origin_of(round.needs_icd2), lw_buffer_text(&listing.failure)),
                       round.needs_icd2);
    else
        find_clash(&round, lw_buffer_text(&listing.failure));
    exam->platforms = json_object_get(listing.platforms);
    lw_listing_free(&listing);
}
