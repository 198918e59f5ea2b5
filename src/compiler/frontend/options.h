/* The options of clBuildProgram, clCompileProgram and clLinkProgram. */
#pragma once

#include "support/buffer.h"

enum lw_option_stage { LW_STAGE_COMPILE = 1 << 0, LW_STAGE_LINK = 1 << 1 };

enum lw_option_flag {
    LW_OPTION_FLUSH = 1 << 12,
    LW_OPTION_UNOPTIMIZED = 1 << 0,
    LW_OPTION_UNIFORM_GROUPS = 1 << 1,
    LW_OPTION_DEBUG = 1 << 2,
    LW_OPTION_WARNINGS_FAIL = 1 << 3,
    LW_OPTION_CREATE_LIBRARY = 1 << 4,
    LW_OPTION_ENABLE_LINK_OPTIONS = 1 << 5,
    LW_OPTION_VERSION = 1 << 6, /* -cl-std is given */
};

struct lw_language {
    const char *name;  /* as -cl-std takes it */
    const char *clang; /* the nearest that every Clang knows */
    unsigned version;  /* of the OpenCL C that it is or builds on, as in __OPENCL_C_VERSION__ */
    bool is_cxx;
};

/* NULL for an unknown name. */
const struct lw_language *lw_language_named(const char *name);

struct lw_options {
    unsigned flags; /* enum lw_option_flag */
    const struct lw_language *language;
    struct lw_buffer clang; /* the arguments that Clang needs for these options, each ended by a NUL */
};

/* Returns false, with the reason in `log`, for what is no option of this stage. Free `options` in either case. */
bool lw_options_parse(const char *text, enum lw_option_stage stage, struct lw_options *options, struct lw_buffer *log);
void lw_options_free(struct lw_options *options);

/* Adds one argument to a list like lw_options.clang. */
void lw_add_argument(struct lw_buffer *arguments, const char *format, ...) LW_PRINTF(2, 3);
