#include "compiler/frontend/spirv_check.h"

#include "abi/features.h"
#include "abi/spirv.h"
#include "abi/spirv_codes.h"
#include "compiler/frontend/spirv_terms.h"
#include "compiler/result.h"

#include <string.h>

struct checker {
    struct lw_bytes module;
    size_t at; /* the instruction in hand */
    bool sees_sub_groups;
    const char *sub_group_count; /* the name of a mode that sets it, or NULL */
    struct lw_buffer rounded;    /* the ids with a rounding mode or saturation, as uint32_t */
    struct lw_buffer *log;
};

static uint32_t operand(const struct checker *checker, size_t index)
{
    return lw_spirv_word(checker->module, checker->at + index);
}

static bool check_term(struct checker *checker, const char *kind, const struct lw_spirv_term *terms, uint32_t number)
{
    const struct lw_spirv_term *term = lw_find_spirv_term(terms, number);
    if (!term->name)
        return lw_reject(checker->log, "the device does not know the SPIR-V %s %u", kind, number);
    return term->verdict != LW_SPIRV_REFUSED ||
           lw_reject(checker->log, "the device does not support the SPIR-V %s %s", kind, term->name);
}

static bool check_capability(struct checker *checker, uint32_t number)
{
    checker->sees_sub_groups |= number == LW_SPIRV_GROUPS ||
                                (number >= LW_SPIRV_GROUP_NON_UNIFORM && number <= LW_SPIRV_GROUP_NON_UNIFORM_QUAD);
    for (unsigned i = 0; i < lw_spirv_capability_count; i++)
        if (lw_spirv_capabilities[i] == number)
            return true;
    if (!check_term(checker, "capability", lw_spirv_other_capabilities, number))
        return false;
    lw_buffer_printf(checker->log, "note: the device does not report the SPIR-V capability %s\n",
                     lw_find_spirv_term(lw_spirv_other_capabilities, number)->name);
    return true;
}

/* An extension acts only through the capabilities, modes and decorations that it brings. */
static void note_extension(struct checker *checker)
{
    struct lw_buffer name = {0};
    for (size_t i = 1; i < operand(checker, 0) >> 16; i++)
        lw_put_u32(&name, operand(checker, i));
    const char *const *known = lw_spirv_extensions;
    while (*known && strcmp(*known, lw_buffer_text(&name)) != 0)
        known++;
    if (!*known)
        lw_buffer_printf(checker->log, "note: the device does not report the SPIR-V extension %s\n",
                         lw_buffer_text(&name));
    lw_buffer_free(&name);
}

static bool check_mode(struct checker *checker, uint32_t number)
{
    if (number != LW_SPIRV_SUBGROUPS_PER_WORKGROUP && number != LW_SPIRV_SUBGROUPS_PER_WORKGROUP_ID)
        return check_term(checker, "execution mode", lw_spirv_modes, number);
    checker->sub_group_count = lw_find_spirv_term(lw_spirv_modes, number)->name;
    return true;
}

static bool check_decoration(struct checker *checker, uint32_t number, uint32_t value)
{
    if (number == LW_SPIRV_BUILT_IN)
        checker->sees_sub_groups |= value >= LW_SPIRV_FIRST_SUBGROUP_BUILT_IN;
    if (number == LW_SPIRV_SATURATED_CONVERSION || (number == LW_SPIRV_ROUNDING_MODE && value != LW_SPIRV_TO_NEAREST))
        lw_put_u32(&checker->rounded, operand(checker, 1));
    return check_term(checker, "decoration", lw_spirv_decorations, number);
}

static bool is_rounded(const struct checker *checker, uint32_t id)
{
    const uint32_t *ids = (const void *)checker->rounded.data;
    for (size_t i = 0; i < checker->rounded.size / sizeof *ids; i++)
        if (ids[i] == id)
            return true;
    return false;
}

static void spread_group(struct checker *checker)
{
    size_t end = is_rounded(checker, operand(checker, 1)) ? operand(checker, 0) >> 16 : 0;
    for (size_t i = 2; i < end; i++)
        lw_put_u32(&checker->rounded, operand(checker, i));
}

static bool check_instruction(struct checker *checker)
{
    enum lw_spirv_opcode opcode = operand(checker, 0) & 0xffff;
    switch (opcode) {
    case LW_OP_CAPABILITY:
        return check_capability(checker, operand(checker, 1));
    case LW_OP_EXTENSION:
        note_extension(checker);
        return true;
    case LW_OP_EXECUTION_MODE:
    case LW_OP_EXECUTION_MODE_ID:
        return check_mode(checker, operand(checker, 2));
    case LW_OP_DECORATE:
    case LW_OP_DECORATE_ID:
    case LW_OP_DECORATE_STRING:
        return check_decoration(checker, operand(checker, 2), operand(checker, 3));
    case LW_OP_MEMBER_DECORATE:
        return check_term(checker, "decoration", lw_spirv_decorations, operand(checker, 3));
    case LW_OP_GROUP_DECORATE:
        spread_group(checker);
        return true;
    default:
        break;
    }
    bool computes = opcode == LW_OP_EXT_INST || (opcode >= LW_OP_S_NEGATE && opcode <= LW_OP_DOT);
    return !computes || !is_rounded(checker, operand(checker, 2)) ||
           lw_reject(checker->log, "the device supports FPRoundingMode and SaturatedConversion only on conversions");
}

bool lw_check_spirv(struct lw_bytes module, struct lw_buffer *log)
{
    struct checker checker = {.module = module, .at = LW_SPIRV_HEADER_WORDS, .log = log};
    bool valid = true;
    /* The extensions follow the capabilities, and help to explain a refusal of one. */
    for (; operand(&checker, 0) >> 16; checker.at += operand(&checker, 0) >> 16)
        if (valid || (operand(&checker, 0) & 0xffff) == LW_OP_EXTENSION)
            valid &= check_instruction(&checker);
    log->failed |= checker.rounded.failed;
    lw_buffer_free(&checker.rounded);
    if (valid && checker.sub_group_count && checker.sees_sub_groups)
        return lw_reject(log, "the device does not support the SPIR-V execution mode %s", checker.sub_group_count);
    return valid;
}
