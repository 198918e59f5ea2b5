#include "cpu/identity.h"

#include "support/macros.h"

#include <libcpuid.h>
#include <stdio.h>
#include <string.h>

/* The words that hold the feature bits. XCR0 says which registers the operating system saves. */
enum word { LEAF1_ECX, LEAF1_EDX, LEAF7_EBX, LEAF7_EDX, EXTENDED1_ECX, EXTENDED1_EDX, XCR0, WORD_COUNT };
enum { OSXSAVE = 1u << 27, HYBRID = 1u << 15, HYPERVISOR_BIT = 31 };

static const struct feature {
    enum lw_variant_id variant;
    const char *name;
    enum word word;
    uint32_t bits;
} features[] = {
    {LW_SSE2, "64-bit mode", EXTENDED1_EDX, 1u << 29},
    {LW_SSE2, "SSE2", LEAF1_EDX, 1u << 26},
    {LW_SSSE3, "SSE3", LEAF1_ECX, 1u << 0},
    {LW_SSSE3, "SSSE3", LEAF1_ECX, 1u << 9},
    {LW_SSE42, "SSE4.1", LEAF1_ECX, 1u << 19},
    {LW_SSE42, "SSE4.2", LEAF1_ECX, 1u << 20},
    {LW_SSE42, "POPCNT", LEAF1_ECX, 1u << 23},
    {LW_AVX, "AVX", LEAF1_ECX, 1u << 28},
    {LW_AVX, "XSAVE", LEAF1_ECX, 1u << 26},
    {LW_AVX, "the operating system's support for AVX", XCR0, 0x06},
    {LW_AVX2, "AVX2", LEAF7_EBX, 1u << 5},
    {LW_AVX2, "FMA", LEAF1_ECX, 1u << 12},
    {LW_AVX2, "F16C", LEAF1_ECX, 1u << 29},
    {LW_AVX2, "BMI1", LEAF7_EBX, 1u << 3},
    {LW_AVX2, "BMI2", LEAF7_EBX, 1u << 8},
    {LW_AVX2, "LZCNT", EXTENDED1_ECX, 1u << 5},
    {LW_AVX2, "MOVBE", LEAF1_ECX, 1u << 22},
    {LW_AVX512, "AVX-512F", LEAF7_EBX, 1u << 16},
    {LW_AVX512, "AVX-512DQ", LEAF7_EBX, 1u << 17},
    {LW_AVX512, "AVX-512CD", LEAF7_EBX, 1u << 28},
    {LW_AVX512, "AVX-512BW", LEAF7_EBX, 1u << 30},
    {LW_AVX512, "AVX-512VL", LEAF7_EBX, 1u << 31},
    {LW_AVX512, "the operating system's support for AVX-512", XCR0, 0xe0},
};

/* Only these leaves are read: each costs a trap in a virtual machine, and libcpuid divides by counts in the others. */
static const unsigned basic_leaves[] = {0, 1, 7};
enum { LAST_BRAND_LEAF = 4 };

/* Family 6 models with Atom cores only, whatever name they were sold under. */
static const unsigned char atom_models[] = {0x1c, 0x26, 0x27, 0x35, 0x36, 0x37, 0x4a, 0x4c, 0x4d, 0x5a, 0x5c,
                                            0x5d, 0x5f, 0x75, 0x7a, 0x86, 0x96, 0x9c, 0xaf, 0xb6, 0xbe, 0xdd};

const char *lw_cpu_class_name(enum lw_cpu_class cpu_class)
{
    static const char *const names[] = {[LW_CPU_OTHER] = "other",
                                        [LW_CPU_ATOM] = "atom",
                                        [LW_CPU_CORE] = "core",
                                        [LW_CPU_XEON] = "xeon",
                                        [LW_CPU_AMD] = "amd"};
    return names[cpu_class];
}

bool lw_has_only_atom_cores(const struct lw_cpu *cpu)
{
    return strcmp(cpu->vendor, "GenuineIntel") == 0 && cpu->family == 6 &&
           memchr(atom_models, (int)cpu->model, sizeof atom_models);
}

static enum lw_cpu_class classify(const struct lw_cpu *cpu)
{
    if (strcmp(cpu->vendor, "AuthenticAMD") == 0)
        return LW_CPU_AMD;
    if (strcmp(cpu->vendor, "GenuineIntel") != 0)
        return LW_CPU_OTHER;
    if (strcasestr(cpu->brand, "Xeon"))
        return LW_CPU_XEON;
    if (cpu->family != 6 || cpu->model < 0x0e)
        return LW_CPU_OTHER;
    return lw_has_only_atom_cores(cpu) ? LW_CPU_ATOM : LW_CPU_CORE;
}

/* Lists what `variant` needs and the CPU lacks. The operating system is blamed only when the CPU has all the rest. */
static void find_lacking(struct lw_cpu *cpu, enum lw_variant_id variant, const uint32_t words[WORD_COUNT])
{
    for (const struct feature *feature = features; feature < features + LW_COUNT(features); feature++) {
        size_t used = strlen(cpu->lacks);
        bool present = (words[feature->word] & feature->bits) == feature->bits;
        if (feature->variant == variant && !present && !(feature->word == XCR0 && used))
            snprintf(cpu->lacks + used, sizeof cpu->lacks - used, "%s%s", used ? ", " : "", feature->name);
    }
}

