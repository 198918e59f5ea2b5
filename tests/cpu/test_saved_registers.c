/* Dumps cannot show an operating system that leaves a CPU's wide registers off. */
#include "cpu/identity.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

static void every_feature(void *context, uint32_t leaf, uint32_t registers[4])
{
    (void)context;
    bool has_features = leaf == 1 || leaf == 7 || leaf == LW_EXTENDED_LEAVES + 1;
    memset(registers, has_features ? 0xff : 0, 4 * sizeof *registers);
    registers[0] = leaf + 7;
}

static void the_variant_needs_its_registers_saved(void **state)
{
    (void)state;
    static const struct {
        uint32_t xcr0;
        const char *variant, *lacks;
    } cases[] = {
        {0x03, "sse4.2", "the operating system's support for AVX"},
        {0x07, "avx2", "the operating system's support for AVX-512"},
        {0x67, "avx2", "the operating system's support for AVX-512"},
        {0xe7, "avx512", ""},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        struct lw_cpu cpu;
        lw_identify_leaves(&cpu, every_feature, NULL, cases[i].xcr0);
        assert_string_equal(cpu.best->name, cases[i].variant);
        assert_string_equal(cpu.lacks, cases[i].lacks);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_variant_needs_its_registers_saved)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
