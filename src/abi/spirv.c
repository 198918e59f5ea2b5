#include "abi/spirv.h"

#include "abi/spirv_codes.h"

#include <byteswap.h>
#include <string.h>

enum { MAGIC = 0x07230203, OLDEST_VERSION = 0x10000, NEWEST_VERSION = 0x10600 };
enum { PHYSICAL_64 = 2, OPENCL_MEMORY = 2 };

uint32_t lw_spirv_word(struct lw_bytes module, size_t index)
{
    uint32_t magic, word;
    if (index >= module.size / sizeof word)
        return 0;
    memcpy(&magic, module.data, sizeof magic);
    memcpy(&word, module.data + index * sizeof word, sizeof word);
    return magic == MAGIC ? word : bswap_32(word);
}

static size_t length_at(struct lw_bytes module, size_t at)
{
    return lw_spirv_word(module, at) >> 16;
}

static bool has_opcode(struct lw_bytes module, size_t at, enum lw_spirv_opcode opcode)
{
    return (lw_spirv_word(module, at) & 0xffff) == opcode;
}

/* Where the first instruction of this opcode stands whose words from `position` on are `words`, or 0. */
static size_t find(struct lw_bytes module, enum lw_spirv_opcode opcode, size_t position, const uint32_t *words,
                   size_t count)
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

const char *lw_spirv_fault(struct lw_bytes module)
{
    if (module.size < LW_SPIRV_HEADER_WORDS * sizeof(uint32_t) || lw_spirv_word(module, 0) != MAGIC)
        return "it does not begin with a SPIR-V header";
    uint32_t version = lw_spirv_word(module, 1);
    if (version < OLDEST_VERSION || version > NEWEST_VERSION)
        return "its version is not one of SPIR-V 1.0 to 1.6";
    size_t end = LW_SPIRV_HEADER_WORDS;
    while (length_at(module, end))
        end += length_at(module, end);
    if (end * sizeof(uint32_t) != module.size)
        return "it is cut short or damaged";
    if (!find(module, LW_OP_MEMORY_MODEL, 1, (uint32_t[]){PHYSICAL_64, OPENCL_MEMORY}, 2))
        return "its memory model is not Physical64 OpenCL";
    return NULL;
}

size_t lw_spirv_constant_size(struct lw_bytes module, uint32_t id)
{
    size_t decoration = find(module, LW_OP_DECORATE, 2, (uint32_t[]){LW_SPIRV_SPEC_ID, id}, 2);
    if (!decoration)
        return 0;
    uint32_t target = lw_spirv_word(module, decoration + 1);
    if (find(module, LW_OP_SPEC_CONSTANT_TRUE, 2, &target, 1) || find(module, LW_OP_SPEC_CONSTANT_FALSE, 2, &target, 1))
        return 1;
    size_t constant = find(module, LW_OP_SPEC_CONSTANT, 2, &target, 1);
    if (!constant)
        return 0;
    uint32_t type = lw_spirv_word(module, constant + 1);
    size_t declaration = LW_MAX(find(module, LW_OP_TYPE_INT, 1, &type, 1), find(module, LW_OP_TYPE_FLOAT, 1, &type, 1));
    uint32_t bits = declaration ? lw_spirv_word(module, declaration + 2) : 0;
    return bits <= 64 ? bits / 8 : 0;
}
