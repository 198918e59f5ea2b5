/* The SPIR-V reader refuses a module with a reason, or makes one that LLVM finds valid. Seed it with real modules. */
#include "abi/spirv.h"
#include "compiler/frontend/spirv/read.h"
#include "compiler/program/bitcode.h"
#include "fuzzers/fuzzer.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/Core.h>
#include <stdlib.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);

static size_t pick_instruction(struct lw_bytes module, unsigned *seed)
{
    size_t picked = 0, seen = 0;
    for (size_t at = LW_SPIRV_HEADER_WORDS; lw_spirv_word(module, at) >> 16; at += lw_spirv_word(module, at) >> 16)
        picked = (size_t)rand_r(seed) % ++seen ? picked : at;
    return picked;
}

/* Most changes to bytes only break the outline. These give an instruction another operand, opcode or length. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    struct lw_bytes module = {(const char *)data, size};
    if (rand_r(&seed) % 8 == 0 || !lw_check_spirv(module, (char[LW_SPIRV_FAULT_SIZE]){0}))
        return LLVMFuzzerMutate(data, size, room);
    size_t at = pick_instruction(module, &seed), length = lw_spirv_word(module, at) >> 16;
    size_t changed = at + (size_t)rand_r(&seed) % length, end = (at + length) * sizeof(uint32_t);
    uint32_t word = lw_spirv_word(module, changed), other = (uint32_t)rand_r(&seed);
    if (changed != at) {
        word = other % 2 ? other / 2 % (lw_spirv_word(module, 3) | 1) : word + other / 2 % 7 - 3;
    } else if (other % 4) {
        uint32_t opcode = other % 4 == 1 ? lw_spirv_word(module, pick_instruction(module, &seed)) : word;
        word = (word & 0xffff0000) | (uint16_t)(other % 4 == 2 ? other / 4 % 410 : opcode + other / 4 % 9 - 4);
    } else if (length > 1) {
        word -= 1 << 16;
        memmove(data + end - sizeof word, data + end, size - end);
        size -= sizeof word;
    }
    memcpy(data + changed * sizeof word, &word, sizeof word);
    return size;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct lw_constant constant = {.id = 0, .value = 3};
    struct lw_input input = {"", {(const char *)data, size}};
    struct lw_request request = {
        .flags = LW_REQUEST_LINES, .inputs = &input, .input_count = 1, .constants = &constant, .constant_count = 1};
    struct lw_buffer log = {0}, bitcode = {0};
    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef module = lw_read_spirv(context, &request, &(struct lw_options){0}, &log);
    assert(module ? !LLVMVerifyModule(module, LLVMPrintMessageAction, NULL)
                  : !!strstr(lw_buffer_text(&log), "error: "));
    if (module)
        lw_write_bitcode(module, &bitcode);
    LLVMContextDispose(context);
    lw_buffer_free(&log);
    lw_buffer_free(&bitcode);
    return 0;
}
