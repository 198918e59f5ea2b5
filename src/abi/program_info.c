#include "abi/program_info.h"

#include <stdlib.h>
#include <string.h>

static void put_argument(struct lw_buffer *buffer, const struct lw_argument *argument)
{
    lw_put_u32(buffer, argument->kind);
    lw_put_u32(buffer, argument->offset);
    lw_put_u32(buffer, argument->size);
    lw_put_u32(buffer, argument->image_type);
    lw_put_u32(buffer, argument->access);
    lw_put_u32(buffer, argument->type_qualifiers);
    lw_put_text(buffer, argument->name);
    lw_put_text(buffer, argument->type_name);
}

static void put_kernel(struct lw_buffer *buffer, const struct lw_kernel_info *kernel)
{
    lw_put_text(buffer, kernel->name);
    lw_put_text(buffer, kernel->attributes);
    lw_put_u32(buffer, kernel->argument_bytes);
    lw_buffer_append(buffer, kernel->required_size, sizeof kernel->required_size);
    lw_put_u32(buffer, kernel->uses);
    lw_put_u64(buffer, kernel->local_bytes);
    lw_put_u64(buffer, kernel->private_bytes);
    lw_put_u32(buffer, kernel->uniform_groups);
    lw_put_u32(buffer, kernel->argument_count);
    for (uint32_t i = 0; i < kernel->argument_count; i++)
        put_argument(buffer, &kernel->arguments[i]);
}

void lw_program_info_encode(const struct lw_program_info *info, struct lw_buffer *buffer)
{
    lw_put_u64(buffer, info->variable_bytes);
    lw_put_u32(buffer, info->kernel_count);
    for (uint32_t i = 0; i < info->kernel_count; i++)
        put_kernel(buffer, &info->kernels[i]);
    for (uint32_t i = 0; i < info->kernel_count; i++)
        for (uint32_t j = 0; j < info->kernels[i].argument_count; j++)
            lw_put_text(buffer, info->kernels[i].arguments[j].floats);
    lw_put_u32(buffer, info->block_count);
    lw_put_u32(buffer, info->host_variable_count);
    for (uint32_t i = 0; i < info->host_variable_count; i++) {
        lw_put_text(buffer, info->host_variables[i].name);
        lw_put_u64(buffer, info->host_variables[i].offset);
        lw_put_u64(buffer, info->host_variables[i].size);
    }
}

static char *copy_text(struct lw_reader *reader)
{
    char *text = strdup(lw_get_text(reader));
    if (!text)
        reader->failed = true;
    return text;
}

static void get_argument(struct lw_reader *reader, struct lw_argument *argument, uint32_t block_bytes)
{
    argument->kind = lw_get_below(reader, LW_ARGUMENT_QUEUE + 1);
    argument->offset = lw_get_u32(reader);
    argument->size = lw_get_u32(reader);
    argument->image_type = lw_get_u32(reader);
    argument->access = lw_get_u32(reader);
    argument->type_qualifiers = lw_get_u32(reader);
    argument->name = copy_text(reader);
    argument->type_name = copy_text(reader);
    if ((uint64_t)argument->offset + argument->size > block_bytes ||
        (argument->kind != LW_ARGUMENT_VALUE && argument->size != sizeof(uint64_t)))
        reader->failed = true;
}

static void get_kernel(struct lw_reader *reader, struct lw_kernel_info *kernel)
{
    kernel->name = copy_text(reader);
    kernel->attributes = copy_text(reader);
    kernel->argument_bytes = lw_get_u32(reader);
    lw_get_raw(reader, kernel->required_size, sizeof kernel->required_size);
    kernel->uses = lw_get_u32(reader);
    kernel->local_bytes = lw_get_u64(reader);
    kernel->private_bytes = lw_get_u64(reader);
    kernel->uniform_groups = lw_get_below(reader, 2);
    kernel->arguments = lw_get_array(reader, &kernel->argument_count, sizeof *kernel->arguments);
    for (uint32_t i = 0; i < kernel->argument_count; i++)
        get_argument(reader, &kernel->arguments[i], kernel->argument_bytes);
}

static void get_host_variables(struct lw_reader *reader, struct lw_program_info *info)
{
    info->host_variables = lw_get_array(reader, &info->host_variable_count, sizeof *info->host_variables);
    for (uint32_t i = 0; i < info->host_variable_count; i++) {
        struct lw_host_variable *variable = &info->host_variables[i];
        variable->name = copy_text(reader);
        variable->offset = lw_get_u64(reader);
        variable->size = lw_get_u64(reader);
        if (variable->offset > info->variable_bytes || variable->size > info->variable_bytes - variable->offset)
            reader->failed = true;
    }
}

bool lw_program_info_decode(struct lw_bytes bytes, struct lw_program_info *info)
{
    struct lw_reader reader = {.rest = bytes};
    info->variable_bytes = lw_get_u64(&reader);
    info->kernels = lw_get_array(&reader, &info->kernel_count, sizeof *info->kernels);
    for (uint32_t i = 0; i < info->kernel_count; i++)
        get_kernel(&reader, &info->kernels[i]);
    /* Program binaries of versions 1 and 2 end here. */
    for (uint32_t i = 0; i < info->kernel_count && reader.rest.size; i++)
        for (uint32_t j = 0; j < info->kernels[i].argument_count; j++)
            info->kernels[i].arguments[j].floats = copy_text(&reader);
    info->block_count = reader.rest.size ? lw_get_below(&reader, info->kernel_count + 1) : 0;
    if (reader.rest.size)
        get_host_variables(&reader, info);
    if (lw_read_whole(&reader))
        return true;
    lw_program_info_free(info);
    return false;
}

void lw_kernel_info_free(struct lw_kernel_info *kernel)
{
    for (uint32_t i = 0; i < kernel->argument_count; i++) {
        free(kernel->arguments[i].name);
        free(kernel->arguments[i].type_name);
        free(kernel->arguments[i].floats);
    }
    free(kernel->arguments);
    free(kernel->name);
    free(kernel->attributes);
}

void lw_program_info_free(struct lw_program_info *info)
{
    for (uint32_t i = 0; i < info->kernel_count; i++)
        lw_kernel_info_free(&info->kernels[i]);
    free(info->kernels);
    for (uint32_t i = 0; i < info->host_variable_count; i++)
        free(info->host_variables[i].name);
    free(info->host_variables);
    *info = (struct lw_program_info){0};
}
