/* What a CPU is, and the best variant that it can run. Features choose the variant; class and model never do. */
#pragma once

#include "cpu/variant.h"

#include <stdbool.h>
#include <stdint.h>

enum lw_cpu_class { LW_CPU_OTHER, LW_CPU_ATOM, LW_CPU_CORE, LW_CPU_XEON, LW_CPU_AMD };

struct lw_cpu {
    char vendor[16]; /* as CPUID has it: "GenuineIntel" */
    char brand[64];  /* printable ASCII with single spaces; never empty */
    enum lw_cpu_class cpu_class;
    unsigned family, model, stepping;
    bool hybrid, is_virtual;
    const struct lw_variant *best; /* NULL for a 32-bit CPU */
    char lacks[128];               /* what the variant above `best` would need; empty if there is none */
    char signature[64];            /* differs between CPUs that could behave differently */
};

/* The CPU that runs this process. */
void lw_identify_cpu(struct lw_cpu *cpu);

#define LW_EXTENDED_LEAVES 0x80000000u

/* Gives EAX, EBX, ECX and EDX of a leaf, which is one of the first 8 of its range. */
typedef void lw_leaf_reader(void *context, uint32_t leaf, uint32_t registers[4]);
/* Any CPU. `xcr0` says which registers its operating system saves. */
void lw_identify_leaves(struct lw_cpu *cpu, lw_leaf_reader *read_leaf, void *context, uint32_t xcr0);

/* True also of the Xeons that are made of efficiency cores. */
bool lw_has_only_atom_cores(const struct lw_cpu *cpu);

/* "atom", "core", "xeon", "amd" or "other". */
const char *lw_cpu_class_name(enum lw_cpu_class cpu_class);
