/* What the device offers, for the runtime to report and for the compiler to switch on. Each table ends with an entry
 * whose name is NULL. */
#pragma once

struct lw_feature {
    const char *name;
    unsigned char major, minor, patch;
};

extern const struct lw_feature lw_extensions[];
/* The optional features of OpenCL C 3.0. */
extern const struct lw_feature lw_language_features[];
/* The versions of OpenCL C, and of SPIR-V. */
extern const struct lw_feature lw_language_versions[], lw_il_versions[];

/* What a SPIR-V module may use. The first two end with NULL. */
extern const char *const lw_spirv_instruction_sets[], *const lw_spirv_extensions[];
extern const unsigned lw_spirv_capabilities[], lw_spirv_capability_count;
