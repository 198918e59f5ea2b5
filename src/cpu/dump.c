/* libcpuid's own reader skips what it cannot parse, and all of a file with CRLF or a byte-order mark, and still reports
 * success. The verdict on the remains would be wrong, so the lines are read here. */
#include "cpu/dump.h"

#include "support/files.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { DUMP_LIMIT = 64 << 20, LEAVES_KEPT = 8, SSE2_BIT = 26 };

struct dump {
    uint32_t registers[2][LEAVES_KEPT][4]; /* of the basic and the extended leaves */
    bool seen[2][LEAVES_KEPT];
    uint32_t missing; /* the first leaf that was asked for in vain */
    bool is_incomplete;
};

/* "basic_cpuid[1]=000006d3 00000800 80002001 078bfbfd" or "CPUID 00000001: 000B06E0-00800800-7FFAFBBF-BFEBFBFF". */
static const struct form {
    const char *start;
    int base; /* of the leaf's number */
    uint32_t first_leaf;
} forms[] = {
    {"basic_cpuid[", 10, 0},
    {"ext_cpuid[", 10, LW_EXTENDED_LEAVES},
    {"CPUID 0", 16, 0},
    {"CPUID 8", 16, LW_EXTENDED_LEAVES},
};

static bool read_registers(const char *text, uint32_t registers[4])
{
    for (int i = 0; i < 4; i++, text += 8) {
        text += strspn(text, " \t-:=]");
        if (strspn(text, "0123456789abcdefABCDEF") != 8)
            return false;
        registers[i] = (uint32_t)strtoul(text, NULL, 16);
    }
    return !*text || isspace((unsigned char)*text);
}

/* Later lines for a leaf are its sub-leaves, or other cores'. */
static bool take_leaf(struct dump *dump, const struct form *form, const char *text)
{
    char *rest;
    uint32_t registers[4];
    unsigned long number = strtoul(text, &rest, form->base);
    if (rest == text || !read_registers(rest, registers))
        return false;
    bool extended = form->first_leaf != 0;
    if (number < LEAVES_KEPT && !dump->seen[extended][number]) {
        memcpy(dump->registers[extended][number], registers, sizeof registers);
        dump->seen[extended][number] = true;
    }
    return true;
}

static bool take_line(struct dump *dump, const char *line)
{
    line += strspn(line, " \t\xEF\xBB\xBF");
    for (const struct form *form = forms; form < forms + LW_COUNT(forms); form++)
        if (strncasecmp(line, form->start, strlen(form->start)) == 0)
            return take_leaf(dump, form, line + strlen(form->start));
    return true;
}

static bool take_lines(struct dump *dump, struct lw_buffer *text, struct lw_buffer *fault)
{
    if (strlen(lw_buffer_text(text)) != text->size) {
        lw_buffer_printf(fault, "it is UTF-16 or binary, not plain text");
        return false;
    }
    char *rest = text->data;
    for (int number = 1; rest; number++) {
        if (!take_line(dump, strsep(&rest, "\n"))) {
            lw_buffer_printf(fault, "line %d is damaged: expected a leaf and four registers of 8 hex digits", number);
            return false;
        }
    }
    return true;
}

static void give_leaf(void *context, uint32_t leaf, uint32_t registers[4])
{
    struct dump *dump = context;
    bool extended = leaf >= LW_EXTENDED_LEAVES;
    uint32_t number = leaf % LW_EXTENDED_LEAVES;
    memcpy(registers, dump->registers[extended][number], sizeof dump->registers[0][0]);
    /* Only CPUs from before SSE2 have no extended leaves. */
    bool is_optional = extended && !(dump->registers[0][1][3] >> SSE2_BIT & 1);
    if (!dump->seen[extended][number] && !is_optional && !dump->is_incomplete) {
        dump->is_incomplete = true;
        dump->missing = leaf;
    }
}

static bool judge_dump(struct dump *dump, struct lw_cpu *cpu, struct lw_buffer *fault)
{
    /* A dump has no XCR0. Systems that set OSXSAVE enable all that the CPU has. */
    lw_identify_leaves(cpu, give_leaf, dump, UINT32_MAX);
    if (!dump->seen[0][0])
        lw_buffer_printf(fault, "it has no CPUID leaf 0, so it is no dump from cpuid_tool or AIDA64");
    else if (dump->is_incomplete)
        lw_buffer_printf(fault, "it is cut short or damaged: leaf 0x%x is missing", dump->missing);
    else if (!cpu->vendor[0] || !cpu->family)
        lw_buffer_printf(fault, "it is damaged: it names no vendor or no family");
    else
        return true;
    return false;
}

bool lw_identify_dump(const char *path, struct lw_cpu *cpu, struct lw_buffer *fault)
{
    struct dump dump = {0};
    struct lw_buffer text = {0};
    int error = lw_read_file(path, DUMP_LIMIT, &text);
    if (error)
        lw_buffer_printf(fault, "%s", strerror(error));
    bool identified = !error && take_lines(&dump, &text, fault) && judge_dump(&dump, cpu, fault);
    lw_buffer_free(&text);
    return identified;
}
