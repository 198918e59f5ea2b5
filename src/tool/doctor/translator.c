#include "tool/doctor/translator.h"

#include "runtime/base/clock.h"
#include "runtime/build/compiler.h"
#include "runtime/build/translator.h"
#include "support/settings.h"
#include "tool/base/child.h"

#include <glob.h>
#include <string.h>

#define CONSEQUENCE "The device offers no SPIR-V, which SYCL programs need, and is of OpenCL 3.0"

enum { TRANSLATOR_SECONDS = 300 };

#define INSTRUCTION(opcode, ...) \
    (sizeof((uint32_t[]){0, ##__VA_ARGS__}) / sizeof(uint32_t)) << 16 | (opcode), ##__VA_ARGS__

static const uint32_t empty_kernel[] = {
    0x07230203,
    0x10000,
    0,
    5,
    0,                           /* SPIR-V 1.0, with ids below 5 */
    INSTRUCTION(17, 4),          /* OpCapability Addresses */
    INSTRUCTION(17, 6),          /* OpCapability Kernel */
    INSTRUCTION(14, 2, 2),       /* OpMemoryModel Physical64 OpenCL */
    INSTRUCTION(15, 6, 1, 'k'),  /* OpEntryPoint Kernel %1 "k" */
    INSTRUCTION(19, 2),          /* %2 = OpTypeVoid */
    INSTRUCTION(33, 3, 2),       /* %3 = OpTypeFunction %2 */
    INSTRUCTION(54, 2, 1, 0, 3), /* %1 = OpFunction %2 None %3 */
    INSTRUCTION(248, 4),         /* %4 = OpLabel */
    INSTRUCTION(253),            /* OpReturn */
    INSTRUCTION(56),             /* OpFunctionEnd */
};

static int translate(const void *context, FILE *report)
{
    (void)context;
    /* With options of its own, the cache cannot answer in the translator's place. */
    char options[64];
    snprintf(options, sizeof options, "-DNOW=%llu", (unsigned long long)lw_read_clock(CLOCK_REALTIME));
    struct lw_input module = {.contents = {(const char *)empty_kernel, sizeof empty_kernel}};
    struct lw_response response = lw_ask_compiler(
        (struct lw_request){.kind = LW_REQUEST_TRANSLATE, .options = options, .inputs = &module, .input_count = 1});
    struct lw_bytes log = response.reply.log;
    fwrite(log.data, 1, log.size - (log.size && log.data[log.size - 1] == '\n'), report);
    return response.reply.status != LW_STATUS_OK;
}

static void advise_installing(struct lw_finding *finding)
{
    char command[256];
    snprintf(command, sizeof command,
             "sudo apt install llvm-spirv-%u  # or any of LLVM %u to %u; on Fedora, spirv-llvm-translator-tools",
             LW_NEWEST_TRANSLATOR, LW_OLDEST_TRANSLATOR, LW_NEWEST_TRANSLATOR);
    lw_advise(finding, command, NULL);
}

static void advise(struct lw_finding *finding)
{
    if (lw_settings()->spirv_translator)
        lw_advise(finding, "export LANEWISE_SPIRV_TRANSLATOR=auto  # or mend spirv_translator in %", lw_config_path());
    else
        advise_installing(finding);
}

static void try_translator(struct lw_examination *exam, const struct lw_translator *translator)
{
    struct lw_child child = lw_run_child(translate, NULL, TRANSLATOR_SECONDS);
    bool works = lw_child_succeeded(&child);
    lw_state_fact(exam, "translator", "%s: %s", translator->path, works ? "translates SPIR-V" : "broken");
    if (!works && child.report.size == 0)
        lw_describe_end(&child, &child.report);
    if (!works)
        advise(lw_find(exam, LW_TROUBLE, "translator-broken", "The device offers SPIR-V, but %s translates none: %s",
                       translator->path, lw_buffer_text(&child.report)));
    lw_child_free(&child);
}

static void explain_named(struct lw_examination *exam, const char *path)
{
    struct lw_translator found;
    if (lw_identify_translator(path, &found))
        advise(lw_find(exam, LW_CAUTION, "translator-unfit",
                       CONSEQUENCE ": %s is of LLVM %u, whose bitcode Lanewise's LLVM %u cannot read.", path,
                       found.version, LW_NEWEST_TRANSLATOR));
    else
        advise(lw_find(exam, LW_CAUTION, "translator-unfit", CONSEQUENCE ": the setting names %s, which is no program.",
                       path));
}

static void explain_absence(struct lw_examination *exam)
{
    struct lw_buffer others = {0};
    glob_t paths = {0};
    struct lw_translator found;
    glob("/usr/bin/llvm-spirv*", 0, NULL, &paths);
    for (size_t i = 0; i < paths.gl_pathc; i++)
        if (lw_identify_translator(paths.gl_pathv[i], &found) && found.version)
            lw_buffer_printf(&others, " %s is of LLVM %u.", found.path, found.version);
    globfree(&paths);
    advise(lw_find(exam, LW_NOTE, "translator-missing", CONSEQUENCE ": there is no llvm-spirv of LLVM %u to %u.%s",
                   LW_OLDEST_TRANSLATOR, LW_NEWEST_TRANSLATOR, lw_buffer_text(&others)));
    lw_buffer_free(&others);
}

void lw_examine_translator(struct lw_examination *exam)
{
    const char *named = lw_settings()->spirv_translator;
    bool is_off = named && strcmp(named, "none") == 0;
    if (lw_translator()) {
        try_translator(exam, lw_translator());
        return;
    }
    lw_state_fact(exam, "translator", "none%s, so there is no SPIR-V", is_off ? ", as the settings ask" : "");
    if (!named)
        explain_absence(exam);
    else if (!is_off)
        explain_named(exam, named);
}