static void choose_best(struct lw_cpu *cpu, const uint32_t words[WORD_COUNT])
{
    for (int id = 0; id < LW_VARIANT_COUNT; id++) {
        find_lacking(cpu, id, words);
        if (cpu->lacks[0])
            return;
        cpu->best = &lw_variants[id];
    }
}

static bool is_visible(char character)
{
    return character > ' ' && character <= '~';
}

/* Copies the words of `from` with one space between them. `to` is zeroed, and no shorter. */
static void copy_words(char *to, const char *from)
{
    size_t size = 0;
    for (size_t at = 0; from[at]; at++) {
        if (is_visible(from[at]))
            to[size++] = from[at];
        else if (size && is_visible(from[at + 1]))
            to[size++] = ' ';
    }
}

static void read_names(struct lw_cpu *cpu, struct cpu_raw_data_t *raw)
{
    struct cpu_id_t id = {0};
    libcpuid_warn_fn_t theirs = cpuid_set_warn_function(NULL);
    /* For a vendor that it does not know, libcpuid fills in the vendor's name and reports an error. */
    cpu_identify(raw, &id);
    cpuid_set_warn_function(theirs);
    copy_words(cpu->vendor, id.vendor_str);
    copy_words(cpu->brand, id.brand_str);
    if (!cpu->brand[0])
        snprintf(cpu->brand, sizeof cpu->brand, "%s family %u model %u", cpu->vendor, cpu->family, cpu->model);
}

static void read_model(struct lw_cpu *cpu, uint32_t version)
{
    unsigned family = version >> 8 & 15;
    cpu->family = family + (family == 15 ? version >> 20 & 255 : 0);
    cpu->model = (version >> 4 & 15) | (family >= 6 ? version >> 12 & 0xf0 : 0);
    cpu->stepping = version & 15;
}

static void judge(struct lw_cpu *cpu, struct cpu_raw_data_t *raw, uint32_t xcr0)
{
    const uint32_t words[WORD_COUNT] = {
        [LEAF1_ECX] = raw->basic_cpuid[1][ECX],
        [LEAF1_EDX] = raw->basic_cpuid[1][EDX],
        [LEAF7_EBX] = raw->basic_cpuid[7][EBX],
        [LEAF7_EDX] = raw->basic_cpuid[7][EDX],
        [EXTENDED1_ECX] = raw->ext_cpuid[1][ECX],
        [EXTENDED1_EDX] = raw->ext_cpuid[1][EDX],
        [XCR0] = raw->basic_cpuid[1][ECX] & OSXSAVE ? xcr0 : 0,
    };
    *cpu = (struct lw_cpu){.hybrid = words[LEAF7_EDX] & HYBRID, .is_virtual = words[LEAF1_ECX] >> HYPERVISOR_BIT};
    read_model(cpu, raw->basic_cpuid[1][EAX]);
    read_names(cpu, raw);
    cpu->cpu_class = classify(cpu);
    choose_best(cpu, words);
    snprintf(cpu->signature, sizeof cpu->signature, "%s-%x-%x-%x-%s", cpu->vendor, cpu->family, cpu->model,
             cpu->stepping, cpu->best ? cpu->best->name : "none");
}

void lw_identify_leaves(struct lw_cpu *cpu, lw_leaf_reader *read_leaf, void *context, uint32_t xcr0)
{
    /* Leaf 0 of each range gives its highest leaf. Beyond that, Intel's CPUs answer with another leaf's values. */
    struct cpu_raw_data_t raw = {0};
    for (size_t i = 0; i < LW_COUNT(basic_leaves) && basic_leaves[i] <= raw.basic_cpuid[0][EAX]; i++)
        read_leaf(context, basic_leaves[i], raw.basic_cpuid[basic_leaves[i]]);
    read_leaf(context, LW_EXTENDED_LEAVES, raw.ext_cpuid[0]);
    for (uint32_t i = 1; i <= LAST_BRAND_LEAF && LW_EXTENDED_LEAVES + i <= raw.ext_cpuid[0][EAX]; i++)
        read_leaf(context, LW_EXTENDED_LEAVES + i, raw.ext_cpuid[i]);
    judge(cpu, &raw, xcr0);
}

static void ask_cpu(void *context, uint32_t leaf, uint32_t registers[4])
{
    (void)context;
    cpu_exec_cpuid(leaf, registers);
}

/* The instruction traps unless the operating system has enabled it. */
static uint32_t read_xcr0(void)
{
    uint32_t registers[4], low = 0, high;
    cpu_exec_cpuid(1, registers);
    if (registers[ECX] & OSXSAVE)
        __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
}

void lw_identify_cpu(struct lw_cpu *cpu)
{
    lw_identify_leaves(cpu, ask_cpu, NULL, read_xcr0());
}
