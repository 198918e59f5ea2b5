#include "compiler/frontend/spirv_strip.h"

#include "abi/spirv.h"
#include "abi/spirv_codes.h"
#include "compiler/frontend/spirv_terms.h"
#include "compiler/result.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NEWEST_TRANSLATED = 0x10400 };

enum role { ORDINARY, BUILT_IN, NON_SEMANTIC };

struct stripper {
    struct lw_bytes module;
    size_t at;            /* the instruction in hand */
    unsigned char *roles; /* enum role, by id; owned */
    uint32_t id_count;
    struct lw_buffer *result;
};

static uint32_t operand(const struct stripper *stripper, size_t index)
{
    return lw_spirv_word(stripper->module, stripper->at + index);
}

static size_t length_of(const struct stripper *stripper)
{
    return operand(stripper, 0) >> 16;
}

static enum lw_spirv_opcode opcode_of(const struct stripper *stripper)
{
    return operand(stripper, 0) & 0xffff;
}

static enum role role_of(const struct stripper *stripper, size_t index)
{
    return operand(stripper, index) < stripper->id_count ? stripper->roles[operand(stripper, index)] : ORDINARY;
}

static void assign(struct stripper *stripper, size_t index, enum role role)
{
    if (operand(stripper, index) < stripper->id_count)
        stripper->roles[operand(stripper, index)] = role;
}

static bool imports_non_semantic_set(const struct stripper *stripper)
{
    uint32_t name[] = {operand(stripper, 2), operand(stripper, 3), operand(stripper, 4)};
    return opcode_of(stripper) == LW_OP_EXT_INST_IMPORT && memcmp(name, "NonSemantic.", sizeof name) == 0;
}

static void survey(struct stripper *stripper)
{
    enum lw_spirv_opcode opcode = opcode_of(stripper);
    bool is_extended = opcode == LW_OP_EXT_INST || opcode == LW_OP_EXT_INST_WITH_FORWARD_REFS;
    if (opcode == LW_OP_DECORATE && operand(stripper, 2) == LW_SPIRV_BUILT_IN)
        assign(stripper, 1, BUILT_IN);
    else if (imports_non_semantic_set(stripper))
        assign(stripper, 1, NON_SEMANTIC);
    else if (is_extended && role_of(stripper, 3) == NON_SEMANTIC)
        assign(stripper, 2, NON_SEMANTIC);
}

static bool is_hint(const struct stripper *stripper, const struct lw_spirv_term *terms, size_t index)
{
    return lw_find_spirv_term(terms, operand(stripper, index))->verdict == LW_SPIRV_HINT;
}

static bool is_needless(const struct stripper *stripper)
{
    switch (opcode_of(stripper)) {
    case LW_OP_EXTENSION:
    case LW_OP_ALIAS_DOMAIN_DECL:
    case LW_OP_ALIAS_SCOPE_DECL:
    case LW_OP_ALIAS_SCOPE_LIST_DECL:
    case LW_OP_DECORATE_STRING:
    case LW_OP_MEMBER_DECORATE_STRING:
        return true;
    case LW_OP_NAME:
    case LW_OP_EXT_INST_IMPORT:
        return role_of(stripper, 1) != ORDINARY;
    case LW_OP_EXT_INST:
    case LW_OP_EXT_INST_WITH_FORWARD_REFS:
        return role_of(stripper, 2) == NON_SEMANTIC;
    case LW_OP_DECORATE:
    case LW_OP_DECORATE_ID:
        return role_of(stripper, 1) != ORDINARY || is_hint(stripper, lw_spirv_decorations, 2);
    case LW_OP_MEMBER_DECORATE:
        return is_hint(stripper, lw_spirv_decorations, 3);
    case LW_OP_EXECUTION_MODE:
    case LW_OP_EXECUTION_MODE_ID:
        return is_hint(stripper, lw_spirv_modes, 2);
    default:
        return false;
    }
}

