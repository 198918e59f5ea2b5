/* All that went into a module, so that any driver can build it again with no file of the application's. A recipe is a
 * row of steps. Each leaves one program, and a link first takes those that the last steps have left. Captures hold
 * recipes, so the layout must stay readable. */
#pragma once

#include "runtime/build/module.h"

enum lw_step_kind { LW_STEP_SOURCE, LW_STEP_SPIRV, LW_STEP_BINARY, LW_STEP_LINK, LW_STEP_KINDS };

struct lw_step {
    enum lw_step_kind kind;
    bool is_executable;              /* it is built, and not only compiled */
    uint32_t link_count;             /* of the programs that a link takes */
    const char *options, *directory; /* the application's */
    struct lw_bytes text;            /* the source, the SPIR-V or the binary */
    struct lw_input *headers;        /* owned; those given to clCompileProgram */
    struct lw_input *files;          /* owned; those that the compiler read, by the paths that it formed */
    struct lw_constant *constants;   /* owned */
    uint32_t header_count, file_count, constant_count;
};

struct lw_steps {
    struct lw_step *items; /* owned */
    size_t count;
};

/* Gives a new module the recipe of the request that made it. `linked` are the inputs of a link. */
void lw_record_recipe(struct lw_module *module, const struct lw_request *request, struct lw_bytes dependencies,
                      struct lw_module *const *linked);
/* Appends the module's recipe. That of a binary is the binary itself, unless the cache knows where it came from. */
void lw_append_recipe(const struct lw_module *module, struct lw_buffer *recipe);

/* False if the recipe is damaged, or does not leave one program. The steps point into it. Free them either way. */
bool lw_recipe_decode(struct lw_bytes recipe, struct lw_steps *steps);
void lw_steps_free(struct lw_steps *steps);
