/* The rewording of SPIR-V for the translator keeps a module well formed. */
#include "abi/spirv.h"
#include "compiler/frontend/spirv_rewrite.h"
#include "compiler/frontend/spirv_strip.h"
#include "fuzzers/fuzzer.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* A header with 256 ids, and the memory model. */
    static const uint32_t start[] = {0x07230203, 0x10400, 0, 256, 0, 3 << 16 | 14, 2, 2};
    static const struct lw_constant constant = {.id = 0, .value = 3};
    struct lw_buffer module = {0}, stripped = {0}, result = {0}, log = {0};
    lw_buffer_append(&module, start, sizeof start);
    lw_buffer_append(&module, data, size);
    if (!lw_spirv_fault(lw_bytes_of(&module)) && lw_strip_spirv(lw_bytes_of(&module), &stripped, &log) &&
        lw_rewrite_spirv(lw_bytes_of(&stripped), &constant, 1, &result, &log))
        assert(!lw_spirv_fault(lw_bytes_of(&result)));
    lw_buffer_free(&module);
    lw_buffer_free(&stripped);
    lw_buffer_free(&result);
    lw_buffer_free(&log);
    return 0;
}
