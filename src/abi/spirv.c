#include "abi/spirv.h"

#include <byteswap.h>
#include <spirv/unified1/spirv.h>
#include <stdio.h>
#include <string.h>

enum { OLDEST_VERSION = 0x10000, NEWEST_VERSION = 0x10600 };

uint32_t lw_spirv_word(struct lw_bytes module, size_t index)
{
    uint32_t magic, word;
    if (index >= module.size / sizeof word)
        return 0;
    memcpy(&magic, module.data, sizeof magic);
    memcpy(&word, module.data + index * sizeof word, sizeof word);
    return magic == SpvMagicNumber ? word : bswap_32(word);
}

static size_t length_at(struct lw_bytes module, size_t at)
{
    return lw_spirv_word(module, at) >> 16;
}

static bool has_opcode(struct lw_bytes module, size_t at, SpvOp opcode)
{
    return (lw_spirv_word(module, at) & 0xffff) == opcode;
}

/* Where the first instruction of this opcode stands whose words from `position` on are `words`, or 0. */
static size_t find(struct lw_bytes module, SpvOp opcode, size_t position, const uint32_t *words, size_t count)
{
    for (size_t at = LW_SPIRV_HEADER_WORDS; length_at(module, at); at += length_at(module, at)) {
        bool match = has_opcode(module, at, opcode) && position + count <= length_at(module, at);
        for (size_t i = 0; match && i < count; i++)
            match = lw_spirv_word(module, at + position + i) == words[i];
        if (match)
            return at;
    }
    return 0;
}

static bool blame(char *fault, const char *text)
{
    snprintf(fault, LW_SPIRV_FAULT_SIZE, "%s", text);
    return false;
}

bool lw_check_spirv(struct lw_bytes module, char fault[LW_SPIRV_FAULT_SIZE])
{
    if (module.size < LW_SPIRV_HEADER_WORDS * sizeof(uint32_t) || lw_spirv_word(module, 0) != SpvMagicNumber)
        return blame(fault, "it does not begin with a SPIR-V header");
    uint32_t version = lw_spirv_word(module, 1);
    if (version < OLDEST_VERSION || version > NEWEST_VERSION)
        return blame(fault, "its version is not one of SPIR-V 1.0 to 1.6");
    size_t at = LW_SPIRV_HEADER_WORDS;
    while (length_at(module, at) && (at + length_at(module, at)) * sizeof(uint32_t) <= module.size)
        at += length_at(module, at);
    if (at * sizeof(uint32_t) != module.size) {
        snprintf(fault, LW_SPIRV_FAULT_SIZE,
                 "it is cut short or damaged in the instruction with opcode %u at byte offset %zu",
                 lw_spirv_word(module, at) & SpvOpCodeMask, at * sizeof(uint32_t));
        return false;
    }
    return find(module, SpvOpMemoryModel, 1, (uint32_t[]){SpvAddressingModelPhysical64, SpvMemoryModelOpenCL}, 2) ||
           blame(fault, "its memory model is not Physical64 OpenCL");
}

/* The decoration may have gone to a group, whose first target will do. */
static uint32_t specialized_by(struct lw_bytes module, size_t decoration)
{
    uint32_t target = lw_spirv_word(module, decoration + 1);
    size_t group = find(module, SpvOpGroupDecorate, 1, &target, 1);
    return group ? lw_spirv_word(module, group + 2) : target;
}

size_t lw_spirv_constant_size(struct lw_bytes module, uint32_t id)
{
    size_t decoration = find(module, SpvOpDecorate, 2, (uint32_t[]){SpvDecorationSpecId, id}, 2);
    if (!decoration)
        return 0;
    uint32_t target = specialized_by(module, decoration);
    if (find(module, SpvOpSpecConstantTrue, 2, &target, 1) || find(module, SpvOpSpecConstantFalse, 2, &target, 1))
        return 1;
    size_t constant = find(module, SpvOpSpecConstant, 2, &target, 1);
    if (!constant)
        return 0;
    uint32_t type = lw_spirv_word(module, constant + 1);
    size_t declaration = LW_MAX(find(module, SpvOpTypeInt, 1, &type, 1), find(module, SpvOpTypeFloat, 1, &type, 1));
    uint32_t bits = declaration ? lw_spirv_word(module, declaration + 2) : 0;
    return bits <= 64 ? bits / 8 : 0;
}
