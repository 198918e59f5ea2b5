/* Recording launches, and updating them. An update plans the launch anew, from a clone of its kernel. */
#include "api/recording.h"

#include <stdlib.h>
#include <string.h>

static bool has_all_arguments(cl_kernel kernel)
{
    for (uint32_t i = 0; i < kernel->routine->info->argument_count; i++)
        if (!kernel->bindings[i].is_set)
            return false;
    return true;
}

/* Gives no step if an argument is not set and may come later. */
static cl_int make_step(cl_command_buffer_khr commands, cl_kernel kernel, struct lw_given_range range, bool may_wait,
                        struct lw_command **step)
{
    if (may_wait && !has_all_arguments(kernel))
        return lw_check_launch(commands->queue, kernel, range);
    struct lw_order order = {.queue = commands->queue, .step = step};
    return lw_launch_kernel(&order, CL_COMMAND_NDRANGE_KERNEL, kernel, range);
}

/* What is NULL stays as it is. */
static void set_range(struct lw_launch_settings *settings, struct lw_given_range range)
{
    size_t bytes = range.dimensions * sizeof(size_t);
    if (range.offset)
        memcpy(settings->offset, range.offset, bytes);
    if (range.global)
        memcpy(settings->global, range.global, bytes);
    if (range.local)
        memcpy(settings->local, range.local, bytes);
}

static cl_int describe(cl_mutable_command_khr command, const cl_properties *properties, struct lw_given_range range)
{
    if (properties)
        memcpy(command->properties, properties, command->property_length * sizeof *properties);
    command->dimensions = range.dimensions;
    set_range(&command->settings, range);
    if (!(command->buffer->flags & CL_COMMAND_BUFFER_MUTABLE_KHR))
        return CL_SUCCESS;
    return lw_kernel_clone(command->kernel, &command->settings.clone);
}

cl_int lw_api_command_nd_range_kernel(cl_command_buffer_khr commands, cl_command_queue queue,
                                      const cl_properties *properties, cl_kernel kernel, cl_uint dimensions,
                                      const size_t *offset, const size_t *global, const size_t *local,
                                      cl_uint wait_count, const cl_sync_point_khr *wait_list, cl_sync_point_khr *point,
                                      cl_mutable_command_khr *handle)
{
    struct lw_recording recording;
    struct lw_given_range range = {dimensions, offset, global, local};
    cl_bitfield fields = LW_MUTABLE_FIELDS, asserts = 0;
    size_t length = 0;
    const struct lw_bits_property known[] = {
        {CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR, LW_MUTABLE_FIELDS, &fields},
        {CL_MUTABLE_DISPATCH_ASSERTS_KHR, CL_MUTABLE_DISPATCH_ASSERT_NO_ADDITIONAL_WORK_GROUPS_KHR, &asserts},
    };
    LW_TRY(lw_begin_recording(&recording, commands, queue, wait_count, wait_list));
    LW_TRY(lw_read_bits_properties(properties, known, &length));
    if ((asserts | commands->asserts) && !local)
        return lw_fail(CL_INVALID_VALUE, "an assertion about the number of work-groups needs a local size");
    LW_TRY(lw_check(kernel, LW_KERNEL));
    bool may_wait =
        handle && commands->flags & CL_COMMAND_BUFFER_MUTABLE_KHR && fields & CL_MUTABLE_DISPATCH_ARGUMENTS_KHR;
    LW_TRY(make_step(commands, kernel, range, may_wait, &recording.step));
    if (!handle)
        return lw_command_buffer_add(commands, recording.step, NULL, point);

    cl_mutable_command_khr command = lw_mutable_command_new(commands, kernel);
    if (command) {
        command->fields = fields;
        command->property_length = length;
    }
    cl_int status = command ? describe(command, properties, range) : lw_out_of_memory();
    if (status != CL_SUCCESS) {
        lw_release(command);
        lw_release(recording.step);
        return status;
    }
    LW_TRY(lw_command_buffer_add(commands, recording.step, command, point));
    *handle = command;
    return CL_SUCCESS;
}

