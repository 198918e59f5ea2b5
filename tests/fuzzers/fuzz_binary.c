/* Program binaries: as they come, and with a right checksum, which a fuzzer would never find. */
#include "abi/program_info.h"
#include "fuzzers/fuzzer.h"
#include "runtime/build/module.h"
#include "runtime/build/seal.h"

static void load(const struct lw_binary *binary)
{
    struct lw_module *module = lw_module_new(binary);
    if (!module)
        return;
    for (uint32_t k = 0; k < module->info.kernel_count; k++) {
        const struct lw_kernel_info *kernel = &module->info.kernels[k];
        assert(lw_module_routine(module, kernel->name));
        for (uint32_t i = 0; i < kernel->argument_count; i++)
            assert((uint64_t)kernel->arguments[i].offset + kernel->arguments[i].size <= kernel->argument_bytes);
    }
    lw_module_release(module);
}

static void decode(struct lw_bytes bytes)
{
    struct lw_binary binary;
    if (lw_binary_decode(bytes, &binary))
        return;
    struct lw_buffer again = {0};
    lw_binary_encode(&binary, &again);
    /* The label may differ: it names the format and the LLVM of this build. */
    struct lw_binary same;
    assert(!lw_binary_decode(lw_bytes_of(&again), &same) && same.product == binary.product);
    assert(same.info.size == binary.info.size && memcmp(same.info.data, binary.info.data, same.info.size) == 0);
    assert(same.bitcode.size == binary.bitcode.size &&
           memcmp(same.bitcode.data, binary.bitcode.data, same.bitcode.size) == 0);
    lw_buffer_free(&again);
    load(&binary);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct lw_bytes input = {(const char *)data, size};
    decode(input);
    struct lw_buffer sealed = {0};
    lw_buffer_append(&sealed, data, size);
    lw_seal(&sealed);
    decode(lw_bytes_of(&sealed));
    lw_buffer_free(&sealed);
    load(&(struct lw_binary){LW_PRODUCT_EXECUTABLE, input, {"", 0}});
    return 0;
}
