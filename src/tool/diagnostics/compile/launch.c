#include "tool/diagnostics/compile/launch.h"

#include "cpu/host.h"
#include "runtime/launch/specialize.h"
#include "runtime/launch/tiling.h"
#include "tool/base/output.h"

#include <stdlib.h>

/* In each dimension, so that whichever the kernel uses is long and has whole rows. */
enum { USUAL_GROUPS = 1024 };

bool lw_read_sizes(const char *text, uint64_t most, uint64_t sizes[3])
{
    for (int d = 0; d < 3; d++) {
        char *end = (char *)text;
        sizes[d] = *text || d == 0 ? strtoull(text, &end, 10) : 1;
        if (sizes[d] == 0 || sizes[d] > most)
            return false;
        most /= sizes[d];
        text = end + (d < 2 && (*end == ',' || *end == 'x'));
    }
    return *text == '\0';
}

static struct lw_launch range_of(const struct lw_assumed_launch *launch, const struct lw_kernel_info *kernel,
                                 cl_device_id device)
{
    struct lw_launch range = {0};
    for (int d = 0; d < 3; d++) {
        range.local_size[d] = kernel->required_size[0] ? kernel->required_size[d] : launch->local_size[d];
        range.global_size[d] =
            launch->global_size[0] ? launch->global_size[d] : USUAL_GROUPS * LW_MAX(range.local_size[d], 1);
    }
    if (launch->global_size[0] && !range.local_size[0])
        lw_choose_local_size(&range, kernel, device);
    return range;
}

json_object *lw_assume_launch(const struct lw_assumed_launch *launch, const struct lw_kernel_info *kernel,
                              struct lw_specialization *specialization)
{
    cl_device_id root = lw_root_device();
    struct _cl_device_id device = {.variant = launch->variant,
                                   .lanes = root->lanes > 1 ? launch->variant->lanes : 1,
                                   .compute_units = root->compute_units};
    struct lw_launch range = range_of(launch, kernel, &device);
    lw_specialize_range(specialization, &(struct lw_routine){.info = kernel}, &device, &range);
    specialization->flags |= LW_CODE_SMALL_BUFFERS | LW_CODE_DISTINCT_BUFFERS;
    if (launch->variant != lw_host()->variant)
        specialization->gathers = LW_GATHERS_UNKNOWN;

    json_object *notes = lw_json_array();
    if ((kernel->uses & LW_USES_GROUPS) && !range.local_size[0])
        lw_json_append(notes, lw_json_text("a launch gets other code, for its own work-group size: give --local-size"));
    bool has_images = false;
    for (uint32_t i = 0; i < kernel->argument_count; i++)
        has_images |=
            kernel->arguments[i].kind == LW_ARGUMENT_IMAGE || kernel->arguments[i].kind == LW_ARGUMENT_SAMPLER;
    if (has_images)
        lw_json_append(notes, lw_json_text("a launch gets other code, for the formats of its images and for its "
                                           "samplers: 'lanewise profile' shows that"));
    return notes;
}
