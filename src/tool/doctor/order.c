#include "tool/doctor/order.h"

#include "tool/base/json_fields.h"
#include "tool/base/platforms.h"
#include "tool/base/word_size.h"
#include "tool/doctor/mend.h"
#include "tool/registry/hiding.h"
#include "tool/registry/policy.h"

static void explain_absence(struct lw_examination *exam, const struct lw_search *search)
{
    bool has_none = lw_item_count(exam->drivers) == 0;
    const char *what = has_none ? "no .icd file" : "no entry for Lanewise";
    if (search->is_system) {
        struct lw_finding *finding =
            lw_find(exam, LW_TROUBLE, has_none ? "no-icd" : "not-registered", "%s has %s.", search->place, what);
        if (lw_is_fit_to_register(exam->site))
            lw_offer(finding, LW_ADVICE_TO_REGISTER, search->place, lw_mend_registration);
        else
            lw_advise(finding, LW_ADVICE_TO_RUN, NULL);
    } else if (search->variable) {
        lw_advise(lw_find(exam, LW_TROUBLE, has_none ? "no-icd" : "stale-variable",
                          "%s sends the loader to %s, which has %s.", search->variable, search->place, what),
                  "unset %", search->variable);
    } else if (!lw_has_finding(exam, "conda-loader")) {
        lw_advise(
            lw_find(exam, LW_TROUBLE, "not-registered", "The loader does not find Lanewise in %s.", search->place),
            LW_ADVICE_TO_RUN, NULL);
    }
}

static void report_pocl(struct lw_examination *exam, const struct lw_search *search)
{
    bool is_allowed = search->is_system && lw_read_policy(exam->site).kind == LW_COEXIST;
    struct lw_finding *finding =
        lw_find(exam, is_allowed ? LW_NOTE : LW_CAUTION, "pocl-ahead",
                "pocl is ahead of Lanewise, so programs that take the first platform run on pocl.");
    if (!search->is_system || !lw_is_fit_to_register(exam->site))
        lw_advise(finding, LW_ADVICE_TO_RUN, NULL);
    else if (is_allowed)
        lw_advise(finding, "sudo {lanewise} conflicts prefer{root}", NULL);
    else
        lw_offer(finding, LW_ADVICE_TO_REGISTER "  # if pocl still leads: sudo {lanewise} conflicts exclusive{root}",
                 exam->site->vendors, lw_mend_order);
}

void lw_examine_order(struct lw_examination *exam, const struct lw_search *search, json_object *platforms,
                      bool is_explained)
{
    bool pocl_leads = false;
    size_t index = 0;
    for (json_object *platform; (platform = lw_item(platforms, index)) && !lw_is_lanewise(platform); index++)
        pocl_leads |= lw_is_pocl(platform) && lw_count_devices(platform, "gpu") == 0;
    bool is_absent = index == lw_item_count(platforms);
    if (is_absent && !is_explained)
        explain_absence(exam, search);
    if (!is_absent && pocl_leads)
        report_pocl(exam, search);
}

void lw_examine_32_bit_programs(struct lw_examination *exam)
{
    const struct lw_site *site = exam->site;
    char pocl[PATH_MAX], library[PATH_MAX];
    bool has_hidden_pocl = lw_find_hidden_32_bit_pocl(site, pocl), has_driver = false, has_pocl = false;
    for (size_t i = 0; i < lw_item_count(exam->drivers); i++) {
        bool serves = lw_find_32_bit_library(site->root, lw_text_field(lw_item(exam->drivers, i), "library"), library);
        has_driver |= serves;
        has_pocl |= serves && has_hidden_pocl && strcmp(library, pocl) == 0;
    }
    if (has_hidden_pocl && !has_pocl)
        lw_offer(lw_find(exam, LW_CAUTION, "32-bit-pocl-hidden",
                         "%s is hidden from 32-bit programs, which Lanewise cannot serve.", pocl),
                 LW_ADVICE_TO_REGISTER, site->vendors, lw_mend_registration);
    else if (!has_driver && lw_find_32_bit_library(site->root, "libOpenCL.so.1", library))
        lw_advise(lw_find(exam, LW_NOTE, "no-32-bit-driver",
                          "32-bit programs have a loader, %s, but no driver. Lanewise serves only 64-bit ones.",
                          library),
                  "# if you run such programs, install pocl for i386 or i686", NULL);
}