static cl_int check_config(cl_command_buffer_khr commands, const struct lw_dispatch_config *config)
{
    cl_mutable_command_khr command = config->command;
    LW_TRY(lw_check(command, LW_MUTABLE_COMMAND));
    if (command->buffer != commands)
        return lw_fail(CL_INVALID_MUTABLE_COMMAND_KHR, "the command belongs to another command buffer");
    if (config->dimensions && config->dimensions != command->dimensions)
        return lw_fail(CL_INVALID_OPERATION, "the launch has %u dimensions, which cannot become %u",
                       command->dimensions, config->dimensions);
    const struct {
        bool is_changed;
        cl_bitfield field;
        const char *name;
    } changes[] = {
        {config->offset, CL_MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR, "GLOBAL_OFFSET"},
        {config->global, CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR, "GLOBAL_SIZE"},
        {config->local, CL_MUTABLE_DISPATCH_LOCAL_SIZE_KHR, "LOCAL_SIZE"},
        {config->argument_count || config->pointer_count, CL_MUTABLE_DISPATCH_ARGUMENTS_KHR, "ARGUMENTS"},
        {config->exec_info_count, CL_MUTABLE_DISPATCH_EXEC_INFO_KHR, "EXEC_INFO"},
    };
    for (size_t i = 0; i < LW_COUNT(changes); i++)
        if (changes[i].is_changed && !(command->fields & changes[i].field))
            return lw_fail(CL_INVALID_OPERATION, "the launch was recorded without CL_MUTABLE_DISPATCH_%s_KHR",
                           changes[i].name);
    LW_TRY(lw_check_list(config->arguments, config->argument_count, CL_INVALID_VALUE, "list of arguments"));
    LW_TRY(lw_check_list(config->pointers, config->pointer_count, CL_INVALID_VALUE, "list of SVM arguments"));
    return lw_check_list(config->exec_infos, config->exec_info_count, CL_INVALID_VALUE,
                         "list of execution information");
}

static cl_int apply(const struct lw_dispatch_config *config, struct lw_launch_settings *settings)
{
    for (cl_uint i = 0; i < config->argument_count; i++) {
        const cl_mutable_dispatch_arg_khr *argument = &config->arguments[i];
        LW_TRY(lw_api_set_kernel_arg(settings->clone, argument->arg_index, argument->arg_size, argument->arg_value));
    }
    for (cl_uint i = 0; i < config->pointer_count; i++)
        LW_TRY(lw_api_set_kernel_arg_svm_pointer(settings->clone, config->pointers[i].arg_index,
                                                 config->pointers[i].arg_value));
    for (cl_uint i = 0; i < config->exec_info_count; i++) {
        const cl_mutable_dispatch_exec_info_khr *info = &config->exec_infos[i];
        LW_TRY(
            lw_api_set_kernel_exec_info(settings->clone, info->param_name, info->param_value_size, info->param_value));
    }
    for (cl_uint d = 0; config->local && d < config->command->dimensions; d++)
        if (!config->local[d])
            return lw_fail(CL_INVALID_WORK_GROUP_SIZE, "the local size of dimension %u is 0", d);
    set_range(settings,
              (struct lw_given_range){config->command->dimensions, config->offset, config->global, config->local});
    return CL_SUCCESS;
}

static bool is_uniform(const struct lw_launch_settings *settings)
{
    for (int d = 0; d < 3; d++)
        if (settings->local[d] && settings->global[d] % settings->local[d])
            return false;
    return true;
}

/* A place in the application's list, so that sorting can keep the order of one command's configurations. */
typedef const struct lw_dispatch_config *const *config_place;

/* Applies `count` configurations of one command. The caller releases what the update holds, even after a failure. */
static cl_int prepare(struct lw_update *update, const config_place *places, size_t count)
{
    cl_mutable_command_khr command = update->command = (*places[0])->command;
    struct lw_launch_settings old = lw_mutable_command_settings(command), *settings = &update->settings;
    *settings = old;
    settings->clone = NULL;
    cl_int status = lw_kernel_clone(old.clone, &settings->clone);
    lw_release(old.clone);
    LW_TRY(status);
    for (size_t i = 0; i < count; i++)
        LW_TRY(apply(*places[i], settings));
    if (is_uniform(settings) != is_uniform(&old))
        return lw_fail(CL_INVALID_OPERATION,
                       "an update must not change whether the local size divides the global size");
    struct lw_given_range range = {command->dimensions, settings->offset, settings->global,
                                   settings->local[0] ? settings->local : NULL};
    return make_step(command->buffer, settings->clone, range, true, &update->step);
}

static int by_command(const void *left, const void *right)
{
    config_place a = *(const config_place *)left, b = *(const config_place *)right;
    size_t first = (*a)->command->index, second = (*b)->command->index;
    return first != second ? (first > second) - (first < second) : (a > b) - (a < b);
}

