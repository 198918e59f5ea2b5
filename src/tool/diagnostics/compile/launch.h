/* The launch that `lanewise compile` makes code for. */
#pragma once

#include "abi/kernel_info.h"
#include "abi/specialization.h"
#include "runtime/diagnostics/capture/record.h"
#include "runtime/objects/device.h"

#include <json.h>

struct lw_assumed_launch {
    const struct lw_variant *variant;
    uint64_t global_size[3], local_size[3]; /* zeros if the user has not said */
};

/* Reads "X[,Y[,Z]]", whose product must be at most `most`. */
bool lw_read_sizes(const char *text, uint64_t most, uint64_t sizes[3]);

/* What the driver would tell the compiler of the launch. Returns an array of what a real one would tell it besides. */
json_object *lw_assume_launch(const struct lw_assumed_launch *launch, const struct lw_kernel_info *kernel,
                              struct lw_specialization *specialization);
/* The same for a captured launch, of which all is known. False if its arguments are not the kernel's. */
bool lw_specialize_saved(const struct lw_saved_launch *saved, const struct lw_variant *variant,
                         const struct lw_kernel_info *info, struct lw_specialization *specialization);