void lw_put_spirv_import(struct lw_buffer *module, uint32_t id, const char *name)
{
    size_t size = strlen(name), words = size / sizeof(uint32_t) + 1;
    lw_put_u32(module, (uint32_t)(words + 4) << 16 | LW_OP_DECORATE);
    lw_put_u32(module, id);
    lw_put_u32(module, LW_SPIRV_LINKAGE);
    lw_buffer_append(module, name, size);
    lw_buffer_append(module, &(uint32_t){0}, words * sizeof(uint32_t) - size);
    lw_put_u32(module, LW_SPIRV_IMPORT);
}

static void import_built_in(const struct stripper *stripper)
{
    char name[64];
    snprintf(name, sizeof name, LW_SPIRV_ID_PREFIX "%u.%u", operand(stripper, 3), operand(stripper, 1));
    lw_put_spirv_import(stripper->result, operand(stripper, 1), name);
}

/* Copies the first `length` words, and of the one at `mask` only the bits in `kept`. */
static void copy(const struct stripper *stripper, size_t length, size_t mask, uint32_t kept)
{
    lw_put_u32(stripper->result, (uint32_t)length << 16 | opcode_of(stripper));
    for (size_t i = 1; i < length; i++)
        lw_put_u32(stripper->result, operand(stripper, i) & (i == mask ? kept : UINT32_MAX));
}

/* The alignment is the first of the operands that follow the mask. */
static void copy_access(const struct stripper *stripper, size_t mask)
{
    size_t length = mask + 1 + (operand(stripper, mask) & LW_SPIRV_ALIGNED_ACCESS ? 1 : 0);
    copy(stripper, LW_MIN(length, length_of(stripper)), mask, LW_SPIRV_VOLATILE_ACCESS | LW_SPIRV_ALIGNED_ACCESS);
}

static void copy_image_access(const struct stripper *stripper, size_t mask)
{
    bool has_no_other = length_of(stripper) == mask + 1 && operand(stripper, mask) == LW_SPIRV_NONTEMPORAL_IMAGE;
    copy(stripper, length_of(stripper) - has_no_other, mask, ~(uint32_t)LW_SPIRV_NONTEMPORAL_IMAGE);
}

static void strip(const struct stripper *stripper)
{
    enum lw_spirv_opcode opcode = opcode_of(stripper);
    if (opcode == LW_OP_DECORATE && operand(stripper, 2) == LW_SPIRV_BUILT_IN)
        import_built_in(stripper);
    else if (opcode == LW_OP_LOAD || opcode == LW_OP_STORE)
        copy_access(stripper, opcode == LW_OP_LOAD ? 4 : 3);
    else if (opcode == LW_OP_IMAGE_READ || opcode == LW_OP_IMAGE_SAMPLE_EXPLICIT_LOD || opcode == LW_OP_IMAGE_WRITE)
        copy_image_access(stripper, opcode == LW_OP_IMAGE_WRITE ? 4 : 5);
    else if (!is_needless(stripper))
        copy(stripper, length_of(stripper), 0, 0);
}

bool lw_strip_spirv(struct lw_bytes module, struct lw_buffer *result, struct lw_buffer *log)
{
    uint32_t id_count = LW_MIN(lw_spirv_word(module, LW_SPIRV_BOUND_WORD), LW_SPIRV_MAX_IDS);
    struct stripper stripper = {
        .module = module, .roles = calloc(id_count + 1, 1), .id_count = id_count, .result = result};
    if (!stripper.roles)
        return lw_reject(log, "out of memory");
    for (size_t i = 0; i < LW_SPIRV_HEADER_WORDS; i++)
        lw_put_u32(result, LW_MIN(operand(&stripper, i), i == LW_SPIRV_VERSION_WORD ? NEWEST_TRANSLATED : UINT32_MAX));
    for (stripper.at = LW_SPIRV_HEADER_WORDS; length_of(&stripper); stripper.at += length_of(&stripper))
        survey(&stripper);
    for (stripper.at = LW_SPIRV_HEADER_WORDS; length_of(&stripper); stripper.at += length_of(&stripper))
        strip(&stripper);
    free(stripper.roles);
    return !result->failed || lw_reject(log, "out of memory");
}