static cl_int update_all(cl_command_buffer_khr commands, const config_place *places, size_t count,
                         struct lw_update *updates)
{
    size_t update_count = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && (*places[end])->command == (*places[first])->command)
            end++;
        LW_TRY(prepare(&updates[update_count++], places + first, end - first));
    }
    return lw_command_buffer_update(commands, updates, update_count);
}

static cl_int check_update(cl_command_buffer_khr commands, cl_uint count, const cl_uint *types, const void **configs)
{
    LW_TRY(lw_check(commands, LW_COMMAND_BUFFER));
    if (!commands->is_final)
        return lw_fail(CL_INVALID_OPERATION, "the command buffer has not been finalized");
    if (!(commands->flags & CL_COMMAND_BUFFER_MUTABLE_KHR))
        return lw_fail(CL_INVALID_OPERATION, "the command buffer was made without CL_COMMAND_BUFFER_MUTABLE_KHR");
    LW_TRY(lw_check_list(types, count, CL_INVALID_VALUE, "list of types"));
    LW_TRY(lw_check_list(configs, count, CL_INVALID_VALUE, "list of configurations"));
    for (cl_uint i = 0; i < count; i++) {
        if (types[i] != LW_DISPATCH_CONFIG || !configs[i])
            return lw_fail(CL_INVALID_VALUE, "configuration %u is NULL, or is no cl_mutable_dispatch_config_khr", i);
        LW_TRY(check_config(commands, configs[i]));
    }
    return CL_SUCCESS;
}

cl_int lw_api_update_mutable_commands(cl_command_buffer_khr commands, cl_uint count, const cl_uint *types,
                                      const void **configs)
{
    LW_TRY(check_update(commands, count, types, configs));
    if (count == 0)
        return CL_SUCCESS;
    config_place *places = calloc(count, sizeof *places);
    struct lw_update *updates = calloc(count, sizeof *updates);
    if (!places || !updates) {
        free(places);
        free(updates);
        return lw_out_of_memory();
    }
    for (cl_uint i = 0; i < count; i++)
        places[i] = (config_place)&configs[i];
    qsort(places, count, sizeof *places, by_command);
    cl_int status = update_all(commands, places, count, updates);
    for (cl_uint i = 0; i < count; i++) {
        lw_release(updates[i].settings.clone);
        lw_release(updates[i].step);
    }
    free(places);
    free(updates);
    return status;
}

cl_int lw_api_get_mutable_command_info(cl_mutable_command_khr command, cl_uint name, size_t size, void *value,
                                       size_t *size_out)
{
    LW_TRY(lw_check(command, LW_MUTABLE_COMMAND));
    struct lw_query query = {size, value, size_out};
    struct lw_launch_settings settings = lw_mutable_command_settings(command);
    lw_release(settings.clone);
    switch (name) {
    case CL_MUTABLE_COMMAND_COMMAND_QUEUE_KHR:
        return lw_answer_handle(query, command->buffer->queue);
    case CL_MUTABLE_COMMAND_COMMAND_BUFFER_KHR:
        return lw_answer_handle(query, command->buffer);
    case CL_MUTABLE_COMMAND_COMMAND_TYPE_KHR:
        return LW_ANSWER(query, cl_command_type, CL_COMMAND_NDRANGE_KERNEL);
    case CL_MUTABLE_COMMAND_PROPERTIES_ARRAY_KHR:
        return lw_answer(query, command->properties, command->property_length * sizeof *command->properties);
    case CL_MUTABLE_DISPATCH_KERNEL_KHR:
        return lw_answer_handle(query, command->kernel);
    case CL_MUTABLE_DISPATCH_DIMENSIONS_KHR:
        return LW_ANSWER(query, cl_uint, command->dimensions);
    case CL_MUTABLE_DISPATCH_GLOBAL_WORK_OFFSET_KHR:
        return lw_answer(query, settings.offset, command->dimensions * sizeof(size_t));
    case CL_MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR:
        return lw_answer(query, settings.global, command->dimensions * sizeof(size_t));
    case CL_MUTABLE_DISPATCH_LOCAL_WORK_SIZE_KHR:
        return lw_answer(query, settings.local, command->dimensions * sizeof(size_t));
    default:
        return lw_unknown_query(name);
    }
}
